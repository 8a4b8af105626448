package dev.jdbcgovernor.internal.sql.lexer;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.lexer.Lexer.Kind;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the point of a text from which the lexer may take the inside of a string or a comment for
 * code. What follows that point is still classified, but it must not be shown.
 *
 * <p>An unknown database may read a backslash or a nested comment in either of two ways, so the
 * doubt begins there. If a quote is missing or stray, nobody can tell which one it is, so the doubt
 * begins at the first string.
 *
 * <p>It also notes what {@link Readings} needs: the rules under which an unknown database would
 * read the text otherwise, and whether this reading can be SQL at all.
 */
final class QuoteCheck {
  static final int NO_DOUBT = Integer.MAX_VALUE;

  private static final Pattern BEFORE_TABLE =
      Pattern.compile("(?i)(\\b(from|join|into|update|delete|table)|\\.)\\z");

  private final String sql;
  private final Family family;
  private int doubt = NO_DOUBT;
  private int firstStringEnd = NO_DOUBT;
  private int firstQuotedName = NO_DOUBT;
  private int firstNestedComment = NO_DOUBT;
  private int firstAmbiguity = NO_DOUBT;
  private Set<QuotingRule> relevantRules = Set.of();
  private int lineCheckedTo;
  private boolean isBroken;
  private boolean literalsMatter;

  QuoteCheck(String sql, Family family) {
    this.sql = sql;
    this.family = family;
  }

  /** The offset up to which the tokens are certain, or {@link #NO_DOUBT}. */
  int certainEnd() {
    return doubt;
  }

  /** Whether a quote or a comment is left open, or the end of one stands in the code. */
  boolean isBroken() {
    return isBroken;
  }

  /** The rules that would move the end of a string, a name or a comment. */
  Set<QuotingRule> relevantRules() {
    return relevantRules;
  }

  /** The offset of the first token that one of those rules changes, or {@link #NO_DOUBT}. */
  int firstAmbiguity() {
    return firstAmbiguity;
  }

  boolean mayHaveOtherReadings() {
    return isBroken || !relevantRules.isEmpty();
  }

  /** Whether a text with other plain literals might have other readings. */
  boolean dependsOnLiterals() {
    return family == Family.STANDARD && (literalsMatter || mayHaveOtherReadings());
  }

  void literalsMatter() {
    literalsMatter = true;
  }

  /** A bracket that the lexer takes for that of an array. */
  void bracket(int opening) {
    literalsMatter();
    int end = opening + 1;
    while (end < sql.length() && "[]".indexOf(sql.charAt(end)) < 0) {
      end++;
    }
    if (standsForTable(opening) || leavesOpen(opening, end)) {
      dependsOn(QuotingRule.BRACKETED_NAMES, opening);
    }
  }

  /** A {@code #} or a {@code //} that the lexer takes for code. */
  void possibleLineComment(int start) {
    literalsMatter();
    if (start >= lineCheckedTo) {
      int lineEnd = sql.indexOf('\n', start);
      lineCheckedTo = lineEnd < 0 ? sql.length() : lineEnd;
      if (leavesOpen(start, lineCheckedTo)) {
        dependsOn(QuotingRule.MORE_LINE_COMMENTS, start);
      }
    }
  }

  void unclosedComment() {
    isBroken = true;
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
    isBroken = true;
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
        int certainEnd = kind == Kind.STRING ? end : opening;
        doubtFrom(certainEnd);
        dependsOn(QuotingRule.BACKSLASH_ESCAPES, certainEnd);
      }
    }
  }

  /** A backslash is no SQL, so it was meant to be inside a string. */
  void strayBackslash() {
    isBroken = true;
    doubtFrom(firstStringEnd);
  }

  /** A comment that the lexer has ended at its first closing mark. */
  void flatComment(int start, int end) {
    for (int i = start + 2; i < end - 1; i++) {
      if (sql.startsWith("/*", i)) {
        firstNestedComment = Math.min(firstNestedComment, start);
        if (family == Family.STANDARD) {
          doubtFrom(start);
          dependsOn(QuotingRule.NESTED_COMMENTS, start);
        }
        return;
      }
    }
  }

  /** MariaDB's comments never nest, but a closing mark in the code shows that one was meant to. */
  void operator(int start, int end) {
    for (int i = start; i < end && firstNestedComment != NO_DOUBT; i++) {
      if (sql.startsWith("*/", i)) {
        isBroken = true;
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

  /** Whether the word before an offset is one that a table follows. */
  private boolean standsForTable(int offset) {
    int end = offset;
    while (end > 0 && Chars.isSpace(sql.charAt(end - 1))) {
      end--;
    }
    return BEFORE_TABLE.matcher(sql).region(Math.max(0, end - "update".length() - 1), end).find();
  }

  /** Whether some text, if it is code, opens a string or a comment that goes on past it. */
  private boolean leavesOpen(int start, int end) {
    char quote = 0;
    for (int i = start; i < end; i++) {
      char c = sql.charAt(i);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if (c == '\'' || c == '"' || c == '`') {
        quote = c;
      } else if (sql.startsWith("--", i) || sql.startsWith("/*", i)) {
        return true;
      }
    }
    return quote != 0;
  }

  private void dependsOn(QuotingRule rule, int offset) {
    if (relevantRules.isEmpty()) {
      relevantRules = EnumSet.noneOf(QuotingRule.class);
    }
    relevantRules.add(rule);
    firstAmbiguity = Math.min(firstAmbiguity, offset);
  }

  private void doubtFrom(int offset) {
    doubt = Math.min(doubt, offset);
  }
}
