package dev.jdbcgovernor.demo;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;

/** One timed run of report threads beside one lookup thread. Plain JDBC: it knows no governor. */
final class Flood {
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long LOOKUP_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  /** The lookups' times, which include the wait for a connection, are in ascending order. */
  record Result(List<Long> lookupNanos, int reports) {
    long lookupPercentile(int percent) {
      return lookupNanos.get((int) Math.ceil(lookupNanos.size() * percent / 100.0) - 1);
    }
  }

  private final DataSource pool;
  private final String lookup;
  private final String report;
  private final AtomicInteger reportsDone = new AtomicInteger();
  private volatile boolean over;

  Flood(DataSource pool, String lookup, String report) {
    this.pool = pool;
    this.lookup = lookup;
    this.report = report;
  }

  Result run(int reportThreads, Duration length, Runnable onTick)
      throws SQLException, InterruptedException {
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<?>> reporters = new ArrayList<>();
    try {
      for (int i = 0; i < reportThreads; i++) {
        reporters.add(
            threads.submit(
                () -> {
                  runReports();
                  return null;
                }));
      }
      Future<List<Long>> lookups = threads.submit(this::timeLookups);
      for (long left = length.toNanos(); left > 0; left -= TICK_NANOS) {
        TimeUnit.NANOSECONDS.sleep(Math.min(left, TICK_NANOS));
        onTick.run();
      }
      int reports = reportsDone.get();
      over = true;
      for (Future<?> reporter : reporters) {
        // Waiters are interrupted; one that has ended by itself has a failure to tell.
        if (!reporter.cancel(true)) {
          reporter.get();
        }
      }
      return new Result(lookups.get(), reports);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e);
    } finally {
      over = true;
      threads.shutdownNow();
      threads.awaitTermination(5, TimeUnit.SECONDS);
    }
  }

  private void runReports() throws SQLException {
    while (!over) {
      query(report);
      reportsDone.incrementAndGet();
    }
  }

  private List<Long> timeLookups() throws SQLException {
    List<Long> times = new ArrayList<>();
    do {
      long start = System.nanoTime();
      query(lookup);
      times.add(System.nanoTime() - start);
      LockSupport.parkNanos(LOOKUP_PAUSE_NANOS);
    } while (!over);
    return times.stream().sorted().toList();
  }

  private void query(String sql) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql);
        ResultSet row = statement.executeQuery()) {
      row.next();
    }
  }
}
