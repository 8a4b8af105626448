package dev.jdbcgovernor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.support.CapturedLog;
import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Settings, modes and rules, as a user gives them, rightly and wrongly. */
class SetUpTest {
  private static final String CLOSED =
      "queues: {default_queue: {max_concurrency: 0, max_queue_size: 0}}";
  private static final String QUERY = "SELECT 'secret' FROM INFORMATION_SCHEMA.USERS";

  private static Connection connect(String settings) throws SQLException {
    return DriverManager.getConnection("jdbc:governor:h2:mem:setup;PASSWORD=hunter2;" + settings);
  }

  private static void assertRefuses(Connection connection) {
    assertThat(
            catchThrowableOfType(SQLException.class, () -> Sql.run(connection, QUERY))
                .getSQLState())
        .isEqualTo("53400");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          governor.rule=r.yaml                    | did you mean "governor.rules"?
          governor.rules=                         | governor.rules is empty
          governor.rules=nowhere.yaml             | nowhere.yaml: no such file
          governor.rules=classpath:nowhere.yaml   | no such resource
          governor.rules=r.yaml?password=hunter2  | runs into another setting
          governor.mode=on                        | must be one of enforce, observe, off
          governor.pool_size=0                    | whole number from 1
          governor.mode=off;governor.mode=enforce | twice
          """)
  void aWrongSettingFailsTheConnectionWithItsCause(String settings, String cause) {
    assertThatThrownBy(() -> connect(settings))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aMissingDriverIsNamedWithoutTheUrl() {
    assertThatThrownBy(
            () -> DriverManager.getConnection("jdbc:governor:oracle:thin:scott/hunter2@db"))
        .hasMessageContaining("jdbc:oracle:")
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @EnumSource(WayIn.class)
  void aWrongFileFailsEveryConnectionUntilItIsMended(WayIn way) throws Exception {
    try (TestDatabase db = Engine.H2.create();
        Governed governed = way.open(db, "queues:\n  reports:\n    max_concurency: 2\n")) {
      for (int i = 0; i < 2; i++) {
        assertThatThrownBy(governed::connect)
            .hasMessageContaining(governed.rulesFile() + ":3:")
            .hasMessageContaining("did you mean \"max_concurrency\"?");
      }
      Files.writeString(governed.rulesFile(), CLOSED);
      try (Connection connection = governed.connect()) {
        assertRefuses(connection);
      }
    }
  }

  @Test
  void eachWarehouseHasItsOwnQueuesAndMustExist() throws SQLException {
    String rules = "governor.rules=" + WayIn.writeRules("warehouses: {etl: {" + CLOSED + "}}");
    try (Connection usual = connect(rules);
        Connection etl = connect(rules + ";governor.warehouse=ETL")) {
      Sql.run(usual, QUERY);
      assertRefuses(etl);
      assertThatThrownBy(() -> connect(rules + ";governor.warehouse=elt"))
          .hasMessageContaining("\"etl\"");
    }
  }

  @ParameterizedTest
  @EnumSource(WayIn.class)
  void observingHoldsNothingBackAndLogsNoLiteral(WayIn way) throws SQLException {
    Properties observe = new Properties();
    observe.setProperty("governor.mode", "observe");
    try (CapturedLog log = new CapturedLog();
        TestDatabase db = Engine.H2.create();
        Governed governed = way.open(db, CLOSED, observe, pool -> {});
        Connection connection = governed.connect()) {
      assertThat(Sql.column(connection, QUERY)).contains("secret");

      assertThat(log.lines())
          .anyMatch(line -> line.contains("mode observe") && line.contains("ANALYZE off"))
          .anyMatch(line -> line.contains("1 would have been refused"))
          .noneMatch(line -> line.contains("secret"));
    }
  }

  @Test
  void offHandsOutTheDriversOwnConnection() throws SQLException {
    try (Connection connection = connect("governor.mode=off;governor.rules=nowhere.yaml")) {
      assertThat(connection).isInstanceOf(JdbcConnection.class);
    }
  }

  @Test
  void theBuilderTakesRulesInCodeAndAnyDataSource() throws SQLException {
    JdbcDataSource unpooled = new JdbcDataSource();
    unpooled.setURL("jdbc:h2:mem:builder");
    Rules rules =
        Rules.builder()
            .queue(
                "closed",
                queue ->
                    queue
                        .maxConcurrency(0)
                        .maxQueueSize(0)
                        .classifier("batch", c -> c.applicationName("batch")))
            .build();
    try (GovernedDataSource batch =
            GovernedDataSource.builder(unpooled).rules(rules).applicationName("batch").build();
        Connection connection = batch.getConnection();
        Connection named = batch.getConnection("", "")) {
      assertRefuses(connection);
      assertRefuses(named);
    }
  }

  @Test
  void ourOwnConnectionDoesNotRunTheInitScriptAgain() throws SQLException {
    try (Connection connection =
        connect("INIT=CREATE TABLE t (a INT)\\;CREATE VIEW v AS TABLE t")) {
      assertThat(Sql.explain(connection, "TABLE v"))
          .containsEntry("read_tables", "SETUP.PUBLIC.T,SETUP.PUBLIC.V");
    }
  }
}
