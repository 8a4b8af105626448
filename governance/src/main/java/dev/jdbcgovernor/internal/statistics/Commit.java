package dev.jdbcgovernor.internal.statistics;

/**
 * The rows that one statement has changed in a table, once they are committed.
 *
 * @param covered those that an ANALYZE in the transaction has seen
 * @param size the rows, other than covered ones, that all statements of the transaction have
 *     changed in the table
 */
public record Commit(long rows, long covered, long size, long at) {
  /** Batch jobs commit at least this many rows at a time, and ordinary transactions fewer. */
  private static final long CHUNK_ROWS = 100;

  /** Whether it is large enough to be a bulk change, or a part of one. */
  public boolean isLarge(long bulkRows) {
    return size >= Math.min(CHUNK_ROWS, bulkRows);
  }

  public Commit plus(Commit later) {
    return new Commit(
        rows + later.rows, covered + later.covered, Math.max(size, later.size), later.at);
  }
}
