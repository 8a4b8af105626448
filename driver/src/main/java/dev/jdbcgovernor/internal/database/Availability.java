package dev.jdbcgovernor.internal.database;

import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A circuit breaker that says whether a statement should wait for a connection of ours. After a
 * failure only a probe in the background closes it again, so no statement pays for finding out.
 */
final class Availability {
  /** A probe that takes longer has failed, as it does behind a pooler that is full. */
  private static final Duration MAX_ROUND_TRIP = Duration.ofMillis(500);

  private static final Duration BETWEEN_PROBES = Duration.ofMillis(500);
  private static final Duration IDLE_AFTER = Duration.ofMinutes(1);

  private final SqlSupplier<Duration> roundTrip;
  private final BiConsumer<Runnable, Duration> scheduler;

  /** From when we count as unavailable. A probe is pending exactly while this is not null. */
  private final AtomicReference<@Nullable Long> unavailableFrom = new AtomicReference<>();

  private volatile long lastAsked = System.nanoTime();

  Availability(SqlSupplier<Duration> roundTrip, BiConsumer<Runnable, Duration> scheduler) {
    this.roundTrip = roundTrip;
    this.scheduler = scheduler;
  }

  boolean isAvailable() {
    long now = System.nanoTime();
    lastAsked = now;
    Long from = unavailableFrom.get();
    return from == null || now - from < 0;
  }

  void failed() {
    if (unavailableFrom.getAndSet(System.nanoTime()) == null) {
      scheduler.accept(this::probe, Duration.ZERO);
    }
  }

  /** Sends a probe, and counts as a failure only if that is not answered in time. */
  void check() {
    if (unavailableFrom.compareAndSet(null, System.nanoTime() + MAX_ROUND_TRIP.toNanos())) {
      scheduler.accept(this::probe, Duration.ZERO);
    }
  }

  /** The probes stop once nobody asks, so that an idle application has no thread of ours. */
  private void probe() {
    if (System.nanoTime() - lastAsked > IDLE_AFTER.toNanos() || isAnsweredInTime()) {
      unavailableFrom.set(null);
    } else {
      scheduler.accept(this::probe, BETWEEN_PROBES);
    }
  }

  private boolean isAnsweredInTime() {
    try {
      return roundTrip.get().compareTo(MAX_ROUND_TRIP) <= 0;
    } catch (SQLException | RuntimeException e) {
      return false;
    }
  }
}
