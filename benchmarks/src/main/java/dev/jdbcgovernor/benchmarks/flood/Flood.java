package dev.jdbcgovernor.benchmarks.flood;

import dev.jdbcgovernor.benchmarks.Crew;
import dev.jdbcgovernor.benchmarks.Failures;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.benchmarks.Samples;
import dev.jdbcgovernor.benchmarks.flood.FloodCase.Prelude;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The work of one flood on one pool, and what was seen of it. */
final class Flood {
  static final Duration REPORT_TIME = Duration.ofMillis(200);

  private static final String LOOKUP = "SELECT name FROM customers WHERE id = ?";

  /** The server's own clock tells when each report ran, so no overlap is missed by polling. */
  private static final String REPORT =
      "SELECT statement_timestamp(), clock_timestamp()"
          + " FROM (SELECT count(*), pg_sleep(%s) FROM orders) report"
              .formatted(REPORT_TIME.toMillis() / 1000.0);

  final Samples idleLookupMillis = new Samples();
  final Samples lookupMillis = new Samples();
  final AtomicInteger reportsDone = new AtomicInteger();
  final Failures failures = new Failures();

  private final Map<Instant, Integer> changesInRunningReports = new ConcurrentSkipListMap<>();
  private final Route.Pool pool;
  private final Duration retryPause;

  Flood(Route.Pool pool, Duration retryPause) {
    this.pool = pool;
    this.retryPause = retryPause;
  }

  /** Lookups alone, without pauses, until the JIT has compiled their path. */
  void warmUp(int lookups) throws SQLException {
    for (int i = 0; i < lookups; i++) {
      timeLookup();
    }
  }

  void runIdle(Duration length) throws Exception {
    Crew crew = new Crew(length);
    addLookups(crew, Duration.ZERO, idleLookupMillis);
    crew.await();
  }

  void run(FloodCase floodCase, Duration length) throws Exception {
    Crew crew = new Crew(length);
    for (int i = 0; i < floodCase.reporters(); i++) {
      Prelude prelude = floodCase.preludeOf(i);
      crew.add(1, () -> attemptReport(crew, prelude));
    }
    addLookups(crew, floodCase.settlingTime(), lookupMillis);
    crew.await();
  }

  int peakReportsAtServer() {
    int running = 0;
    int peak = 0;
    for (int change : changesInRunningReports.values()) {
      running += change;
      peak = Math.max(peak, running);
    }
    return peak;
  }

  private void addLookups(Crew crew, Duration settlingTime, Samples samples) {
    crew.add(
        1,
        () -> {
          double millis = timeLookup();
          // Judged by its end, so a lookup that got stuck early is not dropped.
          if (crew.isOlderThan(settlingTime)) {
            samples.add(millis);
          }
          Thread.sleep(1);
        });
  }

  /** A lookup that times out at the pool counts with the time that it waited. */
  private double timeLookup() throws SQLException {
    long start = System.nanoTime();
    try (Connection connection = pool.connect()) {
      lookUp(connection);
    } catch (SQLException e) {
      failures.count(e);
    }
    return (System.nanoTime() - start) / 1e6;
  }

  private void attemptReport(Crew crew, Prelude prelude) throws SQLException, InterruptedException {
    try (Connection connection = pool.connect()) {
      if (prelude == Prelude.NONE) {
        report(connection);
      } else {
        reportInTransaction(connection, prelude);
      }
      if (!crew.isOver()) {
        reportsDone.incrementAndGet();
      }
    } catch (SQLException e) {
      failures.count(e);
      TimeUnit.NANOSECONDS.sleep(retryPause.toNanos());
    }
  }

  /** After a failure, closing the connection rolls back. */
  private void reportInTransaction(Connection connection, Prelude prelude) throws SQLException {
    connection.setAutoCommit(false);
    if (prelude == Prelude.SET) {
      try (Statement statement = connection.createStatement()) {
        statement.execute("SET LOCAL work_mem = '64MB'");
      }
    } else {
      lookUp(connection);
    }
    report(connection);
    connection.commit();
  }

  private void report(Connection connection) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(REPORT);
        ResultSet row = statement.executeQuery()) {
      row.next();
      changesInRunningReports.merge(row.getTimestamp(1).toInstant(), 1, Integer::sum);
      changesInRunningReports.merge(row.getTimestamp(2).toInstant(), -1, Integer::sum);
    }
  }

  private static void lookUp(Connection connection) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(LOOKUP)) {
      statement.setInt(1, 42);
      try (ResultSet row = statement.executeQuery()) {
        row.next();
      }
    }
  }
}
