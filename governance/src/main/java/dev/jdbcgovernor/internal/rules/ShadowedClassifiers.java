package dev.jdbcgovernor.internal.rules;

import dev.jdbcgovernor.rules.ClassifierRules;
import dev.jdbcgovernor.rules.Condition;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the classifiers whose every statement is taken by those that are tried earlier.
 *
 * <p>A classifier stands for each combination of one value of each of its conditions. It is
 * shadowed if every combination has an earlier classifier that asks no more. When in doubt, it
 * counts as not shadowed.
 */
final class ShadowedClassifiers {
  /** The combinations multiply, so the search for one classifier gives up after so many steps. */
  private static final int MAX_STEPS = 100_000;

  private static final class Conditions {
    final String name;
    final Map<Condition, List<?>> values = new EnumMap<>(Condition.class);

    Conditions(ClassifierRules classifier) {
      name = classifier.name();
      classifier.conditions().forEach((key, written) -> values.put(key, parse(key, written)));
    }

    boolean accepts(Condition condition, Object value) {
      List<?> accepted = values.get(condition);
      if (accepted == null) {
        return true;
      }
      for (Object each : accepted) {
        if (covers(each, value)) {
          return true;
        }
      }
      return false;
    }
  }

  private final List<Conditions> earlier = new ArrayList<>();
  private final Set<String> shadowing = new LinkedHashSet<>();
  private int steps;

  /**
   * Takes the classifiers in the order in which they are tried, and returns those that shadow this
   * one, if any.
   */
  List<String> add(ClassifierRules classifier) {
    Conditions own = new Conditions(classifier);
    if (own.values.isEmpty()) {
      return List.of();
    }
    Set<Condition> conditions = own.values.keySet();
    List<Conditions> candidates =
        earlier.stream().filter(each -> conditions.containsAll(each.values.keySet())).toList();
    shadowing.clear();
    steps = 0;
    if (isShadowed(own, List.copyOf(conditions), candidates)) {
      return List.copyOf(shadowing);
    }
    earlier.add(own);
    return List.of();
  }

  private boolean isShadowed(Conditions own, List<Condition> open, List<Conditions> candidates) {
    if (candidates.isEmpty() || steps++ > MAX_STEPS) {
      return false;
    }
    if (open.isEmpty()) {
      shadowing.add(candidates.get(0).name);
      return true;
    }
    Condition condition = open.get(0);
    Set<List<Conditions>> tried = new HashSet<>();
    for (Object value : own.values.getOrDefault(condition, List.of())) {
      List<Conditions> left = candidates.stream().filter(c -> c.accepts(condition, value)).toList();
      if (tried.add(left) && !isShadowed(own, open.subList(1, open.size()), left)) {
        return false;
      }
    }
    return true;
  }

  private static List<?> parse(Condition condition, Set<String> values) {
    return switch (condition) {
      case USER_NAME, DB_NAME, APPLICATION_NAME -> values.stream().map(NamePattern::of).toList();
      case READ_TABLE, WRITE_TABLE ->
          values.stream().map(value -> TablePattern.parse(value, "a classifier")).toList();
      case TAG ->
          values.stream()
              .map(value -> TagPattern.parse(new WrittenValue("tag", value, "a classifier")))
              .toList();
      // These values are one demand, not alternatives.
      case STORAGE_MODE -> List.of(values);
      default -> List.copyOf(values);
    };
  }

  private static boolean covers(Object wide, Object narrow) {
    if (wide instanceof NamePattern name) {
      return name.covers((NamePattern) narrow);
    }
    if (wide instanceof TagPattern tag && narrow instanceof TagPattern other) {
      return tag.key().equals(other.key()) && tag.value().covers(other.value());
    }
    return wide instanceof TablePattern table
        ? table.covers((TablePattern) narrow)
        : wide.equals(narrow);
  }
}
