package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.lexer.Tokens;

/** Finds writing verbs and their targets by their neighbours alone. */
public final class DmlTargets {
  private DmlTargets() {}

  /** Whether a DML statement starts here, rather than a function or a clause of the same name. */
  static boolean startsWrite(Tokens tokens, int i) {
    if (!tokens.isAny(i, "insert", "update", "delete", "merge", "replace", "upsert")) {
      return false;
    } else if (i == 0) {
      return true;
    } else if (tokens.isAny(i, "merge", "replace", "upsert")) {
      return tokens.is(i + 1, "into"); // These can be names.
    }
    return tokens.isName(i + 1)
        && !tokens.isAny(i + 1, "set", "values", "when", "where", "default")
        && !tokens.isAny(i - 1, "for", "key", "on", ".", "as");
  }

  /** Where the table stands after the verb at {@code verb}. */
  public static int targetIndex(Tokens tokens, int verb) {
    int i =
        tokens.skip(
            verb + 1, "low_priority", "high_priority", "delayed", "quick", "ignore", "overwrite");
    if (tokens.is(i, "or")) {
      i += 2; // SQLite's OR REPLACE
    }
    return tokens.skip(i, "into", "from", "only", "table");
  }
}
