package dev.jdbcgovernor.operating;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.testing.Poll;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many incidents end with a restart. */
class IncidentAtExitTest {

  /** It has only the URL prefix, and closes its connection once the JVM's logging has stopped. */
  public static final class Application {
    public static void main(String[] arguments) throws Exception {
      Connection connection = DriverManager.getConnection(arguments[0]);
      Governor governor = Governor.of(connection);
      try (Governor.Scope slot = governor.enterQueue("init_warehouse", "reports")) {
        CompletableFuture.runAsync(() -> beRefused(connection)).join();
        Poll.holds(() -> assertThat(governor.getIncidents()).anyMatch(it -> it.refusals() == 20));
      }
      Runtime.getRuntime().addShutdownHook(new Thread(() -> closeLate(connection)));
    }

    private static void beRefused(Connection connection) {
      try (Governor.Scope job = Governor.tag("job", "nightly")) {
        for (int i = 0; i < 20; i++) {
          assertThatThrownBy(() -> connection.createStatement().execute("UPDATE t SET a = 1"))
              .matches(Governor::isRefusal);
        }
      }
    }

    private static void closeLate(Connection connection) {
      try (connection) {
        Poll.until("no handler", () -> Logger.getLogger("").getHandlers().length, n -> n == 0);
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  @Test
  void itsSummaryIsNotLost(@TempDir Path folder) throws Exception {
    Path rules =
        Files.writeString(
            folder.resolve("rules.yaml"),
            """
            queues:
              reports: {max_concurrency: 1, max_queue_size: 0, classifiers: {all: {command_tag: UPDATE}}}
            """);
    Path output = folder.resolve("output");
    Process application =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Application.class.getName(),
                "jdbc:governor:h2:mem:;DB_CLOSE_ON_EXIT=FALSE;governor.rules=" + rules)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(application.waitFor(3, MINUTES)).isTrue();
    } finally {
      application.destroyForcibly();
    }

    assertThat(output)
        .content()
        .containsOnlyOnce("Incident from")
        .contains("Trouble at queue reports", "\"nightly\"", "Refused or timed out: 20.");
  }
}
