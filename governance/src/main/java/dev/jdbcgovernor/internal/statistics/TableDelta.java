package dev.jdbcgovernor.internal.statistics;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import java.util.List;

/**
 * The changes to one table that a member has not yet reported to its fleet. Members' clocks differ,
 * so times are ages in microseconds. An age is negative if the event has not happened.
 *
 * @param rows committed rows that the server's counter will show
 * @param changes those changes that the statistics do not cover
 * @param analyzedAgo the age of an ANALYZE that the member ran, or saw in the server's counters
 */
public record TableDelta(
    QualifiedName table,
    long rows,
    long changes,
    long changedAgo,
    long bulkAgo,
    long analyzedAgo,
    Erased erased,
    List<Use> uses) {

  /** What a user has asked to be forgotten. */
  public enum Erased {
    NOTHING,
    COLUMNS,
    TABLE
  }

  /** One kind of use of a predicate column. */
  public record Use(String column, ColumnUse kind, long ago) {}
}
