package dev.jdbcgovernor.internal.sql.lexer;

import java.util.ArrayList;
import java.util.List;

/**
 * A text with its plain literals cut out. Any text that fills the gaps with other plain literals of
 * the same kinds has the same {@link Shape}, and comparing is much cheaper than lexing.
 */
public final class Template {
  /** What stands before each gap, and after the last. */
  private final String[] fixed;

  /** Bit n is set if gap n is a string, and clear if it is a number. */
  private final long strings;

  private Template(String[] fixed, long strings) {
    this.fixed = fixed;
    this.strings = strings;
  }

  /** The same for texts that fit one template, and usually not for others. */
  public static int hashOf(String sql) {
    int hash = 0;
    char previous = ' ';
    for (int i = 0; i < sql.length(); i++) {
      char c = sql.charAt(i);
      if (c == '\'') {
        i = Math.max(i, endOfString(sql, i) - 1);
      } else if (Chars.isDigit(c) && !Chars.continuesWord(previous)) {
        i = endOfNumber(sql, i) - 1;
      } else {
        hash = 31 * hash + c;
      }
      previous = c;
    }
    return hash;
  }

  public boolean fits(String sql) {
    int at = 0;
    int last = fixed.length - 1;
    for (int gap = 0; gap < last; gap++) {
      if (!sql.startsWith(fixed[gap], at)) {
        return false;
      }
      int start = at + fixed[gap].length();
      at = (strings >>> gap & 1) != 0 ? endOfString(sql, start) : endOfNumber(sql, start);
      if (at == start) {
        return false;
      }
    }
    return sql.length() - at == fixed[last].length() && sql.startsWith(fixed[last], at);
  }

  /** Past a closed string with no backslash, which every dialect reads alike; else the start. */
  private static int endOfString(String sql, int start) {
    if (Chars.at(sql, start) != '\'') {
      return start;
    }
    for (int i = start + 1; i < sql.length() && sql.charAt(i) != '\\'; i++) {
      if (sql.charAt(i) == '\'' && Chars.at(sql, ++i) != '\'') {
        return i;
      }
    }
    return start;
  }

  /** Past digits, with or without a fraction. */
  private static int endOfNumber(String sql, int start) {
    int end = Chars.endOfDigits(sql, start);
    return end > start && Chars.at(sql, end) == '.' && Chars.isDigit(Chars.at(sql, end + 1))
        ? Chars.endOfDigits(sql, end + 1)
        : end;
  }

  /** Collects the literals that {@link Shape} drops whatever their value is. */
  static final class Builder {
    private final String sql;
    private final List<String> fixed = new ArrayList<>();
    private long strings;
    private int at;

    Builder(String sql) {
      this.sql = sql;
    }

    void dropped(int start, int end) {
      boolean isString = sql.charAt(start) == '\'';
      if (fixed.size() < Long.SIZE
          && (isString ? endOfString(sql, start) == end : isPlainNumber(start, end))) {
        strings |= isString ? 1L << fixed.size() : 0;
        fixed.add(sql.substring(at, start));
        at = end;
      }
    }

    Template build() {
      fixed.add(sql.substring(at));
      return new Template(fixed.toArray(String[]::new), strings);
    }

    /** Other digits could join what follows, or after {@code /*!} be taken for a version. */
    private boolean isPlainNumber(int start, int end) {
      char next = Chars.at(sql, end);
      return endOfNumber(sql, start) == end
          && next != '.'
          && !Chars.continuesWord(next)
          && (start == 0 || sql.charAt(start - 1) != '!');
    }
  }
}
