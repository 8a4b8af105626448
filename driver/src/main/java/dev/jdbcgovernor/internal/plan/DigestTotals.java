package dev.jdbcgovernor.internal.plan;

import dev.jdbcgovernor.DigestSnapshot;
import java.util.function.Predicate;
import org.HdrHistogram.PackedHistogram;
import org.jspecify.annotations.Nullable;

/** The running totals of one user's executions of one digest. Thread-safe. */
public final class DigestTotals {
  /** A cache evicts what it is never asked for, so one call in this many goes through it. */
  private static final int CALLS_PER_LOOK_UP = 64;

  private final String digest;
  private final String user;
  private final String query;

  /** In microseconds. Null once the totals have been evicted, though a plan may still hold them. */
  private @Nullable PackedHistogram times = new PackedHistogram(2);

  private long calls;
  private long failures;
  private long totalTime;
  private long totalWait;
  private long cacheHits;

  public DigestTotals(String digest, String user, String query) {
    this.digest = digest;
    this.user = user;
    this.query = query;
  }

  /** Returns false, having added nothing, if the caller should look the totals up again. */
  public synchronized boolean add(long waited, long took, boolean failed) {
    if (times == null || calls % CALLS_PER_LOOK_UP == 0) {
      return false;
    }
    addAfterLookUp(waited, took, failed, /* cacheHit= */ true);
    return true;
  }

  /** Takes nanoseconds; {@code took} is negative for a statement that was never admitted. */
  public synchronized void addAfterLookUp(
      long waited, long took, boolean failed, boolean cacheHit) {
    calls++;
    cacheHits += cacheHit ? 1 : 0;
    failures += failed ? 1 : 0;
    totalWait += waited;
    if (times != null && took >= 0) {
      totalTime += took;
      times.recordValue(took / 1000);
    }
  }

  /** Returns the cache hits since it was last asked. */
  public synchronized long takeCacheHits() {
    long taken = cacheHits;
    cacheHits = 0;
    return taken;
  }

  public synchronized void discard() {
    times = null;
  }

  public synchronized DigestSnapshot snapshot(Predicate<String> isBig) {
    return new DigestSnapshot(
        digest,
        user,
        query,
        calls,
        failures,
        totalTime / 1e6,
        totalWait / 1e6,
        percentileMs(50),
        percentileMs(99),
        isBig.test(digest));
  }

  private double percentileMs(double percentile) {
    return times == null ? 0 : times.getValueAtPercentile(percentile) / 1e3;
  }
}
