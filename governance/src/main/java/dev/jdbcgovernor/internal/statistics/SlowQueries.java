package dev.jdbcgovernor.internal.statistics;

import java.util.concurrent.TimeUnit;

/**
 * Decides whether slow queries make one table due. A query can be slow for other reasons, such as a
 * lock, so the pause between such runs doubles while the reports go on.
 */
final class SlowQueries {
  private static final long FIRST_PAUSE = TimeUnit.MINUTES.toNanos(1);
  private static final long LONGEST_PAUSE = TimeUnit.HOURS.toNanos(1);

  private boolean due;
  private boolean awaitsChanges;
  private long reportedAt;
  private long pause;
  private long pausedAt;

  /**
   * @param changed whether the table is known to have changed since it was last analyzed
   */
  void report(boolean changed, long now) {
    if (pause == 0 || now - pausedAt >= pause) {
      due |= changed;
      awaitsChanges = !changed;
      reportedAt = now;
    }
  }

  /** The server reports other clients' changes late, so they may be older than the slow query. */
  void othersChangedRows(long now) {
    due |= awaitsChanges && now - reportedAt < TableCounters.USUAL_DELAY;
    awaitsChanges = false;
  }

  boolean makeDue() {
    return due;
  }

  void analyzed(long now) {
    if (due) {
      boolean goOn = pause > 0 && now - pausedAt < 2 * pause;
      pause = goOn ? Math.min(2 * pause, LONGEST_PAUSE) : FIRST_PAUSE;
      pausedAt = now;
    }
    due = false;
    awaitsChanges = false;
  }
}
