package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.HashSet;
import java.util.Set;

/**
 * Recognises a statement or a block that does nothing but release an application lock of Oracle's
 * or SQL Server's. Every name in it must be known, since any other may be a user's procedure.
 */
final class UnlockCalls {
  private static final Set<String> SYNTAX =
      Keywords.setOf(
          """
          and as begin bigint binary_integer call declare dual else end exec execute if in int
          integer nocount not null number nvarchar on or pls_integer raise_application_error
          raiserror return select set smallint sysname then throw varchar varchar2""");

  private UnlockCalls() {}

  static boolean areAllOf(Tokens tokens) {
    Set<String> variables = new HashSet<>();
    boolean inDeclarations = tokens.is(0, "declare") && !tokens.word(1).startsWith("@");
    boolean releases = false;
    for (int i = 0; i < tokens.size(); i = Math.max(i + 1, tokens.afterName(i))) {
      inDeclarations &= !tokens.is(i, "begin");
      if (inDeclarations && tokens.isAny(i - 1, "declare", ";")) {
        variables.add(tokens.name(i));
      } else if (isRoutine(tokens, i, "sp_releaseapplock")
          || isRoutine(tokens, i, "dbms_lock", "release")) {
        releases = true;
      } else if (tokens.isName(i) && !isHarmless(tokens, i, variables)) {
        return false;
      }
    }
    return releases;
  }

  private static boolean isHarmless(Tokens tokens, int i, Set<String> variables) {
    if (tokens.afterName(i) > i + 1) {
      return isRoutine(tokens, i, "dbms_lock", "allocate_unique"); // It gives the lock's handle.
    }
    return SYNTAX.contains(tokens.word(i))
        || tokens.startWith(i, "from", "dual")
        || tokens.word(i).startsWith("@")
        || tokens.isAny(i - 1, ":", "as")
        || tokens.isAny(i + 1, ":=", "=>")
        || (!tokens.is(i + 1, "(") && variables.contains(tokens.name(i)));
  }

  /** Whether the dot-separated name at {@code i} ends with these parts. */
  private static boolean isRoutine(Tokens tokens, int i, String... parts) {
    int at = tokens.afterName(i) + 1 - 2 * parts.length;
    for (String part : parts) {
      if (at < i || !tokens.text(at).equalsIgnoreCase(part)) {
        return false;
      }
      at += 2;
    }
    return true;
  }
}
