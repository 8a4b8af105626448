package dev.jdbcgovernor.internal.sql.lexer;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Takes the items that add nothing back out of a shape as it is written, so that neither its size
 * nor its digest depends on the length of a list.
 *
 * <p>An item of {@code IN (...)} or {@code ARRAY[...]} goes if it repeats an earlier one. So does a
 * row of VALUES, and also any row but the first that has no subquery: rows differ in casts, calls
 * and defaults, none of which names a table.
 */
final class ListFolder {
  /** Only so many items are remembered for comparison, which keeps the work linear. */
  private static final int REMEMBERED_ITEMS = 16;

  private static final int COMMA_LENGTH = 2;

  private static final class OpenList {
    final @Nullable OpenList outer;
    final boolean ofRows;

    /** The depth of the commas between its items. */
    final int depth;

    /** Item n spans from bounds[n], or the comma there, to bounds[n + 1]. */
    int[] bounds;

    int remembered;
    int itemStart;

    OpenList(@Nullable OpenList outer, boolean ofRows, int depth, int start) {
      this.outer = outer;
      this.ofRows = ofRows;
      this.depth = depth;
      this.bounds = new int[] {start, start};
      this.itemStart = start;
    }
  }

  private final StringBuilder out;
  private @Nullable OpenList innermost;
  private int lastSubquery = -1;
  private boolean keepsDistinctRows;

  ListFolder(StringBuilder out) {
    this.out = out;
  }

  void startStatement(Keyword first) {
    innermost = null;
    // A call in any row makes a bare VALUES more than a health check.
    keepsDistinctRows = first == Keyword.VALUES;
  }

  void openRows(int depth) {
    innermost = new OpenList(innermost, true, depth, out.length());
  }

  void openItems(int depth) {
    innermost = new OpenList(innermost, false, depth, out.length());
  }

  void word(Keyword keyword, int depth) {
    boolean startsQuery = keyword == Keyword.SELECT || keyword == Keyword.TABLE;
    if (startsQuery) {
      lastSubquery = out.length();
    }
    OpenList list = innermost;
    if (list != null
        && list.depth == depth
        && (list.ofRows ? keyword != Keyword.ROW : startsQuery || keyword == Keyword.VALUES)) {
      innermost = list.outer;
    }
  }

  void beforeComma(int depth) {
    OpenList list = innermost;
    if (list == null || list.depth != depth) {
      return;
    }
    if (!list.ofRows) {
      endItem(list);
    } else if (list.remembered == 0 || list.itemStart != out.length()) {
      innermost = list.outer; // Not rows after all, as after a column named "value".
    }
  }

  void beforeClosing(int depth) {
    while (innermost != null && innermost.depth >= depth) {
      if (!innermost.ofRows) {
        endItem(innermost);
      }
      innermost = innermost.outer;
    }
  }

  void afterClosing(int depth) {
    OpenList list = innermost;
    if (list == null || !list.ofRows || list.depth != depth) {
      return;
    }
    if (isRow(list)) {
      endItem(list);
    } else {
      innermost = list.outer;
    }
  }

  /** False for the parentheses in {@code value = (1)} or {@code VALUES(a) + (b)}. */
  private boolean isRow(OpenList list) {
    boolean first = list.remembered == 0;
    if (!first && out.charAt(list.itemStart) != ',') {
      return false;
    }
    char opening = out.charAt(list.itemStart + (first ? 0 : COMMA_LENGTH));
    return opening == '(' || Chars.lower(opening) == 'r';
  }

  private void endItem(OpenList list) {
    boolean isPlainRow = list.ofRows && !keepsDistinctRows && lastSubquery < list.itemStart;
    if (list.remembered > 0 && (isPlainRow || repeatsEarlierItem(list))) {
      out.setLength(list.itemStart);
      lastSubquery = Math.min(lastSubquery, list.itemStart - 1);
      return;
    }
    if (list.remembered < REMEMBERED_ITEMS) {
      if (list.remembered == 1) {
        list.bounds = Arrays.copyOf(list.bounds, REMEMBERED_ITEMS + 1);
      }
      list.bounds[++list.remembered] = out.length();
    }
    list.itemStart = out.length();
  }

  private boolean repeatsEarlierItem(OpenList list) {
    int start = list.itemStart + COMMA_LENGTH;
    for (int item = 0; item < list.remembered; item++) {
      int earlier = list.bounds[item] + (item == 0 ? 0 : COMMA_LENGTH);
      if (list.bounds[item + 1] - earlier == out.length() - start && sameTokens(earlier, start)) {
        return true;
      }
    }
    return false;
  }

  /** Compares what is written from {@code start} on with an earlier place, as a digest would. */
  private boolean sameTokens(int earlier, int start) {
    boolean quoted = false;
    for (int i = 0; start + i < out.length(); i++) {
      char a = out.charAt(earlier + i);
      char b = out.charAt(start + i);
      quoted = a != Shape.END && (quoted || a == Shape.QUOTED_NAME);
      // A subquery's table names may be case-sensitive even without quotes.
      boolean exact = quoted || lastSubquery >= start;
      if (exact ? a != b : Chars.lower(a) != Chars.lower(b)) {
        return false;
      }
    }
    return true;
  }
}
