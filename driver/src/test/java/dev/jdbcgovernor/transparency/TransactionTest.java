package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.testing.Engine.DUCKDB;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static dev.jdbcgovernor.testing.Engine.SQLITE;
import static dev.jdbcgovernor.transparency.Run.update;
import static dev.jdbcgovernor.transparency.Schema.ALL_ITEMS;
import static dev.jdbcgovernor.transparency.Schema.INSERT_ITEM;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Savepoint;

class TransactionTest {
  private static final String DELETE_FIRST = "DELETE FROM items WHERE id = 1";
  private static final String DELETE_SECOND = "DELETE FROM items WHERE id = 2";

  @Scenario
  void commitAndRollback(Run run) throws Exception {
    Connection connection = begin(run);
    update(connection, DELETE_FIRST);
    run.noteCommitted("items");
    connection.commit();
    update(connection, DELETE_SECOND);
    run.noteQuery(connection, ALL_ITEMS);
    connection.rollback();
    run.noteQuery(connection, ALL_ITEMS);
    run.noteCommitted("items");
  }

  @Scenario
  void endingATransactionThatRanNothing(Run run) throws Exception {
    Connection connection = begin(run);
    connection.commit();
    connection.rollback();
    update(connection, DELETE_FIRST);
    run.noteCommitted("items");
  }

  @Scenario
  void transactionCallsInAutoCommit(Run run) throws Exception {
    run.noteAttempt("commit", run.connect()::commit);
    run.noteAttempt("rollback", run.connect()::rollback);
    run.noteAttempt("savepoint", run.connect()::setSavepoint);
  }

  @Scenario
  void turningAutoCommitOnCommits(Run run) throws Exception {
    Connection connection = begin(run);
    update(connection, DELETE_FIRST);
    connection.setAutoCommit(false);
    run.noteCommitted("items");
    connection.setAutoCommit(true);
    run.noteCommitted("items");
  }

  @Scenario
  void closingDoesNotCommit(Run run) throws Exception {
    Connection connection = begin(run);
    update(connection, DELETE_FIRST);
    connection.close();
    run.noteCommitted("items");
  }

  @Scenario
  void rollbackToASavepointKeepsEarlierWork(Run run) throws Exception {
    Connection connection = begin(run);
    update(connection, DELETE_FIRST);
    Savepoint named = connection.setSavepoint("half_way");
    update(connection, DELETE_SECOND);
    connection.releaseSavepoint(connection.setSavepoint());
    run.note("name", named.getSavepointName());
    // SQLite counts a connection's savepoints, so its answer depends on the pool's choice.
    if (run.engine() != SQLITE) {
      run.noteOutcome("id of a named one", named::getSavepointId);
    }
    connection.rollback(named);
    connection.commit();
    run.noteCommitted("items");
  }

  @Scenario
  void savepointBeforeTheFirstStatement(Run run) throws Exception {
    Connection connection = begin(run);
    Savepoint start = connection.setSavepoint();
    update(connection, DELETE_FIRST);
    connection.rollback(start);
    update(connection, DELETE_SECOND);
    connection.commit();
    run.noteCommitted("items");
  }

  @Scenario
  void releasedSavepoint(Run run) throws Exception {
    Connection connection = begin(run);
    Savepoint released = connection.setSavepoint("gone");
    connection.releaseSavepoint(released);
    run.noteAttempt("rollback to it", () -> connection.rollback(released));
  }

  @Scenario
  void failedStatementInATransaction(Run run) throws Exception {
    Connection connection = begin(run);
    update(connection, DELETE_FIRST);
    Savepoint beforeFailure = connection.setSavepoint();
    run.noteFailure("duplicate", () -> update(connection, "INSERT INTO items (id) VALUES (3)"));
    run.noteOutcome("a table not seen yet", () -> update(connection, "DELETE FROM samples"));
    connection.rollback(beforeFailure);
    connection.commit();
    run.noteCommitted("items");
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER, MARIADB, MYSQL_CONNECTOR, H2})
  void transactionSentAsSql(Run run) throws Exception {
    Connection connection = run.connect();
    update(connection, "BEGIN");
    update(connection, DELETE_FIRST);
    run.note("auto-commit", connection.getAutoCommit());
    update(connection, "ROLLBACK");
    update(connection, DELETE_SECOND);
    run.noteCommitted("items");
  }

  /**
   * The snapshot must date from the user's first query, not from one of ours. DuckDB takes it at
   * the prepare, which a wait repeats.
   */
  @Scenario(except = DUCKDB, isolated = true)
  void preparingDoesNotFixTheSnapshot(Run run) throws Exception {
    Connection connection = run.connect();
    if (run.engine() == PGBOUNCER) {
      // A session's setting stays on whichever server connection PgBouncer has picked for it.
      connection.setAutoCommit(false);
      update(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    } else {
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      connection.setAutoCommit(false);
    }
    try (PreparedStatement query = connection.prepareStatement(ALL_ITEMS)) {
      update(run.outsider(), DELETE_FIRST);
      run.note("sees the first delete", query.executeQuery());
      update(run.outsider(), DELETE_SECOND);
      run.note("misses the second", query.executeQuery());
    }
  }

  @Scenario(
      on = {POSTGRESQL, PGBOUNCER},
      isolated = true)
  void setAndLockDoNotFixTheSnapshot(Run run) throws Exception {
    Connection connection = begin(run);
    update(connection, "SET LOCAL search_path = public, elsewhere");
    update(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    update(connection, "LOCK TABLE items IN ACCESS SHARE MODE");
    update(run.outsider(), DELETE_FIRST);
    run.noteQuery(connection, ALL_ITEMS);
  }

  /** pgjdbc rejects these once a transaction has begun, as it would after a query of ours. */
  @Scenario(except = PGBOUNCER, isolated = true)
  void modesCanChangeUntilTheFirstQuery(Run run) throws Exception {
    Connection connection = begin(run);
    for (int transaction = 0; transaction < 2; transaction++) {
      try (PreparedStatement query = connection.prepareStatement(ALL_ITEMS)) {
        connection.setReadOnly(transaction == 0);
        connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        run.note("rows", query.executeQuery());
        run.noteOutcome("write", () -> update(connection, DELETE_FIRST));
      }
      connection.rollback();
    }
  }

  /** Enough rows to make an ANALYZE due, which commits on H2 and MariaDB. */
  @Scenario
  void aLoadStaysUncommitted(Run run) throws Exception {
    Connection connection = begin(run);
    String filtered = "SELECT count(*) AS n FROM items WHERE qty = 0";
    run.noteQuery(connection, filtered);
    try (PreparedStatement insert = connection.prepareStatement(INSERT_ITEM)) {
      for (int id = 100; id < 200; id++) {
        insert.setInt(1, id);
        insert.setString(2, "loaded");
        insert.addBatch();
      }
      insert.executeBatch();
    }
    run.noteQuery(connection, filtered);
    connection.rollback();
    run.noteCommitted("items");
  }

  private static Connection begin(Run run) throws Exception {
    Connection connection = run.connect();
    connection.setAutoCommit(false);
    return connection;
  }
}
