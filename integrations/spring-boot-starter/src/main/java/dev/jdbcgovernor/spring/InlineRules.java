package dev.jdbcgovernor.spring;

import static dev.jdbcgovernor.spring.PropertyNode.letters;

import dev.jdbcgovernor.rules.ClassifierRules;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.TableRules;
import dev.jdbcgovernor.rules.WarehouseRules;
import dev.jdbcgovernor.spring.PropertyNode.Written;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Walks properties into the rules' builders. It knows the shape; they check keys and values. */
final class InlineRules {
  /** The top-level keys of a rules file. */
  static final List<String> KEYS =
      List.of("queues", "warehouses", "tables", "statistics", "blocks", "log_min_duration_ms");

  private static final Pattern COMMA_OUTSIDE_QUOTES =
      Pattern.compile(",(?=(?:[^\"]*+\"[^\"]*+\")*+[^\"]*+$)");

  private InlineRules() {}

  static Rules of(List<PropertyNode> sections) {
    Rules.Builder rules = Rules.builder();
    for (PropertyNode section : sections) {
      switch (letters(section.name())) {
        case "queues" -> define(section, rules::queue, InlineRules::queue);
        case "warehouses" -> define(section, rules::warehouse, InlineRules::warehouse);
        case "tables" -> define(section, rules::table, InlineRules::table);
        case "blocks" -> each(section, block -> rules.block(block.name(), endOf(block)));
        case "statistics" ->
            rules.statistics(
                statistics -> each(section, key -> statistics.set(key.name(), key.text())));
        default -> section.blame(key -> rules.set(key.name(), key.text()));
      }
    }
    try {
      return rules.build();
    } catch (IllegalArgumentException betweenQueues) {
      throw new InvalidConfiguration("governor.queues: " + betweenQueues.getMessage());
    }
  }

  private static void warehouse(PropertyNode node, WarehouseRules.Builder warehouse) {
    for (PropertyNode key : node.entries()) {
      if (!key.is("queues")) {
        throw key.problem(
            "a warehouse has one key, \"queues\"; a name with dots goes in brackets, as in \"[eu.west]\"");
      }
      define(key, warehouse::queue, InlineRules::queue);
    }
  }

  private static void queue(PropertyNode node, QueueRules.Builder queue) {
    each(
        node,
        key -> {
          if (key.is("classifiers")) {
            define(key, queue::classifier, InlineRules::classifier);
          } else {
            queue.set(key.name(), key.text());
          }
        });
  }

  private static void classifier(PropertyNode node, ClassifierRules.Builder classifier) {
    each(
        node,
        key -> {
          for (Condition condition : Condition.values()) {
            if (key.is(condition.key())) {
              classifier.condition(condition, valuesOf(key));
              return;
            }
          }
          property(key, classifier);
        });
  }

  /** The builder's advice on an unknown key leaves the conditions out. */
  private static void property(PropertyNode key, ClassifierRules.Builder classifier) {
    if (!key.is("priority") && key.children().isEmpty()) {
      throw key.problem(
          "unknown key \"%s\"; expected one of priority, %s"
              .formatted(
                  key.name(),
                  Arrays.stream(Condition.values())
                      .map(Condition::key)
                      .collect(Collectors.joining(", "))));
    }
    classifier.set(key.name(), key.text());
  }

  private static void table(PropertyNode node, TableRules.Builder table) {
    each(node, key -> table.set(key.name(), key.text()));
  }

  /** A list, or as in any Spring property, a text with commas. */
  private static String[] valuesOf(PropertyNode condition) {
    for (Written written : condition.values()) {
      boolean isFlag = written.value() instanceof Boolean && condition.is("has_where");
      if (!(written.value() instanceof String) && !isFlag) {
        throw new InvalidConfiguration(
            written.place()
                + ": YAML has read this as a number or a boolean, which may have changed it; put it"
                + " in quotes");
      }
    }
    return condition.values().stream()
        .flatMap(
            written ->
                Arrays.stream(
                    COMMA_OUTSIDE_QUOTES.split(
                        written.value().toString(), written.isItem() ? 1 : -1)))
        .map(String::strip)
        .toArray(String[]::new);
  }

  private static Instant endOf(PropertyNode block) {
    try {
      return Instant.parse(block.text());
    } catch (DateTimeParseException e) {
      throw block.problem(
          "it must be a date and time with its offset, such as 2030-01-31T18:00:00Z");
    }
  }

  /** Reads a section whose keys are names of the user's choosing, each with its definition. */
  private static <B> void define(
      PropertyNode section,
      BiConsumer<String, Consumer<B>> add,
      BiConsumer<PropertyNode, B> definition) {
    each(section, entry -> add.accept(entry.name(), builder -> definition.accept(entry, builder)));
  }

  private static void each(PropertyNode mapping, Consumer<PropertyNode> step) {
    mapping.entries().forEach(entry -> entry.blame(step));
  }
}
