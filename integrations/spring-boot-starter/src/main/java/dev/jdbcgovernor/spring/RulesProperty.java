package dev.jdbcgovernor.spring;

import static java.util.stream.Collectors.joining;

import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.RulesNode;
import dev.jdbcgovernor.spring.PropertyNode.Written;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A property as a node of the rules' tree.
 *
 * @param parent null for the root and for a list's item
 */
record RulesProperty(PropertyNode node, @Nullable PropertyNode parent) implements RulesNode {
  private static final Pattern COMMA_OUTSIDE_QUOTES =
      Pattern.compile(",(?=(?:[^\"]*+\"[^\"]*+\")*+[^\"]*+$)");

  @Override
  public Map<String, RulesNode> entries(String what, UnaryOperator<String> spelling) {
    Map<String, RulesNode> entries = new LinkedHashMap<>();
    for (PropertyNode child : node.entries()) {
      try {
        entries.put(spelling.apply(child.name()), new RulesProperty(child, node));
      } catch (IllegalArgumentException refused) {
        throw child.problem(adviceOn(child, String.valueOf(refused.getMessage())));
      }
    }
    return entries;
  }

  /** A list, or as in any Spring property, a text with commas. */
  @Override
  public List<RulesNode> items() {
    List<RulesNode> items = new ArrayList<>();
    for (Written written : node.values()) {
      boolean isFlag = written.value() instanceof Boolean && node.is(Condition.HAS_WHERE.key());
      if (!(written.value() instanceof String) && !isFlag) {
        throw new InvalidConfiguration(
            written.place()
                + ": YAML has read this as a number or a boolean, which may have changed it; put it"
                + " in quotes");
      }
      int limit = written.isItem() ? 1 : -1;
      for (String text : COMMA_OUTSIDE_QUOTES.split(written.value().toString(), limit)) {
        PropertyNode item = new PropertyNode(node.name(), written.place());
        item.put(new Written(text.strip(), true, written.rank(), written.place()));
        items.add(new RulesProperty(item, null));
      }
    }
    return items;
  }

  @Override
  public String text(String what) {
    return node.text();
  }

  @Override
  public InvalidConfiguration problem(String message) {
    return node.problem(message);
  }

  /** Spring splits a name at its dots, so an unknown key may be the second half of a name. */
  private String adviceOn(PropertyNode key, String refusal) {
    if (parent != null && parent.is("warehouses")) {
      return "a warehouse has one key, \"queues\"; a name with dots goes in brackets, as in \"[eu.west]\"";
    }
    if (!key.children().isEmpty()) {
      return refusal + " (a name with dots goes in brackets, as in \"[daily.reports]\")";
    }
    if (parent != null && parent.is("classifiers")) {
      return "unknown key \"%s\"; expected one of priority, %s"
          .formatted(
              key.name(),
              Arrays.stream(Condition.values()).map(Condition::key).collect(joining(", ")));
    }
    return refusal;
  }
}
