package dev.jdbcgovernor.internal.statistics;

/** How an ANALYZE ended. */
public enum Outcome {
  DONE,
  /** The table was locked, perhaps by autovacuum. */
  SKIPPED,
  NOT_PERMITTED,
  FAILED,
  /** Not ended: a query stopped waiting for it. */
  RUNNING
}
