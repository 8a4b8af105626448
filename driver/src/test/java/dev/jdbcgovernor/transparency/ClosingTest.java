package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.transparency.Run.update;
import static dev.jdbcgovernor.transparency.Schema.ALL_ITEMS;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

class ClosingTest {
  @Scenario
  void connectionUsedAfterClose(Run run) throws Exception {
    Connection connection = run.connect();
    run.noteQuery(connection, ALL_ITEMS);
    closeAndUse(run, connection);
  }

  @Scenario
  void connectionClosedBeforeAnyStatement(Run run) throws Exception {
    closeAndUse(run, run.connect());
  }

  private static void closeAndUse(Run run, Connection connection) throws SQLException {
    run.note("closed at first", connection.isClosed());
    connection.close();
    connection.close();
    run.note("closed", connection.isClosed());
    run.note("valid", connection.isValid(1));
    run.noteFailure("statement", () -> update(connection, "DELETE FROM items"));
    run.noteFailure("prepare", () -> connection.prepareStatement(ALL_ITEMS).execute());
    run.noteAttempt("commit", connection::commit);
    run.noteAttempt("set auto-commit", () -> connection.setAutoCommit(false));
    run.noteOutcome("auto-commit", connection::getAutoCommit);
    run.noteAttempt("metadata", connection::getMetaData);
    run.noteAttempt("abort", () -> connection.abort(Runnable::run));
  }

  @Scenario
  void statementUsedAfterClose(Run run) throws Exception {
    PreparedStatement statement = run.connect().prepareStatement(ALL_ITEMS);
    ResultSet rows = statement.executeQuery();
    closeAndUse(run, statement);
    run.note("its result is closed", rows.isClosed());
    run.noteOutcome("next", rows::next);
  }

  @Scenario
  void statementClosedBeforeExecution(Run run) throws Exception {
    PreparedStatement statement = run.connect().prepareStatement(ALL_ITEMS);
    run.note("closed at first", statement.isClosed());
    statement.close();
    statement.close();
    run.note("closed", statement.isClosed());
    run.noteFailure("execute", statement::executeQuery);
  }

  private static void closeAndUse(Run run, PreparedStatement statement) throws SQLException {
    run.note("closed at first", statement.isClosed());
    statement.close();
    statement.close();
    run.note("closed", statement.isClosed());
    run.noteFailure("execute", statement::executeQuery);
    run.noteAttempt("set a limit", () -> statement.setMaxRows(1));
    run.noteOutcome("result", statement::getResultSet);
    run.noteAttempt("connection", statement::getConnection);
  }

  @Scenario
  void resultUsedAfterClose(Run run) throws Exception {
    try (Statement statement = run.connect().createStatement()) {
      ResultSet rows = statement.executeQuery(ALL_ITEMS);
      rows.close();
      rows.close();
      run.note("closed", rows.isClosed());
      run.noteOutcome("next", rows::next);
      run.noteOutcome("value", () -> rows.getInt(1));
      run.noteAttempt("statement", rows::getStatement);
      run.note("its statement is closed", statement.isClosed());
    }
  }

  @Scenario
  void closingTheConnectionClosesItsStatements(Run run) throws Exception {
    Connection connection = run.connect();
    PreparedStatement neverRun = connection.prepareStatement("DELETE FROM items");
    Statement used = connection.createStatement();
    ResultSet rows = used.executeQuery(ALL_ITEMS);
    connection.close();
    run.note("never run", neverRun.isClosed());
    run.note("used", used.isClosed());
    run.note("result", rows.isClosed());
    run.noteFailure("execute", neverRun::executeUpdate);
    run.noteCommitted("items");
  }

  @Scenario
  void aStatementOutlivesItsUnusedConnection(Run run) throws Exception {
    Connection connection = run.connect();
    PreparedStatement delete = connection.prepareStatement("DELETE FROM items");
    connection.close();
    run.noteFailure("execute", delete::executeUpdate);
    run.noteCommitted("items");
  }

  @Scenario
  void closeOnCompletion(Run run) throws Exception {
    try (PreparedStatement statement = run.connect().prepareStatement(ALL_ITEMS)) {
      statement.closeOnCompletion();
      run.note("set", statement.isCloseOnCompletion());
      ResultSet rows = statement.executeQuery();
      run.note("closed with the result open", statement.isClosed());
      rows.close();
      run.note("closed", statement.isClosed());
      run.noteOutcome("execute", statement::executeQuery);
    }
  }
}
