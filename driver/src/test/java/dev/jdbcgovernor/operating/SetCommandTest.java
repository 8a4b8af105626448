package dev.jdbcgovernor.operating;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.PoolSnapshot;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.RulesDocument;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;

class SetCommandTest {
  private static final String RULES =
      "# Ours\nqueues:\n  reports: {max_concurrency: 4}\n  pool: {}\n";

  @Staged(
      on = {Engine.POSTGRESQL, Engine.MARIADB, Engine.H2, Engine.HSQLDB},
      by = WayIn.WRAPPED_POOL)
  void setsAndResetsQueuePropertiesAndTheReserve(Stage stage) throws Exception {
    Connection admin = connectAsAdmin(stage);
    Governor governor = Governor.of(admin);

    Sql.run(
        admin,
        "GOVERNOR SET reports.max-queue-size = 7",
        "governor set init_warehouse.reports.fair_by to 'tag:tenant'",
        "GOVERNOR SET reports.max_concurrency = DEFAULT; GOVERNOR SET pool.max_concurrency=-1",
        "GOVERNOR SET pool.reserve = 3");

    Rules stored = RulesDocument.read(stage.governed().rulesFile()).rules();
    assertThat(stored)
        .isEqualTo(governor.rules())
        .isEqualTo(
            Rules.builder()
                .queue("reports", queue -> queue.maxQueueSize(7).fairBy("tag:tenant"))
                .queue("pool", queue -> {})
                .poolReserve(3)
                .build());
    assertThat(stage.governed().rulesFile()).content().startsWith("# Ours");
    assertThat(governor.getPools()).extracting(PoolSnapshot::reserve).containsExactly(3);

    governor.execute("GOVERNOR SET pool.reserve = DEFAULT");
    assertThat(governor.getPools()).extracting(PoolSnapshot::reserve).containsExactly(2);
  }

  @Staged(on = Engine.H2, by = WayIn.WRAPPED_POOL)
  void aMistakeIsNamedAndChangesNothing(Stage stage) throws Exception {
    Connection admin = connectAsAdmin(stage);

    Map.of(
            "GOVERNOR SET pool.reserve = -1",
                "reserve in pool must be auto or a whole number from 0",
            "GOVERNOR SET pool.reserv = 2", "did you mean \"reserve\"",
            "GOVERNOR SET reports.queue_timeout_ms = 5s", "queue_timeout_ms in queue",
            "GOVERNOR SET report.max_concurrency = 1", "did you mean \"reports\"",
            "GOVERNOR SET reports.max_concurency = 1", "did you mean \"max_concurrency\"",
            "GOVERNOR SET max_concurrency = 1", "GOVERNOR SET <queue>.<key> = <value>")
        .forEach(
            (command, message) ->
                assertThatThrownBy(() -> Sql.run(admin, command)).hasMessageContaining(message));

    assertThat(stage.governed().rulesFile()).hasContent(RULES);
  }

  private static Connection connectAsAdmin(Stage stage) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("governor.admin", "true");
    stage.governBy(RULES, settings, pool -> {});
    return stage.connect();
  }
}
