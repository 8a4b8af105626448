package dev.jdbcgovernor.internal.parser.walk;

import dev.jdbcgovernor.internal.parser.lexer.Tokens;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The nesting of a query, and the tokens that only make it longer or deeper: repeated terms, and
 * parentheses that do no more than group. Dropping those changes what an expression computes, but
 * not which tables and columns it uses.
 */
final class Outline {
  /** Grouping parentheses are kept to this depth, so that ordinary queries are left alone. */
  private static final int KEPT_DEPTH = 4;

  private static final int NONE = -1;

  private final Tokens tokens;
  private final int[] enclosing;
  private final int[] closing;
  private final BitSet dropped = new BitSet();

  Outline(Tokens tokens) {
    this.tokens = tokens;
    this.enclosing = new int[tokens.size()];
    this.closing = new int[tokens.size()];
    matchParentheses();
    dropParentheses();
    for (String separator : List.of("or", "and", "when", "union")) {
      dropRepeats(separator);
    }
  }

  boolean isDropped(int i) {
    return dropped.get(i);
  }

  /** The parenthesis or bracket that is open at a token, or -1. A closing one is inside. */
  int enclosing(int i) {
    return enclosing[i];
  }

  /** The index of the token that closes the one at {@code opening}, or the size. */
  int closing(int opening) {
    return closing[opening];
  }

  private void matchParentheses() {
    Arrays.fill(closing, tokens.size());
    int open = NONE;
    for (int i = 0; i < tokens.size(); i++) {
      enclosing[i] = open;
      if (tokens.nesting(i) > 0) {
        open = i;
      } else if (tokens.nesting(i) < 0 && open != NONE) {
        closing[open] = i;
        open = enclosing[open];
      }
    }
  }

  private void dropParentheses() {
    BitSet needed = new BitSet();
    for (int i = 0; i < tokens.size(); i++) {
      if (enclosing[i] != NONE && isStructural(i)) {
        needed.set(enclosing[i]);
      }
    }
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      depth += tokens.nesting(i);
      if (depth > KEPT_DEPTH && tokens.is(i, "(") && !needed.get(i) && onlyGroups(i)) {
        dropped.set(i);
        dropped.set(closing[i]);
      }
    }
  }

  private boolean isStructural(int i) {
    return tokens.isAny(
        i,
        ",",
        "select",
        "values",
        "table",
        "with",
        "join",
        "union",
        "except",
        "intersect",
        "order",
        "limit");
  }

  /** Whether the neighbours on both sides bind less tightly than anything inside could. */
  private boolean onlyGroups(int opening) {
    int end = closing[opening];
    if (end == opening + 1 || end == tokens.size()) {
      return false;
    }
    boolean betweenConditions =
        tokens.isAny(opening - 1, "(", "and", "or", "where", "when")
            && tokens.isAny(end + 1, ")", "and", "or", "then");
    boolean inArithmetic =
        (tokens.is(opening - 1, "(") || isArithmetic(opening - 1))
            && (tokens.is(end + 1, ")") || isArithmetic(end + 1));
    return betweenConditions || inArithmetic;
  }

  private boolean isArithmetic(int i) {
    return tokens.isAny(i, "+", "-", "*", "/", "||");
  }

  /** Of {@code OR x OR x OR}, drops the second {@code OR x}. */
  private void dropRepeats(String separator) {
    // By the enclosing parenthesis: where the separator was last seen, and the term that it ended.
    Map<Integer, Integer> lastSeen = new HashMap<>();
    Map<Integer, Tokens> lastTerm = new HashMap<>();
    for (int i = 0; i < tokens.size(); i++) {
      Integer start = tokens.is(i, separator) ? lastSeen.put(enclosing[i], i) : null;
      if (start != null) {
        Tokens term = tokens.slice(start, i);
        if (term.equals(lastTerm.put(enclosing[i], term))) {
          dropped.set(start, i);
        }
      }
    }
  }
}
