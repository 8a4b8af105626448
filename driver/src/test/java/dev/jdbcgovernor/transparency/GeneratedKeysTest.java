package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.SQLITE;
import static java.sql.Statement.RETURN_GENERATED_KEYS;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;

class GeneratedKeysTest {
  private static final String INSERT = "INSERT INTO tickets (label) VALUES ('a')";

  @Scenario
  void eachExecutionHasItsOwnKeys(Run run) throws Exception {
    try (PreparedStatement insert = run.connect().prepareStatement(INSERT, RETURN_GENERATED_KEYS)) {
      for (int i = 0; i < 3; i++) {
        insert.executeUpdate();
        // Left open, as a cached wrapper would then be handed out again.
        ResultSet keys = insert.getGeneratedKeys();
        run.note("has a key", keys.next());
        run.note("key", keys.getInt(1));
        // SQLite lets out a statement of its own here, which is nothing to imitate.
        run.note("leads back", run.engine() == SQLITE || keys.getStatement() == insert);
      }
    }
  }

  @Scenario
  void keysByNameAndByIndex(Run run) throws Exception {
    Connection connection = run.connect();
    String[] names = {run.engine() == HSQLDB ? "ID" : "id"};
    try (PreparedStatement insert = connection.prepareStatement(INSERT, names)) {
      insert.execute();
      run.note("prepared, by name", insert.getGeneratedKeys());
    }
    try (Statement statement = connection.createStatement()) {
      statement.executeLargeUpdate(INSERT, names);
      run.note("by name", statement.getGeneratedKeys());
      run.noteOutcome("by index", () -> statement.executeUpdate(INSERT, new int[] {1}));
      run.noteOutcome("its keys", statement::getGeneratedKeys);
    }
  }

  /** HSQLDB shares one empty result in the JVM, so what it answers depends on earlier runs. */
  @Scenario(except = HSQLDB)
  void noKeysAfterAStatementThatMadeNone(Run run) throws Exception {
    try (Statement statement = run.connect().createStatement()) {
      statement.execute(INSERT, RETURN_GENERATED_KEYS);
      run.note("keys", statement.getGeneratedKeys());
      statement.executeUpdate("DELETE FROM tickets WHERE id < 0", RETURN_GENERATED_KEYS);
      run.note("none made", statement.getGeneratedKeys());
      statement.executeUpdate(INSERT);
      run.noteOutcome("none asked for", statement::getGeneratedKeys);
    }
  }

  @Scenario
  void keysOfABatch(Run run) throws Exception {
    String sql = "INSERT INTO tickets (label) VALUES (?)";
    try (PreparedStatement insert = run.connect().prepareStatement(sql, RETURN_GENERATED_KEYS)) {
      for (String label : List.of("a", "b", "c")) {
        insert.setString(1, label);
        insert.addBatch();
      }
      run.note("counts", insert.executeBatch());
      run.note("keys", insert.getGeneratedKeys());
    }
  }
}
