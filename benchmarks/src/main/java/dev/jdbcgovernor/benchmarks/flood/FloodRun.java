package dev.jdbcgovernor.benchmarks.flood;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import com.zaxxer.hikari.HikariConfig;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Options;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.time.Duration;
import java.util.List;

/** Do lookups stay fast while reports flood their pool? */
public final class FloodRun implements LoadRun {
  /** As in flood.yaml. */
  private static final int LIMIT = 2;

  private static final int WARM_UP_LOOKUPS = 20_000;

  private static final String CONDITIONS =
      """
      Unless a case says otherwise, 40 threads run reports of %d ms for %d s on a pool of 10, under
      `max_concurrency: %d` alone. One thread runs a lookup, pauses 1 ms, and repeats. Times are in
      milliseconds and include the wait for a connection; the idle p99 is that of the same pool just
      before. After a SET or a lookup, lookups count once the flood is a second old; otherwise from
      its start. A refused report retries after %d ms. The pool times out after %d ms.
      """;

  private final Duration length;
  private final Duration retryPause;
  private final int poolTimeoutMillis;
  private final List<FloodCase> cases;

  public FloodRun(Options options) {
    length = Duration.ofSeconds(options.number("seconds", 10, 2));
    retryPause = Duration.ofMillis(options.number("retry-pause-ms", 20, 0));
    poolTimeoutMillis = options.number("pool-timeout-ms", 3000, 250);
    cases = options.only(FloodCase.ALL, FloodCase::name);
  }

  @Override
  public String measure() throws Exception {
    MarkdownTable table =
        new MarkdownTable(
            1,
            "Case",
            "Idle p99",
            "Lookups",
            "p50",
            "p99",
            "Max",
            "Reports",
            "Of the limit",
            "Refusals",
            "Pool timeouts",
            "Peak reports at server");
    double reportsAllowed = (double) LIMIT * length.toMillis() / Flood.REPORT_TIME.toMillis();
    for (FloodCase floodCase : cases) {
      System.err.println(floodCase.name());
      Flood flood = run(floodCase);
      table.row(
          floodCase.name(),
          decimal(flood.idleLookupMillis.percentile(99), 2),
          decimal(flood.lookupMillis.count(), 0),
          decimal(flood.lookupMillis.median(), 2),
          decimal(flood.lookupMillis.percentile(99), 2),
          decimal(flood.lookupMillis.max(), 2),
          flood.reportsDone.get(),
          decimal(100.0 * flood.reportsDone.get() / reportsAllowed, 0) + "%",
          decimal(flood.failures.refusals(), 0),
          flood.failures.poolTimeouts(),
          flood.peakReportsAtServer());
    }
    return table
        + "\n"
        + CONDITIONS.formatted(
            Flood.REPORT_TIME.toMillis(),
            length.toSeconds(),
            LIMIT,
            retryPause.toMillis(),
            poolTimeoutMillis);
  }

  /** A new database and pool, so that the governor has learnt nothing from an earlier case. */
  private Flood run(FloodCase floodCase) throws Exception {
    try (TestDatabase db = Engine.POSTGRESQL.create()) {
      db.execute(
          "CREATE TABLE customers (id int PRIMARY KEY, name text)",
          "INSERT INTO customers SELECT n, 'Customer ' || n FROM generate_series(1, 1000) n",
          "CREATE TABLE orders AS SELECT generate_series(1, 100) AS id",
          "ANALYZE customers, orders");
      HikariConfig config =
          Route.poolConfig(db.url(), db.user(), db.password(), floodCase.maximumPool());
      config.setMinimumIdle(floodCase.minimumPool());
      config.setConnectionTimeout(poolTimeoutMillis);
      try (Route.Pool pool = floodCase.route().open(config, "flood.yaml")) {
        Flood flood = new Flood(pool, retryPause);
        flood.warmUp(WARM_UP_LOOKUPS);
        flood.runIdle(length.dividedBy(3));
        flood.run(floodCase, length);
        return flood;
      }
    }
  }
}
