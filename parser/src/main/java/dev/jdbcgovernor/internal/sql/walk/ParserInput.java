package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.command.Keywords;
import dev.jdbcgovernor.internal.sql.command.WritingVerbs;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.BitSet;
import java.util.Set;

/**
 * The text that JSqlParser gets: one line of plain SQL that uses the same tables and columns in the
 * same way as the query, with no literal, comment or quote for it to misread.
 */
final class ParserInput {
  private static final Set<String> COMMON_OPERATORS =
      Set.of("=", "<>", "!=", "<", ">", "<=", ">=", "+", "-", "*", "/", "%", "||");

  /** These compute a value. Any other operator is taken for a comparison. */
  private static final Set<String> VALUE_OPERATORS =
      Set.of("->", "->>", "#>", "#>>", "#-", "#", "&", "|", "^", "<<", ">>", "<->", "<#>", "<+>");

  private final Tokens tokens;
  private final Family family;
  private final QueryNesting nesting;
  private final BitSet verbs;
  private final boolean mayHaveMergeActions;
  private final NameEncoder names = new NameEncoder();
  private final StringBuilder text = new StringBuilder();

  /** The parentheses that close the DML of H2's FINAL TABLE (...). */
  private final BitSet deltaTableEnds = new BitSet();

  private int size;
  private int selects;
  private int depth;
  private int maxDepth;

  ParserInput(Tokens tokens, Family family) {
    this.tokens = tokens;
    this.family = family;
    this.nesting = new QueryNesting(tokens);
    this.verbs = WritingVerbs.in(tokens, family);
    this.mayHaveMergeActions = tokens.contains("merge");
    IgnoredSyntax ignored = new IgnoredSyntax(tokens, nesting, family);
    for (int i = 0; i < tokens.size(); ) {
      int next = nesting.isDropped(i) ? i + 1 : ignored.skip(i);
      i = next > i ? next : translate(i);
    }
    for (int i = 0; i < tokens.size(); i++) {
      selects += tokens.is(i, "select") && !tokens.is(i - 1, ".") && !nesting.isDropped(i) ? 1 : 0;
    }
  }

  String text() {
    return text.toString();
  }

  NameEncoder names() {
    return names;
  }

  /** Its length in tokens. */
  int size() {
    return size;
  }

  /** How many SELECTs a walk must meet if no subquery was lost on the way. */
  int selects() {
    return selects;
  }

  /** Its deepest nesting of parentheses and CASE. */
  int depth() {
    return maxDepth;
  }

  /** Writes what stands for the tokens at {@code i}, and returns the index after them. */
  private int translate(int i) {
    if (tokens.nesting(i) != 0) {
      descend(tokens.nesting(i));
      return emit(parenthesis(i), i + 1);
    } else if (tokens.isOperator(i)) {
      return emit(operator(i), i + 1);
    } else if (tokens.isKeptValue(i) || tokens.is(i, ":")) {
      return emit("?", tokens.is(i, ":") ? i + 2 : i + 1); // also :name
    } else if (!tokens.isName(i)) {
      return emit(tokens.text(i), i + 1);
    } else if (tokens.word(i).startsWith("@")) {
      return emit("?", tokens.afterName(i));
    } else if (tokens.isQuotedName(i) || tokens.is(i - 1, ".") || tokens.is(i + 1, ".")) {
      return emit(names.encode(tokens.identifier(i)), i + 1);
    }
    int next = tokens.is(i + 1, "(") ? call(i) : i;
    next = next > i ? next : keyword(i);
    return next > i ? next : name(i);
  }

  /** An array becomes a call of some function f. */
  private String parenthesis(int i) {
    if (tokens.nesting(i) < 0) {
      return deltaTableEnds.get(i) ? ") SELECT ?)" : ")";
    }
    return tokens.is(i, "[") && !tokens.is(i - 1, "array") ? "f(" : "(";
  }

  private String operator(int i) {
    String operator = tokens.text(i);
    if (COMMON_OPERATORS.contains(operator)) {
      return operator;
    } else if (nesting.expectsOperand(i)) {
      return "-";
    } else if (family == Family.MARIADB && operator.equals("&&")) {
      return "AND";
    }
    return VALUE_OPERATORS.contains(operator) ? "+" : "=";
  }

  /** Rewrites a word before a parenthesis, or returns {@code i}. */
  private int call(int i) {
    int after = nesting.closing(i + 1) + 1;
    return switch (tokens.word(i)) {
      case "array" -> i + 1;
      case "operator" -> nesting.expectsOperand(i) ? i : emit("=", after);
      case "table" -> emit("f()", after);

      case "convert" -> tokens.is(after - 3, "using") ? emit("f", i + 1) : i;
      default -> i;
    };
  }

  /** Rewrites syntax that JSqlParser lacks into some that it has, or returns {@code i}. */
  private int keyword(int i) {
    int next = i + 1;
    return switch (tokens.word(i)) {
      case "case", "end" -> {
        descend(tokens.is(i, "case") ? 1 : -1);
        yield i;
      }
      case "select" -> tokens.is(next, "from") ? emit("SELECT ?", next) : i;
      case "table" -> {
        selects++;
        yield emit("SELECT * FROM", next);
      }
      case "replace", "upsert" -> i == 0 ? emit("INSERT", next) : i;
      case "merge" ->
          i == 0 && tokens.is(tokens.find(0, "using", "key"), "key") ? emit("INSERT", next) : i;
      case "from" -> family == Family.MARIADB && DeleteUsing.startsAt(tokens, i) ? next : i;
      case "using" ->
          DeleteUsing.endsAt(tokens, i) ? emit(family == Family.MARIADB ? "FROM" : ",", next) : i;
      case "do" -> tokens.is(i - 1, "then") ? emit(noOpMergeAction(i), next + 1) : i;
      case "final", "new", "old" -> tokens.startWith(next, "table", "(") ? deltaTable(next + 1) : i;
      case "rows" ->
          tokens.startWith(next, "from", "(") && tokens.isAny(i - 1, "from", "join", "lateral")
              ? emit("f", next + 1)
              : i;
      case "array" -> tokens.is(next, "[") ? emit("f", next) : i;
      case "interval" ->
          tokens.is(next, "?") ? emit("?", Types.afterIntervalUnits(tokens, next + 1)) : i;
      case "mod" ->
          family == Family.MARIADB && !nesting.expectsOperand(i) && !tokens.is(i - 1, "as")
              ? emit("%", next)
              : i;
      case "as" ->
          nesting.isInCall(i, "cast", "try_cast") ? emit("AS int", nesting.endOfGroup(i)) : i;
      default -> i;
    };
  }

  /** In place of MERGE's DO NOTHING, an action that names no column. */
  private String noOpMergeAction(int i) {
    int matched = i;
    while (matched > 0 && !tokens.is(matched, "matched")) {
      matched--;
    }
    return tokens.is(matched - 1, "not") ? "INSERT VALUES (?)" : "DELETE";
  }

  /** H2's FINAL TABLE (dml) becomes a subquery with the DML as its CTE. */
  private int deltaTable(int opening) {
    deltaTableEnds.set(nesting.closing(opening));
    selects++;
    return emit("(WITH " + names.encode(new Identifier("", true)) + " AS", opening);
  }

  private int name(int i) {
    Identifier name = tokens.identifier(i);
    return emit(
        NameEncoder.isPlain(name) && !isNameHere(i) ? name.text() : names.encode(name), i + 1);
  }

  /** Whether only a name can stand here, even if JSqlParser has the word as a keyword. */
  private boolean isNameHere(int i) {
    if (tokens.isAny(i, "insert", "update", "delete") && WritingVerbs.canBeNames(family)) {
      return !verbs.get(i)
          && !tokens.isAny(i - 1, "for", "key", "do")
          && !(mayHaveMergeActions && tokens.is(i - 1, "then"));
    } else if (Keywords.isReserved(tokens, i)
        || tokens.is(i + 1, "by")
        || tokens.isAny(i, "matched", "conflict")) {
      return false;
    } else if (tokens.isAny(i - 1, "into", "update")) {
      return true;
    } else if (tokens.isAny(i - 1, "as", "from", "join")) {
      return !tokens.is(i + 1, "(");
    }
    boolean endsOperand =
        i + 1 == tokens.size()
            || tokens.isOperator(i + 1)
            || tokens.isAny(i + 1, ",", ")", "::", "[")
            || (Keywords.isReserved(tokens, i + 1) && !nesting.isInCall(i, "extract", "trim"));
    return nesting.expectsOperand(i) && endsOperand;
  }

  private void descend(int levels) {
    depth = Math.max(0, depth + levels);
    maxDepth = Math.max(maxDepth, depth);
  }

  private int emit(String token, int next) {
    boolean joined = token.equals(".") || text.isEmpty() || text.charAt(text.length() - 1) == '.';
    text.append(joined ? "" : " ").append(token);
    size++;
    return next;
  }
}
