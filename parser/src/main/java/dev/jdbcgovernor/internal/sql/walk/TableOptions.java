package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.command.Keywords;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.Set;

/** Skips the hints and options that may follow a table or its alias. They name no other table. */
final class TableOptions {
  /** The words in the bounds of FOR SYSTEM_TIME and its relatives. */
  private static final Set<String> IN_PERIOD =
      Keywords.setOf(
          """
          all and between contained current_date current_timestamp from in interval of scn sysdate
          systimestamp timestamp to transaction""");

  private TableOptions() {}

  /** The index after the options at {@code start}. */
  static int skip(Tokens tokens, int start) {
    int i = start;
    for (int next = afterOne(tokens, i); next > i; next = afterOne(tokens, i)) {
      i = next;
    }
    return i;
  }

  /** Whether these parentheses hold Transact-SQL's hints, which need no WITH before them. */
  static boolean areHints(Tokens tokens, int opening) {
    return tokens.is(opening, "(")
        && tokens.isAny(
            opening + 1, "nolock", "readuncommitted", "readpast", "updlock", "rowlock", "tablock");
  }

  private static int afterOne(Tokens tokens, int i) {
    if (areHints(tokens, i)) {
      return tokens.after(i);
    } else if (tokens.is(i, "*") || tokens.startWith(i, ".", "*")) {
      return i + 1; // PostgreSQL's "and its children", and the star of MariaDB's DELETE t.*
    } else if (tokens.word(i).startsWith("@")) {
      return tokens.afterName(i); // Oracle's database link
    }
    return switch (tokens.word(i)) {
      case "partition", "subpartition", "repeatable", "sample", "seed" ->
          afterGroup(tokens, i + 1, i);
      case "tablesample" -> afterGroup(tokens, tokens.afterName(i + 1), i);
      case "with" -> tokens.is(i + 1, "ordinality") ? i + 2 : afterGroup(tokens, i + 1, i);
      case "use", "force", "ignore" ->
          tokens.isAny(i + 1, "index", "key")
              ? afterGroup(tokens, tokens.skip(i + 2, "for", "join", "order", "group", "by"), i)
              : i;
      case "indexed" -> tokens.is(i + 1, "by") ? i + 3 : i;
      case "not" -> tokens.is(i + 1, "indexed") ? i + 2 : i;
      case "for" -> tokens.is(i + 1, "system_time") ? afterPeriod(tokens, i + 2) : i;
      case "as" -> tokens.is(i + 1, "of") ? afterPeriod(tokens, i + 2) : i;
      case "pivot", "unpivot" -> tokens.is(i + 1, "(") ? Clauses.endOfExpression(tokens, i + 1) : i;
      case "output" ->
          tokens.isAny(i + 1, "inserted", "deleted") ? Clauses.endOfList(tokens, i + 1) : i;
      case "lateral" -> tokens.is(i + 1, "view") ? Clauses.endOfExpression(tokens, i + 1) : i;
      default -> i;
    };
  }

  private static int afterPeriod(Tokens tokens, int start) {
    int i = start;
    while (IN_PERIOD.contains(tokens.word(i))
        || tokens.isAny(i, "?", "(", "+", "-")
        || tokens.word(i).startsWith("@")
        || tokens.startWith(i, "as", "of")
        || (tokens.is(i + 1, "(") && !Keywords.isReserved(tokens, i))) {
      i = Types.afterIntervalUnits(tokens, tokens.after(i));
    }
    return i;
  }

  private static int afterGroup(Tokens tokens, int opening, int otherwise) {
    return tokens.is(opening, "(") ? tokens.after(opening) : otherwise;
  }
}
