package dev.jdbcgovernor.internal.parser;

import dev.jdbcgovernor.internal.parser.lexer.Lexer;
import java.util.ArrayList;
import java.util.List;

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

  /** Leaves the text out, since it may be a literal. */
  @Override
  public String toString() {
    return kind + " at " + start;
  }
}
