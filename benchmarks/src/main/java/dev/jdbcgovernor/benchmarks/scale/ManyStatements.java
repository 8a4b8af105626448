package dev.jdbcgovernor.benchmarks.scale;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.benchmarks.Heap;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.benchmarks.Samples;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Statements that each have a shape of their own, so that every one is parsed and none recurs. */
record ManyStatements(int count) implements LoadRun {
  /** The facts by text and by shape, the plans, and the digests. */
  private static final int HEAP_BOUND_MEGABYTES = 64;

  private static final int DIGESTS_BOUND = 5000;
  private static final String RULES =
      "queues: {shop: {max_concurrency: 4, classifiers: {reads: {read_table: items}}}}";

  private record Stage(double medianMicros, double cpuMicros, double megabytes, int digests) {}

  @Override
  public String measure() throws Exception {
    try (TestDatabase db = Engine.H2.create()) {
      db.execute(
          "CREATE TABLE items (id int PRIMARY KEY, name varchar)",
          "INSERT INTO items VALUES (1, 'one')");
      double before = Heap.liveMegabytes();
      try (Route.Pool pool =
              Route.WRAPPED_POOL.openWithRules(
                  Route.poolConfig(db.url(), db.user(), db.password(), 2), RULES);
          Connection connection = pool.connect()) {
        Stage tenth = run(connection, 0, count / 10);
        Stage full = run(connection, count / 10, count);
        // A plan that is renewed before its first run does not count as a miss.
        long misses = Governor.of(connection).getCounters().cacheMisses();
        Growth.require(misses >= count * 0.99, "Only " + misses + " shapes were new");
        Growth growth = new Growth("Distinct statements", count);
        growth.level("Median µs to run a new one twice", tenth.medianMicros(), full.medianMicros());
        growth.level("Mean µs of the thread's CPU", tenth.cpuMicros(), full.cpuMicros());
        growth.bounded(
            "MB of heap added",
            tenth.megabytes() - before,
            full.megabytes() - before,
            HEAP_BOUND_MEGABYTES);
        growth.bounded("Digests kept", tenth.digests(), full.digests(), DIGESTS_BOUND);
        return growth.toString();
      }
    }
  }

  /** Times the last fiftieth of the full count. */
  private Stage run(Connection connection, int from, int to) throws SQLException {
    int firstTimed = to - count / 50;
    for (int i = from; i < firstTimed; i++) {
      execute(connection, i);
    }
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long cpuBefore = threads.getCurrentThreadCpuTime();
    Samples micros = new Samples();
    for (int i = firstTimed; i < to; i++) {
      long start = System.nanoTime();
      execute(connection, i);
      micros.add((System.nanoTime() - start) / 1e3);
    }
    double cpu = (threads.getCurrentThreadCpuTime() - cpuBefore) / 1e3 / micros.count();
    return new Stage(
        micros.median(), cpu, Heap.liveMegabytes(), Governor.of(connection).getDigests().size());
  }

  /** Twice, since a text is only cached when it comes again. */
  private static void execute(Connection connection, int number) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      String sql = "SELECT name AS name_" + number + " FROM items WHERE id = 1";
      statement.execute(sql);
      statement.execute(sql);
    }
  }
}
