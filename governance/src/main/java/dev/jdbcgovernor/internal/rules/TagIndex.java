package dev.jdbcgovernor.internal.rules;

import dev.jdbcgovernor.rules.ClassifierRules;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The tags that a warehouse's rules ask about. It reduces a statement's tags, of which there may be
 * millions, to the values of conditions that they meet, which are few enough to key a cache.
 */
public final class TagIndex {
  private final Set<String> keys = new HashSet<>();

  /** By key and value without regard to case, so that a thousand tenants cost what one does. */
  private final Map<TagPattern, List<TagPattern>> whole = new HashMap<>();

  private final List<TagPattern> withWildcard = new ArrayList<>();

  TagIndex(WarehouseRules warehouse) {
    Set<String> values = new HashSet<>();
    for (QueueRules queue : warehouse.queues().values()) {
      queue
          .fairBy()
          .map(FairBy::parse)
          .map(FairBy::tag)
          .filter(tag -> !tag.isEmpty())
          .ifPresent(keys::add);
      for (ClassifierRules classifier : queue.classifiers().values()) {
        values.addAll(classifier.conditions().getOrDefault(Condition.TAG, Set.of()));
      }
    }
    values.forEach(value -> add(TagPattern.parse(new WrittenValue("tag", value, "a classifier"))));
  }

  /** Then no statement's tags are read. */
  public boolean isEmpty() {
    return keys.isEmpty();
  }

  /** The keys that matter, in lower case. */
  public Set<String> keys() {
    return keys;
  }

  /** Returns the values of {@code tag} conditions that these tags meet. */
  public Set<String> matching(Map<String, String> tags) {
    Set<String> met = new HashSet<>();
    tags.forEach(
        (key, value) -> {
          for (List<TagPattern> candidates :
              List.of(whole.getOrDefault(folded(key, value), List.of()), withWildcard)) {
            for (TagPattern pattern : candidates) {
              if (pattern.key().equals(key) && pattern.value().matches(value)) {
                met.add(pattern.toString());
              }
            }
          }
        });
    return met;
  }

  private void add(TagPattern pattern) {
    keys.add(pattern.key());
    if (pattern.value().hasWildcard()) {
      withWildcard.add(pattern);
    } else {
      whole
          .computeIfAbsent(folded(pattern.key(), pattern.value().text()), key -> new ArrayList<>())
          .add(pattern);
    }
  }

  private static TagPattern folded(String key, String value) {
    return new TagPattern(key, NamePattern.anyCaseOf(value));
  }
}
