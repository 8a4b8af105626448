package dev.jdbcgovernor.internal.rules;

import dev.jdbcgovernor.rules.ClassifierRules;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.TableRules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Says in one line how two versions of the rules differ. */
public final class RulesDiff {
  private static final int MAX_CHANGES = 100;
  private static final String UNSET = "unset";

  /** One part of the rules. A new part is described by where it departs from its defaults. */
  private record Part(Map<String, String> properties, Map<String, String> defaults) {}

  private RulesDiff() {}

  /** Blocks come first, so that they are named however much else has changed. */
  public static String describe(Rules before, Rules after) {
    List<String> changes = new ArrayList<>();
    for (String digest : keysOf(before.blocks(), after.blocks())) {
      Instant until = after.blocks().get(digest);
      if (until == null) {
        changes.add("digest " + digest + " is no longer blocked");
      } else if (!until.equals(before.blocks().get(digest))) {
        changes.add("digest " + digest + " is blocked until " + until);
      }
    }
    Map<String, Part> oldParts = partsOf(before);
    Map<String, Part> newParts = partsOf(after);
    for (String name : keysOf(oldParts, newParts)) {
      Part was = oldParts.get(name);
      Part is = newParts.get(name);
      if (is == null) {
        changes.add("removed " + name);
      } else if (was == null) {
        changes.add("added " + name + settingsOf(is));
      } else if (!was.equals(is)) {
        changes.add("changed " + name + differences(was.properties(), is.properties()));
      }
    }
    int more = changes.size() - MAX_CHANGES;
    return changes.stream().limit(MAX_CHANGES).collect(Collectors.joining("; "))
        + (more > 0 ? "; and " + more + " more" : "");
  }

  private static String settingsOf(Part part) {
    List<String> settings =
        part.properties().entrySet().stream()
            .filter(entry -> !entry.getValue().equals(part.defaults().get(entry.getKey())))
            .map(entry -> entry.getKey() + " " + entry.getValue())
            .toList();
    return settings.isEmpty() ? "" : " (" + String.join(", ", settings) + ")";
  }

  private static String differences(Map<String, String> was, Map<String, String> is) {
    return keysOf(was, is).stream()
        .filter(key -> !Objects.equals(was.get(key), is.get(key)))
        .map(
            key ->
                key
                    + " from "
                    + was.getOrDefault(key, UNSET)
                    + " to "
                    + is.getOrDefault(key, UNSET))
        .collect(Collectors.joining(", ", " (", ")"));
  }

  private static Map<String, Part> partsOf(Rules rules) {
    Map<String, Part> parts = new LinkedHashMap<>();
    String logMinDuration = Long.toString(rules.logMinDurationMs());
    parts.put(
        "settings",
        new Part(Map.of(RuleKeys.LOG_MIN_DURATION_MS.name(), logMinDuration), Map.of()));
    OptionalInt reserve = rules.poolReserve();
    String reserveText = reserve.isPresent() ? Integer.toString(reserve.getAsInt()) : "auto";
    parts.put("pool", new Part(Map.of(RuleKeys.RESERVE.name(), reserveText), Map.of()));
    parts.put("statistics", new Part(rules.statistics().properties(), Map.of()));
    Map<String, String> queueDefaults = defaultsOf(RuleKeys.QUEUE);
    Map<String, String> classifierDefaults = defaultsOf(RuleKeys.CLASSIFIER);
    for (WarehouseRules warehouse : rules.warehouses().values()) {
      parts.put("warehouse " + warehouse.name(), new Part(Map.of(), Map.of()));
      for (QueueRules queue : warehouse.queues().values()) {
        String path = warehouse.name() + "." + queue.name();
        parts.put("queue " + path, new Part(queue.properties(), queueDefaults));
        for (ClassifierRules classifier : queue.classifiers().values()) {
          parts.put(
              "classifier " + path + "." + classifier.name(),
              new Part(propertiesOf(classifier), classifierDefaults));
        }
      }
    }
    for (TableRules table : rules.tables().values()) {
      parts.put("table " + table.pattern(), new Part(table.properties(), Map.of()));
    }
    return parts;
  }

  private static Map<String, String> propertiesOf(ClassifierRules classifier) {
    Map<String, String> properties = new TreeMap<>();
    properties.put(RuleKeys.PRIORITY.name(), Integer.toString(classifier.priority()));
    classifier
        .conditions()
        .forEach((condition, values) -> properties.put(condition.key(), values.toString()));
    return properties;
  }

  private static Map<String, String> defaultsOf(List<Key<?>> keys) {
    return new Section.Builder(keys, "the rules").build().asText();
  }

  private static Set<String> keysOf(Map<String, ?> first, Map<String, ?> second) {
    Set<String> keys = new LinkedHashSet<>(first.keySet());
    keys.addAll(second.keySet());
    return keys;
  }
}
