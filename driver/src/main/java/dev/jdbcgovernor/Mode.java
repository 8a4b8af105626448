package dev.jdbcgovernor;

/** How much the governor does: the setting {@code governor.mode}. */
public enum Mode {
  /** Queues statements and runs {@code ANALYZE}. The default. */
  ENFORCE,
  /**
   * Counts and logs what would have waited or been refused. Holds nothing back, and runs no {@code
   * ANALYZE}.
   */
  OBSERVE,
  /** Hands out the driver's or the pool's own connections. */
  OFF
}
