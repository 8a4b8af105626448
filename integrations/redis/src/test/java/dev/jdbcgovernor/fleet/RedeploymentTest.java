package dev.jdbcgovernor.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.testing.RedisServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class RedeploymentTest {

  /** In a new JVM, because a thread of the JDK's keeps the class loader of its first user. */
  @Test
  void theClassLoaderOfAnApplicationInAFleetIsCollected() throws Exception {
    try (RedisServer redis = RedisServer.start();
        RedisServer sentinel = redis.startSentinel("main")) {
      Process server =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:+UseSerialGC",
                  "-XX:TieredStopAtLevel=1",
                  "-XX:SoftRefLRUPolicyMSPerMB=0",
                  "-cp",
                  System.getProperty("java.class.path"),
                  Redeployment.class.getName(),
                  redis.uri(),
                  "redis-sentinel://" + sentinel.address() + "#main")
              .redirectErrorStream(true)
              .start();
      try {
        String output = new String(server.getInputStream().readAllBytes(), UTF_8);
        assertThat(server.waitFor()).as(output).isZero();
      } finally {
        server.destroyForcibly();
      }
    }
  }
}
