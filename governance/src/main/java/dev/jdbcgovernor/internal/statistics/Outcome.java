package dev.jdbcgovernor.internal.statistics;

/** How an ANALYZE ended. */
public enum Outcome {
  DONE,
  /** Another session held its lock, perhaps autovacuum, or came to need it. */
  SKIPPED,
  NOT_PERMITTED,
  FAILED,
  /** Not ended: a query stopped waiting for it. */
  RUNNING
}
