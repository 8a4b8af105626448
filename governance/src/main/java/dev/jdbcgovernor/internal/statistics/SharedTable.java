package dev.jdbcgovernor.internal.statistics;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a fleet knows of a table. Times are in microseconds on its clock, and 0 for never.
 *
 * @param since when it began to count
 * @param rows all that members have committed since then
 * @param changes those that the last ANALYZE does not cover
 * @param bulkAt 0 also if an ANALYZE has covered it
 * @param erasedAt when the predicate columns were last deleted
 * @param run the last that a member did
 * @param uses none if they have not changed
 */
public record SharedTable(
    QualifiedName table,
    long since,
    long rows,
    long changes,
    long changedAt,
    long bulkAt,
    long erasedAt,
    @Nullable Run run,
    List<TableDelta.Use> uses) {

  /**
   * A member's ANALYZE.
   *
   * @param columns none for all
   * @param covered the changes that it took in
   */
  public record Run(
      boolean isOwn, long beganAt, long endedAt, long took, List<String> columns, long covered) {}
}
