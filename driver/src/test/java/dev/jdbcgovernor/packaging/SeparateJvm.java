package dev.jdbcgovernor.packaging;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs a program in a 192 MB heap, with the all-in-one jar and the given libraries only. */
final class SeparateJvm {
  static final Path ALL_JAR =
      Path.of(requireNonNull(System.getProperty("all.jar"), "Run this test with mvn verify"));

  record Output(List<String> out, List<String> err) {}

  private SeparateJvm() {}

  /** Fails unless the program ends by itself, with status 0. A library is named by any class. */
  static Output run(
      Class<?> program, List<Class<?>> libraries, Map<String, String> environment, Path scratch)
      throws Exception {
    List<String> classPath = new ArrayList<>(List.of(ALL_JAR.toString(), locationOf(program)));
    for (Class<?> library : libraries) {
      classPath.add(locationOf(library));
    }
    Path out = scratch.resolve("out");
    Path err = scratch.resolve("err");
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx192m",
                "-XX:+ExitOnOutOfMemoryError",
                "-Djava.util.logging.SimpleFormatter.format=%3$s %4$s %5$s%n",
                "-Duser.language=en",
                "-cp",
                String.join(File.pathSeparator, classPath),
                program.getName())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    // These would change the JVM's options, and announce it on standard error.
    List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
        .forEach(builder.environment()::remove);
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      boolean ended = process.waitFor(3, TimeUnit.MINUTES);
      Output output = new Output(Files.readAllLines(out), Files.readAllLines(err));
      assertThat(ended).as("the program ended; %s", output).isTrue();
      assertThat(process.exitValue()).as("exit status; %s", output).isZero();
      return output;
    } finally {
      process.destroyForcibly();
    }
  }

  static String locationOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
  }
}
