package dev.jdbcgovernor.internal.admission;

import java.util.concurrent.TimeUnit;

/**
 * Tells a flood from ordinary traffic by how long a queue's waits are. Its {@link QueueState} owns
 * it.
 *
 * <p>Waits must stay long for a while to count, so that a collection pause refuses nobody, and must
 * fall well below the mark to stop counting, since refusing is itself what shortens them.
 */
final class WaitTrend {
  static final long LONG_WAIT = TimeUnit.MILLISECONDS.toNanos(100);
  static final long MUST_LAST = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long SHORT_WAIT = LONG_WAIT / 2;
  private static final long FORGET_AFTER = TimeUnit.SECONDS.toNanos(2);

  private boolean seenLong;
  private long firstSeen;
  private long lastSeen;

  /** Notes the longest wait in the queue at the moment that a waiter is admitted. */
  void admitted(long longestWait, long now) {
    if (longestWait < SHORT_WAIT) {
      seenLong = false;
    } else {
      note(longestWait, now);
    }
  }

  boolean waitsAreLong(long longestWait, long now) {
    note(longestWait, now);
    return seenLong && now - firstSeen >= MUST_LAST;
  }

  boolean hasSeenLongWait() {
    return seenLong;
  }

  private void note(long longestWait, long now) {
    if (seenLong && now - lastSeen > FORGET_AFTER) {
      seenLong = false;
    }
    if (longestWait >= LONG_WAIT) {
      if (!seenLong) {
        seenLong = true;
        firstSeen = now;
      }
      lastSeen = now;
    }
  }
}
