package dev.jdbcgovernor.internal.admission;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells which digests of one queue keep running long. Thread-safe.
 *
 * <p>A digest is big once three of its last five runs took the threshold. It stays so for the time
 * to live after its last long run, or until three runs in a row took under half of it.
 *
 * <p>A slow database is not a big query. The digests that are known to be quick are its witnesses:
 * while half of those that have run meanwhile are slow too, nobody becomes big. And one of them
 * becomes big only with a witness, and for runs that do not overlap, as one stall holds up many.
 */
public final class BigQueries {
  private static final int MAX_DIGESTS = 10_000;
  private static final int WITNESSES = 64;
  private static final int LAST_FIVE = 0b11111;
  private static final int LONG_RUNS = 3;
  private static final int RUNS_TO_BE_QUICK = 5;
  private static final int RUNS_TO_RETURN = 3;

  /** What one run did to its digest. */
  public enum Change {
    NONE,
    BECAME_BIG,
    RETURNED
  }

  private static final class Digest {
    /** A bit for each of its last runs, set for a long one. */
    int history;

    int streak;
    long firstLongStart;
    long lastLongEnd;
    volatile boolean knownQuick;
    volatile boolean lastWasLong;
    volatile long lastEnd;
  }

  private final long threshold;
  private final long timeToLive;
  private final LongSupplier nanoClock;
  private final Cache<String, Digest> digests =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_DIGESTS).build();

  /** When each big digest last ran long. Apart, so that a flood of new digests cannot free one. */
  private final Cache<String, Long> big =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_DIGESTS).build();

  /** A sample: digests that share a place take turns in it. */
  private final AtomicReferenceArray<@Nullable Digest> witnesses =
      new AtomicReferenceArray<>(WITNESSES);

  public BigQueries(long thresholdMs, long timeToLiveMs, LongSupplier nanoClock) {
    this.threshold = TimeUnit.MILLISECONDS.toNanos(thresholdMs);
    this.timeToLive = TimeUnit.MILLISECONDS.toNanos(timeToLiveMs);
    this.nanoClock = nanoClock;
  }

  public boolean isBig(String digest) {
    Long lastLong = big.getIfPresent(digest);
    if (lastLong != null && nanoClock.getAsLong() - lastLong >= timeToLive) {
      big.asMap().remove(digest, lastLong);
      return false;
    }
    return lastLong != null;
  }

  /** Notes a run that has ended. One that failed early says nothing of its digest. */
  public Change record(String name, long took, boolean failed, long now) {
    if (failed && took < threshold) {
      return Change.NONE;
    }
    Digest digest = digests.get(name, unused -> new Digest());
    synchronized (digest) {
      digest.lastWasLong = took >= threshold;
      digest.lastEnd = now;
      if (isBig(name)) {
        return recordOfBig(name, digest, took, now);
      }
      if (took < threshold) {
        recordQuick(name, digest);
        return Change.NONE;
      }
      return recordLong(name, digest, now - took, now);
    }
  }

  private Change recordOfBig(String name, Digest digest, long took, long now) {
    if (took >= threshold) {
      big.put(name, now);
    }
    digest.streak = took < threshold / 2.0 ? digest.streak + 1 : 0;
    if (digest.streak < RUNS_TO_RETURN) {
      return Change.NONE;
    }
    big.invalidate(name);
    return Change.RETURNED;
  }

  private void recordQuick(String name, Digest digest) {
    digest.history = (digest.history << 1) & LAST_FIVE;
    digest.streak = Math.min(digest.streak + 1, RUNS_TO_BE_QUICK);
    if (digest.streak == RUNS_TO_BE_QUICK) {
      digest.knownQuick = true;
      witnesses.lazySet(name.hashCode() & (WITNESSES - 1), digest);
    }
  }

  private Change recordLong(String name, Digest digest, long start, long now) {
    digest.streak = 0;
    if (digest.history == 0) {
      digest.firstLongStart = start;
    } else if (digest.knownQuick && start - digest.lastLongEnd < 0) {
      return Change.NONE;
    }
    digest.lastLongEnd = now;
    digest.history = ((digest.history << 1) | 1) & LAST_FIVE;
    if (Integer.bitCount(digest.history) < LONG_RUNS || !standsOut(digest)) {
      return Change.NONE;
    }
    digest.history = 0;
    digest.knownQuick = false;
    big.put(name, now);
    return Change.BECAME_BIG;
  }

  private boolean standsOut(Digest suspect) {
    int quick = 0;
    int slow = 0;
    for (int i = 0; i < WITNESSES; i++) {
      Digest witness = witnesses.get(i);
      if (witness != null
          && witness != suspect
          && witness.knownQuick
          && witness.lastEnd - suspect.firstLongStart > threshold) {
        quick += witness.lastWasLong ? 0 : 1;
        slow += witness.lastWasLong ? 1 : 0;
      }
    }
    return quick > slow || (slow == 0 && !suspect.knownQuick);
  }

  long size() {
    digests.cleanUp();
    return digests.estimatedSize() + big.estimatedSize();
  }
}
