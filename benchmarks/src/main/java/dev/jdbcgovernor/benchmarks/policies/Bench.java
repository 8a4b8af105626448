package dev.jdbcgovernor.benchmarks.policies;

import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A pool on a new PostgreSQL database, so that the governor has learnt nothing before. */
final class Bench implements AutoCloseable {
  static final String LOOKUP = "SELECT name FROM customers WHERE id = 42";

  final TestDatabase db = Engine.POSTGRESQL.create();
  private final Route.Pool pool;

  Bench(Route route, int poolSize, String queues) throws SQLException, IOException {
    db.execute(
        "CREATE TABLE customers (id int PRIMARY KEY, name text)",
        "INSERT INTO customers SELECT n, 'Customer ' || n FROM generate_series(1, 1000) n",
        "ANALYZE customers");
    pool =
        route.openWithRules(
            Route.poolConfig(db.url(), db.user(), db.password(), poolSize),
            "queues: {" + queues + "}");
    List<Connection> all = new ArrayList<>();
    while (all.size() < poolSize) {
      Connection connection = pool.connect();
      all.add(connection);
      connection.isValid(0);
    }
    for (Connection connection : all) {
      connection.close();
    }
  }

  /** Borrows a connection for one query, and returns its first value. */
  String query(String sql) throws SQLException {
    try (Connection connection = pool.connect();
        PreparedStatement statement = connection.prepareStatement(sql);
        ResultSet row = statement.executeQuery()) {
      row.next();
      return row.getString(1);
    }
  }

  /** Milliseconds, with every wait. */
  double time(String sql) throws SQLException {
    long start = System.nanoTime();
    query(sql);
    return (System.nanoTime() - start) / 1e6;
  }

  Governor governor() throws SQLException {
    return pool.dataSource().unwrap(GovernedDataSource.class).governor();
  }

  QueueSnapshot defaultQueue() throws SQLException {
    return governor().getQueues().get(0);
  }

  @Override
  public void close() throws SQLException {
    pool.close();
    db.close();
  }
}
