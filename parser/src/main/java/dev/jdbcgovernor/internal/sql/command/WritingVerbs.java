package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.BitSet;

/**
 * Finds the verbs of the DML in a statement, and tells them from names such as a column "delete".
 *
 * <p>PostgreSQL and H2 do not reserve these words, but their DML can start in only a few places.
 * Elsewhere it may start almost anywhere in a block or a batch, so a verb is known by its
 * neighbours.
 */
public final class WritingVerbs {
  private WritingVerbs() {}

  /** The indexes of the verbs. The actions of a MERGE and of ON CONFLICT are none. */
  public static BitSet in(Tokens tokens, Family family) {
    BitSet verbs = new BitSet();
    if (canBeNames(family)) {
      addByPlace(tokens, verbs);
      return verbs;
    }
    boolean isMerge = tokens.is(CommandTagReader.verbIndex(tokens), "merge");
    for (int i = 0; i < tokens.size(); i++) {
      if (startsWrite(tokens, i) && !(isMerge && tokens.is(i - 1, "then"))) {
        verbs.set(i);
      }
    }
    return verbs;
  }

  /** Whether INSERT, UPDATE and DELETE are known to be valid as unquoted names. */
  public static boolean canBeNames(Family family) {
    return family == Family.POSTGRESQL || family == Family.H2;
  }

  /** Whether its neighbours allow a DML statement to start here. */
  static boolean startsWrite(Tokens tokens, int i) {
    if (!isVerb(tokens, i)) {
      return false;
    } else if (i == 0) {
      return true;
    } else if (tokens.isAny(i, "merge", "replace", "upsert")) {
      return tokens.is(i + 1, "into") && !tokens.is(i - 1, "or"); // These can be names anywhere.
    } else if (tokens.is(i - 1, "keep") || tokens.startWith(i - 2, "on", "commit")) {
      return false; // KEEP UPDATE LOCKS, and ON COMMIT DELETE ROWS
    } else if (tokens.is(i + 1, "from")) {
      return tokens.is(i, "delete") && !expectsName(tokens, i - 1) && !endsSelectList(tokens, i);
    }
    return tokens.isName(i + 1)
        && (!Keywords.isReserved(tokens, i + 1) || tokens.isAny(i + 1, "into", "only", "all"))
        && !expectsName(tokens, i - 1);
  }

  /**
   * Tells the alias in {@code SELECT a delete FROM t} from the verb in {@code SELECT 1 DELETE FROM
   * t}. A SELECT that names a column cannot end before its FROM.
   */
  private static boolean endsSelectList(Tokens tokens, int delete) {
    int depth = 0;
    for (int i = delete - 1; i >= 0 && depth >= 0 && !tokens.is(i, ";"); i--) {
      depth -= tokens.nesting(i);
      if (depth == 0 && tokens.is(i, "select")) {
        Tokens select = tokens.slice(i, delete);
        return BareNames.occurIn(select) || select.startWith(select.size() - 3, "(", "*", ")");
      } else if (depth == 0 && tokens.is(i, "from") && !tokens.is(i - 1, "distinct")) {
        return false;
      }
    }
    return false;
  }

  /** Whether a name or an operand, and no statement, follows the token at {@code i}. */
  static boolean expectsName(Tokens tokens, int i) {
    return (tokens.isOperator(i) && !tokens.is(i, "*"))
        || tokens.isAny(
            i,
            ",",
            ".",
            "and",
            "as",
            "between",
            "by",
            "case",
            "distinct",
            "for",
            "from",
            "having",
            "into",
            "join",
            "key",
            "like",
            "not",
            "on",
            "or",
            "returning",
            "select",
            "set",
            "when",
            "where");
  }

  private static void addByPlace(Tokens tokens, BitSet verbs) {
    int main = CommandTagReader.verbIndex(tokens);
    verbs.set(main, isVerb(tokens, main));
    for (int i = 1; i < tokens.size(); i++) {
      if (opensStatement(tokens, i) && (tokens.is(i + 1, "with") || isVerb(tokens, i + 1))) {
        Tokens inner = tokens.slice(i + 1, tokens.after(i) - 1);
        int verb = CommandTagReader.verbIndex(inner);
        if (isVerb(inner, verb)
            && (tokens.is(i - 1, "table") || !isColumnDefinition(inner, verb))) {
          verbs.set(i + 1 + verb);
        }
      }
    }
  }

  /** Whether this parenthesis opens the body of a CTE, or H2's FINAL TABLE (...). */
  private static boolean opensStatement(Tokens tokens, int i) {
    return tokens.is(i, "(")
        && (tokens.isAny(i - 1, "as", "materialized")
            || (tokens.is(i - 1, "table") && tokens.isAny(i - 2, "old", "new", "final")));
  }

  /** As in {@code FROM f() AS (update int)}. */
  private static boolean isColumnDefinition(Tokens tokens, int i) {
    return !tokens.isAny(i + 1, "from", "into") && tokens.find(i, "set") == tokens.size();
  }

  private static boolean isVerb(Tokens tokens, int i) {
    return tokens.isAny(i, "insert", "update", "delete", "merge", "replace", "upsert");
  }
}
