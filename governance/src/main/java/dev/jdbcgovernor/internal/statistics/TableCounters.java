package dev.jdbcgovernor.internal.statistics;

import java.util.concurrent.TimeUnit;

/**
 * What a server counts for a table.
 *
 * @param id changes when another table takes the name; 0 where the server has none
 * @param changes a counter of changed rows, or a count of rows; only its movement matters
 * @param analyses how often anyone has analyzed the table
 * @param analysesByClients how many of those were not autovacuum's
 * @param analyzedAgo negative if never
 * @param definitions changes when the table's {@linkplain TableShape#objects objects} do
 */
public record TableCounters(
    long id,
    long changes,
    Kind kind,
    long analyses,
    long analysesByClients,
    long analyzedAgo,
    long definitions) {

  /** A counter that is late usually shows a change within this time. */
  static final long USUAL_DELAY = TimeUnit.SECONDS.toNanos(15);

  /** How {@code changes} counts. */
  public enum Kind {
    /** It counts from the last ANALYZE of all columns, and is late. */
    SINCE_ANALYZE,
    /** It is never reset, and is late. */
    TOTAL,
    /** It is never reset, and shows rows before they are committed. */
    IMMEDIATE
  }

  /** For a server that tells nothing else. */
  public static TableCounters immediate(long changes) {
    return new TableCounters(0, changes, Kind.IMMEDIATE, 0, 0, -1, 0);
  }
}
