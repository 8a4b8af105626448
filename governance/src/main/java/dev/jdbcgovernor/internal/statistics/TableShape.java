package dev.jdbcgovernor.internal.statistics;

import java.util.List;

/**
 * What a table is made of, and what the optimizer knows about it.
 *
 * @param objects its expression indexes and extended statistics
 * @param needsAllColumns a column list would leave some statistics stale, or is not supported
 * @param partitioned its rows are in {@link Partitions} that have statistics of their own
 */
public record TableShape(
    List<Column> columns,
    List<StatisticsObject> objects,
    long liveRows,
    boolean everAnalyzed,
    boolean needsAllColumns,
    boolean partitioned) {

  /** For a table that has neither objects nor partitions. */
  public TableShape(
      List<Column> columns, long liveRows, boolean everAnalyzed, boolean needsAllColumns) {
    this(columns, List.of(), liveRows, everAnalyzed, needsAllColumns, false);
  }

  /**
   * One column.
   *
   * @param number tells it from an earlier column of the same name; 0 where nothing does
   * @param key part of an index, a partition key or extended statistics
   * @param plannedWith the columns whose statistics the optimizer uses for it. That is the column
   *     itself, or the base columns of a virtual one.
   */
  public record Column(
      String name, int number, boolean key, boolean hasStatistics, List<String> plannedWith) {
    public Column(String name, int number, boolean key, boolean hasStatistics) {
      this(name, number, key, hasStatistics, List.of(name));
    }
  }

  /**
   * Something other than a column that ANALYZE gives statistics to.
   *
   * @param hidden the user cannot see whether it has any
   */
  public record StatisticsObject(long id, boolean hasStatistics, boolean hidden) {}
}
