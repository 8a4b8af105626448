package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.BitSet;

/** Says whether each UPDATE and DELETE in a statement has a WHERE of its own, not a subquery's. */
final class WhereClauses {
  private WhereClauses() {}

  static void addTo(SqlCommand command, BitSet verbs) {
    Tokens tokens = command.tokens();
    // The depths at which a verb still waits for its WHERE.
    BitSet open = new BitSet();
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      boolean ends = tokens.nesting(i) < 0 || tokens.is(i, ";");
      if (open.get(depth) && (ends || (tokens.is(i, "where") && !tokens.isAny(i - 1, ".", "as")))) {
        command.with(ends ? Trait.WRITES_WITHOUT_WHERE : Trait.WRITES_WITH_WHERE);
        open.clear(depth);
      } else if (verbs.get(i) && tokens.isAny(i, "update", "delete")) {
        open.set(depth);
      }
      depth = Math.max(0, depth + tokens.nesting(i));
    }
    if (!open.isEmpty()) {
      command.with(Trait.WRITES_WITHOUT_WHERE);
    }
  }
}
