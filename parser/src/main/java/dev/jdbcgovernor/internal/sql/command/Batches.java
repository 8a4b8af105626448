package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.lexer.StatementSplitter;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Finds the statements that follow each other with no semicolon between them, as they may in
 * Transact-SQL. A word starts a statement only where it could mean nothing else, or where taking it
 * for a name would let a query pass unseen.
 */
public final class Batches {
  /** The first words of the statements that hold no other statement outside parentheses. */
  private static final Set<String> PLAIN_COMMANDS =
      Keywords.setOf(
          """
          begin commit dbcc drop else end exec execute if print release rollback save savepoint set
          start truncate use waitfor while""");

  private Batches() {}

  /** The statements in what {@link StatementSplitter} takes for one. */
  public static List<Tokens> split(Tokens batch, Family family) {
    if (family != Family.STANDARD) {
      return List.of(batch);
    }
    List<Tokens> statements = new ArrayList<>();
    for (Tokens rest = batch; rest.size() > 0; ) {
      int length = lengthOfFirst(rest);
      statements.add(rest.slice(0, length));
      rest = rest.from(length);
    }
    return statements;
  }

  private static int lengthOfFirst(Tokens tokens) {
    if (Keywords.startsQuery(tokens, 0) || tokens.startWith(0, "create", "table")) {
      return lengthOfQuery(tokens);
    }
    boolean isPlain =
        PLAIN_COMMANDS.contains(tokens.word(0))
            && !tokens.startWith(0, "set", "statement")
            && !StatementSplitter.isBlock(tokens, Family.STANDARD);
    int i = isPlain ? 1 : tokens.size();
    while (i < tokens.size() && !followsPlainCommand(tokens, i)) {
      i = tokens.after(i);
    }
    return i;
  }

  private static boolean followsPlainCommand(Tokens tokens, int i) {
    return switch (tokens.word(i)) {
      case "select" -> true;
      case "insert", "update", "delete", "merge", "begin", "call" ->
          tokens.isName(i + 1) && !tokens.isAny(i - 1, ".", ",", "retain");
      case "with" -> tokens.isName(i + 1) && tokens.isAny(i + 2, "as", "(");
      default -> startsCommand(tokens, i);
    };
  }

  private static int lengthOfQuery(Tokens tokens) {
    int verb = tokens.is(0, "with") ? CommandTagReader.verbIndex(tokens) : 0;
    boolean awaitsRows =
        tokens.isAny(verb, "insert", "replace", "upsert", "merge", "create", "from");
    boolean awaitsSet = tokens.is(verb, "update");
    int i = tokens.after(verb);
    for (; i < tokens.size(); i = tokens.after(i)) {
      if (tokens.is(i, "from") && startsBranch(tokens, i)) {
        awaitsRows = true; // A FROM-first branch may have its select list further on.
      } else if (tokens.is(i, "using") && tokens.is(verb, "merge")) {
        awaitsRows = false;
      } else if (awaitsRows && tokens.isAny(i, "select", "values", "exec", "execute")) {
        // Oracle's INSERT ALL has its query after several VALUES.
        awaitsRows = tokens.is(i, "values") && tokens.isAny(verb + 1, "all", "first");
      } else if (tokens.is(i, "set") && (awaitsSet || tokens.is(i - 1, "update"))) {
        awaitsSet = false;
      } else if (followsQuery(tokens, i)) {
        break;
      }
    }
    return Math.min(i, tokens.size());
  }

  private static boolean followsQuery(Tokens tokens, int i) {
    if (tokens.is(i, "select")) {
      return !startsBranch(tokens, i) && !tokens.isAny(i - 1, ".", "as");
    }
    // What follows THEN is an action of a MERGE.
    return (WritingVerbs.startsWrite(tokens, i) && !tokens.is(i - 1, "then"))
        || (!WritingVerbs.expectsName(tokens, i - 1) && startsCommand(tokens, i));
  }

  /** Whether a set operation comes just before. */
  private static boolean startsBranch(Tokens tokens, int i) {
    int before = i - 1;
    while (tokens.isAny(before, "all", "distinct", "by", "name", "corresponding")) {
      before--;
    }
    return tokens.isAny(before, "union", "intersect", "except", "minus");
  }

  /** Each of these words is a valid name somewhere, so the next token decides. */
  private static boolean startsCommand(Tokens tokens, int i) {
    int next = i + 1;
    boolean isVariableNext = tokens.word(next).startsWith("@");
    return switch (tokens.word(i)) {
      case "exec", "execute", "dbcc" ->
          tokens.isAny(next, "(", "?")
              || (tokens.isName(next) && !Keywords.isReserved(tokens, next));
      case "create", "alter", "drop", "truncate" ->
          tokens.isAny(next, "table", "view", "index", "unique", "clustered", "nonclustered");
      case "begin" -> tokens.isAny(next, "tran", "transaction", "distributed", "try");
      case "commit", "rollback" ->
          next == tokens.size()
              || tokens.isAny(next, "tran", "transaction", "work", "end", "set")
              || tokens.isAny(next, "select", "insert", "update", "delete");
      case "declare" -> isVariableNext;
      case "set" ->
          isVariableNext
              || tokens.isAny(next, "transaction", "identity_insert")
              || tokens.isAny(next + 1, "on", "off");
      case "if", "while" ->
          isVariableNext
              || (tokens.startWith(tokens.skip(next, "not"), "exists", "(")
                  && !tokens.is(i - 1, "cast"));
      case "waitfor" -> tokens.isAny(next, "delay", "time", "(");
      default -> false;
    };
  }
}
