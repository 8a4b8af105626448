package dev.jdbcgovernor.benchmarks.statistics;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;
import static java.util.stream.Collectors.joining;

import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.benchmarks.Samples;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Our ANALYZE of three predicate columns, against one of all hundred. */
final class WideTableCost implements LoadRun {
  private static final int COLUMNS = 100;
  private static final int ROWS = 100_000;
  private static final int LOADED_ROWS = 6000;
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final String QUERY =
      "SELECT count(*) FROM wide WHERE c1 = '1' AND c2 > 5 AND c3 < 9";
  private static final String CONDITIONS =
      """
      A table of %,d rows and %d columns, a quarter of them text, and a query that filters on three.
      In each of %d rounds a load of %,d rows makes it due, and then a full ANALYZE runs by hand. Our time
      is duration_ms in governor.analyze_log. Medians, in milliseconds.
      """;

  private final int rounds;

  WideTableCost(int rounds) {
    this.rounds = rounds;
  }

  @Override
  public String measure() throws Exception {
    Samples ours = new Samples();
    Samples full = new Samples();
    String columns = "";
    try (TestDatabase db = Engine.POSTGRESQL.create();
        Connection bare = db.connect();
        Statement byHand = bare.createStatement()) {
      db.execute(
          "CREATE TABLE wide WITH (autovacuum_enabled = false) AS " + rows(ROWS),
          "SELECT pg_stat_force_next_flush()",
          "ANALYZE wide");
      try (Route.Pool pool = Route.WRAPPED_POOL.openWithDefaults(db, 1)) {
        for (int round = 0; round < rounds; round++) {
          try (Connection connection = pool.connect();
              Statement statement = connection.createStatement()) {
            statement.execute(QUERY);
            statement.execute("INSERT INTO wide " + rows(LOADED_ROWS));
          }
          LoggedAnalyze run = awaitRun(pool, round);
          ours.add(run.millis());
          columns = run.columns();
          long start = System.nanoTime();
          byHand.execute("ANALYZE wide");
          full.add((System.nanoTime() - start) / 1e6);
        }
      }
    }
    MarkdownTable table = new MarkdownTable(1, "Our columns", "Ours", "Full", "Share");
    table.row(
        columns,
        decimal(ours.median(), 0),
        decimal(full.median(), 0),
        decimal(100 * ours.median() / full.median(), 1) + "%");
    return table + "\n" + CONDITIONS.formatted(ROWS, COLUMNS, rounds, LOADED_ROWS);
  }

  private static LoggedAnalyze awaitRun(Route.Pool pool, int index) throws Exception {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (System.nanoTime() - deadline < 0) {
      // Seldom, so that asking takes little from the run that is being timed.
      Thread.sleep(2000);
      List<LoggedAnalyze> runs = LoggedAnalyze.readAll(pool);
      if (runs.size() > index) {
        return runs.get(index);
      }
    }
    throw new IllegalStateException("No ANALYZE followed the load");
  }

  /** Of the predicate columns one is text, so they are no cheaper than the rest. */
  private static String rows(int count) {
    return IntStream.rangeClosed(1, COLUMNS)
        .mapToObj(n -> "(hashint4(g + %d) %% 10000)%s AS c%d".formatted(n, typeOf(n), n))
        .collect(joining(", ", "SELECT ", " FROM generate_series(1, " + count + ") g"));
  }

  private static String typeOf(int column) {
    return column % 4 == 1 ? "::text" : "";
  }
}
