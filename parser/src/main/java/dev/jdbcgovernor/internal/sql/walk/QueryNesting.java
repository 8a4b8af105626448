package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The nesting of a query, and the tokens that only make it longer or deeper: repeated terms, and
 * parentheses that do no more than group. Dropping those changes what an expression computes, but
 * not which tables and columns it uses.
 */
final class QueryNesting {
  /** Grouping parentheses are kept to this depth, so that ordinary queries are left alone. */
  private static final int KEPT_DEPTH = 4;

  private static final int MAX_REPEATED_TOKENS = 128;
  private static final int NONE = -1;
  private static final Set<String> BEFORE_OPERAND =
      Set.of(
          "select distinct where and or not on by having set case when then else between like returning"
              .split(" "));

  private final Tokens tokens;
  private final int[] enclosing;
  private final int[] closing;
  private final BitSet dropped = new BitSet();

  QueryNesting(Tokens tokens) {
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

  boolean isOutermost(int i) {
    return enclosing[i] == NONE;
  }

  /** Whether the token is directly inside the parentheses that follow one of these words. */
  boolean isInCall(int i, String... functions) {
    return tokens.isAny(enclosing[i] - 1, functions);
  }

  /** The index of the parenthesis that closes the group around a token, or the size. */
  int endOfGroup(int i) {
    return isOutermost(i) ? tokens.size() : closing[enclosing[i]];
  }

  /** Whether an operand, rather than an operator or a clause, must start at {@code i}. */
  boolean expectsOperand(int i) {
    if (tokens.is(i - 1, "*") && tokens.isAny(i - 2, "select", ".", ",", "returning")) {
      return false;
    }
    return tokens.isOperator(i - 1)
        || tokens.isAny(i - 1, "(", "[", ",")
        || (tokens.isWord(i - 1)
            && !tokens.is(i - 2, ".")
            && BEFORE_OPERAND.contains(tokens.word(i - 1)));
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
        tokens.isAny(opening - 1, "(", "and", "or", "not", "where", "when")
            && tokens.isAny(end + 1, ")", "and", "or", "then");
    boolean inArithmetic =
        (tokens.is(opening - 1, "(") || isArithmetic(opening - 1))
            && (tokens.is(end + 1, ")") || isArithmetic(end + 1));
    return betweenConditions || inArithmetic;
  }

  private boolean isArithmetic(int i) {
    return tokens.isAny(i, "+", "-", "*", "/", "||");
  }

  /**
   * Of {@code AND x AND x AND}, drops the second {@code AND x}. Terms of OR need not be neighbours,
   * as long as they are in one condition.
   */
  private void dropRepeats(String separator) {
    // By the enclosing parenthesis: where the separator was last seen, and the terms before that.
    Map<Integer, Integer> lastSeen = new HashMap<>();
    Map<Integer, Set<Tokens>> earlier = new HashMap<>();
    for (int i = 0; i < tokens.size(); i++) {
      Integer start = tokens.is(i, separator) ? lastSeen.put(enclosing[i], i) : null;
      if (start == null) {
        continue;
      }
      Tokens term = tokens.slice(start, i);
      Set<Tokens> terms = earlier.computeIfAbsent(enclosing[i], unused -> new HashSet<>());
      if (term.size() > MAX_REPEATED_TOKENS) {
        terms.clear();
      } else if (terms.contains(term)) {
        dropped.set(start, i);
      } else if (separator.equals("or") && leavesCondition(term)) {
        terms.clear();
      } else {
        if (!separator.equals("or")) {
          terms.clear();
        }
        terms.add(term);
      }
    }
  }

  private static boolean leavesCondition(Tokens term) {
    return term.find(0, ",", "select", "where", "having", "on", "by", "when", "then", "else", "end")
        < term.size();
  }
}
