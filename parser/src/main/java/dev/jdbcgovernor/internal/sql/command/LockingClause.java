package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.lexer.Tokens;

/** Recognises FOR UPDATE, FOR SHARE and their variants. */
public final class LockingClause {
  private LockingClause() {}

  public static boolean startsAt(Tokens tokens, int i) {
    if (tokens.is(i, "for")) {
      return tokens.isAny(tokens.skip(i + 1, "no", "key"), "update", "share");
    }
    return tokens.is(i, "lock") && tokens.startWith(i + 1, "in", "share", "mode");
  }

  /** The index after the clause that starts at {@code i}. */
  public static int end(Tokens tokens, int i) {
    int next = tokens.is(i, "lock") ? i + 4 : tokens.skip(i + 1, "no", "key") + 1;
    if (tokens.is(next, "of")) {
      do {
        next = tokens.afterName(next + 1);
      } while (tokens.is(next, ","));
    }
    return tokens.skip(next, "nowait", "skip", "locked", "wait", "?");
  }
}
