package dev.jdbcgovernor.internal.plan;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.HdrHistogram.PackedHistogram;
import org.jspecify.annotations.Nullable;

/** The running totals of one user's executions of one digest. It is thread-safe. */
public final class DigestTotals {
  /** A cache evicts what it is never asked for, so one record in this many goes through it. */
  private static final int RECORDS_PER_LOOK_UP = 64;

  private static final int MAX_QUEUES = 10;

  private final String digest;
  private final String user;
  private final String query;
  private final TimingSampler sampler;
  private final LongAdder rows = new LongAdder();

  /** The queue of the latest timed execution, in which the untimed ones are counted too. */
  private volatile @Nullable AdmissionQueue lastQueue;

  private volatile boolean wantsLookUp = true;

  /** In microseconds. It is null once the totals are evicted, though a plan may still hold them. */
  @GuardedBy("this")
  private @Nullable PackedHistogram times = new PackedHistogram(2);

  @GuardedBy("this")
  private final List<String> queues = new ArrayList<>(1);

  @GuardedBy("this")
  private long records;

  @GuardedBy("this")
  private long untimedAdded;

  @GuardedBy("this")
  private long timedHits;

  @GuardedBy("this")
  private long hitsTaken;

  @GuardedBy("this")
  private long failures;

  @GuardedBy("this")
  private long totalTime;

  @GuardedBy("this")
  private long totalWait;

  public DigestTotals(String digest, String user, String query, long now) {
    this.digest = digest;
    this.user = user;
    this.query = query;
    this.sampler = new TimingSampler(now);
  }

  /** Whether the next execution may go untimed. */
  boolean skipsTimingIn(@Nullable AdmissionQueue queue) {
    return queue == lastQueue && sampler.skipsNext();
  }

  void countUntimed() {
    sampler.countSkipped();
  }

  /** Whether the caller should find the totals in their cache again. */
  public boolean wantsLookUp() {
    return wantsLookUp;
  }

  /** Takes nanoseconds. {@code took} is negative for a statement that was never admitted. */
  public synchronized void add(
      @Nullable AdmissionQueue queue,
      long waited,
      long took,
      boolean failed,
      boolean cacheHit,
      long now) {
    records++;
    wantsLookUp = times == null || records % RECORDS_PER_LOOK_UP == 0;
    timedHits += cacheHit ? 1 : 0;
    failures += failed ? 1 : 0;
    totalWait += waited;
    if (queue != null && queues.size() < MAX_QUEUES && !queues.contains(queue.name())) {
      queues.add(queue.name());
    }
    if (took >= 0 && times != null) {
      sampler.addSample(took, failed, now);
    }
    if (took >= 0) {
      addUntimed();
      lastQueue = queue;
      addTimes(1, took);
    }
  }

  public void addRows(long count) {
    rows.add(count);
  }

  /** For an execution that was counted as a success, and whose result has failed since. */
  public synchronized void addLateFailure() {
    failures++;
  }

  /** Adds the executions that have gone untimed so far, each with the time of the latest sample. */
  public synchronized void addUntimed() {
    long count = sampler.skipped() - untimedAdded;
    if (count > 0) {
      untimedAdded += count;
      addTimes(count, sampler.usualTime());
    }
  }

  /** Returns how many executions found their plan ready, since it was last called. */
  public synchronized long takeCacheHits() {
    long more = timedHits + sampler.skipped() - hitsTaken;
    hitsTaken += more;
    return more;
  }

  public synchronized void discard() {
    sampler.stopSampling();
    addUntimed();
    times = null;
    wantsLookUp = true;
  }

  /** The median time of an execution, in nanoseconds. */
  public synchronized long medianTime() {
    return (long) (percentileMs(50) * 1e6);
  }

  /** How many executions succeeded within that many nanoseconds, at the least. */
  public synchronized long successesWithin(long time) {
    addUntimed();
    return times == null ? 0 : Math.max(0, times.getCountBetweenValues(0, time / 1000) - failures);
  }

  public synchronized DigestSnapshot snapshot(Predicate<String> isBig) {
    addUntimed();
    return new DigestSnapshot(
        digest,
        user,
        query,
        records + untimedAdded,
        failures,
        totalTime / 1e6,
        totalWait / 1e6,
        percentileMs(50),
        percentileMs(99),
        isBig.test(digest),
        rows.sum(),
        List.copyOf(queues));
  }

  @GuardedBy("this")
  private void addTimes(long count, long each) {
    totalTime += count * each;
    if (times != null) {
      times.recordValueWithCount(each / 1000, count);
    }
    AdmissionQueue queue = lastQueue;
    if (queue != null) {
      queue.timings().addExecutions(count, count * each);
    }
  }

  @GuardedBy("this")
  private double percentileMs(double percentile) {
    return times == null ? 0 : times.getValueAtPercentile(percentile) / 1e3;
  }
}
