package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.command.Keywords;
import dev.jdbcgovernor.internal.sql.command.LockingClause;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;

/** The syntax that JSqlParser may reject and that uses no table or column, so it is left out. */
final class IgnoredSyntax {
  /** BETWEEN, two bounds of two tokens each, and AND. */
  private static final int FRAME_TOKENS = 7;

  private final Tokens tokens;
  private final QueryNesting nesting;
  private final Family family;

  IgnoredSyntax(Tokens tokens, QueryNesting nesting, Family family) {
    this.tokens = tokens;
    this.nesting = nesting;
    this.family = family;
  }

  /** The index after what can be left out at {@code i}, or {@code i} itself. */
  int skip(int i) {
    if (!tokens.isName(i)) {
      return skipSymbol(i);
    } else if (tokens.is(i - 1, ".")) {
      return i;
    } else if (tokens.isAny(i + 1, "=>", ":=")
        && nesting.expectsOperand(i)
        && !tokens.is(i - 1, "set")) {
      return i + 2; // an argument's or a variable's name
    } else if (LockingClause.startsAt(tokens, i)) {
      return LockingClause.end(tokens, i);
    } else if (isBaseWindow(i)) {
      return i + 1;
    }
    int next = family == Family.MARIADB ? skipMariaDb(i) : i;
    return next > i ? next : skipClause(i);
  }

  private int skipSymbol(int i) {
    return switch (tokens.text(i)) {
      case "::" -> Types.after(tokens, i + 1);
      // A subscript.
      case "[" ->
          nesting.expectsOperand(i) || tokens.is(i - 1, "array") ? i : nesting.closing(i) + 1;
      // A field of a row, or the star of DELETE t.* FROM.
      case "." -> tokens.nesting(i - 1) < 0 || isStarOfDeleteTarget(i) ? i + 2 : i;
      // H2's views say ORDER BY =x for an expression.
      case "=" -> family == Family.H2 && tokens.isAny(i - 1, "by", ",") ? i + 1 : i;
      default -> i;
    };
  }

  private int skipClause(int i) {
    return switch (tokens.word(i)) {
      case "only" -> tokens.isAny(i - 1, "row", "rows") ? i : i + 1;
      case "not" ->
          tokens.is(i + 1, "not")
                  || (tokens.startWith(i + 1, "(", "not") && nesting.isDropped(i + 1))
              ? i + 1
              : i;
      case "collate" -> tokens.afterName(i + 1);
      case "as", "escape", "separator" -> tokens.is(i + 1, "?") ? i + 2 : i;
      case "variadic", "symmetric" -> i + 1;
      case "using" ->
          tokens.isOperator(i + 1) || nesting.isInCall(i, "convert", "char") ? i + 2 : i;
      case "into" -> afterSelectInto(i);
      case "key" -> tokens.is(0, "merge") && nesting.isOutermost(i) ? afterGroup(i + 1, i) : i;
      case "overriding" -> tokens.is(i + 2, "value") ? i + 3 : i;
      case "tablesample" -> afterGroup(i + 2, i);
      case "repeatable" -> afterGroup(i + 1, i);
      case "where" -> tokens.startWith(i + 1, "current", "of") ? i + 4 : i;
      // Also a table hint such as WITH (NOLOCK).
      case "with" -> tokens.isAny(i + 1, "ordinality", "rollup") ? i + 2 : afterGroup(i + 1, i);
      case "rows", "range", "groups" -> isFrame(i) ? nesting.endOfGroup(i) : i;
      default -> afterTypeOfLiteral(i);
    };
  }

  private int skipMariaDb(int i) {
    return switch (tokens.word(i)) {
      case "use", "force", "ignore" -> {
        if (tokens.isAny(i + 1, "index", "key")) {
          yield afterGroup(tokens.skip(i + 2, "for", "join", "order", "group", "by"), i);
        }
        yield tokens.is(i, "ignore") ? i + 1 : i;
      }
      case "partition" -> afterGroup(i + 1, i);
      case "straight_join" ->
          nesting.expectsOperand(i) || tokens.word(i - 1).startsWith("sql_") ? i + 1 : i;
      case "binary" -> nesting.expectsOperand(i) ? i + 1 : i;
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

  /** Past the type in {@code uuid '...'}. */
  private int afterTypeOfLiteral(int i) {
    if (!nesting.expectsOperand(i)
        || Keywords.isReserved(tokens, i)
        || tokens.isAny(i, "top", "first", "skip", "regexp", "rlike")) {
      return i;
    }
    int end = Types.after(tokens, i);
    return tokens.is(end, "?") ? end : i;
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
            "delayed",
            "all");
    return isDml ? into : tokens.find(into + 1, "from", "where", "union", ")");
  }

  private boolean isStarOfDeleteTarget(int dot) {
    return tokens.is(0, "delete")
        && tokens.is(dot + 1, "*")
        && nesting.isOutermost(dot)
        && family == Family.MARIADB;
  }

  /** The w of {@code OVER (w ORDER BY x)}. Its columns count where it is defined. */
  private boolean isBaseWindow(int i) {
    return tokens.startWith(i - 2, "over", "(")
        && !tokens.isAny(i, "partition", "order", "rows", "range", "groups");
  }

  private boolean isFrame(int i) {
    return nesting.isInCall(i, "over", "as")
        && (tokens.isAny(i + 1, "unbounded", "current")
            || tokens.is(i + 2, "preceding")
            || (tokens.is(i + 1, "between")
                && tokens
                    .slice(i, i + FRAME_TOKENS)
                    .contains("preceding", "following", "current")));
  }

  /** The index after the parentheses at {@code opening}, if there are any. */
  private int afterGroup(int opening, int otherwise) {
    return tokens.is(opening, "(") ? nesting.closing(opening) + 1 : otherwise;
  }
}
