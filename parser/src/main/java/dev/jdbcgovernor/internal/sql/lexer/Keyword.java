package dev.jdbcgovernor.internal.sql.lexer;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;

/** The few words that {@link Shape} must recognise, found without making a string. */
enum Keyword {
  AND(Role.BEFORE_OPERAND),
  BETWEEN(Role.BEFORE_OPERAND),
  BY(Role.BEFORE_OPERAND),
  CASE(Role.BEFORE_OPERAND),
  DEFAULT(Role.BEFORE_OPERAND),
  ELSE(Role.BEFORE_OPERAND),
  FROM(Role.BEFORE_OPERAND),
  INTERVAL(Role.BEFORE_OPERAND),
  LIKE(Role.BEFORE_OPERAND),
  OR(Role.BEFORE_OPERAND),
  RETURN(Role.BEFORE_OPERAND),
  THEN(Role.BEFORE_OPERAND),
  WHEN(Role.BEFORE_OPERAND),

  FETCH(Role.CLAUSE),
  HAVING(Role.CLAUSE),
  LIMIT(Role.CLAUSE),
  OFFSET(Role.CLAUSE),
  ON(Role.CLAUSE),
  RETURNING(Role.CLAUSE),
  SELECT(Role.CLAUSE),
  VALUES(Role.CLAUSE),
  WHERE(Role.CLAUSE),

  FALSE(Role.CONSTANT),
  NULL(Role.CONSTANT),
  TRUE(Role.CONSTANT),

  DATE(Role.LITERAL_TYPE),
  TIME(Role.LITERAL_TYPE),
  TIMESTAMP(Role.LITERAL_TYPE),

  APPLICATION_NAME(Role.SETTING),
  AUTHORIZATION(Role.SETTING),
  AUTOCOMMIT(Role.SETTING),
  CATALOG(Role.SETTING),
  ROLE(Role.SETTING),
  SCHEMA(Role.SETTING),
  SCHEMA_SEARCH_PATH(Role.SETTING),
  SEARCH_PATH(Role.SETTING),

  ARRAY,
  CUBE,
  DISTINCT,
  GROUP,
  IN,
  ORDER,
  PASSWORD,
  ROLLUP,
  ROW,
  SET,
  SET_CONFIG,
  TABLE,
  VALUE,

  /** Any other token. */
  NONE;

  enum Role {
    /** An operand follows, so a minus there is a sign. */
    BEFORE_OPERAND,
    /** The same, and it ends an ORDER BY or GROUP BY list. */
    CLAUSE,
    CONSTANT,
    /** Forms one literal with a string after it. */
    LITERAL_TYPE,
    /** Names a setting whose value we follow. */
    SETTING,
    OTHER
  }

  private static final int SLOTS = 512;
  private static final Keyword[] TABLE_BY_HASH = new Keyword[SLOTS];

  static {
    Arrays.fill(TABLE_BY_HASH, NONE);
    for (Keyword keyword : EnumSet.complementOf(EnumSet.of(NONE))) {
      int slot = slot(keyword.text, 0, keyword.text.length());
      while (TABLE_BY_HASH[slot] != NONE) {
        slot = (slot + 1) % SLOTS;
      }
      TABLE_BY_HASH[slot] = keyword;
    }
  }

  final Role role;
  private final String text = name().toLowerCase(Locale.ROOT);

  Keyword() {
    this(Role.OTHER);
  }

  Keyword(Role role) {
    this.role = role;
  }

  static Keyword of(String sql, int start, int end) {
    int slot = slot(sql, start, end);
    while (TABLE_BY_HASH[slot] != NONE && !TABLE_BY_HASH[slot].matches(sql, start, end)) {
      slot = (slot + 1) % SLOTS;
    }
    return TABLE_BY_HASH[slot];
  }

  private boolean matches(String sql, int start, int end) {
    return end - start == text.length() && Chars.matchesLowerCase(sql, start, text);
  }

  private static int slot(String sql, int start, int end) {
    int first = Chars.lower(sql.charAt(start));
    int last = Chars.lower(sql.charAt(end - 1));
    return ((first * 31 + last) * 31 + end - start) & (SLOTS - 1);
  }
}
