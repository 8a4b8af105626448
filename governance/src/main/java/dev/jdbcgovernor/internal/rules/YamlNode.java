package dev.jdbcgovernor.internal.rules;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** A node to be read in the shape that the rules expect. Any other is a {@link ProblemAtLine}. */
record YamlNode(Node node) {
  /** One pair of a mapping. {@code name} is the key in its one spelling. */
  record Entry(String name, YamlNode key, YamlNode value) {}

  boolean isNull() {
    return isPlain(YamlDialect.NULLS);
  }

  /** Returns a scalar's text. {@code what} names the node in messages. */
  String text(String what) {
    if (isNull()) {
      throw problem(what + " needs a value");
    }
    if (node instanceof ScalarNode scalar) {
      return scalar.getValue();
    }
    throw wrongShape(what, "a single value");
  }

  /** Returns a list's items, or else this node alone. */
  List<YamlNode> items() {
    return node instanceof SequenceNode sequence
        ? sequence.getValue().stream().map(YamlNode::new).toList()
        : List.of(this);
  }

  /**
   * Returns a mapping's own entries, then those that it merges with {@code <<} and does not
   * override. The library's merging would not see a repeated key, or one in another spelling.
   *
   * @param spelling checks a key and gives it its one spelling
   */
  Collection<Entry> entries(String what, UnaryOperator<String> spelling) {
    if (isNull()) {
      return List.of();
    }
    if (!(node instanceof MappingNode mapping)) {
      throw wrongShape(what, "a mapping of \"key: value\" entries");
    }
    Map<String, Entry> entries = new LinkedHashMap<>();
    List<YamlNode> merged = new ArrayList<>();
    for (NodeTuple pair : mapping.getValue()) {
      var key = new YamlNode(pair.getKeyNode());
      var value = new YamlNode(pair.getValueNode());
      if (key.isPlain(YamlDialect.MERGE_KEY)) {
        merged.addAll(value.items());
        continue;
      }
      String name = key.blame(() -> spelling.apply(key.text("a key in " + what)));
      Entry first = entries.putIfAbsent(name, new Entry(name, key, value));
      if (first != null) {
        throw key.problem(
            "repeated key \"%s\" in %s; the first is on line %s"
                .formatted(name, what, first.key().line()));
      }
    }
    for (YamlNode source : merged) {
      source.entries(what, spelling).forEach(entry -> entries.putIfAbsent(entry.name(), entry));
    }
    return entries.values();
  }

  /** Runs a step, and reports an argument that it refuses at this node's line. */
  <T> T blame(Supplier<T> step) {
    try {
      return step.get();
    } catch (IllegalArgumentException e) {
      throw problem(String.valueOf(e.getMessage()));
    }
  }

  ProblemAtLine problem(String message) {
    return new ProblemAtLine(line(), message);
  }

  int line() {
    return ProblemAtLine.lineOf(node.getStartMark());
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
    return problem(what + " must be " + expected + ", not " + found);
  }
}
