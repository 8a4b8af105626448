package dev.jdbcgovernor.internal.statistics;

import java.util.List;

/**
 * An ANALYZE that should run.
 *
 * @param columns none for all
 * @param worthWaiting whether a join is better off waiting for it
 * @param at when this was decided; later changes are not covered
 */
public record DueAnalyze(
    Reason reason,
    List<String> columns,
    boolean worthWaiting,
    long changes,
    long threshold,
    long liveRows,
    long at) {

  /** The reasons for a run, with the most urgent first. */
  public enum Reason {
    MANUAL,
    NEVER_ANALYZED,
    BULK_CHANGE,
    /** It was analyzed in a transaction that was rolled back, which leaves the row estimate. */
    ROLLBACK,
    TRUNCATE,
    /** A statement on it took far longer than usual, and rows have changed. */
    SLOW_QUERY,
    CHANGES,
    NO_STATISTICS,
    /** The first run had the predicate columns only, because a query was waiting. */
    REMAINING_COLUMNS
  }
}
