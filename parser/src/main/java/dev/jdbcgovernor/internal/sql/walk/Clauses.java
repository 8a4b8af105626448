package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.command.Keywords;
import dev.jdbcgovernor.internal.sql.command.LockingClause;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds where an expression ends, without reading it: at the word that starts the next clause. */
final class Clauses {
  private static final Set<String> BEFORE_OPERAND =
      Keywords.setOf(
          """
          and between by case distinct else having like not on or returning select set then when
          where""");

  private Clauses() {}

  /** The index after the expression at {@code start}. */
  static int endOfExpression(Tokens tokens, int start) {
    int i = start;
    while (i < tokens.size()
        && tokens.nesting(i) >= 0
        && !tokens.is(i, ",")
        && !startsClause(tokens, i)) {
      i = startsCase(tokens, i) ? endOfCase(tokens, i) + 1 : tokens.after(i);
    }
    return Math.min(i, tokens.size());
  }

  /** The index after the comma-separated expressions at {@code start}. */
  static int endOfList(Tokens tokens, int start) {
    int end = endOfExpression(tokens, start);
    while (tokens.is(end, ",")) {
      end = endOfExpression(tokens, end + 1);
    }
    return end;
  }

  /** The parts between the commas. */
  static List<Tokens> items(Tokens list) {
    List<Tokens> items = new ArrayList<>();
    for (int start = 0, end; start < list.size(); start = end + 1) {
      end = list.find(start, ",");
      items.add(list.slice(start, end));
    }
    return items;
  }

  static boolean startsCase(Tokens tokens, int i) {
    return tokens.is(i, "case") && !tokens.isAny(i - 1, ".", "as");
  }

  /** The index of the END that belongs to the CASE at {@code start}, or the size. */
  static int endOfCase(Tokens tokens, int start) {
    int depth = 0;
    for (int i = start; i < tokens.size(); i = tokens.after(i)) {
      if (startsCase(tokens, i)) {
        depth++;
      } else if (tokens.is(i, "end") && followsOperand(tokens, i) && --depth == 0) {
        return i;
      }
    }
    return tokens.size();
  }

  /** Whether the contents of a pair of parentheses are a query, and no expression or join. */
  static boolean isQuery(Tokens inside) {
    return inside.is(0, "(")
        ? inside.isAny(inside.after(0), "union", "intersect", "except", "minus", "order", "limit")
            && Keywords.startsQuery(inside, 0)
        : inside.isAny(0, "select", "with", "from") || (inside.is(0, "table") && inside.isName(1));
  }

  static boolean startsClause(Tokens tokens, int i) {
    if (!tokens.isWord(i) || tokens.isAny(i - 1, ".", "as") || tokens.is(i + 1, ".")) {
      return false;
    }
    return switch (tokens.word(i)) {
      case "select", "where", "having", "into", "union", "intersect" -> true;
      case "from" -> !isPartOfOperator(tokens, i);
      // SELECT * EXCEPT (a) leaves out a column.
      case "except" -> !tokens.startWith(i - 1, "*", "except", "(");
      case "group", "order", "connect" -> tokens.isAny(i + 1, "by", "siblings");
      default ->
          followsOperand(tokens, i) && !tokens.isAny(i + 1, ",", "from") && mayStart(tokens, i);
    };
  }

  /** Whether the word starts a clause if it is neither a column nor an alias, as it may be. */
  private static boolean mayStart(Tokens tokens, int i) {
    return switch (tokens.word(i)) {
      case "join", "straight_join", "on", "when", "then", "returning", "limit", "offset" -> true;
      case "natural", "inner", "left", "right", "full", "outer", "cross", "fetch" ->
          tokens.isWord(i + 1);
      case "set" -> !tokens.is(i - 1, "character");
      case "for" -> tokens.isWord(i + 1) && !tokens.is(i - 1, "value");
      case "using" -> !tokens.isOperator(i + 1) && !tokens.is(i + 1, "operator");
      case "window" -> tokens.startWith(i + 2, "as", "(");
      case "qualify" -> i + 1 < tokens.size();
      case "minus" -> tokens.isAny(i + 1, "select", "all", "(");
      case "start" -> tokens.is(i + 1, "with");
      case "option" -> tokens.is(i + 1, "(");
      case "lock" -> LockingClause.startsAt(tokens, i);
      default -> false;
    };
  }

  /** As in IS DISTINCT FROM, and in NTH_VALUE(...) FROM LAST OVER. */
  private static boolean isPartOfOperator(Tokens tokens, int from) {
    return (tokens.is(from - 1, "distinct") && tokens.isAny(from - 2, "is", "not"))
        || (tokens.isAny(from + 1, "first", "last")
            && tokens.isAny(from + 2, "over", "ignore", "respect"));
  }

  /** Whether the token before {@code i} may be the end of an expression. */
  static boolean followsOperand(Tokens tokens, int i) {
    if (tokens.is(i - 1, "*") || tokens.isAny(i - 2, ".", "as")) {
      return !tokens.is(i - 1, "*") || tokens.isAny(i - 2, "select", "distinct", ".", ",");
    }
    return !tokens.isOperator(i - 1)
        && !tokens.isAny(i - 1, "(", ",", ".")
        && !BEFORE_OPERAND.contains(tokens.word(i - 1));
  }
}
