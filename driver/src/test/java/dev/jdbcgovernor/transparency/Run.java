package dev.jdbcgovernor.transparency;

import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** One side of a {@link Scenario}: its connections, and its notes of what happened. */
final class Run implements AutoCloseable {
  interface Call<T> {
    T call() throws Exception;
  }

  interface Step {
    void run() throws Exception;
  }

  private final TestDatabase db;
  private final Route route;
  private final Connection outsider;
  private final List<String> transcript = new ArrayList<>();
  private final List<Connection> connections = new ArrayList<>();

  Run(TestDatabase db, Route route, Connection outsider) {
    this.db = db;
    this.route = route;
    this.outsider = outsider;
  }

  Engine engine() {
    return db.engine();
  }

  boolean pooled() {
    return route.pooled();
  }

  /** A new connection of the side under test. It is closed after the scenario. */
  Connection connect() throws Exception {
    Connection connection = route.connect();
    connections.add(connection);
    return connection;
  }

  /** A bare connection in auto-commit, which stands for the database's other clients. */
  Connection outsider() {
    return outsider;
  }

  /** Notes a value. A result set is read to its end and closed. */
  void note(String label, Object value) throws SQLException {
    transcript.add(label + " -> " + Rendering.of(value));
  }

  /** Notes the rows of a query. */
  void noteQuery(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      note(sql, rows);
    }
  }

  /** Notes what other clients see of a table. */
  void noteCommitted(String table) throws SQLException {
    noteQuery(outsider, "SELECT * FROM " + table + " ORDER BY id");
  }

  /**
   * Notes the exception of a step that every driver rejects, unless its engine is a limited one.
   */
  void noteFailure(String label, Step step) throws SQLException {
    try {
      step.run();
    } catch (Exception e) {
      note(label, e);
      return;
    }
    if (!engine().isLimited()) {
      throw new AssertionError(label + " should have failed");
    }
    note(label, "accepted");
  }

  /** Notes the value or the exception of one call on which drivers differ. */
  void noteOutcome(String label, Call<?> call) throws SQLException {
    Object outcome;
    try {
      outcome = Rendering.of(call.call());
    } catch (Exception e) {
      outcome = e;
    }
    note(label, outcome);
  }

  /** As {@link #noteOutcome}, for a call without a value. */
  void noteAttempt(String label, Step step) throws SQLException {
    noteOutcome(
        label,
        () -> {
          step.run();
          return "accepted";
        });
  }

  List<String> transcript() {
    return transcript;
  }

  static int update(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.executeUpdate(sql);
    }
  }

  static <T> Future<T> inBackground(Call<T> call) {
    FutureTask<T> task = new FutureTask<>(call::call);
    Thread thread = new Thread(task, "scenario-background");
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  @Override
  public void close() throws SQLException {
    for (Connection connection : connections) {
      connection.close();
    }
  }
}
