package dev.jdbcgovernor.internal.rules;

import static dev.jdbcgovernor.internal.rules.RuleKeys.BLOCKS;
import static dev.jdbcgovernor.internal.rules.RuleKeys.CLASSIFIERS;
import static dev.jdbcgovernor.internal.rules.RuleKeys.QUEUES;
import static dev.jdbcgovernor.internal.rules.RuleKeys.WAREHOUSES;
import static java.util.stream.Collectors.toMap;

import dev.jdbcgovernor.internal.rules.YamlNode.Entry;
import dev.jdbcgovernor.rules.ClassifierRules;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.TableRules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Walks a YAML document into the public builders. It knows the shape; they check the content. */
final class RulesReader {
  private static final String FILE = "the rules file";
  private static final String TABLES = "tables";
  private static final String STATISTICS = "statistics";

  private static final Map<String, Condition> CONDITIONS =
      Arrays.stream(Condition.values()).collect(toMap(Condition::key, condition -> condition));

  private static final Vocabulary<String> FILE_KEYS =
      keys(RuleKeys.TOP_LEVEL, Stream.of(QUEUES, WAREHOUSES, TABLES, STATISTICS, BLOCKS));
  private static final Vocabulary<String> WAREHOUSE_KEYS = keys(List.of(), Stream.of(QUEUES));
  private static final Vocabulary<String> QUEUE_KEYS = keys(RuleKeys.QUEUE, Stream.of(CLASSIFIERS));
  private static final Vocabulary<String> CLASSIFIER_KEYS =
      keys(RuleKeys.CLASSIFIER, CONDITIONS.keySet().stream().sorted());
  private static final Vocabulary<String> TABLE_KEYS = keys(RuleKeys.TABLE, Stream.empty());
  private static final Vocabulary<String> STATISTICS_KEYS =
      keys(RuleKeys.STATISTICS, Stream.empty());

  private RulesReader() {}

  /** Returns the document's rules, or throws {@link ProblemAtLine}. */
  static Rules read(Optional<YamlNode> document) {
    Collection<Entry> sections =
        document.map(root -> fields(root, FILE, FILE_KEYS)).orElse(List.of());
    // Bare headings are what is left of a file that was cut short or commented out.
    if (sections.stream().allMatch(section -> section.value().isNull())) {
      throw new ProblemAtLine(1, "the file is empty; to have no rules, write \"queues: {}\"");
    }
    Rules.Builder rules = Rules.builder();
    for (Entry section : sections) {
      switch (section.name()) {
        case QUEUES -> queues(section, rules::queue);
        case WAREHOUSES -> define(section, rules::warehouse, RulesReader::warehouse);
        case TABLES -> define(section, rules::table, RulesReader::table);
        case BLOCKS -> blocks(section, rules);
        case STATISTICS ->
            rules.statistics(
                statistics -> setAll(section, STATISTICS, STATISTICS_KEYS, statistics::set));
        default -> set(section, FILE, rules::set);
      }
    }
    return rules.build();
  }

  private static void warehouse(Entry entry, WarehouseRules.Builder warehouse) {
    for (Entry queues : fields(entry.value(), place("warehouse", entry), WAREHOUSE_KEYS)) {
      queues(queues, warehouse::queue);
    }
  }

  private static void queues(
      Entry section, BiFunction<String, Consumer<QueueRules.Builder>, ?> add) {
    List<String> names = new ArrayList<>(List.of(Rules.DEFAULT_QUEUE));
    section
        .value()
        .entries(section.name(), name -> name)
        .forEach(queue -> names.add(queue.name().strip()));
    define(section, add, (entry, queue) -> queue(entry, queue, names));
  }

  private static void queue(Entry entry, QueueRules.Builder queue, List<String> siblings) {
    String place = place("queue", entry);
    for (Entry field : fields(entry.value(), place, QUEUE_KEYS)) {
      if (field.name().equals(CLASSIFIERS)) {
        define(field, queue::classifier, RulesReader::classifier);
      } else {
        set(field, place, queue::set);
      }
      // The builder would find out only at the warehouse's end, where the line is lost.
      if (field.name().equals(RuleKeys.BIG_QUERY_QUEUE.name())) {
        set(
            field,
            place,
            (key, named) -> {
              RuleKeys.requireBigQueryQueue(named.strip(), entry.name(), siblings);
              return named;
            });
      }
    }
  }

  private static void classifier(Entry entry, ClassifierRules.Builder classifier) {
    String place = place("classifier", entry);
    for (Entry field : fields(entry.value(), place, CLASSIFIER_KEYS)) {
      Condition condition = CONDITIONS.get(field.name());
      if (condition == null) {
        set(field, place, classifier::set);
      } else if (field.value().isNull() || field.value().items().isEmpty()) {
        field.key().blame(() -> classifier.condition(condition));
      } else {
        for (YamlNode item : field.value().items()) {
          String value = item.text("an item of " + field.name() + " in " + place);
          item.blame(() -> classifier.condition(condition, value));
        }
      }
    }
  }

  private static void table(Entry entry, TableRules.Builder table) {
    setAll(entry, place("table", entry), TABLE_KEYS, table::set);
  }

  private static void blocks(Entry section, Rules.Builder rules) {
    UnaryOperator<String> digest = key -> ConditionValues.canonical(Condition.DIGEST, key, BLOCKS);
    for (Entry block : section.value().entries(BLOCKS, digest)) {
      set(
          block,
          BLOCKS,
          (key, end) -> rules.block(key, new WrittenValue(key, end.strip(), BLOCKS).instant()));
    }
  }

  /** Reads a section whose keys are names of the user's choosing, each with its definition. */
  private static <B> void define(
      Entry section, BiFunction<String, Consumer<B>, ?> add, BiConsumer<Entry, B> definition) {
    for (Entry entry : section.value().entries(section.name(), name -> name)) {
      entry.key().blame(() -> add.apply(entry.name(), added -> definition.accept(entry, added)));
    }
  }

  private static void setAll(
      Entry entry, String place, Vocabulary<String> keys, BiFunction<String, String, ?> setter) {
    fields(entry.value(), place, keys).forEach(field -> set(field, place, setter));
  }

  private static void set(Entry field, String place, BiFunction<String, String, ?> setter) {
    String value = field.value().text(field.name() + " in " + place);
    field.key().blame(() -> setter.apply(field.name(), value));
  }

  private static Collection<Entry> fields(YamlNode node, String place, Vocabulary<String> keys) {
    return node.entries(place, key -> keys.resolve(key, place));
  }

  private static String place(String kind, Entry entry) {
    return kind + " \"" + entry.name() + '"';
  }

  private static Vocabulary<String> keys(List<Key<?>> properties, Stream<String> others) {
    List<String> names = Stream.concat(properties.stream().map(Key::name), others).toList();
    return Vocabulary.of("key", names);
  }
}
