package dev.jdbcgovernor.internal.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement does to its session's transaction or settings, if it succeeds. */
public sealed interface Control {
  record Begin() implements Control {}

  /** Also END, XA COMMIT and PREPARE TRANSACTION. With {@code chain} a new transaction begins. */
  record Commit(boolean chain) implements Control {}

  /** Also ABORT and XA ROLLBACK. With {@code chain} a new transaction begins. */
  record Rollback(boolean chain) implements Control {}

  /** Savepoint names are {@linkplain Dialect.Family#fold folded} unless they were quoted. */
  record Savepoint(String name) implements Control {}

  record ReleaseSavepoint(String name) implements Control {}

  record RollbackTo(String name) implements Control {}

  /**
   * A new value for a setting that we follow.
   *
   * @param values null for the default; a string is a quoted identifier, a number an unquoted one
   * @param local whether it ends with the transaction
   */
  record Assign(Setting setting, @Nullable List<Identifier> values, boolean local)
      implements Control {}

  /** RESET ALL or DISCARD ALL. */
  record ResetAll() implements Control {}

  /** How names resolve or text is lexed may have changed, and only the server can tell. */
  record Unknown() implements Control {}

  /** The settings that we follow. */
  enum Setting {
    /** Also PostgreSQL's SET SCHEMA and H2's SET SCHEMA_SEARCH_PATH. */
    SEARCH_PATH,
    /** The standard SET SCHEMA, and H2's USE. */
    SCHEMA,
    /** MariaDB's USE. */
    CATALOG,
    APPLICATION_NAME,
    /** PostgreSQL's SET ROLE and SET SESSION AUTHORIZATION. */
    ROLE,
    AUTO_COMMIT
  }
}
