package dev.jdbcgovernor.internal.sql;

import dev.jdbcgovernor.internal.sql.lexer.Lexer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A token and its place, for the few statements that the governor reads or rewrites itself.
 *
 * @param text as written, with any quotes
 */
public record Token(Kind kind, String text, int start, int end) {

  /** What it is. Comments, and the braces of JDBC escapes, make no token. */
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    PARAMETER,
    SYMBOL
  }

  public static List<Token> of(String sql, Dialect dialect) {
    List<Token> tokens = new ArrayList<>();
    Lexer lexer = new Lexer(sql, dialect);
    for (Lexer.Kind kind = lexer.next(); kind != Lexer.Kind.END; kind = lexer.next()) {
      Kind simple =
          switch (kind) {
            case WORD -> Kind.WORD;
            case QUOTED_NAME -> Kind.QUOTED_NAME;
            case STRING -> Kind.STRING;
            case NUMBER -> Kind.NUMBER;
            case PARAMETER -> Kind.PARAMETER;
            case OPERATOR, PUNCTUATION, END -> Kind.SYMBOL;
          };
      tokens.add(
          new Token(simple, sql.substring(lexer.start(), lexer.end()), lexer.start(), lexer.end()));
    }
    return tokens;
  }

  /** Whether it is this word, in any case, or this symbol. */
  public boolean is(String wordOrSymbol) {
    return text.equalsIgnoreCase(wordOrSymbol);
  }

  /** Whether it is this name in any case, quoted or not. */
  public boolean isName(String name) {
    return kind == Kind.QUOTED_NAME
        ? text.length() == name.length() + 2 && text.regionMatches(true, 1, name, 0, name.length())
        : is(name);
  }

  /** What it stands for: a string or name without its quotes, anything else as written. */
  public String value(Dialect dialect) {
    if (kind != Kind.STRING && kind != Kind.QUOTED_NAME) {
      return text;
    }
    if (text.startsWith("$")) {
      int tag = text.indexOf('$', 1) + 1;
      return text.substring(tag, Math.max(tag, text.length() - tag));
    }
    int open = 0;
    while ("'\"`[".indexOf(text.charAt(open)) < 0) {
      open++;
    }
    String doubledQuote = "(" + Pattern.quote(text.substring(text.length() - 1)) + "){2}";
    String inside = text.substring(open + 1, Math.max(open + 1, text.length() - 1));
    boolean escapes =
        kind == Kind.STRING
            && (dialect.backslashEscapes() || text.regionMatches(true, 0, "e'", 0, 2));
    return escapes
        ? inside.replaceAll("\\\\(.)|" + doubledQuote, "$1$2")
        : inside.replaceAll(doubledQuote, "$1");
  }

  /** Leaves the text out, since it may be a literal. */
  @Override
  public String toString() {
    return kind + " at " + start;
  }
}
