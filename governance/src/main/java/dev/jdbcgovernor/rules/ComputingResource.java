package dev.jdbcgovernor.rules;

import java.util.Locale;

/** Where the statements of a queue run. */
public enum ComputingResource {
  /** On the connection's own server, under the queue's limits. The default. */
  LOCAL,
  /** On the second endpoint, {@code governor.serverless_url}, where a statement can move there. */
  SERVERLESS;

  /** Returns the name as the rules file spells it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
