package dev.jdbcgovernor.internal.statistics;

import java.util.concurrent.TimeUnit;

/**
 * Delays a background run until the writes pause, because more writes, or a query that starts the
 * run itself, may follow. Anyone's run starts the delay again, so that under steady writes many
 * JVMs analyze a table no more often than one does.
 */
final class Debounce {
  static final long QUIET_TIME = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST = TimeUnit.SECONDS.toNanos(10);

  private boolean begun;
  private long begunAt;

  /** Call this only for a table that is due. The first call starts the delay. */
  boolean isOver(boolean writesHavePaused, long now) {
    if (!begun) {
      begun = true;
      begunAt = now;
    }
    return writesHavePaused || now - begunAt >= LONGEST;
  }

  void reset() {
    begun = false;
  }
}
