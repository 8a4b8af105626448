package dev.jdbcgovernor.benchmarks.incidents;

import dev.jdbcgovernor.benchmarks.Crew;
import dev.jdbcgovernor.benchmarks.Samples;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** One incident on one setup, and what was seen of it. */
final class Outage {
  static final int HEAVY_THREADS = 40;

  final Samples idleMillis = new Samples();
  final Samples lookupMillis = new Samples();

  private final Incident incident;
  private final Setup.Pools pools;
  private final LongAdder heavyHeld = new LongAdder();
  private volatile boolean begun;
  private volatile long end;
  private Duration length = Duration.ZERO;

  Outage(Incident incident, Setup.Pools pools) {
    this.incident = incident;
    this.pools = pools;
  }

  /** The same code borrows before and during the incident, so it is the same caller. */
  void run(TestDatabase db, Duration incidentLength) throws Exception {
    length = incidentLength;
    play(Duration.ofMillis(500), 0, new Samples(), 0).await();
    play(length.dividedBy(4), incident.startsQuick() ? 1 : 0, idleMillis, 1).await();
    try (Connection locker = db.connect()) {
      locker.setAutoCommit(false);
      Incident.execute(locker, Incident.UPDATE);
      end = System.nanoTime() + length.toNanos();
      begun = true;
      Crew crew = play(length, HEAVY_THREADS, lookupMillis, 1);
      TimeUnit.NANOSECONDS.sleep(end - System.nanoTime());
      locker.commit();
      crew.await();
    }
  }

  /** The part of the pool's time in which the heavy work held its connections. */
  double heavyShare() {
    return (double) heavyHeld.sum() / length.toNanos() / Setup.POOL_SIZE;
  }

  private Crew play(Duration time, int heavyThreads, Samples samples, int pauseMillis) {
    Crew crew = new Crew(time);
    crew.add(
        1,
        () -> {
          samples.add(timeLookup());
          Thread.sleep(pauseMillis);
        });
    crew.add(heavyThreads, this::work);
    return crew;
  }

  private double timeLookup() throws SQLException {
    long start = System.nanoTime();
    try (Connection connection = pools.quick().connect()) {
      Incident.execute(connection, Incident.LOOKUP);
    }
    return (System.nanoTime() - start) / 1e6;
  }

  private void work() throws SQLException, InterruptedException {
    boolean heavy = begun;
    try (Connection connection = pools.heavy().connect()) {
      long start = System.nanoTime();
      if (!heavy) {
        incident.runBefore(connection);
      } else if (start - end < 0) {
        incident.run(connection);
        heavyHeld.add(Math.min(System.nanoTime() - start, end - start));
      }
    }
    if (!heavy) {
      Thread.sleep(5);
    }
  }
}
