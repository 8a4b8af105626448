package dev.jdbcgovernor.internal.admission;

import java.util.concurrent.TimeUnit;

/**
 * Says when there is time to search a stack for a caller, which takes about 15 microseconds. It
 * allows a burst of 1,000 searches, and then 100 a second. Threads may share it, since a race only
 * changes the sample.
 */
public final class Sampler {
  private static final long INTERVAL = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long BURST = 1000 * INTERVAL;

  private long next;

  public Sampler(long now) {
    next = now - BURST;
  }

  public boolean takes(long now) {
    long credit = Math.min(now - next, BURST);
    if (credit < INTERVAL) {
      return false;
    }
    next = now - credit + INTERVAL;
    return true;
  }
}
