package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.Set;

/** Finds the names in a select list that stand for a column, or for a call without parentheses. */
final class BareNames {
  private static final Set<String> BUILT_IN =
      Keywords.setOf(
          """
          dbtimezone dummy localtime localtimestamp next rownum session_user sessiontimezone sysdate
          system_user systimestamp top uid user""");

  private BareNames() {}

  /** Subqueries are not looked into, and neither is what another statement starts. */
  static boolean occurIn(Tokens select) {
    for (int i = 1; i < select.size() && !select.isAny(i, "exec", "execute", "set", "if"); i++) {
      if (select.startWith(i, "(", "select")) {
        i = select.after(i) - 1;
      } else if (startsOperand(select, i) && isBareName(select, i)) {
        return true;
      }
    }
    return false;
  }

  private static boolean startsOperand(Tokens tokens, int i) {
    if (tokens.is(i - 1, "(")) {
      // The first argument of these is a type or a unit of time.
      return !tokens.word(i - 2).matches("(try_)?convert|date.*|extract");
    }
    return tokens.isOperator(i - 1)
        || tokens.isAny(i - 1, "select", "distinct", ",", "case", "when", "then", "else");
  }

  private static boolean isBareName(Tokens tokens, int i) {
    String word = tokens.word(i);
    int end = tokens.afterName(i);
    // Transact-SQL may write an alias first, as in SELECT total = 1.
    boolean isAlias = tokens.is(end, "=") && tokens.isAny(i - 1, "select", ",");
    return end > i
        && !tokens.isAny(end, "(", "?")
        && !isAlias
        && !Keywords.isReserved(tokens, i)
        && !BUILT_IN.contains(word)
        && !word.startsWith("@")
        && !word.startsWith("current");
  }
}
