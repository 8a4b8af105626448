package dev.jdbcgovernor.benchmarks.policies;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.benchmarks.Crew;
import dev.jdbcgovernor.benchmarks.Failures;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.benchmarks.Samples;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Lookups beside a flood of reports that no classifier knows. */
record BigQueryFlood(Duration length) implements LoadRun {
  private static final String REPORT = "SELECT count(*), pg_sleep(0.2) FROM customers";
  private static final String RULES =
      "default_queue: {big_query_threshold_ms: 100, big_query_queue: slow}, slow: {max_concurrency: 2}";
  private static final Duration SETTLING = Duration.ofSeconds(2);

  @Override
  public String measure() throws Exception {
    MarkdownTable table =
        new MarkdownTable(
            1,
            "Route",
            "Idle p99",
            "Last lookup over 50 ms ends at",
            "p99 from 2 s on",
            "Over idle",
            "Reports",
            "Refusals");
    for (Route route : Route.values()) {
      try (Bench bench = new Bench(route, 10, RULES)) {
        for (int i = 0; i < 20_000; i++) {
          bench.query(Bench.LOOKUP);
        }
        Samples idle = new Samples();
        while (idle.count() < 3000) {
          idle.add(bench.time(Bench.LOOKUP));
          Thread.sleep(1);
        }
        flood(bench, route, idle.percentile(99), table);
      }
    }
    return table
        + "\n40 threads run reports of 200 ms for %d s on a pool of 10, and retry a refusal after 20 ms. One thread runs a lookup every millisecond. The rules are `%s`. Times are in milliseconds.\n"
            .formatted(length.plus(SETTLING).toSeconds(), RULES);
  }

  private void flood(Bench bench, Route route, double idle, MarkdownTable table) throws Exception {
    Crew crew = new Crew(length.plus(SETTLING));
    long start = System.nanoTime();
    Failures failures = new Failures();
    AtomicInteger reports = new AtomicInteger();
    AtomicLong lastSlow = new AtomicLong();
    Samples settled = new Samples();
    crew.add(
        40,
        () -> {
          try {
            bench.query(REPORT);
            reports.addAndGet(crew.isOver() ? 0 : 1);
          } catch (SQLException e) {
            failures.count(e);
            Thread.sleep(20);
          }
        });
    crew.add(
        1,
        () -> {
          double millis = bench.time(Bench.LOOKUP);
          if (millis > 50) {
            lastSlow.set(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
          }
          if (crew.isOlderThan(SETTLING)) {
            settled.add(millis);
          }
          Thread.sleep(1);
        });
    crew.await();
    table.row(
        route,
        decimal(idle, 2),
        decimal(lastSlow.doubleValue(), 0),
        decimal(settled.percentile(99), 2),
        decimal(settled.percentile(99) / idle, 1),
        reports.get(),
        decimal(failures.refusals(), 0));
  }
}
