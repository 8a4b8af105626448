package dev.jdbcgovernor.benchmarks.hotrow;

import dev.jdbcgovernor.benchmarks.Crew;
import dev.jdbcgovernor.benchmarks.Failures;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

/** One route's contended row, in a database of its own so that no route inherits dead rows. */
final class HotRow implements AutoCloseable {
  static final int THREADS = 8;
  static final int POOL_SIZE = 10;

  final Failures failures = new Failures();

  private final TestDatabase db;
  private final Route.Pool pool;
  private final LongAdder commits = new LongAdder();

  HotRow(Engine engine, Route route) throws SQLException {
    db = engine.create();
    db.execute(
        "CREATE TABLE accounts (id int PRIMARY KEY, balance bigint, version bigint)",
        "INSERT INTO accounts VALUES (1, 0, 0)");
    pool =
        route.open(Route.poolConfig(db.url(), db.user(), db.password(), POOL_SIZE), "hot-row.yaml");
  }

  /** Returns the commits a second. */
  double run(Duration length) throws Exception {
    long commitsBefore = commits.sum();
    long start = System.nanoTime();
    Crew crew = new Crew(length);
    crew.add(THREADS, this::transact);
    crew.await();
    double rate = (commits.sum() - commitsBefore) * 1e9 / (System.nanoTime() - start);

    long balance = askServer("SELECT balance FROM accounts");
    if (balance != commits.sum()) {
      throw new IllegalStateException(commits + " commits left a balance of " + balance);
    }
    return rate;
  }

  /** Not those of autovacuum, which has a counter of its own. */
  long analyzeRuns() throws SQLException {
    return askServer("SELECT analyze_count FROM pg_stat_user_tables WHERE relname = 'accounts'");
  }

  @Override
  public void close() throws SQLException {
    try (db) {
      pool.close();
    }
  }

  /** The first statement takes the row's lock, so the other two wait for a slot holding it. */
  private void transact() throws SQLException {
    try (Connection connection = pool.connect()) {
      connection.setAutoCommit(false);
      execute(connection, "UPDATE accounts SET balance = balance + 1 WHERE id = 1");
      execute(connection, "SELECT balance FROM accounts WHERE id = 1");
      execute(connection, "UPDATE accounts SET version = version + 1 WHERE id = 1");
      connection.commit();
      commits.increment();
    } catch (SQLException e) {
      failures.count(e);
    }
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.execute();
    }
  }

  private long askServer(String sql) throws SQLException {
    try (Connection connection = db.connectAsAdmin();
        PreparedStatement statement = connection.prepareStatement(sql);
        ResultSet row = statement.executeQuery()) {
      row.next();
      return row.getLong(1);
    }
  }
}
