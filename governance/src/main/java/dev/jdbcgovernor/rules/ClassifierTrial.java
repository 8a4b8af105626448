package dev.jdbcgovernor.rules;

import java.util.List;

/**
 * Why one classifier matches a statement, or does not.
 *
 * @param queue where the classifier sends what it matches
 * @param classifier its name
 * @param priority its priority
 * @param matches whether it has conditions, and they all hold
 * @param conditions each that it has
 */
public record ClassifierTrial(
    String queue, String classifier, int priority, boolean matches, List<Check> conditions) {

  /**
   * One condition, tried on a statement.
   *
   * @param condition which one
   * @param wanted the classifier's values, sorted
   * @param actual the statement's values, sorted
   * @param holds whether the statement meets it
   */
  public record Check(
      Condition condition, List<String> wanted, List<String> actual, boolean holds) {}
}
