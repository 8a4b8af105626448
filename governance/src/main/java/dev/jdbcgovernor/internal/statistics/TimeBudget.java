package dev.jdbcgovernor.internal.statistics;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Holds ANALYZE to a tenth of wall time, beyond a burst of one second. Thread-safe. */
public final class TimeBudget {
  static final long BURST = TimeUnit.SECONDS.toNanos(1);
  private static final int WALL_TIME_PER_UNIT = 10;

  private final LongSupplier clock;

  @GuardedBy("this")
  private long balance = BURST;

  @GuardedBy("this")
  private long updatedAt;

  public TimeBudget(LongSupplier clock) {
    this.clock = clock;
    this.updatedAt = clock.getAsLong();
  }

  /**
   * Whether a run may start. One that is longer than the burst needs all of it, and leaves a debt.
   *
   * @param expected how long the table took last time
   * @param background such runs leave half of the burst to queries that wait
   */
  public synchronized boolean allows(long expected, boolean background) {
    refill();
    return balance > 0 && balance >= Math.min(BURST, expected + (background ? BURST / 2 : 0));
  }

  public synchronized void spend(long time) {
    refill();
    balance -= time;
  }

  @GuardedBy("this")
  private void refill() {
    long now = clock.getAsLong();
    balance = Math.min(BURST, balance + (now - updatedAt) / WALL_TIME_PER_UNIT);
    updatedAt = now;
  }
}
