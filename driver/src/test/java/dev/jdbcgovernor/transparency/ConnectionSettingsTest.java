package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static dev.jdbcgovernor.transparency.Run.update;
import static dev.jdbcgovernor.transparency.Schema.ALL_ITEMS;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;

class ConnectionSettingsTest {
  @Scenario(isolated = true)
  void defaultsBeforeAndAfterTheFirstStatement(Run run) throws Exception {
    Connection connection = run.connect();
    noteSettings(run, connection);
    run.noteQuery(connection, ALL_ITEMS);
    noteSettings(run, connection);
  }

  /** Not through PgBouncer, where session settings would stay behind for other clients. */
  @Scenario(except = PGBOUNCER, isolated = true)
  void everySettingMadeBeforeTheFirstStatement(Run run) throws Exception {
    Connection connection = run.connect();
    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    connection.setHoldability(ResultSet.HOLD_CURSORS_OVER_COMMIT);
    connection.setReadOnly(true);
    if (run.engine() != HSQLDB) {
      connection.setNetworkTimeout(Runnable::run, 45_000);
    }
    if (run.engine().isPostgres()) {
      connection.setTypeMap(Map.of("money", String.class));
    }
    if (run.engine().isPostgres() || run.engine().isMariaDb()) {
      connection.setClientInfo("ApplicationName", "billing");
    }
    connection.setAutoCommit(false);
    run.noteQuery(connection, ALL_ITEMS);
    noteSettings(run, connection);
    run.noteOutcome("write", () -> update(connection, "DELETE FROM items"));
  }

  @Scenario
  void settersAreSeenByGettersAtOnce(Run run) throws Exception {
    Connection connection = run.connect();
    connection.setAutoCommit(false);
    run.note("auto-commit", connection.getAutoCommit());
    connection.setAutoCommit(true);
    run.note("auto-commit again", connection.getAutoCommit());
    update(connection, "DELETE FROM items WHERE id > 1");
    run.noteCommitted("items");
  }

  @Scenario(except = PGBOUNCER, isolated = true)
  void gettersBeforeTheFirstStatementAnswerAsTheDriverWould(Run run) throws Exception {
    Connection connection = run.connect();
    connection.setReadOnly(true);
    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    run.note("read-only", connection.isReadOnly());
    run.note("isolation", connection.getTransactionIsolation());
  }

  @Scenario(except = PGBOUNCER, isolated = true)
  void schemaOrCatalogChosenBeforeTheFirstStatement(Run run) throws Exception {
    Connection connection = run.connect();
    if (run.engine().isMariaDb()) {
      connection.setCatalog("information_schema");
      run.noteQuery(connection, "SELECT DATABASE()");
    } else {
      connection.setSchema(run.engine().isPostgres() ? "elsewhere" : "ELSEWHERE");
      run.noteQuery(connection, ALL_ITEMS);
    }
    noteSettings(run, connection);
  }

  @Scenario(
      on = {POSTGRESQL, H2, HSQLDB},
      isolated = true)
  void aStatementPreparedBeforeTheSchemaChanges(Run run) throws Exception {
    Connection connection = run.connect();
    try (PreparedStatement query = connection.prepareStatement(ALL_ITEMS)) {
      connection.setSchema(run.engine().isPostgres() ? "elsewhere" : "ELSEWHERE");
      run.note("rows", query.executeQuery());
    }
  }

  @Scenario(on = POSTGRESQL, isolated = true)
  void clientInfoChangedAfterItWasSet(Run run) throws Exception {
    Connection connection = run.connect();
    Properties info = new Properties();
    info.setProperty("ApplicationName", "billing");
    connection.setClientInfo(info);
    info.setProperty("ApplicationName", "changed later");
    run.noteQuery(connection, "SELECT current_setting('application_name') FROM one_row");
  }

  /**
   * Spring ignores a failure of setReadOnly, which pgjdbc refuses once setSchema has begun a
   * transaction.
   */
  @Scenario(on = POSTGRESQL, isolated = true)
  void aSettingThatFailsBecauseOfAnEarlierOne(Run run) throws Exception {
    try (Connection connection = run.connect()) {
      connection.setAutoCommit(false);
      connection.setSchema("elsewhere");
      run.noteFailure("read-only", () -> connection.setReadOnly(true));
      run.noteQuery(connection, ALL_ITEMS);
      connection.rollback();
    }
    run.note("next borrower's write", update(run.connect(), "DELETE FROM items"));
  }

  /** Spring sets a level only if the connection reports another. */
  @Scenario(on = POSTGRESQL, isolated = true)
  void theIsolationThatIsReportedIsTheOneThatIsUsed(Run run) throws Exception {
    try (Connection earlier = run.connect()) {
      update(earlier, "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE");
    }
    Connection connection = run.connect();
    run.note("reported", connection.getTransactionIsolation());
    connection.setAutoCommit(false);
    run.noteQuery(connection, "SELECT current_setting('transaction_isolation') FROM one_row");
  }

  @Scenario
  void aRejectedSettingDoesNotLoseTheOthers(Run run) throws Exception {
    Connection connection = run.connect();
    // pgjdbc rejects an isolation level with SQLState 0A000, on which HikariCP evicts.
    Run.Step rejected =
        run.engine().isPostgres()
            ? () -> connection.setHoldability(12_345)
            : () -> connection.setTransactionIsolation(12_345);
    run.noteFailure("rejected", rejected);
    connection.setAutoCommit(false);
    run.note("deleted", update(connection, "DELETE FROM items"));
    connection.rollback();
    run.noteCommitted("items");
  }

  @Scenario(except = PGBOUNCER, isolated = true)
  void settingsDoNotPassToTheNextConnection(Run run) throws Exception {
    try (Connection first = run.connect()) {
      first.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      first.setReadOnly(true);
      first.setAutoCommit(false);
      run.noteQuery(first, ALL_ITEMS);
    }
    Connection next = run.connect();
    noteSettings(run, next);
    run.note("write", update(next, "DELETE FROM items"));
    run.noteCommitted("items");
  }

  @Scenario(
      on = {POSTGRESQL, PGBOUNCER},
      isolated = true)
  void noTraceInTheSession(Run run) throws Exception {
    Connection connection = run.connect();
    connection.setAutoCommit(false);
    update(connection, "UPDATE items SET qty = 0 WHERE name = 'cog'");
    run.noteQuery(
        connection, "SELECT name, setting FROM pg_settings WHERE source = 'session' ORDER BY name");
    run.noteQuery(connection, "SELECT statement FROM pg_prepared_statements");
  }

  private static void noteSettings(Run run, Connection connection) throws SQLException {
    run.note("auto-commit", connection.getAutoCommit());
    run.note("read-only", connection.isReadOnly());
    run.note("isolation", connection.getTransactionIsolation());
    run.note("holdability", connection.getHoldability());
    run.note("catalog", connection.getCatalog());
    run.note("schema", connection.getSchema());
    run.note("warnings", connection.getWarnings());
    run.note("network timeout", connection.getNetworkTimeout());
    run.note("type map", String.valueOf(connection.getTypeMap()));
    run.note("application", connection.getClientInfo("ApplicationName"));
  }
}
