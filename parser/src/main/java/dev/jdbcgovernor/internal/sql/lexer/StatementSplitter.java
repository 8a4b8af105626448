package dev.jdbcgovernor.internal.sql.lexer;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a shape at the semicolons that end statements: those outside parentheses (CREATE RULE) and
 * outside the blocks of a routine's body. Bodies in quotes are literals and need no care.
 */
public final class StatementSplitter {
  /** How far from CREATE the kind of object can stand, with a DEFINER clause between. */
  private static final int MAX_HEADER_TOKENS = 12;

  private final Tokens tokens;
  private final Family family;
  private int position;

  public StatementSplitter(String shape, Family family) {
    this.tokens = Tokens.of(shape);
    this.family = family;
  }

  /** The tokens of all the statements. */
  public Tokens allTokens() {
    return tokens;
  }

  /** The next statement that is not empty, or null at the end. */
  public @Nullable Tokens next() {
    position = tokens.skip(position, ";");
    if (position >= tokens.size()) {
      return null;
    }
    Tokens rest = tokens.from(position);
    int length = lengthOfFirst(rest);
    position += length;
    return rest.slice(0, length);
  }

  /** All that {@link #next} has not yet returned. */
  public List<Tokens> remaining() {
    List<Tokens> statements = new ArrayList<>();
    for (Tokens statement = next(); statement != null; statement = next()) {
      statements.add(statement);
    }
    return statements;
  }

  /** Whether the statement is an anonymous block of procedural code. */
  public static boolean isBlock(Tokens statement, Family family) {
    return switch (family) {
      case MARIADB ->
          statement.startWith(0, "begin", "not", "atomic")
              || statement.isAny(0, "if", "case", "loop", "while", "repeat", "for");
      case STANDARD ->
          statement.is(0, "declare")
              ? !statement.is(2, "cursor") && !statement.is(1, "global")
              : statement.is(0, "begin") && !beginsTransaction(statement);
      case POSTGRESQL, H2 -> false;
    };
  }

  private static boolean beginsTransaction(Tokens statement) {
    if (statement.size() == 1 || statement.is(1, ";")) {
      return true;
    }
    // A procedure or a variable may be named like one of these words.
    return !statement.isAny(2, ".", ":=")
        && !(statement.is(2, "(") && !statement.isAny(1, "tran", "transaction"))
        && statement.isAny(
            1,
            "work",
            "tran",
            "transaction",
            "isolation",
            "read",
            "deferred",
            "immediate",
            "exclusive",
            "distributed");
  }

  private int lengthOfFirst(Tokens rest) {
    if (position == 0 && rest.is(0, "governor")) {
      return rest.size();
    } else if (!isBlock(rest, family) && !definesRoutine(rest)) {
      return rest.find(0, ";");
    }
    // Declarations come before BEGIN in PL/SQL, and drivers there take one statement at a time.
    return family == Family.STANDARD ? rest.size() : lengthOfRoutine(rest);
  }

  private static boolean definesRoutine(Tokens rest) {
    if (!rest.isAny(0, "create", "alter")) {
      return false;
    }
    Tokens header = rest.slice(0, MAX_HEADER_TOKENS);
    int kind =
        header.find(
            1,
            "function",
            "procedure",
            "trigger",
            "event",
            "package",
            "table",
            "view",
            "index",
            ";");
    return header.isAny(kind, "function", "procedure", "trigger", "event", "package");
  }

  private int lengthOfRoutine(Tokens routine) {
    int blocks = 0; // BEGIN and CASE, which end with a plain END or END CASE
    int compounds = 0; // IF and loops outside any block
    int i = 0;
    for (; i < routine.size(); i = routine.after(i)) {
      if (routine.is(i, ";") && blocks <= 0 && compounds <= 0) {
        break;
      } else if (routine.is(i - 1, ".") || (routine.is(i - 1, "end") && !routine.is(i, "end"))) {
        continue;
      }
      if (routine.is(i, "end")) {
        if (!endsCompound(routine, i)) {
          blocks = Math.max(0, blocks - 1);
        } else if (blocks == 0) {
          compounds--;
        }
      } else if (opensBlock(routine, i)) {
        blocks++;
      } else if (blocks == 0 && family == Family.MARIADB) {
        compounds += compoundChange(routine, i);
      }
    }
    return Math.min(i, routine.size());
  }

  private boolean opensBlock(Tokens routine, int i) {
    return routine.is(i, "case")
        || (routine.is(i, "begin") && (family == Family.MARIADB || routine.is(i + 1, "atomic")));
  }

  private static boolean endsCompound(Tokens routine, int end) {
    return routine.isAny(end + 1, "if", "loop", "while", "repeat")
        || (routine.is(end + 1, "for") && !routine.is(end + 2, "update"));
  }

  /** IF is also a function and part of IF EXISTS, so its THEN is counted in its place. */
  private static int compoundChange(Tokens routine, int i) {
    boolean opens =
        routine.isAny(i, "then", "loop", "while")
            || (routine.is(i, "repeat") && !routine.is(i + 1, "("))
            || (routine.is(i, "for") && routine.is(i + 2, "in"));
    return opens ? 1 : routine.is(i, "elseif") ? -1 : 0;
  }
}
