package dev.jdbcgovernor.internal.rules.store;

import static dev.jdbcgovernor.internal.rules.store.Fixtures.apply;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.edit;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.open;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.queuesOf;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConcurrentWritersTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final int QUEUES_EACH = 40;

  @TempDir Path directory;
  private final List<Process> started = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void stopWriters() throws InterruptedException {
    threads.shutdownNow();
    for (Process process : started) {
      process.destroyForcibly().waitFor();
    }
  }

  @Test
  void jvmsAndClassLoadersLoseNoChange() throws Exception {
    Path file = Files.writeString(directory.resolve("rules.yaml"), "queues: {}\n");
    List<Process> jvms =
        List.of(startJvm(file, "a", QUEUES_EACH), startJvm(file, "b", QUEUES_EACH));
    for (Process jvm : jvms) {
      jvm.getOutputStream().close();
    }
    List<Callable<List<String>>> loaders =
        List.of(() -> createInOwnLoader(file, "c"), () -> createInOwnLoader(file, "d"));

    List<String> stored = new ArrayList<>();
    for (Future<List<String>> loader : threads.invokeAll(loaders)) {
      stored.addAll(loader.get());
    }
    for (Process jvm : jvms) {
      jvm.inputReader(UTF_8).lines().forEach(stored::add);
      assertThat(jvm.waitFor()).isZero();
    }

    assertThat(stored).hasSize(4 * QUEUES_EACH);
    assertThat(queuesOf(read(file)).keySet()).containsAll(stored);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void aKilledWriterLeavesTheOldFileOrTheNew(int writesBeforeKill) throws Exception {
    // Large, so that a write takes long enough to be hit.
    String head = "# padding\n".repeat(50_000) + "queues:\n  first: {}\n";
    Path file = Files.writeString(directory.resolve("rules.yaml"), head);
    Path temporary = directory.resolve(".rules.yaml.tmp");
    Process jvm = startJvm(file, "q", Integer.MAX_VALUE);
    jvm.getOutputStream().close();
    BufferedReader output = jvm.inputReader(UTF_8);
    var expected = new StringBuilder(head);
    for (int i = 0; i < writesBeforeKill; i++) {
      expected.append("  ").append(output.readLine()).append(": {}\n");
    }
    while (!Files.exists(temporary) && jvm.isAlive()) {
      Thread.onSpinWait();
    }

    // Through the handle, which leaves the output open.
    assertThat(jvm.toHandle().destroyForcibly()).isTrue();
    jvm.waitFor();

    List<String> unread = output.lines().toList();
    unread.forEach(queue -> expected.append("  ").append(queue).append(": {}\n"));
    String inFlight = "  q" + (writesBeforeKill + unread.size()) + ": {}\n";
    assertThat(Files.readString(file)).isIn(expected.toString(), expected + inFlight);
    assertThat(apply(open(file), edit("create next")).notStored()).isNull();
    assertThat(temporary).doesNotExist();
  }

  private Process startJvm(Path file, String prefix, int count) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process jvm =
        new ProcessBuilder(
                java,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                CLASS_PATH,
                QueueCreator.class.getName(),
                file.toString(),
                prefix,
                String.valueOf(count))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    started.add(jvm);
    assertThat(jvm.inputReader(UTF_8).readLine()).isEqualTo("ready");
    return jvm;
  }

  private static List<String> createInOwnLoader(Path file, String prefix) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry : CLASS_PATH.split(File.pathSeparator, -1)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    List<String> stored = new ArrayList<>();
    try (var loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      loader
          .loadClass(QueueCreator.class.getName())
          .getMethod("create", Path.class, String.class, int.class, Consumer.class)
          .invoke(null, file, prefix, QUEUES_EACH, (Consumer<String>) stored::add);
    }
    return stored;
  }
}
