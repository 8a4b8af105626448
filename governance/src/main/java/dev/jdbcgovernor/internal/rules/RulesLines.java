package dev.jdbcgovernor.internal.rules;

import dev.jdbcgovernor.internal.rules.YamlNode.Entry;
import dev.jdbcgovernor.rules.Rules;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The lines on which a valid file defines its queues and classifiers. */
final class RulesLines {
  private final Map<List<String>, Integer> lines = new HashMap<>();

  RulesLines(byte[] validContent) {
    try {
      YamlNode root = YamlComposer.compose(EncodedText.decode(validContent).text()).orElseThrow();
      addQueues(Rules.DEFAULT_WAREHOUSE, root);
      for (Entry warehouse : section(root, RuleKeys.WAREHOUSES)) {
        addQueues(warehouse.name(), warehouse.value());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Takes a warehouse, a queue and perhaps a classifier. Returns 0 for what is not written. */
  int of(String... names) {
    return lines.getOrDefault(key(names), 0);
  }

  private void addQueues(String warehouse, YamlNode owner) {
    for (Entry queue : section(owner, RuleKeys.QUEUES)) {
      lines.put(key(warehouse, queue.name()), queue.key().line());
      for (Entry classifier : section(queue.value(), RuleKeys.CLASSIFIERS)) {
        lines.put(key(warehouse, queue.name(), classifier.name()), classifier.key().line());
      }
    }
  }

  private static Collection<Entry> section(YamlNode owner, String name) {
    return owner.entries(name, key -> Vocabulary.isSameWord(key, name) ? name : key).stream()
        .filter(entry -> entry.name().equals(name))
        .flatMap(entry -> entry.value().entries(name, key -> key).stream())
        .toList();
  }

  /** Only the built-in names are ever spelled otherwise than the file has them. */
  private static List<String> key(String... names) {
    return List.of(names).stream()
        .map(String::strip)
        .map(
            name -> name.equalsIgnoreCase(Rules.DEFAULT_WAREHOUSE) ? Rules.DEFAULT_WAREHOUSE : name)
        .map(name -> name.equalsIgnoreCase(Rules.DEFAULT_QUEUE) ? Rules.DEFAULT_QUEUE : name)
        .toList();
  }
}
