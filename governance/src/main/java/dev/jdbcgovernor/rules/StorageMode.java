package dev.jdbcgovernor.rules;

/**
 * The storage tier that holds a table. No catalog tells it, so it comes from {@link TableRules}.
 */
public enum StorageMode {
  /** Fast storage. The default. */
  HOT,
  /** Slow storage, such as an archive. */
  COLD
}
