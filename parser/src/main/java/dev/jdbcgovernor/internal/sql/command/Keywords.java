package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.Set;

/** Words that practically never name a table, a column or a function when unquoted. */
public final class Keywords {
  private static final Set<String> RESERVED =
      setOf(
          """
          all and any array as asc between by case cross default delete desc distinct else end
          except exists false fetch for from full group having ilike in inner insert intersect
          interval into is join lateral left like limit natural not null offset on only or order
          outer over returning right select set some straight_join table then true union update
          using values when where with""");

  private Keywords() {}

  /** The words of a list that white space separates. */
  public static Set<String> setOf(String words) {
    return Set.of(words.split("\\s+"));
  }

  public static boolean isReserved(Tokens tokens, int i) {
    return RESERVED.contains(tokens.word(i)) && !tokens.is(i - 1, ".");
  }

  /** Whether a query or a DML statement starts here, perhaps in parentheses. */
  public static boolean startsQuery(Tokens tokens, int i) {
    return tokens.isAny(
        tokens.skip(i, "("),
        "select",
        "from",
        "with",
        "values",
        "table",
        "insert",
        "update",
        "delete",
        "merge",
        "replace",
        "upsert");
  }
}
