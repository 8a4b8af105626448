package dev.jdbcgovernor.internal.sql.command;

/** The yes-or-no facts of a statement; {@code StatementFacts} defines each. */
public enum Trait {
  NEVER_QUEUES,
  CHANGES_ROWS,
  CHANGES_CATALOG,
  CREATES_TEMPORARY,
  LOCKS_ROWS,
  TAKES_NAMED_LOCK,
  TAKES_SESSION_LOCK,
  RELEASES_LOCK,
  WRITES_WITH_WHERE,
  WRITES_WITHOUT_WHERE
}
