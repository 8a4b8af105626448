package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.HashSet;
import java.util.Set;

/** Finds the names of the functions and procedures that a statement calls. */
public final class CalledRoutines {
  private CalledRoutines() {}

  public static Set<String> in(Tokens tokens) {
    // CALL needs no parentheses after the procedure's name.
    int procedure = tokens.is(0, "call") ? tokens.afterName(1) - 1 : -1;
    Set<String> names = new HashSet<>();
    for (int i = 1; i < tokens.size(); i++) {
      if ((i == procedure || tokens.is(i + 1, "("))
          && tokens.isName(i)
          && !Keywords.isReserved(tokens, i)) {
        names.add(tokens.name(i));
      }
    }
    return Set.copyOf(names);
  }
}
