package dev.jdbcgovernor.benchmarks.policies;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.benchmarks.Crew;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Route;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** One load under no rule, a rate and a timeout, and then under all of them in a dry run. */
record Restraints(Duration length) implements LoadRun {
  private static final int THREADS = 10;
  private static final String RATE = "max_rate_per_second: 100";
  private static final String TIMEOUT = "execution_timeout_ms: 50";
  private static final String QUERY = "SELECT name, pg_sleep(%s) FROM customers WHERE id = %d";

  @Override
  public String measure() throws Exception {
    MarkdownTable table =
        new MarkdownTable(
            1,
            "Queue",
            "Statements a second",
            "Wrong results",
            "Waited",
            "Cancelled",
            "Slowest",
            "Would have waited",
            "Been refused",
            "Overran");
    for (String properties :
        List.of(
            "",
            RATE,
            TIMEOUT,
            "mode: observe, max_concurrency: 2, max_queue_size: 4, " + RATE + ", " + TIMEOUT)) {
      try (Bench bench =
          new Bench(Route.WRAPPED_POOL, THREADS, "default_queue: {" + properties + "}")) {
        run(bench, properties.isEmpty() ? "No rule" : "`" + properties + "`", table);
      }
    }
    return table
        + "\n%d threads run statements of 10 ms for %d s; every fiftieth takes 200 ms. The slowest is in milliseconds, with its wait.\n"
            .formatted(THREADS, length.toSeconds());
  }

  private void run(Bench bench, String name, MarkdownTable table) throws Exception {
    Crew crew = new Crew(length);
    AtomicInteger started = new AtomicInteger();
    AtomicInteger ended = new AtomicInteger();
    AtomicInteger wrong = new AtomicInteger();
    AtomicInteger cancelled = new AtomicInteger();
    AtomicLong slowest = new AtomicLong();
    crew.add(
        THREADS,
        () -> {
          int id = 1 + started.getAndIncrement() % 1000;
          long start = System.nanoTime();
          try {
            wrong.addAndGet(
                bench
                        .query(QUERY.formatted(id % 50 == 0 ? "0.2" : "0.01", id))
                        .equals("Customer " + id)
                    ? 0
                    : 1);
          } catch (SQLTimeoutException e) {
            (id % 50 == 0 ? cancelled : wrong).incrementAndGet();
          }
          slowest.accumulateAndGet(System.nanoTime() - start, Math::max);
          ended.addAndGet(crew.isOver() ? 0 : 1);
        });
    crew.await();
    QueueSnapshot queue = bench.defaultQueue();
    table.row(
        name,
        decimal(ended.doubleValue() / length.toSeconds(), 0),
        wrong.get(),
        queue.waits(),
        cancelled.get(),
        decimal(slowest.doubleValue() / 1e6, 0),
        queue.wouldHaveWaited(),
        queue.wouldHaveBeenRefused(),
        queue.overruns());
  }
}
