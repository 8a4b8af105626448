package dev.jdbcgovernor.rules;

import java.util.Locale;

/** Over what a queue's limits count. */
public enum LimitScope {
  /** Over all the JVMs of the fleet, where {@code governor.fleet} is set. The default. */
  FLEET,
  /** Over this JVM alone. */
  LOCAL;

  /** Returns the name as the rules file spells it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
