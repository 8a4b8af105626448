package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.testing.Engine.DUCKDB;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static dev.jdbcgovernor.testing.Engine.SQLITE;
import static dev.jdbcgovernor.transparency.Schema.ALL_ITEMS;
import static java.sql.ResultSet.CONCUR_READ_ONLY;
import static java.sql.ResultSet.CONCUR_UPDATABLE;
import static java.sql.ResultSet.TYPE_SCROLL_INSENSITIVE;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Connector/J allows nothing else on a connection that streams, so some scenarios spare it. */
class CursorTest {
  @Scenario
  void scrolling(Run run) throws Exception {
    try (Statement statement =
            run.connect().createStatement(TYPE_SCROLL_INSENSITIVE, CONCUR_READ_ONLY);
        ResultSet rows = statement.executeQuery(ALL_ITEMS)) {
      run.note("last", rows.last() + " " + rows.getRow());
      run.note("past the end", rows.next());
      run.note("back", rows.previous() + " " + rows.getString("name") + " " + rows.wasNull());
      run.note("absolute", rows.absolute(2) + " " + rows.getObject("qty", Integer.class));
      rows.beforeFirst();
      run.note("again", rows);
    }
  }

  @Scenario
  void misuse(Run run) throws Exception {
    try (Statement statement = run.connect().createStatement();
        ResultSet rows = statement.executeQuery(ALL_ITEMS)) {
      run.noteFailure("before the first row", () -> rows.getInt(1));
      rows.next();
      run.noteFailure("no such column", () -> rows.getInt("missing"));
      run.noteFailure("not a number", () -> rows.getInt("name"));
      run.noteFailure("read-only", rows::deleteRow);
      run.note("the rest", rows);
    }
  }

  @Scenario
  void updatableResult(Run run) throws Exception {
    Connection connection = run.connect();
    connection.setAutoCommit(false);
    String sql = "SELECT id, name, qty FROM items WHERE id = 2";
    try (PreparedStatement query =
            connection.prepareStatement(sql, TYPE_SCROLL_INSENSITIVE, CONCUR_UPDATABLE);
        ResultSet rows = query.executeQuery()) {
      rows.next();
      rows.updateString("name", "renamed");
      rows.updateRow();
      run.noteQuery(connection, ALL_ITEMS);
      rows.moveToInsertRow();
      rows.updateInt(1, 6);
      rows.updateString(2, "inserted");
      rows.updateNull(3);
      rows.insertRow();
      rows.moveToCurrentRow();
      rows.first();
      rows.deleteRow();
    }
    connection.commit();
    run.noteCommitted("items");
  }

  /** Nothing is closed: reaching the end must free the slot. */
  @Scenario
  void streamReadToItsEnd(Run run) throws Exception {
    ResultSet rows = stream(run, run.connect(), ALL_ITEMS);
    while (rows.next()) {
      run.note("id", rows.getInt(1));
    }
    run.noteOutcome("next again", rows::next);
  }

  @Scenario
  void streamClosedHalfWay(Run run) throws Exception {
    Connection connection = run.connect();
    try (ResultSet rows = stream(run, connection, ALL_ITEMS)) {
      run.note("first", rows.next());
    }
    run.noteQuery(connection, ALL_ITEMS);
  }

  @Scenario
  void streamEndedByClosingItsStatement(Run run) throws Exception {
    ResultSet rows = stream(run, run.connect(), ALL_ITEMS);
    rows.next();
    rows.getStatement().close();
    run.note("closed", rows.isClosed());
  }

  @Scenario(except = MYSQL_CONNECTOR)
  void streamEndedByClosingItsConnection(Run run) throws Exception {
    Connection connection = run.connect();
    ResultSet rows = stream(run, connection, ALL_ITEMS);
    run.note("first", rows.next());
    connection.close();
    run.note("closed", rows.isClosed());
  }

  @Scenario(except = MYSQL_CONNECTOR)
  void streamEndedByTheNextExecution(Run run) throws Exception {
    ResultSet rows = stream(run, run.connect(), ALL_ITEMS);
    rows.next();
    run.note("update", rows.getStatement().executeUpdate("DELETE FROM samples"));
    run.note("closed", rows.isClosed());
  }

  @Scenario
  void streamEndedByAskingForMoreResults(Run run) throws Exception {
    ResultSet rows = stream(run, run.connect(), ALL_ITEMS);
    rows.next();
    run.note("more", rows.getStatement().getMoreResults());
    run.note("closed", rows.isClosed());
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER})
  void streamEndedByCommit(Run run) throws Exception {
    Connection connection = run.connect();
    ResultSet rows = stream(run, connection, ALL_ITEMS);
    rows.next();
    connection.commit();
    run.note("already fetched", rows.next());
  }

  /** The error is in row 4, so it shows that rows are fetched no sooner than they are asked for. */
  @Scenario(on = {POSTGRESQL, PGBOUNCER})
  void streamThatFailsHalfWay(Run run) throws Exception {
    ResultSet rows = stream(run, run.connect(), "SELECT 12 / (4 - n) FROM generate_series(1, 9) n");
    run.noteFailure(
        "division by zero",
        () -> {
          while (rows.next()) {
            run.note("value", rows.getInt(1));
          }
        });
  }

  @Scenario
  void queriesInsideAStreamsLoop(Run run) throws Exception {
    Connection streaming = run.connect();
    Connection same = run.engine() == MYSQL_CONNECTOR ? run.connect() : streaming;
    Connection other = run.connect();
    try (ResultSet rows = stream(run, streaming, ALL_ITEMS)) {
      while (rows.next()) {
        run.noteQuery(same, "SELECT name FROM items WHERE id = " + rows.getInt(1));
        run.noteQuery(other, "SELECT qty FROM items WHERE id = " + rows.getInt(1));
      }
    }
  }

  /** The driver has every row already, so the open result must hold no slot. */
  @Scenario(except = {H2, HSQLDB, SQLITE, DUCKDB})
  void bufferedResultLeftOpen(Run run) throws Exception {
    run.note("first", run.connect().createStatement().executeQuery(ALL_ITEMS).next());
  }

  private static ResultSet stream(Run run, Connection connection, String sql) throws SQLException {
    connection.setAutoCommit(false);
    Statement statement = connection.createStatement();
    statement.setFetchSize(run.engine() == MYSQL_CONNECTOR ? Integer.MIN_VALUE : 2);
    return statement.executeQuery(sql);
  }
}
