package dev.jdbcgovernor.internal.plan;

import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.HdrHistogram.PackedHistogram;
import org.jspecify.annotations.Nullable;

/**
 * The running totals of one user's executions of one digest. Thread-safe.
 *
 * <p>Every execution is counted. While a digest runs over ten thousand times a second, in under a
 * millisecond, only one in 64 is timed, and stands for those since the last. One that outlasts
 * {@link CoarseClock#RESOLUTION} is noticed all the same, and stands for itself.
 */
public final class DigestTotals {
  /** A cache evicts what it is never asked for, so one record in this many goes through it. */
  private static final int RECORDS_PER_LOOK_UP = 64;

  private static final int SAMPLE_MASK = 63;
  private static final long WINDOW = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long FREQUENT_INTERVAL = TimeUnit.MICROSECONDS.toNanos(100);
  private static final long QUICK = TimeUnit.MILLISECONDS.toNanos(1);

  private final String digest;
  private final String user;
  private final String query;
  private final LongAdder untimed = new LongAdder();
  private volatile boolean sampled;

  /** In microseconds. Null once the totals have been evicted, though a plan may still hold them. */
  private @Nullable PackedHistogram times = new PackedHistogram(2);

  /** Where the untimed executions are counted, and at what time each. */
  private @Nullable AdmissionQueue lastQueue;

  private long lastSample;
  private long records;
  private long untimedCredited;
  private long timedHits;
  private long hitsTaken;
  private long failures;
  private long totalTime;
  private long totalWait;

  private long windowStart;
  private long windowCalls;
  private long windowTime;

  public DigestTotals(String digest, String user, String query, long now) {
    this.digest = digest;
    this.user = user;
    this.query = query;
    this.windowStart = now;
  }

  /** Whether the next execution may go untimed. */
  public boolean skipsTimingIn(@Nullable AdmissionQueue queue) {
    return sampled
        && queue == lastQueue
        && (ThreadLocalRandom.current().nextInt() & SAMPLE_MASK) != 0;
  }

  public void addUntimed() {
    untimed.increment();
  }

  /** Whether the caller should look the totals up again. A stale answer only delays that. */
  public boolean wantsLookUp() {
    return times == null || records % RECORDS_PER_LOOK_UP == 0;
  }

  /** Takes nanoseconds; {@code took} is negative for a statement that was never admitted. */
  public synchronized void add(
      @Nullable AdmissionQueue queue,
      long waited,
      long took,
      boolean failed,
      boolean cacheHit,
      long now) {
    records++;
    timedHits += cacheHit ? 1 : 0;
    failures += failed ? 1 : 0;
    totalWait += waited;
    if (took < 0) {
      return;
    }
    if (!failed && took < CoarseClock.RESOLUTION) {
      lastSample = took;
    }
    settle();
    if (lastQueue != queue) {
      lastQueue = queue;
    }
    credit(1, took);
    if (now - windowStart >= WINDOW || windowCalls >= WINDOW / FREQUENT_INTERVAL) {
      closeWindow(now);
    }
  }

  /** Gives the untimed executions so far the time of the latest sample. */
  public void settle() {
    if (untimed.sum() != untimedCredited) {
      creditUntimed();
    }
  }

  /** Returns the executions that found their plan ready, since it was last called. */
  public synchronized long takeCacheHits() {
    long more = timedHits + untimed.sum() - hitsTaken;
    hitsTaken += more;
    return more;
  }

  public synchronized void discard() {
    settle();
    times = null;
    sampled = false;
  }

  public synchronized DigestSnapshot snapshot(Predicate<String> isBig) {
    settle();
    return new DigestSnapshot(
        digest,
        user,
        query,
        records + untimed.sum(),
        failures,
        totalTime / 1e6,
        totalWait / 1e6,
        percentileMs(50),
        percentileMs(99),
        isBig.test(digest));
  }

  private synchronized void creditUntimed() {
    long count = untimed.sum() - untimedCredited;
    untimedCredited += count;
    credit(count, lastSample);
  }

  private void credit(long count, long each) {
    totalTime += count * each;
    windowCalls += count;
    windowTime += count * each;
    if (times != null) {
      times.recordValueWithCount(each / 1000, count);
    }
    if (lastQueue != null) {
      lastQueue.timings().addExecutions(count, count * each);
    }
  }

  private void closeWindow(long now) {
    sampled =
        times != null
            && now - windowStart < windowCalls * FREQUENT_INTERVAL
            && windowTime < windowCalls * QUICK;
    if (sampled) {
      CoarseClock.want(now);
    }
    windowStart = now;
    windowCalls = 0;
    windowTime = 0;
  }

  private double percentileMs(double percentile) {
    return times == null ? 0 : times.getValueAtPercentile(percentile) / 1e3;
  }
}
