package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.lexer.Tokens;

/** Finds the ends of the target list in {@code DELETE FROM targets USING}. */
final class DeleteUsing {
  private static final int MAX_TARGET_TOKENS = 64;

  private DeleteUsing() {}

  static boolean startsAt(Tokens tokens, int from) {
    if (!tokens.isAny(from - 1, "delete", "low_priority", "quick", "ignore")) {
      return false;
    }
    Tokens targets = tokens.slice(from, from + MAX_TARGET_TOKENS);
    return targets.is(targets.find(1, "using", "where", "join", "from", ")"), "using");
  }

  static boolean endsAt(Tokens tokens, int using) {
    for (int i = using - 1; i > 0 && using - i < MAX_TARGET_TOKENS; i--) {
      if (tokens.is(i, "from")) {
        return startsAt(tokens, i) && tokens.find(i, "using") == using;
      }
    }
    return false;
  }
}
