package dev.jdbcgovernor.internal.statistics;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import java.util.List;

/**
 * What one member has yet to tell its fleet of a table. Members' clocks differ, so times are ages:
 * in microseconds, and negative for what has not happened.
 *
 * @param rows committed rows that the server's counter will show
 * @param changes those changes that the statistics do not cover
 * @param analyzedAgo of an ANALYZE that it has learnt of by itself
 */
public record TableNews(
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
