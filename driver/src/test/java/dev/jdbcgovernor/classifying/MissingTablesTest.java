package dev.jdbcgovernor.classifying;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.CapturedLog;
import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.EngineSource;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;

class MissingTablesTest {
  /** The warnings come in the order of the rules, so the misspelt name stands last. */
  private static final String RULES =
      """
      queues:
        reports:
          classifiers:
            any: {read_table: invoices}
            elsewhere: {read_table: absent_here, db_name: another}
            misspelt:
              read_table: [invoices, recent_invoices, "later_*", another.public.absent_here]
              write_table: invocies
      """;

  @ParameterizedTest
  @EngineSource({POSTGRESQL, MARIADB, H2})
  void onlyATableThatShouldExistGetsAWarning(Engine engine) throws Exception {
    try (TestDatabase db = engine.create();
        CapturedLog log = new CapturedLog();
        Governed governed = WayIn.PREFIX.open(db, RULES);
        Connection connection = governed.connect()) {
      db.execute("CREATE TABLE invoices (id INT)", "CREATE VIEW recent_invoices AS SELECT 1 AS id");

      List<String> warnings =
          Poll.until(
              "a warning",
              () -> {
                Sql.run(connection, "SELECT id FROM invoices");
                return log.lines().stream()
                    .filter(
                        line ->
                            line.matches("The rules name the table .*(invo|absent_here|later_).*"))
                    .toList();
              },
              lines -> !lines.isEmpty());

      assertThat(warnings)
          .singleElement()
          .asString()
          .contains("table invocies in write_table of classifier \"misspelt\" in queue \"reports\"")
          .endsWithIgnoringCase("The nearest name is invoices.");
    }
  }
}
