package dev.jdbcgovernor.internal.sql.lexer;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.lexer.Lexer.Kind;

/**
 * Finds the point of a text from which the lexer may take the inside of a string or a comment for
 * code. What follows that point is still classified, but it must not be shown.
 *
 * <p>An unknown database may read a backslash or a nested comment in either of two ways, so the
 * doubt begins there. If a quote is missing or stray, nobody can tell which one it is, so the doubt
 * begins at the first string.
 */
final class QuoteCheck {
  static final int NO_DOUBT = Integer.MAX_VALUE;

  private final String sql;
  private final Family family;
  private int doubt = NO_DOUBT;
  private int firstStringEnd = NO_DOUBT;
  private int firstQuotedName = NO_DOUBT;
  private int firstNestedComment = NO_DOUBT;

  QuoteCheck(String sql, Family family) {
    this.sql = sql;
    this.family = family;
  }

  /** The offset up to which the tokens are certain, or {@link #NO_DOUBT}. */
  int certainEnd() {
    return doubt;
  }

  /** A string, or a quoted name, that has its closing quote. */
  void closed(Kind kind, int start, int end) {
    if (kind != Kind.STRING) {
      firstQuotedName = Math.min(firstQuotedName, start);
      return;
    }
    // A word touches the string, as in 'O'Brien and in 'the dogs' and the cats' toys'.
    if (touchingWord(start) < start) {
      doubtFrom(firstStringEnd);
    }
    firstStringEnd = Math.min(firstStringEnd, end);
    if (Chars.continuesWord(Chars.at(sql, end))) {
      doubtFrom(firstStringEnd);
    }
  }

  /** A string, or a quoted name, that runs to the end of the text. */
  void unclosed(Kind kind, int start) {
    doubtFrom(firstStringEnd);
    if (kind != Kind.STRING) {
      doubtFrom(firstQuotedName);
    }
    int word = touchingWord(start);
    if (word < start) {
      doubtFrom(word); // It may be a value that lacks its opening quote.
    }
  }

  /** The quotes are at {@code opening} and {@code end - 1}. */
  void checkEscapes(Kind kind, int opening, int end) {
    if (family != Family.STANDARD) {
      return;
    }
    for (int i = opening + 1; i < end - 1; i++) {
      if (sql.charAt(i) == '\\' && sql.charAt(++i) == sql.charAt(opening)) {
        doubtFrom(kind == Kind.STRING ? end : opening);
      }
    }
  }

  /** A backslash is no SQL, so it was meant to be inside a string. */
  void strayBackslash() {
    doubtFrom(firstStringEnd);
  }

  /** A comment that the lexer has ended at its first closing mark. */
  void flatComment(int start, int end) {
    for (int i = start + 2; i < end - 1; i++) {
      if (sql.startsWith("/*", i)) {
        firstNestedComment = Math.min(firstNestedComment, start);
        if (family == Family.STANDARD) {
          doubtFrom(start);
        }
        return;
      }
    }
  }

  /** MariaDB's comments never nest, but a closing mark in the code shows that one was meant to. */
  void operator(int start, int end) {
    for (int i = start; i < end && firstNestedComment != NO_DOUBT; i++) {
      if (sql.startsWith("*/", i)) {
        doubtFrom(firstNestedComment);
      }
    }
  }

  /** The start of the word that ends at this quote, unless it is a keyword as in DATE'...'. */
  private int touchingWord(int quote) {
    int start = quote;
    if (sql.charAt(quote) == '\'' || sql.charAt(quote) == '"') {
      while (start > 0 && Chars.continuesWord(sql.charAt(start - 1))) {
        start--;
      }
    }
    boolean isWord = Chars.endOfDigits(sql, start) < quote;
    return isWord && Keyword.of(sql, start, quote) == Keyword.NONE ? start : quote;
  }

  private void doubtFrom(int offset) {
    doubt = Math.min(doubt, offset);
  }
}
