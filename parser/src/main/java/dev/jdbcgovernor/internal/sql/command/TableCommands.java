package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.Control;
import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.function.IntConsumer;

/** Reads the utility statements that load, empty, lock or maintain tables. */
final class TableCommands {
  private TableCommands() {}

  static SqlCommand read(SqlCommand command, Family family) {
    Tokens tokens = command.tokens();
    switch (command.tag()) {
      case "TRUNCATE TABLE" -> forEachInList(tokens, 1, command.with(Trait.CHANGES_ROWS)::writing);
      case "LOAD DATA", "LOAD XML" ->
          command
              .writing(tokens.find(1, "table") + 1)
              .alsoMatching("INSERT")
              .with(Trait.CHANGES_ROWS);
      case "REFRESH MATERIALIZED VIEW" ->
          command.writing(tokens.skip(3, "concurrently")).with(Trait.CHANGES_ROWS);
      case "LOCK TABLE" -> lock(command, 1, family);
      case "UNLOCK TABLES" -> command.with(Trait.RELEASES_LOCK, Trait.NEVER_QUEUES);
      case "BACKUP" -> {
        if (tokens.is(1, "unlock") || tokens.startWith(1, "stage", "end")) {
          command.with(Trait.NEVER_QUEUES); // These release MariaDB's backup locks.
        }
      }
      case "FLUSH" -> flush(command, family);
      case "ANALYZE" -> analyze(command);
      case "VACUUM", "CLUSTER", "OPTIMIZE TABLE", "REPAIR TABLE" ->
          forEachInList(tokens, afterOptions(tokens), command::writing);
      case "CHECK TABLE", "CHECKSUM TABLE", "HANDLER" -> forEachInList(tokens, 1, command::reading);
      case "REINDEX" -> command.writing(tokens.skip(tokens.find(1, "table") + 1, "concurrently"));
      case "RENAME TABLE" -> rename(command);
      case "COMMENT" -> comment(command);
      case "GRANT",
          "REVOKE",
          "SECURITY LABEL",
          "REASSIGN OWNED",
          "IMPORT FOREIGN SCHEMA",
          "ALTER ROLE" ->
          command.with(Trait.CHANGES_CATALOG);
      case "RUNSCRIPT" -> command.with(Trait.CHANGES_CATALOG).withControl(new Control.Unknown());
      case "EXECUTE" -> {
        if (tokens.is(1, "immediate")) {
          command.with(Trait.CHANGES_CATALOG); // Its text is a literal, and may be DDL.
        }
      }
      default -> {}
    }
    return command;
  }

  /** Gives the index of the name in each comma-separated item from {@code start} on. */
  static void forEachInList(Tokens tokens, int start, IntConsumer action) {
    for (int i = start; i < tokens.size(); i = tokens.find(i, ",") + 1) {
      action.accept(tokens.skip(i, "table", "tables", "only"));
    }
  }

  private static void analyze(SqlCommand command) {
    Tokens tokens = command.tokens();
    if (tokens.startWith(1, "(", "predicate", ")")) {
      command.with(Trait.ANALYZES_PREDICATE_COLUMNS);
    }
    forEachInList(tokens, afterOptions(tokens), command::writing);
  }

  private static int afterOptions(Tokens tokens) {
    int i = tokens.is(1, "(") ? tokens.after(1) : 1;
    i =
        tokens.skip(
            i, "full", "freeze", "verbose", "analyze", "analyse", "local", "no_write_to_binlog");
    return tokens.startWith(i, "sample_size", "?") ? tokens.size() : i;
  }

  private static void lock(SqlCommand command, int start, Family family) {
    forEachInList(command.tokens(), start, command.with(Trait.LOCKS_ROWS)::reading);
    if (family == Family.MARIADB) {
      command.with(Trait.TAKES_SESSION_LOCK);
    }
  }

  private static void flush(SqlCommand command, Family family) {
    Tokens tokens = command.tokens();
    int clause = tokens.find(1, "with", "for");
    if (tokens.startWith(clause, "with", "read", "lock") || tokens.is(clause + 1, "export")) {
      int list = tokens.find(1, "table", "tables") + 1;
      lock(command, list == clause ? tokens.size() : list, family);
    }
  }

  private static void rename(SqlCommand command) {
    Tokens tokens = command.with(Trait.CHANGES_CATALOG).tokens();
    for (int i = 1; i < tokens.size(); i = tokens.find(i, ",", "to") + 1) {
      command.writing(tokens.skip(i, "table", "tables", "if", "exists"));
    }
  }

  private static void comment(SqlCommand command) {
    command.with(Trait.CHANGES_CATALOG);
    if (command.tokens().isAny(2, "table", "view")) {
      command.writing(3);
    }
  }
}
