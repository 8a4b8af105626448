package dev.jdbcgovernor.internal.admission;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Tells which statements of one queue keep running long. Thread-safe.
 *
 * <p>One digest can be slow for one customer and quick for the rest, so a statement is known by its
 * digest and a hash of its values. It is big after three long runs in a row, until it runs quickly
 * or the time to live has passed. A digest is big with any values only if it has run long with
 * three different ones, and has not run quickly within the time to live.
 */
public final class BigQueries {
  private static final int MAX_DIGESTS = 10_000;
  private static final int MAX_VALUES_PER_DIGEST = 16;
  private static final int LONG_RUNS = 3;

  /** What one run did to its statement. */
  public enum Change {
    NONE,
    BECAME_BIG,
    RETURNED
  }

  private record Streak(int runs, long lastEnd) {}

  /** One digest's long runs, by the hash of their values. Its own lock guards the map. */
  private static final class LongRuns {
    final Map<Integer, Streak> streaks = new LinkedHashMap<>();
    volatile boolean anyBig;
    volatile long lastEnd;
  }

  private final long threshold;
  private final long timeToLive;
  private final LongSupplier nanoClock;

  // The two are apart, so that a flood of new quick digests cannot evict a big one.
  private final Cache<String, AtomicLong> lastQuickEnd = newCache();
  private final Cache<String, LongRuns> longRuns = newCache();

  private volatile long lastQuickEndOfAny;

  public BigQueries(long thresholdMs, long timeToLiveMs, LongSupplier nanoClock) {
    this.threshold = TimeUnit.MILLISECONDS.toNanos(thresholdMs);
    this.timeToLive = TimeUnit.MILLISECONDS.toNanos(timeToLiveMs);
    this.nanoClock = nanoClock;
    this.lastQuickEndOfAny = nanoClock.getAsLong();
  }

  /** Whether the digest is big with some values. */
  public boolean isBig(String digest) {
    LongRuns runs = longRuns.getIfPresent(digest);
    return runs != null && runs.anyBig && isRecent(runs.lastEnd, nanoClock.getAsLong());
  }

  public boolean isBig(String digest, int values) {
    LongRuns runs = longRuns.getIfPresent(digest);
    if (runs == null) {
      return false;
    }
    long now = nanoClock.getAsLong();
    synchronized (runs) {
      runs.streaks.values().removeIf(streak -> !isRecent(streak.lastEnd(), now));
      Streak streak = runs.streaks.get(values);
      return (streak != null && streak.runs() == LONG_RUNS) || isAlwaysLong(digest, runs, now);
    }
  }

  /** Notes a run that has ended. One that failed early says nothing of its statement. */
  public Change record(String digest, int values, long took, boolean failed, long now) {
    boolean ranLong = took >= threshold;
    boolean ranQuickly = took < threshold / 2.0;
    if (failed && !ranLong) {
      return Change.NONE;
    }
    LongRuns runs =
        ranLong ? longRuns.get(digest, unused -> new LongRuns()) : longRuns.getIfPresent(digest);
    boolean wasBig = runs != null && isBig(digest, values);
    if (ranQuickly) {
      lastQuickEnd.get(digest, unused -> new AtomicLong(now)).set(now);
      lastQuickEndOfAny = now;
    }
    if (runs == null) {
      return Change.NONE;
    }
    synchronized (runs) {
      if (runs.streaks.isEmpty() && !ranLong) {
        longRuns.invalidate(digest);
      } else if (ranLong) {
        addLongRun(digest, runs, values, now - took, now);
      } else if (ranQuickly || !wasBig) {
        runs.streaks.remove(values);
      }
      runs.anyBig =
          isAlwaysLong(digest, runs, now)
              || runs.streaks.values().stream().anyMatch(streak -> streak.runs() == LONG_RUNS);
    }
    boolean big = isBig(digest, values);
    return big == wasBig ? Change.NONE : big ? Change.BECAME_BIG : Change.RETURNED;
  }

  private void addLongRun(String digest, LongRuns runs, int values, long start, long now) {
    Streak before = runs.streaks.get(values);
    int count = before == null ? 0 : before.runs();
    // A stall of the database holds up many runs of a quick digest, and all other digests too.
    if (before != null
        && count < LONG_RUNS
        && hasRunQuickly(digest, now)
        && (start - before.lastEnd() < 0 || lastQuickEndOfAny - before.lastEnd() <= 0)) {
      return;
    }
    runs.streaks.remove(values);
    runs.streaks.put(values, new Streak(Math.min(count + 1, LONG_RUNS), now));
    if (runs.streaks.size() > MAX_VALUES_PER_DIGEST) {
      runs.streaks.remove(runs.streaks.keySet().iterator().next());
    }
    runs.lastEnd = now;
  }

  private boolean isAlwaysLong(String digest, LongRuns runs, long now) {
    return runs.streaks.size() >= LONG_RUNS && !hasRunQuickly(digest, now);
  }

  private boolean hasRunQuickly(String digest, long now) {
    AtomicLong end = lastQuickEnd.getIfPresent(digest);
    return end != null && isRecent(end.get(), now);
  }

  private boolean isRecent(long time, long now) {
    return now - time < timeToLive;
  }

  private static <V> Cache<String, V> newCache() {
    return Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_DIGESTS).build();
  }

  long size() {
    lastQuickEnd.cleanUp();
    return lastQuickEnd.estimatedSize()
        + longRuns.asMap().values().stream().mapToLong(runs -> runs.streaks.size()).sum();
  }
}
