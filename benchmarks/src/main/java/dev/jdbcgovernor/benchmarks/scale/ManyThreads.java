package dev.jdbcgovernor.benchmarks.scale;

import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.benchmarks.Heap;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.benchmarks.Samples;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Virtual threads that all wait in one paused queue, over a pool of 10, and are then let through.
 */
record ManyThreads(int count) implements LoadRun {
  private static final int KILOBYTES_A_WAITER = 8;
  private static final int ROUNDS = 3;
  private static final int WAIT_SECONDS = 2;
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final String RULES =
      "queues: {shop: {max_concurrency: 0, queue_timeout_ms: -1, classifiers: {reads: {read_table: items}}}}";

  /** Each figure is for one waiter; times are of the process's CPU. */
  private record Stage(
      Samples statementMicros, Samples waitingMicros, Samples kilobytes, Samples platformThreads) {
    Stage() {
      this(new Samples(), new Samples(), new Samples(), new Samples());
    }
  }

  @Override
  public String measure() throws Exception {
    try (TestDatabase db = Engine.POSTGRESQL.create()) {
      db.execute("CREATE TABLE items AS SELECT 1 AS id");
      try (Route.Pool pool =
          Route.WRAPPED_POOL.openWithRules(
              Route.poolConfig(db.url(), db.user(), db.password(), 10), RULES)) {
        Stage tenth = new Stage();
        Stage full = new Stage();
        // Unrecorded, or the tenth would pay for the JIT.
        for (int round = 0; round < ROUNDS; round++) {
          run(pool, count, new Stage());
        }
        for (int round = 0; round < ROUNDS; round++) {
          run(pool, count / 10, tenth);
          run(pool, count, full);
        }
        Growth growth = new Growth("Waiting virtual threads", count);
        growth.level(
            "µs of CPU to queue and run a statement",
            tenth.statementMicros().median(),
            full.statementMicros().median());
        growth.level(
            "µs of CPU a waiter and second",
            tenth.waitingMicros().median(),
            full.waitingMicros().median());
        growth.bounded(
            "KB of heap a waiter, with its stack",
            tenth.kilobytes().median(),
            full.kilobytes().median(),
            KILOBYTES_A_WAITER);
        growth.level(
            "Platform threads", tenth.platformThreads().max(), full.platformThreads().max());
        return growth.toString();
      }
    }
  }

  private static void run(Route.Pool pool, int threads, Stage into) throws Exception {
    Governor governor = ((GovernedDataSource) pool.dataSource()).governor();
    governor.setQueueProperty("init_warehouse", "shop", "max_concurrency", "0");
    // By reflection, since this compiles for Java 17.
    ExecutorService executor =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    double heapBefore = Heap.liveMegabytes();
    long deadline = System.nanoTime() + PATIENCE.toNanos();

    double start = Growth.cpuMicros();
    List<Future<Boolean>> results =
        IntStream.range(0, threads)
            .mapToObj(i -> executor.submit(() -> lookUp(pool, i % 2 == 0)))
            .toList();
    while (queue(governor).waiting() < threads) {
      Growth.require(
          System.nanoTime() - deadline < 0 && results.stream().noneMatch(Future::isDone),
          "Not every thread got in line");
      Thread.sleep(50);
    }
    double queueing = Growth.cpuMicros() - start;

    into.kilobytes().add((Heap.liveMegabytes() - heapBefore) * 1024 / threads);
    into.platformThreads().add(ManagementFactory.getThreadMXBean().getThreadCount());
    start = Growth.cpuMicros();
    TimeUnit.SECONDS.sleep(WAIT_SECONDS);
    into.waitingMicros().add((Growth.cpuMicros() - start) / threads / WAIT_SECONDS);

    start = Growth.cpuMicros();
    governor.setQueueProperty("init_warehouse", "shop", "max_concurrency", "4");
    for (Future<Boolean> result : results) {
      Growth.require(
          result.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS), "A lookup found no row");
    }
    into.statementMicros().add((queueing + Growth.cpuMicros() - start) / threads);
    executor.shutdown();
    Growth.require(
        queue(governor).running() == 0 && queue(governor).peakConcurrency() <= 4,
        "The limit did not hold");
  }

  private static boolean lookUp(Route.Pool pool, boolean autoCommit) throws SQLException {
    try (Connection connection = pool.connect();
        PreparedStatement statement =
            connection.prepareStatement("SELECT id FROM items WHERE id = 1")) {
      connection.setAutoCommit(autoCommit);
      try (ResultSet rows = statement.executeQuery()) {
        return rows.next();
      }
    }
  }

  private static QueueSnapshot queue(Governor governor) {
    return governor.getQueues().stream()
        .filter(queue -> queue.name().equals("shop"))
        .findFirst()
        .orElseThrow();
  }
}
