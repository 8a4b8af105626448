package dev.jdbcgovernor.internal.sql.lexer;

import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.lexer.Keyword.Role;
import dev.jdbcgovernor.internal.sql.lexer.Lexer.Kind;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reduces a text to its shape: its tokens without what cannot change its facts. This runs for every
 * text with new literals, in one pass, and its output does not grow with a list of values.
 *
 * <p>Each token of a shape ends with {@link #END}, and its first character tells its kind:
 *
 * <ul>
 *   <li>{@code ?} alone stands for a literal, with its sign or type, or a parameter;
 *   <li>{@code "} starts a quoted name, unescaped and with no closing quote;
 *   <li>{@code '} starts a string in the same form. Only the name given to {@code set_config} and
 *       the values of the settings that we follow are kept;
 *   <li>a digit starts an ordinal, or on MariaDB a name; U+0001 starts a kept number;
 *   <li>words, in their own case, and symbols are as written.
 * </ul>
 *
 * <p>If the lexer is {@linkplain QuoteCheck not sure} of all the tokens, the number of those that
 * are certain follows the last {@link #END}. It is no token, so it is no part of a digest.
 *
 * <p>Digests are made from shapes and must never change: neither may what is dropped here.
 */
public final class Shape {
  static final char END = '\0';
  static final char QUOTED_NAME = '"';
  static final char KEPT_STRING = '\'';
  static final char KEPT_NUMBER = '\1';

  /** A name in H2's backticks, which shield it from keywords but not from folding. */
  static final char FOLDED_NAME = '\2';

  private static final int MAX_ORDINAL_DIGITS = 4;
  private static final int MAX_INITIAL_CAPACITY = 4096;

  /** What the token last written was, as far as the next one cares. */
  private enum Last {
    OPENING,
    COMMA,
    OPERATOR,
    SIGN,
    DOT,
    STRING,
    ORDINAL,
    OTHER
  }

  private final String sql;
  private final Dialect dialect;
  private final Family family;
  private final Lexer lexer;
  private final StringBuilder out;
  private final ListFolder lists;

  private Template.@Nullable Builder template;
  private Last last = Last.OTHER;
  private Keyword lastKeyword = Keyword.NONE;
  private int lastStart;
  private boolean atStatementStart = true;
  private boolean inSetStatement;
  private boolean inFollowedSetting;
  private boolean atSettingName;
  private boolean opensOrdinals;
  private int depth;

  /** Bit n is set while the list at depth n is one in which a number is an ordinal. */
  private long ordinalDepths;

  private Shape(String sql, Dialect dialect, Set<QuotingRule> rules) {
    this.sql = sql;
    this.dialect = dialect;
    this.family = dialect.family();
    this.lexer = new Lexer(sql, dialect, rules);
    int length = Math.min(sql.length(), MAX_INITIAL_CAPACITY);
    this.out = new StringBuilder(length + length / 4 + 8);
    this.lists = new ListFolder(out);
  }

  /** The shape under the dialect's usual rules. {@link Readings} has any others too. */
  public static String of(String sql, Dialect dialect) {
    return read(sql, dialect, Set.of()).toString();
  }

  static Shape read(String sql, Dialect dialect, Set<QuotingRule> rules) {
    Shape shape = new Shape(sql, dialect, rules);
    shape.read();
    return shape;
  }

  QuoteCheck quotes() {
    return lexer.quotes();
  }

  String tokens() {
    return out.toString();
  }

  /** The tokens, and the number of those that are certain if some are not. */
  @Override
  public String toString() {
    String tokens = tokens();
    int certainEnd = quotes().certainEnd();
    return certainEnd == QuoteCheck.NO_DOUBT ? tokens : tokens + tokensBefore(certainEnd, tokens);
  }

  /** How many tokens of some reading of this text stand before an offset. */
  int tokensBefore(int offset, String reading) {
    String start = sql.substring(0, Math.min(offset, sql.length()));
    return commonTokens(reading, read(start, dialect, Set.of()).tokens());
  }

  /** An offset in the text says nothing of the shape, because lists are folded. */
  private static int commonTokens(String one, String other) {
    int length = Math.min(one.length(), other.length());
    int count = 0;
    for (int i = 0; i < length && one.charAt(i) == other.charAt(i); i++) {
      count += one.charAt(i) == END ? 1 : 0;
    }
    return count;
  }

  public static Template templateOf(String sql, Dialect dialect) {
    Shape shape = new Shape(sql, dialect, Set.of());
    Template.Builder template = new Template.Builder(sql);
    shape.template = template;
    shape.read();
    // Another reading may take a literal for code, so then the template has no gaps.
    return (shape.quotes().dependsOnLiterals() ? new Template.Builder(sql) : template).build();
  }

  private void dropped() {
    if (template != null) {
      template.dropped(lexer.start(), lexer.end());
    }
  }

  private void read() {
    for (Kind kind = lexer.next(); kind != Kind.END; kind = lexer.next()) {
      switch (kind) {
        case WORD -> word();
        case QUOTED_NAME ->
            unquote(
                family == Family.H2 && sql.charAt(lexer.start()) == '`'
                    ? FOLDED_NAME
                    : QUOTED_NAME);
        case STRING -> string();
        case NUMBER -> number();
        case OPERATOR -> operator();
        case PUNCTUATION -> punctuation(sql.charAt(lexer.start()));
        default -> placeholder(Last.OTHER);
      }
    }
  }

  private void word() {
    Keyword keyword = Keyword.of(sql, lexer.start(), lexer.end());
    if (last == Last.DOT && !mayBeQualified(keyword)) {
      keyword = Keyword.NONE;
    }
    if (keyword.role == Role.CONSTANT && expectsOperand() && !inFollowedSetting) {
      placeholder(Last.OTHER);
      return;
    }
    if (atStatementStart) {
      inSetStatement = keyword == Keyword.SET;
      lists.startStatement(keyword);
    } else if (inSetStatement) {
      keyword = followSetting(keyword);
    }
    if (keyword == Keyword.IN || keyword == Keyword.BETWEEN) {
      retractOrdinal();
    }
    boolean ordinalsInParentheses =
        keyword == Keyword.ON
            ? lastKeyword == Keyword.DISTINCT
            : keyword == Keyword.ROLLUP || keyword == Keyword.CUBE;
    if (keyword == Keyword.BY) {
      setOrdinals(lastKeyword == Keyword.ORDER || lastKeyword == Keyword.GROUP);
    } else if (keyword.role == Role.CLAUSE) {
      setOrdinals(false);
    }
    lists.word(keyword, depth);
    copy(Last.OTHER);
    lastKeyword = keyword;
    opensOrdinals = ordinalsInParentheses;
    if (keyword == Keyword.VALUES || keyword == Keyword.VALUE) {
      lists.openRows(depth);
    }
  }

  /** After a dot a word is a mere name, except in pg_catalog.set_config and in @@session.x. */
  private boolean mayBeQualified(Keyword keyword) {
    return keyword == Keyword.SET_CONFIG
        || (keyword.role == Role.SETTING && family == Family.MARIADB);
  }

  /** Tracks whether the values ahead, in a SET statement, are those of a setting that we follow. */
  private Keyword followSetting(Keyword keyword) {
    boolean isSystemVariable =
        sql.startsWith("@@", lexer.start()) && lexer.end() > lexer.start() + 2;
    Keyword name = isSystemVariable ? Keyword.of(sql, lexer.start() + 2, lexer.end()) : keyword;
    if (name.role == Role.SETTING) {
      inFollowedSetting = true;
    } else if (name == Keyword.PASSWORD
        || name == Keyword.SELECT
        || name == Keyword.SET
        || name == Keyword.WHERE) {
      inSetStatement = false;
      inFollowedSetting = false;
    }
    return name;
  }

  private void string() {
    if (!inFollowedSetting && !atSettingName) {
      dropped();
    }
    if (last == Last.STRING) {
      return; // 'a' 'b' is one string.
    }
    char quote = sql.charAt(lexer.start());
    int length = lexer.end() - lexer.start();
    if ((inFollowedSetting || atSettingName) && length > 1 && (quote == '\'' || quote == '"')) {
      // What a backslash means is left to the server.
      if (sql.substring(lexer.start(), lexer.end()).indexOf('\\') < 0) {
        unquote(KEPT_STRING);
        return;
      }
    }
    if (lastKeyword.role == Role.LITERAL_TYPE) {
      out.setLength(lastStart);
    }
    placeholder(Last.STRING);
  }

  private void number() {
    boolean startsItem = last == Last.COMMA || last == Last.OPENING || lastKeyword == Keyword.BY;
    boolean mayBeOrdinal = startsItem && depth < Long.SIZE && (ordinalDepths & (1L << depth)) != 0;
    if (!mayBeOrdinal && !inFollowedSetting) {
      dropped();
    }
    if (mayBeOrdinal
        && lexer.end() - lexer.start() <= MAX_ORDINAL_DIGITS
        && Chars.endOfDigits(sql, lexer.start()) == lexer.end()) {
      copy(Last.ORDINAL);
    } else if (inFollowedSetting) {
      begin(Last.OTHER).append(KEPT_NUMBER).append(sql, lexer.start(), lexer.end()).append(END);
    } else {
      placeholder(Last.OTHER);
    }
  }

  private void operator() {
    char first = sql.charAt(lexer.start());
    boolean isSign =
        (first == '-' || first == '+') && lexer.end() == lexer.start() + 1 && expectsOperand();
    inFollowedSetting &= lastKeyword.role == Role.SETTING;
    retractOrdinal();
    copy(isSign ? Last.SIGN : Last.OPERATOR);
  }

  private void punctuation(char c) {
    switch (c) {
      case '(', '[' -> open();
      case ')', ']' -> {
        lists.beforeClosing(depth);
        setOrdinals(false);
        depth = Math.max(0, depth - 1);
        copy(Last.OTHER);
        lists.afterClosing(depth);
      }
      case ',' -> {
        lists.beforeComma(depth);
        copy(Last.COMMA);
      }
      case ';' -> {
        copy(Last.OTHER);
        lists.startStatement(Keyword.NONE);
        atStatementStart = true;
        inSetStatement = false;
        inFollowedSetting = false;
        ordinalDepths = 0;
      }
      default -> copy(c == '.' ? Last.DOT : Last.OTHER);
    }
  }

  private void open() {
    Keyword before = lastKeyword;
    boolean ordinals = opensOrdinals;
    copy(Last.OPENING);
    depth++;
    setOrdinals(ordinals);
    atSettingName = before == Keyword.SET_CONFIG;
    if (before == Keyword.IN || before == Keyword.ARRAY) {
      lists.openItems(depth);
    }
  }

  private boolean expectsOperand() {
    return switch (last) {
      case OPENING, COMMA, OPERATOR, SIGN -> true;
      default -> lastKeyword.role == Role.BEFORE_OPERAND || lastKeyword.role == Role.CLAUSE;
    };
  }

  private void setOrdinals(boolean on) {
    if (depth < Long.SIZE) {
      ordinalDepths = on ? ordinalDepths | (1L << depth) : ordinalDepths & ~(1L << depth);
    }
  }

  /** The number in {@code ORDER BY 7 = id} turns out to be a value. */
  private void retractOrdinal() {
    if (last == Last.ORDINAL) {
      out.setLength(lastStart);
      placeholder(Last.OTHER);
    }
  }

  private void placeholder(Last kind) {
    if (last == Last.SIGN) {
      out.setLength(lastStart);
    }
    begin(kind).append('?').append(END);
  }

  private void copy(Last kind) {
    begin(kind).append(sql, lexer.start(), lexer.end()).append(END);
  }

  /** Writes the current token without its quotes. */
  private void unquote(char mark) {
    begin(Last.OTHER).append(mark);
    int closing = lexer.end() - 1;
    for (int i = lexer.start() + 1; i < closing; i++) {
      char c = sql.charAt(i);
      out.append(c == END ? ' ' : c);
      if (c == sql.charAt(closing)) {
        i++;
      }
    }
    out.append(END);
  }

  private StringBuilder begin(Last kind) {
    last = kind;
    lastKeyword = Keyword.NONE;
    lastStart = out.length();
    atStatementStart = false;
    atSettingName = false;
    opensOrdinals = false;
    return out;
  }
}
