package dev.jdbcgovernor.benchmarks.statistics;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The application of a {@link LifeCycle}, which counts the pages that its statements read. */
final class LifeCycleShop {
  private static final int BATCH = 50;
  private static final int LOOK_UPS = 20;

  /** The server adds to these counts at once, and resets them only between transactions. */
  private static final String PAGES =
      "SELECT sum(pg_stat_get_xact_blocks_fetched(oid)) FROM pg_class WHERE relnamespace = 'public'::regnamespace";

  private interface Work {
    void run() throws SQLException;
  }

  private final Connection connection;
  private long pagesRead;

  LifeCycleShop(Connection connection) throws SQLException {
    this.connection = connection;
    connection.setAutoCommit(false);
  }

  long takePagesRead() {
    long pages = pagesRead;
    pagesRead = 0;
    return pages;
  }

  void create() throws SQLException {
    run("DROP TABLE IF EXISTS orders, people");
    execute(
        "CREATE TABLE people (id int PRIMARY KEY, tenant int, name text)",
        "CREATE TABLE orders (id int PRIMARY KEY, person int REFERENCES people, tenant int, amount int)",
        "CREATE INDEX ON orders (person)");
  }

  void execute(String... statements) throws SQLException {
    inTransaction(() -> run(statements));
  }

  /** Each person gets one order. */
  void load(int tenant, int firstId, int rows, int perCommit) throws SQLException {
    for (int done = 0; done < rows; done += perCommit) {
      int from = firstId + done;
      int to = firstId + Math.min(rows, done + perCommit);
      inTransaction(() -> insert(tenant, from, to));
    }
  }

  void lookUp(int firstId) throws SQLException {
    inTransaction(
        () -> {
          for (int id = firstId; id < firstId + LOOK_UPS; id++) {
            runPrepared("SELECT name FROM people WHERE id = ?", id);
            runPrepared("SELECT amount FROM orders WHERE person = ?", id);
          }
        });
  }

  void join(int tenant) throws SQLException {
    String sql =
        "SELECT sum(o.amount) FROM people p JOIN orders o ON o.person = p.id WHERE p.tenant = ? AND o.tenant = ?";
    inTransaction(() -> runPrepared(sql, tenant, tenant));
  }

  void delete(int tenant) throws SQLException {
    inTransaction(
        () -> {
          runPrepared("DELETE FROM orders WHERE tenant = ?", tenant);
          runPrepared("DELETE FROM people WHERE tenant = ?", tenant);
        });
  }

  /** This stands for some idle seconds: an EXPLAIN does at once what the background work would. */
  void pause() throws SQLException {
    run("EXPLAIN SELECT * FROM people, orders");
    connection.commit();
  }

  private void insert(int tenant, int from, int to) throws SQLException {
    try (PreparedStatement person =
            connection.prepareStatement("INSERT INTO people (id, tenant, name) VALUES (?, ?, ?)");
        PreparedStatement order =
            connection.prepareStatement("INSERT INTO orders VALUES (?, ?, ?, 10)")) {
      for (int id = from; id < to; id++) {
        bind(person, id, tenant, "Person " + id).addBatch();
        bind(order, id, id, tenant).addBatch();
        if (id % BATCH == 0 || id == to - 1) {
          person.executeBatch();
          order.executeBatch();
        }
      }
    }
  }

  private void inTransaction(Work work) throws SQLException {
    long before = pagesSoFar();
    work.run();
    pagesRead += pagesSoFar() - before;
    connection.commit();
  }

  private long pagesSoFar() throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(PAGES);
        ResultSet row = statement.executeQuery()) {
      return row.next() ? row.getLong(1) : 0;
    }
  }

  private void run(String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  private void runPrepared(String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values).execute();
    }
  }

  private static PreparedStatement bind(PreparedStatement statement, Object... values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
