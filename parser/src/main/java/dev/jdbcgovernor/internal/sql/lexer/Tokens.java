package dev.jdbcgovernor.internal.sql.lexer;

import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A run of a shape's tokens, by index, at eight bytes a token. An index outside the run is a token
 * that matches nothing, so readers need no bounds checks. Words to match are given in lower case.
 */
public final class Tokens {
  private final String shape;
  private final int[] starts;

  /** For each token, the index after it, or after the whole group if it opens one. */
  private final int[] ends;

  private final int from;
  private final int to;

  private Tokens(String shape, int[] starts, int[] ends, int from, int to) {
    this.shape = shape;
    this.starts = starts;
    this.ends = ends;
    this.from = from;
    this.to = to;
  }

  static Tokens of(String shape) {
    int count = 0;
    for (int i = 0; i < shape.length(); i++) {
      count += shape.charAt(i) == Shape.END ? 1 : 0;
    }
    int[] starts = new int[count + 1];
    for (int i = 0, token = 0; i < shape.length(); i++) {
      if (shape.charAt(i) == Shape.END) {
        starts[++token] = i + 1;
      }
    }
    Tokens tokens = new Tokens(shape, starts, new int[count], 0, count);
    tokens.matchGroups();
    return tokens;
  }

  private void matchGroups() {
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < size(); i++) {
      ends[i] = nesting(i) > 0 ? size() : i + 1;
      if (nesting(i) > 0) {
        open.push(i);
      } else if (nesting(i) < 0 && !open.isEmpty()) {
        ends[open.pop()] = i + 1;
      }
    }
  }

  public int size() {
    return to - from;
  }

  /** The tokens from {@code start} up to {@code end}, as far as they exist. */
  public Tokens slice(int start, int end) {
    int last = Math.max(0, Math.min(end, size()));
    return new Tokens(shape, starts, ends, from + Math.min(start, last), from + last);
  }

  public Tokens from(int start) {
    return slice(start, size());
  }

  /** Those of these tokens that cannot be the inside of a string or a comment. */
  public Tokens certain() {
    int suffix = starts[starts.length - 1];
    return suffix == shape.length()
        ? this
        : slice(0, Integer.parseInt(shape, suffix, shape.length(), 10) - from);
  }

  /** Whether the token is this symbol or unquoted word. */
  public boolean is(int i, String text) {
    return length(i) == text.length() && Chars.matchesLowerCase(shape, starts[from + i], text);
  }

  public boolean isAny(int i, String... texts) {
    for (String text : texts) {
      if (is(i, text)) {
        return true;
      }
    }
    return false;
  }

  /** Whether these symbols and words follow each other from {@code i} on. */
  public boolean startWith(int i, String... texts) {
    for (int n = 0; n < texts.length; n++) {
      if (!is(i + n, texts[n])) {
        return false;
      }
    }
    return true;
  }

  /** The first index from {@code i} on whose token is none of these. */
  public int skip(int i, String... texts) {
    int next = i;
    while (isAny(next, texts)) {
      next++;
    }
    return next;
  }

  /** The first index from {@code i} on of one of these outside parentheses, or the size. */
  public int find(int i, String... texts) {
    int next = i;
    while (next < size() && (!isAny(next, texts) || is(next - 1, "."))) {
      next = after(next);
    }
    return Math.min(next, size());
  }

  /** Whether one of these occurs at any depth. */
  public boolean contains(String... texts) {
    for (int i = 0; i < size(); i++) {
      if (isAny(i, texts)) {
        return true;
      }
    }
    return false;
  }

  /** The index after the token, or after the whole group if the token opens one. */
  public int after(int i) {
    return nesting(i) > 0 ? Math.min(ends[from + i], to) - from : i + 1;
  }

  /** The tokens inside the group that the token opens. */
  public Tokens inside(int opening) {
    int end = after(opening);
    return slice(opening + 1, nesting(end - 1) < 0 ? end - 1 : end);
  }

  /** 1 for an opening parenthesis or bracket, -1 for a closing one, otherwise 0. */
  public int nesting(int i) {
    return switch (first(i)) {
      case '(', '[' -> 1;
      case ')', ']' -> -1;
      default -> 0;
    };
  }

  /** Whether the token is a keyword, an unquoted name or a variable. */
  public boolean isWord(int i) {
    char first = first(i);
    if (Chars.isDigit(first)) {
      return !isOrdinal(i);
    } else if (first == '@' || first == '#') {
      return Chars.continuesWord(shape.charAt(starts[from + i + 1] - 2));
    }
    return Chars.continuesWord(first);
  }

  public boolean isQuotedName(int i) {
    return first(i) == Shape.QUOTED_NAME || first(i) == Shape.FOLDED_NAME;
  }

  public boolean isName(int i) {
    return isQuotedName(i) || isWord(i);
  }

  public boolean isOrdinal(int i) {
    return length(i) > 0 && Chars.endOfDigits(shape, starts[from + i]) == starts[from + i + 1] - 1;
  }

  public boolean isOperator(int i) {
    return (Chars.isOperator(first(i)) && !isWord(i)) || (first(i) == '?' && length(i) > 1);
  }

  /** Whether the token is one of the few literals whose value the shape has. */
  public boolean isKeptValue(int i) {
    return first(i) == Shape.KEPT_STRING || first(i) == Shape.KEPT_NUMBER;
  }

  /** The token as written; of a quoted name or a kept value, its contents. */
  public String text(int i) {
    if (length(i) < 0) {
      return "";
    }
    int mark = isQuotedName(i) || isKeptValue(i) ? 1 : 0;
    return shape.substring(starts[from + i] + mark, starts[from + i + 1] - 1);
  }

  /** The unquoted word in lower case, or the empty string for any other token. */
  public String word(int i) {
    return isWord(i) ? text(i).toLowerCase(Locale.ROOT) : "";
  }

  /** As {@link #word}, but a quoted name is returned as it is. */
  public String name(int i) {
    return isQuotedName(i) ? text(i) : word(i);
  }

  /** A name, or a kept value: a string counts as quoted. */
  public Identifier identifier(int i) {
    return new Identifier(text(i), first(i) == Shape.QUOTED_NAME || first(i) == Shape.KEPT_STRING);
  }

  /** The index after the dot-separated name at {@code i}, or {@code i} if there is none. */
  public int afterName(int i) {
    if (!isName(i)) {
      return i;
    }
    int next = i + 1;
    // Transact-SQL may leave out the schema, as in shop..orders.
    while (is(next, ".") && isName(is(next + 1, ".") ? next + 2 : next + 1)) {
      next += is(next + 1, ".") ? 3 : 2;
    }
    return next;
  }

  /** The dot-separated name at {@code i}, if there is one. */
  public @Nullable TableName tableName(int i) {
    List<Identifier> parts = new ArrayList<>(3);
    for (int part = i, end = afterName(i); part < end; part++) {
      if (isName(part)) {
        parts.add(identifier(part));
      } else if (is(part - 1, ".")) {
        parts.clear(); // Without its schema, the catalog would be taken for one.
      }
    }
    return parts.isEmpty() ? null : TableName.of(parts);
  }

  private char first(int i) {
    return i >= 0 && i < size() ? shape.charAt(starts[from + i]) : Shape.END;
  }

  private int length(int i) {
    return i >= 0 && i < size() ? starts[from + i + 1] - starts[from + i] - 1 : -1;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    int length = starts[to] - starts[from];
    return other instanceof Tokens that
        && that.starts[that.to] - that.starts[that.from] == length
        && shape.regionMatches(starts[from], that.shape, that.starts[that.from], length);
  }

  @Override
  public int hashCode() {
    int hash = 0;
    for (int i = starts[from]; i < starts[to]; i++) {
      hash = 31 * hash + shape.charAt(i);
    }
    return hash;
  }
}
