package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.SQLITE;
import static dev.jdbcgovernor.transparency.Run.update;
import static dev.jdbcgovernor.transparency.Schema.ALL_ITEMS;
import static java.sql.ResultSet.CONCUR_READ_ONLY;
import static java.sql.ResultSet.TYPE_SCROLL_INSENSITIVE;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;

class StatementTest {
  @Scenario
  void queriesAndUpdates(Run run) throws Exception {
    try (Statement statement = run.connect().createStatement()) {
      run.note("query", statement.executeQuery(ALL_ITEMS));
      run.note("no rows", statement.executeQuery("SELECT id FROM items WHERE id < 0"));
      run.note("update", statement.executeUpdate("UPDATE items SET qty = 0 WHERE id < 3"));
      run.note("large update", statement.executeLargeUpdate("DELETE FROM items WHERE id > 3"));
      run.note("large count", statement.getLargeUpdateCount());
      run.note("nothing to update", statement.executeUpdate("DELETE FROM items WHERE id < 0"));
    }
    run.noteCommitted("items");
  }

  @Scenario
  void resultsBeforeAnyExecution(Run run) throws Exception {
    Connection connection = run.connect();
    try (Statement plain = connection.createStatement();
        PreparedStatement prepared = connection.prepareStatement(ALL_ITEMS)) {
      for (Statement statement : List.of(plain, prepared)) {
        run.note("warnings", statement.getWarnings());
        run.noteOutcome("result", statement::getResultSet);
        run.noteOutcome("count", statement::getUpdateCount);
        run.noteOutcome("more", statement::getMoreResults);
        run.noteAttempt("cancel", statement::cancel);
      }
      run.note("rows", prepared.executeQuery());
    }
  }

  @Scenario
  void anUpdateHasNoResultSet(Run run) throws Exception {
    try (Statement statement = run.connect().createStatement()) {
      statement.executeQuery(ALL_ITEMS).close();
      run.note("has rows", statement.execute("UPDATE items SET qty = 1"));
      run.note("result", statement.getResultSet());
      run.note("count", statement.getUpdateCount());
      run.note("more", statement.getMoreResults());
      run.note("count at the end", statement.getUpdateCount());
    }
  }

  @Scenario
  void errorsLeaveTheStatementUsable(Run run) throws Exception {
    try (Statement statement = run.connect().createStatement()) {
      run.noteFailure("syntax", () -> statement.execute("SELEC 1"));
      run.noteFailure("open quote", () -> statement.execute("SELECT 'a FROM items"));
      run.noteFailure("no table", () -> statement.executeQuery("SELECT * FROM missing"));
      run.noteFailure("duplicate", () -> statement.execute("INSERT INTO items (id) VALUES (1)"));
      run.noteOutcome("query as update", () -> statement.executeUpdate(ALL_ITEMS));
      run.noteOutcome("update as query", () -> statement.executeQuery("UPDATE items SET qty = 1"));
      run.note("afterwards", statement.executeQuery(ALL_ITEMS));
    }
  }

  /** A SQLite connection that has prepared a blank text cannot be closed. */
  @Scenario(except = SQLITE)
  void nullAndEmptySql(Run run) throws Exception {
    Connection connection = run.connect();
    for (String sql : Arrays.asList(null, "", " ", ";", "/* nothing */")) {
      try (Statement statement = connection.createStatement()) {
        run.noteOutcome("execute " + sql, () -> statement.execute(sql));
        run.noteOutcome("update " + sql, () -> statement.executeUpdate(sql));
        run.noteOutcome("prepare " + sql, () -> prepareAndExecute(connection, sql));
      }
    }
    run.noteQuery(connection, ALL_ITEMS);
  }

  private static boolean prepareAndExecute(Connection connection, String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      return statement.execute();
    }
  }

  @Scenario
  void escapesAndCommentsReachTheDriverUnchanged(Run run) throws Exception {
    Connection connection = run.connect();
    run.noteQuery(connection, "SELECT {fn ucase(name)} AS n FROM items /* ? ' */ WHERE id = 1");
    run.noteQuery(connection, "SELECT 'it''s;  -- ? é' AS n FROM one_row -- trailing");
    run.note("native", connection.nativeSQL("SELECT {fn ucase(name)} FROM items"));
  }

  @Scenario
  void defaultSettings(Run run) throws Exception {
    Connection connection = run.connect();
    try (Statement plain = connection.createStatement();
        PreparedStatement prepared = connection.prepareStatement(ALL_ITEMS)) {
      noteSettings(run, plain);
      noteSettings(run, prepared);
    }
  }

  /** Isolated because H2 keeps the query timeout in the session. */
  @Scenario(isolated = true)
  void settingsMadeBeforeExecution(Run run) throws Exception {
    try (PreparedStatement statement =
        run.connect().prepareStatement(ALL_ITEMS, TYPE_SCROLL_INSENSITIVE, CONCUR_READ_ONLY)) {
      statement.setMaxRows(3);
      statement.setFetchSize(2);
      statement.setMaxFieldSize(4);
      statement.setQueryTimeout(40);
      statement.setPoolable(false);
      run.note("rows", statement.executeQuery());
      noteSettings(run, statement);
      statement.setMaxRows(0);
      run.note("rows without the limit", statement.executeQuery());
    }
  }

  private static void noteSettings(Run run, Statement statement) throws SQLException {
    run.note("max rows", statement.getMaxRows());
    run.note("query timeout", statement.getQueryTimeout());
    run.note("fetch size", statement.getFetchSize());
    run.note("fetch direction", statement.getFetchDirection());
    run.note("max field size", statement.getMaxFieldSize());
    run.note("type", statement.getResultSetType());
    run.note("concurrency", statement.getResultSetConcurrency());
    run.note("holdability", statement.getResultSetHoldability());
    run.note("poolable", statement.isPoolable());
    run.note("closes on completion", statement.isCloseOnCompletion());
  }

  @Scenario
  void rejectedSetting(Run run) throws Exception {
    try (PreparedStatement statement = run.connect().prepareStatement(ALL_ITEMS)) {
      run.noteFailure(
          "negative limit",
          () -> {
            statement.setMaxRows(-5);
            statement.execute();
          });
      run.note("afterwards", statement.executeQuery());
    }
  }

  @Scenario
  void warnings(Run run) throws Exception {
    String warns =
        switch (run.engine()) {
          case POSTGRESQL, PGBOUNCER -> "DROP TABLE IF EXISTS missing, absent";
          case MARIADB, MYSQL_CONNECTOR, MYSQL -> "SELECT 1 / 0 FROM one_row";
          case H2, HSQLDB, SQLITE, DUCKDB -> "UPDATE items SET qty = 0 WHERE id < 0";
        };
    Connection connection = run.connect();
    try (PreparedStatement statement = connection.prepareStatement(warns)) {
      statement.execute();
      run.note("of the statement", statement.getWarnings());
      run.note("of the connection", connection.getWarnings());
      statement.clearWarnings();
      run.note("cleared", statement.getWarnings());
    }
  }

  /** A query of ours on the same session would replace these. */
  @Scenario(on = {MARIADB, MYSQL_CONNECTOR})
  void sessionDiagnosticsDescribeTheUsersLastStatement(Run run) throws Exception {
    Connection connection = run.connect();
    update(connection, "UPDATE items SET qty = 7 WHERE id < 4");
    run.noteQuery(connection, "SELECT ROW_COUNT() FROM one_row");
    run.noteQuery(connection, "SELECT SQL_CALC_FOUND_ROWS id FROM items ORDER BY id LIMIT 1");
    run.noteQuery(connection, "SELECT FOUND_ROWS()");
  }

  @Scenario
  void createsUsesAndDropsATable(Run run) throws Exception {
    Connection connection = run.connect();
    run.note("create", update(connection, "CREATE TABLE scratch (id INT)"));
    try {
      run.note("fill", update(connection, "INSERT INTO scratch SELECT id FROM items"));
      run.noteCommitted("scratch");
    } finally {
      run.note("drop", update(connection, "DROP TABLE scratch"));
    }
    run.noteFailure("dropped", () -> update(connection, "DELETE FROM scratch"));
  }
}
