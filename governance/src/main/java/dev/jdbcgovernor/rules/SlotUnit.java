package dev.jdbcgovernor.rules;

import java.util.Locale;

/** What takes one slot of a queue. */
public enum SlotUnit {
  /** A statement does, while it runs. The default. */
  STATEMENT,
  /** A connection of a wrapped pool does, from {@code getConnection()} until it is closed. */
  CONNECTION;

  /** Returns the name as the rules file spells it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
