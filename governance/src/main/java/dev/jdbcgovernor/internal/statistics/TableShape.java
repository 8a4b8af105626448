package dev.jdbcgovernor.internal.statistics;

import java.util.List;

/**
 * What a table is made of, and what the optimizer knows about it.
 *
 * @param needsAllColumns a column list would leave some statistics stale, or is not supported
 */
public record TableShape(
    List<Column> columns, long liveRows, boolean everAnalyzed, boolean needsAllColumns) {

  /**
   * One column.
   *
   * @param number tells it from an earlier column of the same name; 0 where nothing does
   * @param key part of an index, a partition key or extended statistics
   */
  public record Column(String name, int number, boolean key, boolean hasStatistics) {}
}
