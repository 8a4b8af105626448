package dev.jdbcgovernor.rules;

import java.util.Locale;

/** What a classifier can ask of a statement. */
public enum Condition {
  /** The database user is among the values. */
  USER_NAME,
  /** The command tag, such as {@code SELECT} or {@code CREATE TABLE}, is among the values. */
  COMMAND_TAG,
  /** The connection's database is among the values. */
  DB_NAME,
  /** The statement's digest is among the values. */
  DIGEST,
  /** The connection's application name is among the values. */
  APPLICATION_NAME,
  /** The statement reads at least one of the tables. */
  READ_TABLE,
  /** The statement writes at least one of the tables. */
  WRITE_TABLE,
  /** At least one of the statement's tables has one of the {@linkplain EngineType engines}. */
  ENGINE_TYPE,
  /** The {@linkplain StorageMode modes} of the statement's tables are exactly the values. */
  STORAGE_MODE,
  /** The statement has at least one of the tags, each {@code key=value}. */
  TAG,
  /**
   * The statement is an UPDATE or DELETE with a WHERE ({@code true}) or without ({@code false}).
   */
  HAS_WHERE;

  /** Returns the condition's key in the rules file, such as {@code user_name}. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
