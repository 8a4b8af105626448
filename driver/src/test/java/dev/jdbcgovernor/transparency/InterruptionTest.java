package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static dev.jdbcgovernor.transparency.Run.inBackground;
import static dev.jdbcgovernor.transparency.Schema.ALL_ITEMS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.jdbcgovernor.testing.Engine;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Ends a statement from outside while the server runs it. The slot must come free each time. */
class InterruptionTest {
  private static final int PATIENCE_SECONDS = 20;

  @Scenario(on = {POSTGRESQL, PGBOUNCER, MARIADB, MYSQL_CONNECTOR, H2})
  void cancelDoesNotWaitForTheExecution(Run run) throws Exception {
    Connection connection = run.connect();
    String sql = slowQuery(run.engine());
    try (PreparedStatement query = connection.prepareStatement(sql)) {
      Future<Boolean> execution = inBackground(query::execute);
      awaitSession(run, sql);
      query.cancel();
      Throwable failure = failureOf(execution);
      // In Connector/J the client's exception races the server's.
      run.note(
          "ended with",
          run.engine() == MYSQL_CONNECTOR ? failure instanceof SQLException : failure);
    }
    run.noteQuery(connection, ALL_ITEMS);
  }

  @Scenario(
      on = {POSTGRESQL, PGBOUNCER, MARIADB, MYSQL_CONNECTOR},
      isolated = true)
  void abortDoesNotWaitForTheExecution(Run run) throws Exception {
    Connection connection = run.connect();
    String sql = slowQuery(run.engine());
    Future<Boolean> execution = inBackground(() -> connection.createStatement().execute(sql));
    awaitSession(run, sql);
    connection.abort(Runnable::run);
    // Which error it is depends on a race inside the driver.
    run.note("failed", failureOf(execution) instanceof SQLException);
    run.note("closed", connection.isClosed());
  }

  @Scenario(
      on = {POSTGRESQL, MARIADB, MYSQL_CONNECTOR},
      isolated = true)
  void theServerEndsTheSession(Run run) throws Exception {
    Connection connection = run.connect();
    String sql = slowQuery(run.engine());
    Future<Boolean> execution = inBackground(() -> connection.createStatement().execute(sql));
    String kill = run.engine().isPostgres() ? "SELECT pg_terminate_backend(%d)" : "KILL %d";
    try (Statement statement = run.outsider().createStatement()) {
      statement.execute(kill.formatted(awaitSession(run, sql)));
    }
    run.note("ended with", failureOf(execution));
    run.note("valid", connection.isValid(5));
    run.note("closed", connection.isClosed());
  }

  /** On one engine only, since the shortest timeout is a second. */
  @Scenario(on = POSTGRESQL)
  void queryTimeout(Run run) throws Exception {
    Connection connection = run.connect();
    try (PreparedStatement query = connection.prepareStatement(slowQuery(run.engine()))) {
      query.setQueryTimeout(1);
      run.noteFailure("timed out", query::execute);
    }
    run.noteQuery(connection, ALL_ITEMS);
  }

  /** The driver decides what an interrupt means; a free slot must not turn it into a refusal. */
  @Scenario(isolated = true)
  void aThreadThatWasInterruptedEarlier(Run run) throws Exception {
    Connection connection = run.connect();
    run.noteQuery(connection, ALL_ITEMS);
    Thread.currentThread().interrupt();
    try {
      run.noteQuery(connection, "SELECT id FROM one_row");
    } finally {
      run.note("still interrupted", Thread.interrupted());
    }
  }

  /** Outlasts the test's patience, and has a text that no earlier run has left on the server. */
  private static String slowQuery(Engine engine) {
    String alias = "run_" + UUID.randomUUID().toString().replace("-", "");
    return switch (engine) {
      case POSTGRESQL, PGBOUNCER -> "SELECT pg_sleep(60) AS " + alias + " FROM one_row";
      case MARIADB, MYSQL_CONNECTOR, MYSQL ->
          "SELECT id AS " + alias + " FROM one_row WHERE SLEEP(60)";
      default -> "SELECT sum(rand()) AS " + alias + " FROM system_range(1, 100000000000)";
    };
  }

  /** Asks the server until it is running {@code sql}, and returns that session's id. */
  private static long awaitSession(Run run, String sql) throws SQLException {
    String sessions =
        switch (run.engine()) {
          case POSTGRESQL, PGBOUNCER ->
              "SELECT pid FROM pg_stat_activity WHERE query = ? AND wait_event = 'PgSleep'";
          case MARIADB, MYSQL_CONNECTOR, MYSQL ->
              "SELECT id FROM information_schema.processlist WHERE info = ? AND state = 'User sleep'";
          default ->
              "SELECT session_id FROM information_schema.sessions WHERE executing_statement = ?";
        };
    long deadline = System.nanoTime() + SECONDS.toNanos(PATIENCE_SECONDS);
    try (PreparedStatement query = run.outsider().prepareStatement(sessions)) {
      query.setString(1, sql);
      while (System.nanoTime() - deadline < 0) {
        try (ResultSet session = query.executeQuery()) {
          if (session.next()) {
            return session.getLong(1);
          }
        }
      }
    }
    throw new AssertionError("The statement never reached the server");
  }

  private static Throwable failureOf(Future<?> execution) throws Exception {
    try {
      execution.get(PATIENCE_SECONDS, SECONDS);
    } catch (ExecutionException e) {
      return e.getCause();
    }
    throw new AssertionError("The statement should have failed");
  }
}
