package dev.jdbcgovernor.rules;

import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;

/** Names of warehouses, queues and classifiers keep their spelling and compare without case. */
final class RuleNames {
  private RuleNames() {}

  static <T> NavigableMap<String, T> newMap() {
    return new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  }

  static <T> Map<String, T> immutableCopy(SortedMap<String, T> byName) {
    return Collections.unmodifiableMap(new TreeMap<>(byName));
  }

  /** Returns the name without surrounding space, if it is fit for one more entry of the map. */
  static String requireNew(String kind, String written, Map<String, ?> defined) {
    String name = written.strip();
    if (name.isEmpty() || name.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException("a " + kind + " needs a name of one line");
    }
    if (defined.containsKey(name)) {
      throw new IllegalArgumentException(
          describe(kind, name) + " is defined twice (letter case does not tell names apart)");
    }
    return name;
  }

  /** Gives a built-in name its one spelling, so that callers may compare it with equals. */
  static String spellAs(String builtIn, String name) {
    return name.equalsIgnoreCase(builtIn) ? builtIn : name;
  }

  static String describe(String kind, String name) {
    return kind + " \"" + name + '"';
  }
}
