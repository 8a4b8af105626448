package dev.jdbcgovernor.internal.parser.walk;

import dev.jdbcgovernor.internal.parser.Dialect.Family;
import dev.jdbcgovernor.internal.parser.Identifier;
import dev.jdbcgovernor.internal.parser.command.Keywords;
import dev.jdbcgovernor.internal.parser.lexer.Tokens;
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
  private final Outline outline;
  private final Omissions omissions;
  private final Names names = new Names();
  private final StringBuilder text = new StringBuilder();
  private int size;
  private int depth;
  private int maxDepth;

  ParserInput(Tokens tokens, Family family) {
    this.tokens = tokens;
    this.family = family;
    this.outline = new Outline(tokens);
    this.omissions = new Omissions(tokens, outline, family);
    for (int i = 0; i < tokens.size(); ) {
      int next = outline.isDropped(i) ? i + 1 : omissions.skip(i);
      i = next > i ? next : translate(i);
    }
  }

  String text() {
    return text.toString();
  }

  Names names() {
    return names;
  }

  /** Its length in tokens. */
  int size() {
    return size;
  }

  /** Its deepest nesting of parentheses and CASE. */
  int depth() {
    return maxDepth;
  }

  /** Writes what stands for the tokens at {@code i}, and returns the index after them. */
  private int translate(int i) {
    if (tokens.nesting(i) != 0) {
      return nest(i);
    } else if (tokens.isOperator(i)) {
      return emit(operator(i), i + 1);
    } else if (tokens.isKeptValue(i) || tokens.is(i, ":")) {
      return emit("?", tokens.is(i, ":") ? i + 2 : i + 1); // also :name
    } else if (!tokens.isName(i)) {
      return emit(tokens.text(i), i + 1);
    } else if (tokens.word(i).startsWith("@")) {
      return emit("?", tokens.afterName(i));
    } else if (tokens.isQuotedName(i) || tokens.is(i - 1, ".") || tokens.is(i + 1, ".")) {
      return emit(names.hide(tokens.identifier(i)), i + 1);
    }
    return word(i);
  }

  private int nest(int i) {
    descend(tokens.nesting(i));
    boolean isInnerArray = tokens.is(i, "[") && !tokens.is(i - 1, "array");
    return emit(tokens.nesting(i) < 0 ? ")" : isInnerArray ? "f(" : "(", i + 1);
  }

  private String operator(int i) {
    String operator = tokens.text(i);
    if (COMMON_OPERATORS.contains(operator)) {
      return operator;
    } else if (omissions.expectsOperand(i)) {
      return "-";
    } else if (family == Family.MARIADB && operator.equals("&&")) {
      return "AND";
    }
    return VALUE_OPERATORS.contains(operator) ? "+" : "=";
  }

  private int word(int i) {
    String word = tokens.word(i);
    boolean isCall = tokens.is(i + 1, "(");
    int next = i + 1;
    switch (word) {
      case "case" -> descend(1);
      case "end" -> descend(-1);
      case "table" -> {
        return emit("SELECT * FROM", next);
      }
      case "replace", "upsert", "merge" -> {
        if (i == 0 && (!word.equals("merge") || tokens.find(0, "using") == tokens.size())) {
          return emit("INSERT", next);
        }
      }
      case "array" -> {
        return emit(isCall ? "" : "f", next);
      }
      case "interval" -> {
        if (tokens.is(next, "?")) {
          return emit("?", omissions.afterIntervalUnits(next + 1));
        }
      }
      case "operator" -> {
        if (isCall) {
          return emit("=", outline.closing(next) + 1);
        }
      }
      case "as" -> {
        if (omissions.isInCall(i, "cast", "try_cast")) {
          return emit("AS int", outline.closing(outline.enclosing(i)));
        }
      }
      case "if" -> {
        // JSqlParser backtracks over nested calls of this one.
        return emit(isCall ? "f" : names.hide(tokens.identifier(i)), next);
      }
      default -> {}
    }
    Identifier name = tokens.identifier(i);
    return emit(Names.isPlain(name) && !isNameHere(i) ? name.text() : names.hide(name), next);
  }

  /** Whether only a name can stand here, even if JSqlParser has the word as a keyword. */
  private boolean isNameHere(int i) {
    if (Keywords.isReserved(tokens, i)) {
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
            || (Keywords.isReserved(tokens, i + 1) && !omissions.isInCall(i, "extract", "trim"));
    boolean opensClause = tokens.isAny(i + 1, "by") || tokens.isAny(i, "matched", "recursive");
    return omissions.expectsOperand(i) && endsOperand && !opensClause;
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
