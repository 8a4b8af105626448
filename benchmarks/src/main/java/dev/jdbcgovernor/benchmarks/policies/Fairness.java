package dev.jdbcgovernor.benchmarks.policies;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.benchmarks.Crew;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.benchmarks.Samples;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One tenant floods a queue that another shares. */
record Fairness(Duration length) implements LoadRun {
  private static final int LIMIT = 2;
  private static final int FLOODERS = 30;
  private static final String REPORT = "SELECT pg_sleep(0.02)";

  @Override
  public String measure() throws Exception {
    MarkdownTable table =
        new MarkdownTable(
            1,
            "Queue",
            "Lone tenant, a second",
            "Of the limit",
            "Other tenant's p50",
            "p99",
            "In statement times");
    for (String policy : List.of("", "fair_by: tag:tenant")) {
      try (Bench bench =
          new Bench(
              Route.WRAPPED_POOL,
              10,
              "default_queue: {max_concurrency: %d, %s}".formatted(LIMIT, policy))) {
        Samples alone = new Samples();
        while (alone.count() < 50) {
          alone.add(bench.time(REPORT));
        }
        double perSecond = flood(bench, null);
        Samples other = new Samples();
        flood(bench, other);
        table.row(
            policy.isEmpty() ? "First come, first served" : "`" + policy + "`",
            decimal(perSecond, 1),
            decimal(perSecond * alone.median() / 10 / LIMIT, 0) + "%",
            decimal(other.median(), 1),
            decimal(other.percentile(99), 1),
            decimal(other.percentile(99) / alone.median(), 1));
      }
    }
    return table
        + "\nOne tenant runs 20 ms statements on %d threads through a queue of %d, for %d s alone and then beside another tenant's one thread. Times are in milliseconds.\n"
            .formatted(FLOODERS, LIMIT, length.toSeconds());
  }

  private double flood(Bench bench, @Nullable Samples otherTenant) throws Exception {
    Crew crew = new Crew(length);
    AtomicInteger done = new AtomicInteger();
    crew.add(
        FLOODERS,
        () -> {
          bench.query(REPORT + " /*tenant='acme'*/");
          done.addAndGet(crew.isOver() ? 0 : 1);
        });
    if (otherTenant != null) {
      crew.add(
          1,
          () -> {
            Thread.sleep(ThreadLocalRandom.current().nextInt(1, 20));
            otherTenant.add(bench.time(REPORT + " /*tenant='zenith'*/"));
          });
    }
    crew.await();
    return done.doubleValue() / length.toSeconds();
  }
}
