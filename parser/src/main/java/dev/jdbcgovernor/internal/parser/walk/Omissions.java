package dev.jdbcgovernor.internal.parser.walk;

import dev.jdbcgovernor.internal.parser.Dialect.Family;
import dev.jdbcgovernor.internal.parser.command.Keywords;
import dev.jdbcgovernor.internal.parser.command.LockingClause;
import dev.jdbcgovernor.internal.parser.lexer.Tokens;
import java.util.regex.Pattern;

/** The syntax that JSqlParser may reject and that uses no table or column, so it is left out. */
final class Omissions {
  private final Tokens tokens;
  private final Outline outline;
  private final Family family;

  Omissions(Tokens tokens, Outline outline, Family family) {
    this.tokens = tokens;
    this.outline = outline;
    this.family = family;
  }

  /** The index after what can be left out at {@code i}, or {@code i} itself. */
  int skip(int i) {
    if (tokens.is(i, "::")) {
      return afterType(i + 1);
    } else if (tokens.is(i, "[") && !expectsOperand(i) && !tokens.isAny(i - 1, "array")) {
      return outline.closing(i) + 1; // a subscript
    } else if (tokens.is(i, ".") && tokens.nesting(i - 1) < 0) {
      return i + 2; // a field of a row
    } else if (!tokens.isName(i) || tokens.is(i - 1, ".")) {
      return i;
    } else if (tokens.isAny(i + 1, "=>", ":=") && expectsOperand(i) && !tokens.is(i - 1, "set")) {
      return i + 2; // an argument's or a variable's name
    } else if (LockingClause.startsAt(tokens, i)) {
      return LockingClause.end(tokens, i);
    }
    int next = family == Family.MARIADB ? skipMariaDb(i) : i;
    return next > i ? next : skipClause(i);
  }

  private int skipClause(int i) {
    return switch (tokens.word(i)) {
      case "only" -> tokens.isAny(i - 1, "row", "rows") ? i : i + 1;
      case "collate" -> tokens.afterName(i + 1);
      case "escape", "separator" -> tokens.is(i + 1, "?") ? i + 2 : i;
      case "variadic", "symmetric" -> i + 1;
      case "into" -> afterSelectInto(i);
      case "key" -> tokens.is(0, "merge") && outline.enclosing(i) < 0 ? afterGroup(i, i + 1) : i;
      case "overriding" -> tokens.is(i + 2, "value") ? i + 3 : i;
      case "tablesample" -> afterGroup(i, i + 2);
      case "repeatable" -> afterGroup(i, i + 1);
      case "where" -> tokens.startWith(i + 1, "current", "of") ? i + 4 : i;
      case "with" -> afterTableOption(i);
      case "rows", "range", "groups" -> isFrame(i) ? outline.closing(outline.enclosing(i)) : i;
      case "date", "time", "timestamp" -> i;
      // The type of a literal, as in uuid '...'.
      default -> isLiteralType(i) ? i + 1 : i;
    };
  }

  private int skipMariaDb(int i) {
    return switch (tokens.word(i)) {
      case "use", "force", "ignore" -> {
        if (tokens.isAny(i + 1, "index", "key")) {
          yield afterGroup(i, tokens.skip(i + 2, "for", "join", "order", "group", "by"));
        }
        yield tokens.is(i, "ignore") ? i + 1 : i;
      }
      case "partition" -> afterGroup(i, i + 1);
      case "straight_join" ->
          expectsOperand(i) || tokens.word(i - 1).startsWith("sql_") ? i + 1 : i;
      case "binary" -> expectsOperand(i) ? i + 1 : i;
      case "using" -> isInCall(i, "convert", "char") ? i + 2 : i;
      case "low_priority",
          "high_priority",
          "delayed",
          "sql_calc_found_rows",
          "sql_no_cache",
          "sql_cache",
          "sql_small_result",
          "sql_big_result",
          "sql_buffer_result" ->
          i + 1;
      default -> i;
    };
  }

  /** Whether an operand, rather than an operator or a clause, must start at {@code i}. */
  boolean expectsOperand(int i) {
    if (tokens.is(i - 1, "*") && tokens.isAny(i - 2, "select", ".", ",", "returning")) {
      return false;
    }
    return tokens.isOperator(i - 1)
        || tokens.isAny(i - 1, "(", "[", ",")
        || (!tokens.is(i - 2, ".")
            && tokens.isAny(
                i - 1,
                "select",
                "distinct",
                "where",
                "and",
                "or",
                "not",
                "on",
                "by",
                "having",
                "set",
                "case",
                "when",
                "then",
                "else",
                "between",
                "like",
                "returning"));
  }

  /** Whether the token is directly inside the parentheses of one of these functions. */
  boolean isInCall(int i, String... functions) {
    return tokens.isAny(outline.enclosing(i) - 1, functions);
  }

  int afterIntervalUnits(int i) {
    int next = i;
    while (isIntervalUnit(next) || (tokens.is(next, "to") && next > i)) {
      next++;
    }
    return next;
  }

  private boolean isIntervalUnit(int i) {
    return INTERVAL_UNIT.matcher(tokens.word(i)).matches();
  }

  private static final Pattern INTERVAL_UNIT =
      Pattern.compile("(year|quarter|month|week|day|hour|minute|second|microsecond)(_[a-z]+)?");

  private boolean isLiteralType(int i) {
    return tokens.is(i + 1, "?")
        && expectsOperand(i)
        && !Keywords.isReserved(tokens, i)
        && !tokens.isAny(i, "top", "first", "skip", "regexp", "rlike");
  }

  /** Past a type such as {@code timestamp(3) with time zone[]}. */
  private int afterType(int start) {
    int i = Math.max(tokens.afterName(start), start);
    if (tokens.is(start, "interval")) {
      i = afterIntervalUnits(i);
    }
    i = tokens.skip(i, "precision", "varying");
    i = afterGroup(i, i);
    return tokens.isAny(i, "with", "without") && tokens.is(i + 1, "time") ? i + 3 : i;
  }

  /** The target of SELECT INTO is read from the tokens. */
  private int afterSelectInto(int into) {
    boolean isDml =
        tokens.isAny(
            into - 1,
            "insert",
            "merge",
            "replace",
            "upsert",
            "ignore",
            "low_priority",
            "high_priority",
            "delayed");
    return isDml || tokens.is(into - 1, "all")
        ? into
        : Math.min(tokens.find(into + 1, "from", "where", "union", ")"), groupEnd(into));
  }

  /** WITH ORDINALITY, WITH ROLLUP, and a table hint such as WITH (NOLOCK). */
  private int afterTableOption(int with) {
    return tokens.isAny(with + 1, "ordinality", "rollup") ? with + 2 : afterGroup(with, with + 1);
  }

  private boolean isFrame(int i) {
    return isInCall(i, "over", "as")
        && (tokens.isAny(i + 1, "unbounded", "current")
            || tokens.is(i + 2, "preceding")
            || (tokens.is(i + 1, "between")
                && tokens.slice(i, i + 7).contains("preceding", "following", "current")));
  }

  private int groupEnd(int i) {
    return outline.enclosing(i) < 0 ? tokens.size() : outline.closing(outline.enclosing(i));
  }

  /** The index after the parentheses at {@code opening}, or {@code otherwise} if none are there. */
  private int afterGroup(int otherwise, int opening) {
    return tokens.is(opening, "(") ? outline.closing(opening) + 1 : otherwise;
  }
}
