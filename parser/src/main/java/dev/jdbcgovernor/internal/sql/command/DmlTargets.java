package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.lexer.Tokens;

/** Finds the target of a writing verb. */
public final class DmlTargets {
  private DmlTargets() {}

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
