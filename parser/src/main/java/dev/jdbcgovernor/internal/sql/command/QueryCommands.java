package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.Control;
import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.BitSet;

/** Reads queries and DML: their effects, and whether they are simple enough to need no parse. */
final class QueryCommands {
  private QueryCommands() {}

  static SqlCommand read(Tokens tokens, Family family) {
    SqlCommand command = new SqlCommand(tokens, CommandTagReader.of(tokens));
    addEffects(command, family);
    if (CheapCalls.areAllOf(command, family)) {
      return command.with(Trait.NEVER_QUEUES);
    }
    if (tokens.isAny(0, "replace", "upsert")) {
      command.alsoMatching("INSERT");
    }
    if (command.tag().equals("SELECT")) {
      selectInto(command, family);
    } else if (isPlainInsert(tokens)) {
      return command.writing(DmlTargets.targetIndex(tokens, 0));
    }
    return command.withQuery(tokens);
  }

  /** An INSERT, or H2's MERGE ... KEY, that reads no table and has no condition. */
  private static boolean isPlainInsert(Tokens tokens) {
    int target = DmlTargets.targetIndex(tokens, 0);
    return tokens.isAny(0, "insert", "replace", "upsert", "merge")
        && tokens.isName(target)
        && !tokens.from(target).contains("select", "from", "table", "where", "using", "into");
  }

  private static void selectInto(SqlCommand command, Family family) {
    Tokens tokens = command.tokens();
    int into = tokens.find(CommandTagReader.verbIndex(tokens), "into");
    // MariaDB selects into variables and files only.
    if (into == tokens.size() || family == Family.MARIADB) {
      return;
    }
    int table = tokens.skip(into + 1, "global", "local", "temp", "temporary", "unlogged", "table");
    if (Keywords.isReserved(tokens, table)) {
      table--; // The table is named like a modifier.
    }
    if (tokens.isName(table)) {
      command.writing(table).with(Trait.CHANGES_ROWS, Trait.CHANGES_CATALOG);
      if (DefinitionCommands.isTemporary(tokens, into, table)) {
        command.with(Trait.CREATES_TEMPORARY);
      }
    }
  }

  /** Adds the writes, locks and changes of settings found anywhere in the statement. */
  static void addEffects(SqlCommand command, Family family) {
    Tokens tokens = command.tokens();
    BitSet verbs = WritingVerbs.in(tokens, family);
    WhereClauses.addTo(command, verbs);
    for (int i = 0; i < tokens.size(); i++) {
      if (!tokens.isName(i)) {
        continue;
      }
      if (verbs.get(i)) {
        command.with(Trait.CHANGES_ROWS);
      } else if (LockingClause.startsAt(tokens, i)) {
        command.with(Trait.LOCKS_ROWS);
      } else if (tokens.is(i + 1, "(")) {
        addCall(command, i);
      }
    }
  }

  private static void addCall(SqlCommand command, int index) {
    String function = command.tokens().name(index);
    if (function.startsWith("pg_advisory_unlock")
        || function.equals("release_lock")
        || function.equals("release_all_locks")) {
      command.with(Trait.RELEASES_LOCK);
    } else if (function.startsWith("pg_advisory_")
        || function.startsWith("pg_try_advisory_")
        || function.equals("get_lock")) {
      command.with(Trait.TAKES_NAMED_LOCK);
      if (!function.contains("_xact_")) {
        command.with(Trait.TAKES_SESSION_LOCK);
      }
    } else if (function.equals("set_config")
        && SettingCommands.mayBeFollowed(command.tokens(), index + 2)) {
      command.withControl(new Control.Unknown());
    }
  }
}
