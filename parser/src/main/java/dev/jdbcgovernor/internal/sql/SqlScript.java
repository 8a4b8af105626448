package dev.jdbcgovernor.internal.sql;

import dev.jdbcgovernor.internal.sql.lexer.Shape;
import dev.jdbcgovernor.internal.sql.lexer.StatementSplitter;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the statements in a file of SQL. */
public final class SqlScript {
  /** Some libraries append their tags after the semicolon. */
  private static final Pattern LAST_COMMENT = Pattern.compile("\\h*/\\*.*?\\*/(?=\\h*(\\R|\\z))");

  /**
   * One statement.
   *
   * @param sql with the comments before it and one that ends its line, and without its semicolon
   * @param line that of its first token, from 1
   */
  public record Piece(String sql, int line) {
    /** Leaves the text out, since it may hold literals. */
    @Override
    public String toString() {
      return "the statement on line " + line;
    }
  }

  private SqlScript() {}

  /** Cuts where {@link StatementSplitter} does, which knows shapes but not their places. */
  public static List<Piece> split(String script, Dialect dialect) {
    List<Token> tokens = Token.of(script, dialect);
    var splitter = new StatementSplitter(Shape.of(script, dialect), dialect.family());
    List<Piece> pieces = new ArrayList<>();
    int next = 0;
    int counted = 0;
    int line = 1;
    int taken = 0;
    for (Tokens shape = splitter.next(); shape != null; shape = splitter.next()) {
      while (tokens.get(next).is(";")) {
        next++;
      }
      int start = next == 0 ? 0 : Math.max(taken, tokens.get(next - 1).end());
      line += lineBreaks(script, counted, tokens.get(next).start());
      counted = tokens.get(next).start();
      for (long inner = semicolonsIn(shape); next < tokens.size(); next++) {
        if (tokens.get(next).is(";") && inner-- == 0) {
          break;
        }
      }
      int end = next < tokens.size() ? tokens.get(next).start() : script.length();
      String comment = next < tokens.size() ? commentAfter(script, tokens, next) : "";
      taken = end + 1 + comment.length();
      pieces.add(new Piece(script.substring(start, end) + comment, line));
    }
    return pieces;
  }

  /** Counts LF, CRLF and a lone CR. */
  public static int lineBreaks(String text, int from, int to) {
    int breaks = 0;
    for (int i = from; i < to; i++) {
      if (text.charAt(i) == '\n' || (text.charAt(i) == '\r' && !text.startsWith("\n", i + 1))) {
        breaks++;
      }
    }
    return breaks;
  }

  private static String commentAfter(String script, List<Token> tokens, int semicolon) {
    int gapEnd =
        semicolon + 1 < tokens.size() ? tokens.get(semicolon + 1).start() : script.length();
    Matcher comment =
        LAST_COMMENT
            .matcher(script)
            .region(tokens.get(semicolon).end(), gapEnd)
            .useTransparentBounds(true)
            .useAnchoringBounds(false);
    return comment.lookingAt() ? comment.group() : "";
  }

  private static long semicolonsIn(Tokens statement) {
    return IntStream.range(0, statement.size()).filter(i -> statement.is(i, ";")).count();
  }
}
