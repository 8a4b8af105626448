package dev.jdbcgovernor.benchmarks.statistics;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.benchmarks.Crew;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Does ANALYZE keep to its time budget when every query finds one due? */
final class BulkLoopCost implements LoadRun {
  private static final int ROWS = 6000;
  private static final String LOAD =
      "INSERT INTO readings SELECT %d, g %% 100, g FROM generate_series(1, " + ROWS + ") g";
  private static final String JOIN =
      "SELECT sum(r.amount) FROM readings r JOIN meters m ON m.id = r.meter_id WHERE r.batch = %d";
  private static final String CONDITIONS =
      """
      For %d s one thread loads %,d rows and joins them, over and over, under default settings. The budget
      is 1 s plus a tenth of wall time. Times are in milliseconds.
      """;

  private final Duration length;

  BulkLoopCost(Duration length) {
    this.length = length;
  }

  @Override
  public String measure() throws Exception {
    MarkdownTable table =
        new MarkdownTable(1, "Route", "Loads", "ANALYZE runs", "Their time", "Budget", "Wall time");
    measure(Route.WRAPPED_POOL, table);
    measure(Route.PREFIX, table);
    return table + "\n" + CONDITIONS.formatted(length.toSeconds(), ROWS);
  }

  private void measure(Route route, MarkdownTable table) throws Exception {
    try (TestDatabase db = Engine.POSTGRESQL.create()) {
      db.execute(
          "CREATE TABLE meters AS SELECT g AS id FROM generate_series(0, 99) g",
          "CREATE TABLE readings (batch int, meter_id int, amount int)",
          "CREATE INDEX ON readings (batch)");
      try (Route.Pool pool = route.openWithDefaults(db, 1)) {
        AtomicInteger loads = new AtomicInteger();
        long start = System.nanoTime();
        Crew crew = new Crew(length);
        crew.add(1, () -> loadAndJoin(pool, loads.incrementAndGet()));
        crew.await();
        double wallMillis = (System.nanoTime() - start) / 1e6;
        List<LoggedAnalyze> runs = LoggedAnalyze.readAll(pool);
        table.row(
            route,
            decimal(loads.get(), 0),
            runs.size(),
            decimal(LoggedAnalyze.totalMillis(runs), 0),
            decimal(1000 + wallMillis / 10, 0),
            decimal(wallMillis, 0));
      }
    }
  }

  private static void loadAndJoin(Route.Pool pool, int batch) throws SQLException {
    try (Connection connection = pool.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(LOAD.formatted(batch));
      statement.execute(JOIN.formatted(batch));
    }
  }
}
