package dev.jdbcgovernor;

import java.util.List;
import java.util.Map;

/**
 * What the members of a fleet have answered.
 *
 * @param <T> a row
 * @param byMember the rows of each member that answered, in the order of their names
 * @param silent the members that did not answer in time
 * @param warnings empty only if every member has sent all its rows
 */
public record FleetView<T>(
    Map<String, List<T>> byMember, List<String> silent, List<String> warnings) {

  /**
   * Puts the members' rows together.
   *
   * @return all of them
   */
  public List<T> rows() {
    return byMember.values().stream().flatMap(List::stream).toList();
  }
}
