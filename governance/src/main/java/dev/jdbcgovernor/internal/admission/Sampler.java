package dev.jdbcgovernor.internal.admission;

import java.util.concurrent.TimeUnit;

/**
 * Says when there is time to search a stack for a caller, which takes microseconds. It allows 500
 * searches a second. Threads may share it, since a race only changes the sample.
 */
public final class Sampler {
  private static final long WINDOW = TimeUnit.MILLISECONDS.toNanos(10);
  private static final int SAMPLES_PER_WINDOW = 5;

  private long windowStart;
  private int samples;

  public boolean takes(long now) {
    if (Math.abs(now - windowStart) >= WINDOW) {
      windowStart = now;
      samples = 0;
    }
    if (samples >= SAMPLES_PER_WINDOW) {
      return false;
    }
    samples++;
    return true;
  }
}
