package dev.jdbcgovernor.testing;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * A shop on PostgreSQL whose reports last until the test ends them. Any read of {@code orders (id,
 * total)}, which has three rows, is such a report; {@code customers (id, name)} answers at once.
 */
public final class ReportFlood implements AutoCloseable {
  private final TestDatabase db;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> reports = new ArrayList<>();

  public ReportFlood() throws SQLException {
    db = Engine.POSTGRESQL.create();
    // It sleeps rather than waits for a lock, since a holder that is blocked may lend its slot.
    db.execute(
        "CREATE TABLE gate (is_open boolean)",
        "CREATE TABLE customers AS SELECT 1 AS id, 'Ann'::varchar AS name",
        """
        CREATE FUNCTION gate_opens() RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
          WHILE NOT EXISTS (SELECT FROM gate) LOOP PERFORM pg_sleep(0.01); END LOOP;
          RETURN true;
        END $$""",
        "CREATE VIEW orders AS SELECT id, 10 AS total FROM generate_series(1, 3) id WHERE gate_opens()");
  }

  public TestDatabase db() {
    return db;
  }

  /** Runs the report on that many threads at once. */
  public void start(int count, Callable<?> report) {
    for (int i = 0; i < count; i++) {
      reports.add(threads.submit(report));
    }
  }

  /** The reports that the server is running. */
  public int atServer() throws SQLException {
    try (Connection connection = db.connect();
        Statement statement = connection.createStatement();
        ResultSet count =
            statement.executeQuery(
                "SELECT count(*) FROM pg_locks WHERE relation = 'orders'::regclass AND database ="
                    + " (SELECT oid FROM pg_database WHERE datname = current_database())"
                    + " AND pid IN (SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep')")) {
      count.next();
      return count.getInt(1);
    }
  }

  /** Lets the reports end, and returns each one's result or exception. */
  public List<Object> finish() throws SQLException, InterruptedException {
    db.execute("INSERT INTO gate VALUES (true)");
    List<Object> outcomes = new ArrayList<>();
    for (Future<?> report : reports) {
      try {
        outcomes.add(report.get());
      } catch (ExecutionException e) {
        outcomes.add(e.getCause());
      }
    }
    return outcomes;
  }

  @Override
  public void close() throws SQLException {
    threads.shutdownNow();
    db.close();
  }
}
