package dev.jdbcgovernor.internal.statistics;

import java.util.concurrent.TimeUnit;

/**
 * Holds a background run back until the writes pause, as more may come, or a query that waits. Its
 * table guards it.
 */
final class Postponement {
  private static final long QUIET_TIME = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST = TimeUnit.SECONDS.toNanos(10);

  private boolean begun;
  private long begunAt;

  /** Asked of a table that is due. */
  boolean isOver(long changedAt, long now) {
    if (!begun) {
      begun = true;
      begunAt = now;
    }
    return now - changedAt >= QUIET_TIME || now - begunAt >= LONGEST;
  }

  void reset() {
    begun = false;
  }
}
