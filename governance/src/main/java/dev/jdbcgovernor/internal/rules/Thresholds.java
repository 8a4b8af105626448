package dev.jdbcgovernor.internal.rules;

/**
 * The settings that decide when one table is due for ANALYZE, and with which columns.
 *
 * @param rows {@code analyze_threshold}
 * @param wideFrom the number of columns from which it gets a column list
 */
public record Thresholds(long rows, double scaleFactor, long bulkRows, int wideFrom) {
  /** More changed rows than this make a table of that size due. */
  public long changesFor(long liveRows) {
    return (long) (rows + scaleFactor * liveRows);
  }

  /** A table with fewer rows is not analyzed. */
  public long minimumRows() {
    return Math.max(1, rows);
  }
}
