package dev.jdbcgovernor.internal.admission;

import java.util.concurrent.TimeUnit;

/**
 * Finds the concurrency at which a database is busy but not crowded. A {@link QueueState} owns it.
 *
 * <p>Past a database's capacity, more statements add only time. So the limit steers the
 * <i>stretch</i>, how much longer statements take than they do with room to spare, to {@link
 * #TARGET_STRETCH}. That puts it at as many times the capacity, so that round trips and noise leave
 * nothing idle.
 *
 * <p>{@link UsualTimes} measures a window of statements against their own digests, but only up to a
 * common factor, {@code unloaded}. A faster window lowers that at once. To raise it, or to notice
 * that it was learnt in a crowd, a full queue now and then runs one window at a third of its limit.
 *
 * <p>Netflix's limiters take one latency for all requests, and never find an unloaded time once
 * their samples have been divided by a learnt one.
 */
public final class AdaptiveLimit {
  private static final int FIRST_LIMIT = 4;
  private static final double TARGET_STRETCH = 2.5;
  private static final int PROBE_DIVISOR = 3;
  private static final int WINDOWS_PER_PROBE = 30;
  private static final int WINDOWS_BEFORE_FIRST_PROBE = 3;
  private static final int MIN_SAMPLES = 10;
  private static final long MIN_WINDOW = TimeUnit.MILLISECONDS.toNanos(100);

  /** A window lasts this many statements' time, or it would see the quick ones only. */
  private static final int DURATIONS_PER_WINDOW = 3;

  private final int min;
  private final int max;
  private final UsualTimes usualTimes = new UsualTimes();
  private double limit;
  private double unloaded = 1;
  private boolean probing;
  private int windowsToProbe = WINDOWS_BEFORE_FIRST_PROBE;

  private long windowStart;
  private int samples;
  private int peak;
  private double time;
  private double timeSquared;

  public AdaptiveLimit(int min, int max, long now) {
    this.min = min;
    this.max = max;
    this.limit = clamp(FIRST_LIMIT);
    this.windowStart = now;
  }

  /** The limit to enforce now. */
  public int limit() {
    return (int) Math.round(probing ? clamp(limit / PROBE_DIVISOR) : limit);
  }

  /**
   * Notes a statement that has ended.
   *
   * @param demand the statements that run or wait, this one included
   */
  public void record(String digest, long took, int demand, long now) {
    peak = Math.max(peak, demand);
    time += (double) took;
    timeSquared += (double) took * took;
    // One that began earlier ran under another limit.
    if (now - took - windowStart >= 0) {
      usualTimes.add(digest, took);
      samples++;
    }
    double length =
        Math.max((double) MIN_WINDOW, DURATIONS_PER_WINDOW * timeSquared / Math.max(time, 1));
    if (samples >= Math.max(MIN_SAMPLES, 2 * Math.min(peak, limit()))
        && now - windowStart >= length) {
      adjust(usualTimes.closeWindow());
      windowStart = now;
      samples = 0;
      peak = 0;
      time = 0;
      timeSquared = 0;
    }
  }

  private void adjust(double slowness) {
    boolean full = peak >= limit();
    if (probing) {
      probing = false;
      // A probe that found the database quicker than was thought may not have reached the floor
      // yet.
      windowsToProbe = slowness < 0.85 * unloaded ? WINDOWS_BEFORE_FIRST_PROBE : WINDOWS_PER_PROBE;
      unloaded = slowness;
      return;
    }
    if (slowness < unloaded || Math.min(peak, limit()) <= min) {
      unloaded = Math.sqrt(unloaded * slowness);
    }
    // Half the way each time, and by half at most: one window may be an accident.
    double step = Math.sqrt(TARGET_STRETCH / Math.max(1, slowness / unloaded));
    if (full || step < 1) {
      limit = clamp(limit * Math.max(step, 0.5));
    }
    probing = full && --windowsToProbe <= 0;
  }

  private double clamp(double wanted) {
    return Math.max(min, Math.min(max, wanted));
  }
}
