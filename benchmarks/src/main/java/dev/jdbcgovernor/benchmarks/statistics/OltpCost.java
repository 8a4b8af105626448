package dev.jdbcgovernor.benchmarks.statistics;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.benchmarks.Crew;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Does a steady load of small transactions ever wait for an ANALYZE? */
final class OltpCost implements LoadRun {
  private static final int THREADS = 4;
  private static final int CUSTOMERS = 5000;
  private static final int ORDERS = 20_000;
  private static final Duration START = Duration.ofSeconds(2);

  /** Each takes the order's number for every parameter. */
  private static final List<String> TRANSACTION =
      List.of(
          "INSERT INTO orders VALUES (?, ? % " + CUSTOMERS + ", 10)",
          "UPDATE customers SET balance = balance + 10 WHERE id = ? % " + CUSTOMERS,
          "INSERT INTO outbox VALUES (?)",
          "SELECT c.balance FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.id = ?",
          "SELECT o.total FROM outbox b JOIN orders o ON o.id = b.order_id WHERE b.order_id = ?",
          "DELETE FROM outbox WHERE order_id = ?");

  private static final String CONDITIONS =
      """
      For %d s, %d threads commit transactions of two inserts, an update, two joins and a delete, under
      default settings. One of the three tables is a work queue, which is empty at every commit. "Awaited"
      counts the runs with mode sync; the start is the first %d s.
      """;

  private final Duration length;

  OltpCost(Duration length) {
    this.length = length;
  }

  @Override
  public String measure() throws Exception {
    MarkdownTable table =
        new MarkdownTable(
            1,
            "Route",
            "Transactions",
            "ANALYZE runs",
            "Their time, ms",
            "Awaited at the start",
            "Awaited later");
    for (Route route : Route.values()) {
      measure(route, table);
    }
    return table + "\n" + CONDITIONS.formatted(length.toSeconds(), THREADS, START.toSeconds());
  }

  private void measure(Route route, MarkdownTable table) throws Exception {
    try (TestDatabase db = Engine.POSTGRESQL.create()) {
      db.execute(
          "CREATE TABLE customers (id int PRIMARY KEY, balance int)",
          "CREATE TABLE orders (id int PRIMARY KEY, customer_id int, total int)",
          "CREATE TABLE outbox (order_id int PRIMARY KEY)",
          "INSERT INTO customers SELECT g, 0 FROM generate_series(0, %d) g".formatted(CUSTOMERS),
          "INSERT INTO orders SELECT g, g %% %d, 10 FROM generate_series(1, %d) g"
              .formatted(CUSTOMERS, ORDERS),
          "SELECT pg_stat_force_next_flush()",
          "ANALYZE customers, orders, outbox");
      try (Route.Pool pool = route.openWithDefaults(db, THREADS)) {
        AtomicInteger lastOrder = new AtomicInteger(ORDERS);
        Instant steadyFrom = Instant.now().plus(START);
        Crew crew = new Crew(length);
        crew.add(THREADS, () -> placeOrder(pool, lastOrder.incrementAndGet()));
        crew.await();
        List<LoggedAnalyze> runs =
            route == Route.UNGOVERNED ? List.of() : LoggedAnalyze.readAll(pool);
        List<LoggedAnalyze> awaited = runs.stream().filter(LoggedAnalyze::awaited).toList();
        long later = awaited.stream().filter(run -> run.start().isAfter(steadyFrom)).count();
        table.row(
            route,
            decimal(lastOrder.get() - ORDERS, 0),
            runs.size(),
            decimal(LoggedAnalyze.totalMillis(runs), 0),
            awaited.size() - later,
            later);
      }
    }
  }

  private static void placeOrder(Route.Pool pool, int order) throws SQLException {
    try (Connection connection = pool.connect()) {
      connection.setAutoCommit(false);
      for (String sql : TRANSACTION) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
          long parameters = sql.chars().filter(c -> c == '?').count();
          for (int i = 1; i <= parameters; i++) {
            statement.setInt(i, order);
          }
          statement.execute();
        }
      }
      connection.commit();
    }
  }
}
