package dev.jdbcgovernor.internal.runtime;

/**
 * One member's rules.
 *
 * @param version 0 unless they are the fleet's
 * @param problem why they may not be the latest, or empty
 */
public record RulesInForce(long version, String problem) {
  /** Has each member fetch the fleet's rules, and put its own back if Redis has lost them. */
  public static final Question<String, RulesInForce> QUESTION =
      new Question<>("rules", String.class, RulesInForce.class, false);
}
