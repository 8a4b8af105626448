package dev.jdbcgovernor.benchmarks.http;

import dev.jdbcgovernor.testing.Ports;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * The sample shop in a JVM of its own. None of its rules matches the requests that are measured.
 */
final class ShopProcess implements AutoCloseable {
  private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

  /** Longer than the pool's timeout, so that the shop gives up first. */
  private static final int READ_TIMEOUT_MS = 50_000;

  /** The status is 0 if the shop gave no answer. */
  record Answer(int status, Duration retryAfter) {}

  private final int port = Ports.reserve();
  private final Path log = Files.createTempFile("shop", ".log");
  private final Process process;

  ShopProcess(Path jar, TestDatabase db, boolean governed) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-jar",
            jar.toString(),
            "--spring.profiles.active=postgres",
            "--server.port=" + port,
            "--governor.enabled=" + governed);
    builder.environment().put("SHOP_DB_URL", db.url());
    builder.environment().put("SHOP_DB_USER", db.user());
    builder.environment().put("SHOP_DB_PASSWORD", db.password());
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  void awaitStart() throws IOException, InterruptedException {
    long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
    while (send("GET", "/actuator/health").status() != 200) {
      if (!process.isAlive() || System.nanoTime() - deadline > 0) {
        throw new IOException("The shop did not start:\n" + Files.readString(log));
      }
      Thread.sleep(200);
    }
  }

  /** A blocking client costs the two shared cores less than {@code HttpClient} does. */
  Answer send(String method, String path) {
    try {
      var http =
          (HttpURLConnection)
              URI.create("http://127.0.0.1:" + port + path).toURL().openConnection();
      http.setRequestMethod(method);
      http.setRequestProperty("Accept", "application/json");
      http.setReadTimeout(READ_TIMEOUT_MS);
      int status = http.getResponseCode();
      try (InputStream body = status < 400 ? http.getInputStream() : http.getErrorStream()) {
        if (body != null) {
          body.readAllBytes();
        }
      }
      return new Answer(status, Duration.ofSeconds(http.getHeaderFieldInt("Retry-After", 0)));
    } catch (IOException noAnswer) {
      return new Answer(0, Duration.ZERO);
    }
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Files.delete(log);
  }
}
