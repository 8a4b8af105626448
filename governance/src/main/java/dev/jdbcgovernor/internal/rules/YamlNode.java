package dev.jdbcgovernor.internal.rules;

import dev.jdbcgovernor.rules.RulesNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * A YAML value with its key. It reports mistakes as a {@link ProblemAtLine}.
 *
 * @param key the node itself for the root and for a list's item, which have no key
 */
record YamlNode(Node key, Node node) implements RulesNode {
  YamlNode(Node node) {
    this(node, node);
  }

  boolean isNull() {
    return isPlain(YamlDialect.NULLS);
  }

  @Override
  public String text(String what) {
    if (isNull()) {
      throw problemInValue(what + " needs a value");
    }
    if (node instanceof ScalarNode scalar) {
      return scalar.getValue();
    }
    throw wrongShape(what, "a single value");
  }

  @Override
  public List<RulesNode> items() {
    return isNull() ? List.of() : List.copyOf(yamlItems());
  }

  @Override
  public Map<String, RulesNode> entries(String what, UnaryOperator<String> spelling) {
    return Collections.unmodifiableMap(yamlEntries(what, spelling));
  }

  /**
   * Returns a mapping's own entries, then those that it merges with {@code <<} and does not
   * override. The library's merging would not see a repeated key, or one in another spelling.
   */
  Map<String, YamlNode> yamlEntries(String what, UnaryOperator<String> spelling) {
    if (isNull()) {
      return Map.of();
    }
    if (!(node instanceof MappingNode mapping)) {
      throw wrongShape(what, "a mapping of \"key: value\" entries");
    }
    Map<String, YamlNode> entries = new LinkedHashMap<>();
    List<YamlNode> merged = new ArrayList<>();
    for (NodeTuple pair : mapping.getValue()) {
      var value = new YamlNode(pair.getKeyNode(), pair.getValueNode());
      if (new YamlNode(value.key).isPlain(YamlDialect.MERGE_KEY)) {
        merged.addAll(value.yamlItems());
        continue;
      }
      String name = value.spellKey(what, spelling);
      YamlNode first = entries.putIfAbsent(name, value);
      if (first != null) {
        throw value.problem(
            "repeated key \"%s\" in %s; the first is on line %s"
                .formatted(name, what, first.line()));
      }
    }
    merged.forEach(source -> source.yamlEntries(what, spelling).forEach(entries::putIfAbsent));
    return entries;
  }

  @Override
  public ProblemAtLine problem(String message) {
    return new ProblemAtLine(line(), message);
  }

  /** Returns the line of the key. */
  int line() {
    return ProblemAtLine.lineOf(key.getStartMark());
  }

  private List<YamlNode> yamlItems() {
    return node instanceof SequenceNode sequence
        ? sequence.getValue().stream().map(YamlNode::new).toList()
        : List.of(new YamlNode(node));
  }

  private String spellKey(String what, UnaryOperator<String> spelling) {
    try {
      return spelling.apply(new YamlNode(key).text("a key in " + what));
    } catch (IllegalArgumentException refused) {
      throw problem(String.valueOf(refused.getMessage()));
    }
  }

  private ProblemAtLine problemInValue(String message) {
    return new ProblemAtLine(node.getStartMark(), message);
  }

  private boolean isPlain(Set<String> spellings) {
    return node instanceof ScalarNode scalar
        && scalar.isPlain()
        && spellings.contains(scalar.getValue());
  }

  private ProblemAtLine wrongShape(String what, String expected) {
    String found =
        node instanceof ScalarNode
            ? "a single value"
            : node instanceof SequenceNode ? "a list" : "a mapping";
    return problemInValue(what + " must be " + expected + ", not " + found);
  }
}
