package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.transparency.Schema.ALL_ITEMS;
import static dev.jdbcgovernor.transparency.Schema.INSERT_ITEM;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

class BatchTest {
  @Scenario
  void mixedStatements(Run run) throws Exception {
    try (Statement statement = run.connect().createStatement()) {
      statement.addBatch("INSERT INTO items (id) VALUES (6)");
      statement.addBatch("UPDATE items SET qty = 1 WHERE id > 3");
      statement.addBatch("DELETE FROM items WHERE id < 0");
      run.note("counts", statement.executeBatch());
      statement.addBatch("DELETE FROM items WHERE id = 1");
      run.note("large counts", statement.executeLargeBatch());
    }
    run.noteCommitted("items");
  }

  @Scenario
  void preparedRows(Run run) throws Exception {
    try (PreparedStatement insert = run.connect().prepareStatement(INSERT_ITEM)) {
      insert.setString(2, "bound once");
      addRows(insert, 6, 7, 8);
      run.note("counts", insert.executeBatch());
      addRows(insert, 9);
      run.note("large counts", insert.executeLargeBatch());
    }
    run.noteCommitted("items");
  }

  @Scenario
  void emptyBatches(Run run) throws Exception {
    Connection connection = run.connect();
    try (Statement plain = connection.createStatement();
        PreparedStatement prepared = connection.prepareStatement(INSERT_ITEM)) {
      for (Statement statement : List.of(prepared, plain)) {
        run.noteOutcome("counts", statement::executeBatch);
        run.noteOutcome("large counts", statement::executeLargeBatch);
      }
    }
    run.noteQuery(connection, ALL_ITEMS);
  }

  @Scenario
  void nullInABatch(Run run) throws Exception {
    try (Statement statement = run.connect().createStatement()) {
      run.noteOutcome(
          "null",
          () -> {
            statement.addBatch(null);
            return statement.executeBatch();
          });
      statement.clearBatch();
      statement.addBatch("DELETE FROM items");
      run.note("afterwards", statement.executeBatch());
    }
  }

  @Scenario
  void clearedRowsDoNotRun(Run run) throws Exception {
    try (PreparedStatement insert = run.connect().prepareStatement(INSERT_ITEM)) {
      insert.setString(2, "outlives the batch");
      addRows(insert, 6, 7);
      insert.clearBatch();
      addRows(insert, 8);
      insert.clearParameters();
      run.note("counts", insert.executeBatch());
    }
    run.noteCommitted("items");
  }

  @Scenario
  void partialFailureOfPreparedRows(Run run) throws Exception {
    try (PreparedStatement insert = run.connect().prepareStatement(INSERT_ITEM)) {
      insert.setString(2, "new");
      addRows(insert, 6, 1, 7);
      run.noteFailure("duplicate in the middle", insert::executeBatch);
      insert.setString(2, "next");
      addRows(insert, 8);
      run.note("next batch", insert.executeBatch());
    }
    run.noteCommitted("items");
  }

  @Scenario
  void partialFailureInATransaction(Run run) throws Exception {
    Connection connection = run.connect();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.addBatch("DELETE FROM items WHERE id = 5");
      statement.addBatch("INSERT INTO items (id) VALUES (1)");
      statement.addBatch("DELETE FROM items WHERE id = 4");
      run.noteFailure("duplicate in the middle", statement::executeLargeBatch);
      run.noteOutcome("inside", () -> statement.executeQuery(ALL_ITEMS));
    }
    connection.rollback();
    run.noteCommitted("items");
  }

  @Scenario
  void anUpdateBetweenAddingAndExecuting(Run run) throws Exception {
    try (Statement statement = run.connect().createStatement()) {
      statement.addBatch("DELETE FROM items WHERE id = 1");
      run.noteOutcome("update", () -> statement.executeUpdate("DELETE FROM items WHERE id > 3"));
      run.noteOutcome("batch", statement::executeBatch);
    }
    run.noteCommitted("items");
  }

  private static void addRows(PreparedStatement insert, int... ids) throws SQLException {
    for (int id : ids) {
      insert.setInt(1, id);
      insert.addBatch();
    }
  }
}
