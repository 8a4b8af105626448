package dev.jdbcgovernor.internal.sql.lexer;

import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.Dialect.Family;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the tokens of a text, which makes no object per token and accepts anything.
 *
 * <p>Comments and the wrapping of JDBC escapes are skipped; the inside of MariaDB's executable
 * comments is code. Whatever is left open (a string, a quoted name) runs to the end of the text as
 * a string, so that it cannot be shown as a name.
 */
public final class Lexer {
  /** What a token is. */
  public enum Kind {
    /** A keyword, an unquoted name or a {@code @variable}. */
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    PARAMETER,
    OPERATOR,
    /** One character that is none of the above. */
    PUNCTUATION,
    END
  }

  private static final String[] ESCAPE_PREFIXES = {"fn", "oj", "d", "t", "ts"};
  private static final String[] ESCAPED_CLAUSES = {"call", "escape", "limit"};

  private final String sql;
  private final Dialect dialect;
  private final Family family;
  private final Set<QuotingRule> rules;
  private final QuoteCheck quotes;
  private int start;
  private int position;
  private int openEscapes;
  private boolean inExecutableComment;
  private @Nullable Consumer<String> onComment;

  public Lexer(String sql, Dialect dialect) {
    this(sql, dialect, Set.of());
  }

  /** The rules are for an unknown database, and come on top of those of its dialect. */
  Lexer(String sql, Dialect dialect, Set<QuotingRule> rules) {
    this.rules = rules;
    this.sql = sql;
    this.dialect = dialect;
    this.family = dialect.family();
    this.quotes = new QuoteCheck(sql, family);
  }

  /** Hands over the inside of each block comment that is closed and is not code. */
  public static void forEachBlockComment(String sql, Dialect dialect, Consumer<String> action) {
    Lexer lexer = new Lexer(sql, dialect);
    lexer.onComment = action;
    int lastOpening = sql.lastIndexOf("/*");
    while (lexer.position <= lastOpening) {
      lexer.next();
    }
  }

  /** Advances, and tells whether the token there is the given word, in any case. */
  public boolean nextIsWord(String word) {
    return next() == Kind.WORD && isWordAt(start, word);
  }

  public int start() {
    return start;
  }

  /** The offset just past the current token. */
  public int end() {
    return position;
  }

  /** Its answers are final once the last token has been read. */
  QuoteCheck quotes() {
    return quotes;
  }

  public Kind next() {
    while (position < sql.length()) {
      char c = sql.charAt(position);
      start = position;
      if (Chars.startsWord(c)) {
        return word();
      } else if (Chars.isSpace(c)) {
        position++;
      } else if (Chars.isDigit(c)) {
        return number();
      } else if (!skipComment(c) && !skipEscapeWrapping(c)) {
        return symbol(c);
      }
    }
    start = position;
    return Kind.END;
  }

  private Kind word() {
    position = endOfWord(position + 1);
    char first = Chars.lower(sql.charAt(start));
    boolean oneLetter = position == start + 1;
    if (at(position) == '\'') {
      if (oneLetter && first == 'e' && family != Family.MARIADB) {
        return quoted(Kind.STRING, '\'', family != Family.H2);
      } else if (oneLetter && first == 'q' && family == Family.STANDARD) {
        return alternativelyQuoted();
      } else if (oneLetter ? "nxb".indexOf(first) >= 0 : first == '_' && family == Family.MARIADB) {
        return quoted(Kind.STRING, '\'', backslashEscapes());
      }
    } else if (oneLetter && first == 'u' && at(position) == '&' && family != Family.MARIADB) {
      char quote = at(position + 1);
      if (quote == '\'' || quote == '"') {
        start = ++position;
        return quoted(quote == '"' ? Kind.QUOTED_NAME : Kind.STRING, quote, false);
      }
    }
    return Kind.WORD;
  }

  private Kind number() {
    position = Chars.endOfNumber(sql, position);
    // MariaDB's names may start with digits.
    if (family == Family.MARIADB
        && Chars.continuesWord(at(position))
        && endOfWord(start) > position) {
      position = endOfWord(position);
      return Kind.WORD;
    }
    return Kind.NUMBER;
  }

  private Kind symbol(char c) {
    char following = at(position + 1);
    if (family == Family.STANDARD && (c == '#' || (c == '/' && following == '/'))) {
      quotes.possibleLineComment(position);
    }
    if (c == '\'' && family == Family.STANDARD && followsWord("nq")) {
      quotes.literalsMatter();
      return alternativelyQuoted();
    } else if (c == '\'' || (c == '"' && !dialect.ansiQuotes())) {
      return quoted(Kind.STRING, c, backslashEscapes());
    } else if (c == '"' || (c == '`' && family != Family.POSTGRESQL)) {
      return quoted(Kind.QUOTED_NAME, c, rules.contains(QuotingRule.BACKSLASH_ESCAPES));
    } else if (c == '[' && family == Family.STANDARD && opensBracketedName()) {
      return quoted(Kind.QUOTED_NAME, ']', false);
    } else if (c == '.' && Chars.isDigit(following) && !followsOperand()) {
      return number();
    } else if (c == '$') {
      return dollar();
    } else if (c == '?' && (following != '?' || family != Family.POSTGRESQL)) {
      position = Chars.endOfDigits(sql, position + 1);
      return Kind.PARAMETER;
    } else if (startsVariable(c, following)) {
      position = endOfWord(position + 2);
      return Kind.WORD;
    } else if (c == ':' && (following == ':' || following == '=')) {
      position += 2;
      return Kind.OPERATOR;
    } else if (c == '?' || Chars.isOperator(c)) {
      return operator();
    } else if (c == '\\') {
      quotes.strayBackslash();
    }
    position++;
    return Kind.PUNCTUATION;
  }

  private boolean backslashEscapes() {
    return dialect.backslashEscapes() || rules.contains(QuotingRule.BACKSLASH_ESCAPES);
  }

  private boolean followsWord(String word) {
    int wordStart = position - word.length();
    return wordStart >= 0
        && Chars.matchesLowerCase(sql, wordStart, word)
        && (wordStart == 0 || !Chars.continuesWord(sql.charAt(wordStart - 1)));
  }

  /** Also the {@code #name} of a temporary table in Transact-SQL. */
  private boolean startsVariable(char c, char following) {
    boolean sigil = c == '@' ? family != Family.POSTGRESQL : c == '#' && family == Family.STANDARD;
    return sigil && (following == c || Chars.continuesWord(following));
  }

  /** From the opening quote at the cursor. A doubled closing quote stands for itself. */
  private Kind quoted(Kind kind, char closing, boolean backslashEscapes) {
    for (int i = position + 1; i < sql.length(); i++) {
      char c = sql.charAt(i);
      if (c == closing && at(i + 1) != closing) {
        quotes.checkEscapes(kind, position, i + 1);
        position = i + 1;
        quotes.closed(kind, start, position);
        return kind;
      } else if (c == closing || (c == '\\' && backslashEscapes)) {
        i++;
      }
    }
    quotes.checkEscapes(kind, position, sql.length());
    return unclosed(kind);
  }

  private Kind unclosed(Kind kind) {
    quotes.unclosed(kind, start);
    position = sql.length();
    return Kind.STRING;
  }

  /** A string that knows no escapes, and ends at the first closing mark from {@code from} on. */
  private Kind delimited(String closing, int from) {
    int found = sql.indexOf(closing, from);
    if (found < 0) {
      return unclosed(Kind.STRING);
    }
    position = found + closing.length();
    quotes.closed(Kind.STRING, start, position);
    return Kind.STRING;
  }

  /** Oracle's {@code q'[it's]'} and {@code nq'[it's]'}. */
  private Kind alternativelyQuoted() {
    char opening = at(position + 1);
    int pair = "[({<".indexOf(opening);
    return delimited((pair < 0 ? opening : "])}>".charAt(pair)) + "'", position + 2);
  }

  /** Tells {@code [order details]} from a subscript or an array, whose contents may be values. */
  private boolean opensBracketedName() {
    if (rules.contains(QuotingRule.BRACKETED_NAMES) || holdsPlainName()) {
      return true;
    }
    quotes.bracket(position);
    return false;
  }

  private boolean holdsPlainName() {
    if (followsOperand() || !(Chars.startsWord(at(position + 1)) || at(position + 1) == '#')) {
      return false;
    }
    int i = position + 1;
    while (i < sql.length() && "[]',".indexOf(sql.charAt(i)) < 0) {
      i++;
    }
    return at(i) == ']';
  }

  private Kind dollar() {
    int tagEnd = position + 1;
    if (family != Family.MARIADB) {
      if (Chars.isDigit(at(tagEnd))) {
        position = Chars.endOfDigits(sql, tagEnd);
        return Kind.PARAMETER;
      }
      while (at(tagEnd) != '$' && Chars.continuesWord(at(tagEnd))) {
        tagEnd++;
      }
      if (at(tagEnd) == '$') {
        return delimited(sql.substring(position, tagEnd + 1), tagEnd + 1);
      }
    }
    position = endOfWord(tagEnd);
    return Kind.WORD;
  }

  /** A sign after an operator is a token of its own, so {@code a=-1} reads as {@code a = -1}. */
  private Kind operator() {
    // pgjdbc sends "??" as the operator character "?".
    position += sql.charAt(start) == '?' ? 2 : 1;
    while (Chars.isOperator(at(position)) && continuesOperator(at(position))) {
      position++;
    }
    quotes.operator(start, position);
    return Kind.OPERATOR;
  }

  private boolean continuesOperator(char c) {
    if (startsLineComment(c) || (c == '/' && at(position + 1) == '*') || endsExecutableComment(c)) {
      return false;
    } else if (family != Family.POSTGRESQL) {
      return "+-@~".indexOf(c) < 0;
    }
    // The dashes of <->, #- and -|- belong to their operators.
    char previous = at(position - 1);
    return c == '-' ? at(position + 1) == '>' || previous == '#' || previous == '|' : c != '+';
  }

  private boolean skipComment(char c) {
    if (startsLineComment(c)) {
      while (position < sql.length() && !endsLine(sql.charAt(position))) {
        position++;
      }
    } else if (c == '/' && at(position + 1) == '*') {
      skipBlockComment();
      if (onComment != null && position - start >= 4 && sql.startsWith("*/", position - 2)) {
        onComment.accept(sql.substring(start + 2, position - 2));
      }
    } else if (endsExecutableComment(c)) {
      inExecutableComment = false;
      position += 2;
    } else {
      return false;
    }
    return true;
  }

  private boolean startsLineComment(char c) {
    return switch (c) {
      // To MariaDB, 5--1 is a subtraction.
      case '-' -> at(position + 1) == '-' && (family != Family.MARIADB || at(position + 2) <= ' ');
      case '#' -> family == Family.MARIADB || rules.contains(QuotingRule.MORE_LINE_COMMENTS);
      case '/' ->
          at(position + 1) == '/'
              && (family == Family.H2 || rules.contains(QuotingRule.MORE_LINE_COMMENTS));
      default -> false;
    };
  }

  private boolean endsLine(char c) {
    return c == '\n' || (c == '\r' && family != Family.MARIADB);
  }

  private boolean endsExecutableComment(char c) {
    return inExecutableComment && c == '*' && at(position + 1) == '/';
  }

  private void skipBlockComment() {
    position += 2;
    if (family == Family.MARIADB
        || (family == Family.STANDARD && !rules.contains(QuotingRule.NESTED_COMMENTS))) {
      int mark = at(position) == 'M' ? position + 1 : position;
      if (family == Family.MARIADB && at(mark) == '!') {
        int versionEnd = Chars.endOfDigits(sql, mark + 1);
        position = versionEnd - mark > 5 ? versionEnd : mark + 1;
        inExecutableComment = true;
      } else {
        int closing = sql.indexOf("*/", position);
        position = closing < 0 ? sql.length() : closing + 2;
        quotes.flatComment(start, position);
      }
      return;
    }
    int depth = 1;
    while (depth > 0 && position < sql.length()) {
      int change = sql.startsWith("/*", position) ? 1 : sql.startsWith("*/", position) ? -1 : 0;
      depth += change;
      position += change == 0 ? 1 : 2;
    }
    if (depth > 0) {
      quotes.unclosedComment();
    }
  }

  /** Leaves of a JDBC escape the plain SQL that it stands for. */
  private boolean skipEscapeWrapping(char c) {
    if (c == '}' && openEscapes > 0) {
      openEscapes--;
      position++;
      return true;
    } else if (c != '{') {
      return false;
    }
    int word = position + 1;
    // The "? =" of a call with a result.
    while (word < sql.length() && (Chars.isSpace(at(word)) || at(word) == '?' || at(word) == '=')) {
      word++;
    }
    if (isAnyWordAt(word, ESCAPED_CLAUSES)) {
      position = word;
    } else if (isAnyWordAt(word, ESCAPE_PREFIXES)) {
      position = endOfWord(word);
    } else {
      return false;
    }
    openEscapes++;
    return true;
  }

  private boolean isAnyWordAt(int offset, String[] words) {
    for (String word : words) {
      if (isWordAt(offset, word)) {
        return true;
      }
    }
    return false;
  }

  private boolean isWordAt(int offset, String word) {
    return sql.regionMatches(true, offset, word, 0, word.length())
        && !Chars.continuesWord(at(offset + word.length()));
  }

  private boolean followsOperand() {
    char previous = position == 0 ? ' ' : sql.charAt(position - 1);
    return Chars.continuesWord(previous) || "\"`])".indexOf(previous) >= 0;
  }

  private int endOfWord(int from) {
    int i = from;
    while (i < sql.length() && Chars.continuesWord(sql.charAt(i))) {
      i++;
    }
    return i;
  }

  private char at(int offset) {
    return Chars.at(sql, offset);
  }
}
