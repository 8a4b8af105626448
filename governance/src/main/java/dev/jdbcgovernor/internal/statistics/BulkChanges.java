package dev.jdbcgovernor.internal.statistics;

import java.util.concurrent.TimeUnit;

/**
 * Finds one table's bulk changes. Large commits that follow each other add up, as the chunks of an
 * import do. A series of them that does not end is the table's normal traffic, and then only a
 * commit that is a bulk change by itself counts.
 */
final class BulkChanges {
  private static final long LONGEST_GAP = TimeUnit.SECONDS.toNanos(30);
  private static final long STEADY_AFTER = TimeUnit.MINUTES.toNanos(1);

  private boolean inSeries;
  private long seriesBeganAt;
  private long lastCommitAt;
  private boolean seriesWasBulk;
  private long rows;
  private long rowsSince;

  /** Adds a large commit, and returns whether that makes a bulk change. */
  boolean add(Commit commit, long bulkRows) {
    if (!inSeries || commit.at() - lastCommitAt > LONGEST_GAP) {
      inSeries = true;
      seriesBeganAt = commit.at();
      seriesWasBulk = false;
      rows = 0;
    }
    lastCommitAt = commit.at();
    rowsSince = rows == 0 ? commit.at() : rowsSince;
    rows += isSteady() ? 0 : commit.rows() - commit.covered();
    if (Math.max(rows, commit.size()) < bulkRows) {
      return false;
    }
    seriesWasBulk = true;
    rows = 0;
    return true;
  }

  boolean isSteady() {
    return seriesWasBulk && lastCommitAt - seriesBeganAt > STEADY_AFTER;
  }

  /** A run that has seen a part of an import has given the optimizer its new values. */
  void analyzed(long beganAt) {
    rows = rowsSince - beganAt <= 0 ? 0 : rows;
  }
}
