package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.BitSet;

/** Says whether each UPDATE and DELETE in a statement has a WHERE of its own, not a subquery's. */
final class WhereClauses {
  private WhereClauses() {}

  static void addTo(SqlCommand command) {
    Tokens tokens = command.tokens();
    // The depths at which a verb still waits for its WHERE.
    BitSet open = new BitSet();
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      boolean ends = tokens.nesting(i) < 0 || tokens.is(i, ";");
      if (open.get(depth) && (ends || (tokens.is(i, "where") && !tokens.isAny(i - 1, ".", "as")))) {
        command.with(ends ? Trait.WRITES_WITHOUT_WHERE : Trait.WRITES_WITH_WHERE);
        open.clear(depth);
      } else if (startsUpdateOrDelete(tokens, i)) {
        open.set(depth);
      }
      depth = Math.max(0, depth + tokens.nesting(i));
    }
    if (!open.isEmpty()) {
      command.with(Trait.WRITES_WITHOUT_WHERE);
    }
  }

  /** An action of a MERGE has that one's condition. */
  private static boolean startsUpdateOrDelete(Tokens tokens, int i) {
    return tokens.isAny(i, "update", "delete")
        && DmlTargets.startsWrite(tokens, i)
        && !(tokens.is(i - 1, "then") && tokens.is(0, "merge"));
  }
}
