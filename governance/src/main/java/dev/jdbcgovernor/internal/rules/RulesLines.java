package dev.jdbcgovernor.internal.rules;

import dev.jdbcgovernor.rules.Rules;
import java.io.IOException;
import java.io.UncheckedIOException;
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
      section(root, RuleKeys.WAREHOUSES).forEach(this::addQueues);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Takes a warehouse, a queue and perhaps a classifier. Returns 0 for what is not written. */
  int of(String... names) {
    return lines.getOrDefault(key(names), 0);
  }

  private void addQueues(String warehouse, YamlNode owner) {
    for (Map.Entry<String, YamlNode> queue : section(owner, RuleKeys.QUEUES).entrySet()) {
      lines.put(key(warehouse, queue.getKey()), queue.getValue().line());
      section(queue.getValue(), RuleKeys.CLASSIFIERS)
          .forEach((name, node) -> lines.put(key(warehouse, queue.getKey(), name), node.line()));
    }
  }

  private static Map<String, YamlNode> section(YamlNode owner, String name) {
    YamlNode section =
        owner.yamlEntries(name, key -> Vocabulary.isSameWord(key, name) ? name : key).get(name);
    return section == null ? Map.of() : section.yamlEntries(name, key -> key);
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
