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
    return tokens.skip(afterTop(tokens, i), "into", "from", "only", "table");
  }

  /** Past Transact-SQL's {@code TOP (n) PERCENT WITH TIES}, or {@code i} if there is none. */
  public static int afterTop(Tokens tokens, int i) {
    // A table named top may have a list of columns.
    boolean hasCount =
        tokens.is(i + 1, "?")
            || tokens.startWith(i + 1, "(", "?")
            || (tokens.is(i + 1, "(") && tokens.word(i + 2).startsWith("@"));
    return tokens.is(i, "top") && hasCount
        ? tokens.skip(tokens.after(i + 1), "percent", "with", "ties")
        : i;
  }
}
