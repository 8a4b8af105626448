package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static dev.jdbcgovernor.transparency.Run.update;
import static dev.jdbcgovernor.transparency.Schema.ALL_ITEMS;
import static dev.jdbcgovernor.transparency.Schema.INSERT_ITEM;
import static dev.jdbcgovernor.transparency.Schema.ITEM_BY_ID;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Types;

/** The calls that frameworks make around a statement, in their order. */
class FrameworkTest {
  @Scenario(except = PGBOUNCER, isolated = true)
  void springReadOnlyTransaction(Run run) throws Exception {
    Connection connection = run.connect();
    connection.setReadOnly(true);
    int isolation = connection.getTransactionIsolation();
    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    run.note("auto-commit", connection.getAutoCommit());
    connection.setAutoCommit(false);
    try (PreparedStatement query = connection.prepareStatement(ITEM_BY_ID)) {
      query.setQueryTimeout(30);
      query.setObject(1, 2);
      run.note("rows", query.executeQuery());
      run.note("warnings", query.getWarnings());
    }
    connection.commit();
    connection.setAutoCommit(true);
    connection.setTransactionIsolation(isolation);
    connection.setReadOnly(false);
    run.note("isolation", connection.getTransactionIsolation());
    run.note("write", update(connection, "DELETE FROM items"));
  }

  @Scenario
  void springBatchInANestedTransaction(Run run) throws Exception {
    Connection connection = run.connect();
    connection.setAutoCommit(false);
    run.note("savepoints", connection.getMetaData().supportsSavepoints());
    Savepoint nested = connection.setSavepoint("SAVEPOINT_1");
    try (PreparedStatement insert = connection.prepareStatement(INSERT_ITEM)) {
      DatabaseMetaData metadata = insert.getConnection().getMetaData();
      run.note("batches", metadata.supportsBatchUpdates());
      run.note("driver", metadata.getDriverName());
      run.note("URL", metadata.getURL());
      insert.setInt(1, 6);
      insert.setNull(2, Types.VARCHAR);
      insert.addBatch();
      run.note("counts", insert.executeBatch());
    }
    connection.releaseSavepoint(nested);
    connection.commit();
    run.noteCommitted("items");
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER, H2})
  void hibernateArrayParameter(Run run) throws Exception {
    String sql = "SELECT name FROM items WHERE id = ANY(?) ORDER BY id";
    try (PreparedStatement query = run.connect().prepareStatement(sql)) {
      query.setArray(1, query.getConnection().createArrayOf("integer", new Integer[] {1, 3}));
      run.note("rows", query.executeQuery());
    }
  }

  @Scenario
  void hibernateCleanUpAfterAFailure(Run run) throws Exception {
    Connection connection = run.connect();
    connection.setAutoCommit(false);
    try (PreparedStatement insert = connection.prepareStatement(INSERT_ITEM)) {
      insert.setInt(1, 1);
      insert.setString(2, "duplicate");
      run.noteFailure("insert", insert::executeUpdate);
      run.note("max rows", insert.getMaxRows());
      run.note("query timeout", insert.getQueryTimeout());
      run.note("closed", insert.isClosed());
      insert.clearWarnings();
    }
    connection.rollback();
    run.note("warnings", connection.getWarnings());
    connection.clearWarnings();
    run.note("connection closed", connection.isClosed());
    run.noteQuery(connection, ALL_ITEMS);
  }

  @Scenario
  void myBatisParameterMetadata(Run run) throws Exception {
    try (PreparedStatement query = run.connect().prepareStatement(ITEM_BY_ID)) {
      ParameterMetaData parameters = query.getParameterMetaData();
      run.note("count", parameters.getParameterCount());
      run.noteOutcome("type", () -> parameters.getParameterType(1));
      query.setInt(1, 3);
      query.execute();
      run.note("rows", query.getResultSet());
    }
  }

  @Scenario
  void parameterMetadataOfAStatementThatNeverRuns(Run run) throws Exception {
    try (PreparedStatement query = run.connect().prepareStatement(ITEM_BY_ID)) {
      run.note("count", query.getParameterMetaData().getParameterCount());
    }
  }

  @Scenario(isolated = true)
  void poolHealthChecks(Run run) throws Exception {
    Connection connection = run.connect();
    run.note("valid", connection.isValid(5));
    try (Statement statement = connection.createStatement()) {
      run.note("test query", statement.execute(run.engine() == HSQLDB ? "VALUES 1" : "SELECT 1"));
    }
    run.noteOutcome("negative timeout", () -> connection.isValid(-1));
  }
}
