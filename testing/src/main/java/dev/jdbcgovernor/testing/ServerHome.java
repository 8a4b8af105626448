package dev.jdbcgovernor.testing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One server's temporary directory, loopback port and processes. All end with the JVM. */
final class ServerHome {
  /** Returns normally once the server accepts connections. */
  interface Probe {
    void connect() throws SQLException;
  }

  /**
   * Becomes the server, and leaves a subshell that signals it when standard input ends. The JVM
   * holds the other end of that pipe, so the server stops even if the JVM is killed.
   */
  private static final String STOP_WHEN_INPUT_ENDS =
      "exec 3<&0; (read -r _ <&3; kill -s \"$0\" $$) & exec \"$@\"";

  /** PostgreSQL and PgBouncer refuse to run as root. */
  private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

  private static final String UNPRIVILEGED_USER = "nobody";
  private static final String AS_UNPRIVILEGED_USER =
      "exec setpriv --reuid=\"$0\" --regid=\"$(id -g \"$0\")\" --clear-groups \"$@\"";
  private static final int PATIENCE_SECONDS = 60;

  private final Path directory;
  private final Path log;
  private final int port;
  private final List<Process> processes = new CopyOnWriteArrayList<>();

  private ServerHome(Path directory, int port) {
    this.directory = directory;
    this.log = directory.resolve("log");
    this.port = port;
  }

  static ServerHome create(String name) throws IOException {
    Path directory = Files.createTempDirectory("jdbc-governor-" + name + "-");
    ServerHome home = new ServerHome(handOver(directory), Ports.reserve());
    Runtime.getRuntime().addShutdownHook(new Thread(home::destroy, "stop-" + name));
    return home;
  }

  int port() {
    return port;
  }

  Path resolve(String name) {
    return directory.resolve(name);
  }

  /** Writes a file that the server can read. */
  Path write(String name, String content) throws IOException {
    return handOver(Files.writeString(resolve(name), content));
  }

  /** Writes a file that only the server can read. */
  Path writePrivate(String name, String content) throws IOException {
    return Files.setPosixFilePermissions(
        write(name, content), PosixFilePermissions.fromString("rw-------"));
  }

  /** Runs a set-up program to its end. */
  void run(Path program, String... arguments) throws IOException {
    Process process = launch(List.of(), program, arguments);
    if (!endsWithin(process, SECONDS.toMillis(PATIENCE_SECONDS)) || process.exitValue() != 0) {
      throw failure(program + " failed", null);
    }
  }

  /** Starts the server and waits until it answers. {@code stopSignal} should end it at once. */
  void serve(String stopSignal, Probe probe, Path program, String... arguments) throws IOException {
    Process server =
        launch(List.of("sh", "-c", STOP_WHEN_INPUT_ENDS, stopSignal), program, arguments);
    long deadline = System.nanoTime() + SECONDS.toNanos(PATIENCE_SECONDS);
    while (true) {
      try {
        probe.connect();
        return;
      } catch (SQLException notYet) {
        if (endsWithin(server, 25) || System.nanoTime() - deadline > 0) {
          throw failure(program + " did not start", notYet);
        }
      }
    }
  }

  /** Ends the server and keeps its files, so that it can be served again. */
  void stop() throws IOException {
    for (Process process : processes) {
      process.getOutputStream().close();
      if (!endsWithin(process, SECONDS.toMillis(10))) {
        process.destroyForcibly();
      }
    }
    processes.clear();
  }

  /** Waits for a server that has been told to stop. */
  void awaitEnd() throws IOException {
    for (Process process : processes) {
      if (!endsWithin(process, SECONDS.toMillis(PATIENCE_SECONDS))) {
        throw failure("The server did not stop", null);
      }
    }
  }

  void signal(String signal) throws IOException {
    for (Process process : processes) {
      if (process.isAlive()) {
        Signals.send(signal, process);
      }
    }
  }

  private Process launch(List<String> wrapper, Path program, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>();
    if (ROOT) {
      command.addAll(List.of("sh", "-c", AS_UNPRIVILEGED_USER, UNPRIVILEGED_USER));
    }
    command.addAll(wrapper);
    command.add(program.toString());
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()));
    // Without a valid locale PostgreSQL does not start on macOS.
    builder.environment().put("LC_ALL", "C");
    Process process = builder.start();
    processes.add(process);
    return process;
  }

  private IOException failure(String what, @Nullable Exception cause) throws IOException {
    return new IOException(what + ". Its output:\n" + Files.readString(log), cause);
  }

  private void destroy() {
    try {
      stop();
      try (Stream<Path> files = Files.walk(directory)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(file);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Could not remove " + directory, e);
    }
  }

  private static boolean endsWithin(Process process, long millis) {
    try {
      return process.waitFor(millis, MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for a test server", e);
    }
  }

  private static Path handOver(Path path) throws IOException {
    if (ROOT) {
      var users = path.getFileSystem().getUserPrincipalLookupService();
      Files.setOwner(path, users.lookupPrincipalByName(UNPRIVILEGED_USER));
    }
    return path;
  }
}
