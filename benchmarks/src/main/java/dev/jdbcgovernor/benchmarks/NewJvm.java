package dev.jdbcgovernor.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a main class in a JVM that has loaded and compiled nothing yet. */
public final class NewJvm {
  /** Other users can read a process's arguments, but not its environment. */
  private static final String PASSWORD_VARIABLE = "DB_PASSWORD";

  private NewJvm() {}

  /** Returns what it printed, which must be short. */
  public static String run(
      Class<?> main, List<String> jvmOptions, String password, List<String> args)
      throws IOException, InterruptedException {
    return run(main, jvmOptions, password, args, Duration.ofMinutes(2));
  }

  /** The same, for a JVM that needs longer. */
  public static String run(
      Class<?> main, List<String> jvmOptions, String password, List<String> args, Duration patience)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(args);
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
    builder.environment().put(PASSWORD_VARIABLE, password);
    Process process = builder.start();
    try {
      if (!process.waitFor(patience.toSeconds(), TimeUnit.SECONDS)) {
        throw new IOException(args + ": no end after " + patience.toMinutes() + " minutes");
      }
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.exitValue() != 0) {
        throw new IOException(args + ": the JVM failed. " + output);
      }
      return output;
    } finally {
      process.destroyForcibly();
    }
  }

  /** In the new JVM, the password that {@link #run} was given. */
  public static String password() {
    return System.getenv(PASSWORD_VARIABLE);
  }
}
