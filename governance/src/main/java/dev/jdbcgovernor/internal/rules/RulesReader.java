package dev.jdbcgovernor.internal.rules;

import static dev.jdbcgovernor.internal.rules.RuleKeys.BLOCKS;
import static dev.jdbcgovernor.internal.rules.RuleKeys.CLASSIFIERS;
import static dev.jdbcgovernor.internal.rules.RuleKeys.POOL_SECTION;
import static dev.jdbcgovernor.internal.rules.RuleKeys.QUEUES;
import static dev.jdbcgovernor.internal.rules.RuleKeys.WAREHOUSES;
import static java.util.stream.Collectors.toMap;

import dev.jdbcgovernor.rules.ClassifierRules;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.RulesNode;
import dev.jdbcgovernor.rules.TableRules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Walks a tree of {@link RulesNode}s and calls the public builders. This class knows which keys
 * stand where. The builders check the values, and the nodes say where a mistake was written.
 */
public final class RulesReader {

  private static final String TABLES = "tables";
  private static final String STATISTICS = "statistics";

  private static final Map<String, Condition> CONDITIONS =
      Arrays.stream(Condition.values()).collect(toMap(Condition::key, condition -> condition));

  private static final Vocabulary<String> TOP_LEVEL_KEYS =
      keys(
          RuleKeys.TOP_LEVEL,
          Stream.of(QUEUES, WAREHOUSES, POOL_SECTION, TABLES, STATISTICS, BLOCKS));
  private static final Vocabulary<String> POOL_KEYS = keys(RuleKeys.POOL, Stream.empty());
  private static final Vocabulary<String> WAREHOUSE_KEYS = keys(List.of(), Stream.of(QUEUES));
  private static final Vocabulary<String> QUEUE_KEYS = keys(RuleKeys.QUEUE, Stream.of(CLASSIFIERS));
  private static final Vocabulary<String> CLASSIFIER_KEYS =
      keys(RuleKeys.CLASSIFIER, CONDITIONS.keySet().stream().sorted());
  private static final Vocabulary<String> TABLE_KEYS = keys(RuleKeys.TABLE, Stream.empty());
  private static final Vocabulary<String> STATISTICS_KEYS =
      keys(RuleKeys.STATISTICS, Stream.empty());

  /** A key of a mapping, in its one spelling, and its value. */
  record Entry(String name, RulesNode value) {}

  private RulesReader() {}

  /**
   * Returns the tree's rules, or throws the {@linkplain RulesNode#problem problem} of a node.
   *
   * @param place what messages call the root
   */
  public static Rules read(RulesNode root, String place) {
    Rules.Builder rules = Rules.builder();
    for (Entry section : sections(root, place)) {
      switch (section.name()) {
        case QUEUES -> queues(section, rules::queue);
        case WAREHOUSES -> define(section, rules::warehouse, RulesReader::warehouse);
        case TABLES -> define(section, rules::table, RulesReader::table);
        case POOL_SECTION ->
            setAll(section, POOL_SECTION, POOL_KEYS, (key, value) -> rules.poolReserve(value));
        case BLOCKS -> blocks(section, rules);
        case STATISTICS ->
            rules.statistics(
                statistics -> setAll(section, STATISTICS, STATISTICS_KEYS, statistics::set));
        default -> set(section, place, rules::set);
      }
    }
    return rules.build();
  }

  /** Returns the root's entries, once their keys have been checked. */
  static List<Entry> sections(RulesNode root, String place) {
    return fields(root, place, TOP_LEVEL_KEYS);
  }

  private static void warehouse(Entry entry, WarehouseRules.Builder warehouse) {
    for (Entry queues : fields(entry.value(), place("warehouse", entry), WAREHOUSE_KEYS)) {
      queues(queues, warehouse::queue);
    }
  }

  private static void queues(Entry section, BiConsumer<String, Consumer<QueueRules.Builder>> add) {
    List<String> names = new ArrayList<>(List.of(Rules.DEFAULT_QUEUE));
    definitions(section).forEach(queue -> names.add(queue.name().strip()));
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
      // The builder checks this only after the last queue, when it no longer knows the node.
      if (field.name().equals(RuleKeys.BIG_QUERY_QUEUE.name())) {
        set(
            field,
            place,
            (key, named) -> RuleKeys.requireBigQueryQueue(named.strip(), entry.name(), siblings));
      }
    }
  }

  private static void classifier(Entry entry, ClassifierRules.Builder classifier) {
    String place = place("classifier", entry);
    for (Entry field : fields(entry.value(), place, CLASSIFIER_KEYS)) {
      Condition condition = CONDITIONS.get(field.name());
      if (condition == null) {
        set(field, place, classifier::set);
        continue;
      }
      List<RulesNode> items = field.value().items();
      if (items.isEmpty()) {
        // The builder refuses a condition without values, and says how to match any value.
        reportAt(field.value(), () -> classifier.condition(condition));
      }
      for (RulesNode item : items) {
        String value = item.text("an item of " + field.name() + " in " + place);
        reportAt(item, () -> classifier.condition(condition, value));
      }
    }
  }

  private static void table(Entry entry, TableRules.Builder table) {
    setAll(entry, place("table", entry), TABLE_KEYS, table::set);
  }

  private static void blocks(Entry section, Rules.Builder rules) {
    UnaryOperator<String> digest = key -> ConditionValues.canonical(Condition.DIGEST, key, BLOCKS);
    for (Entry block : entries(section.value(), BLOCKS, digest)) {
      set(
          block,
          BLOCKS,
          (key, end) -> rules.block(key, new WrittenValue(key, end.strip(), BLOCKS).instant()));
    }
  }

  /** Adds each of a section's {@link #definitions} to a builder. */
  private static <B> void define(
      Entry section, BiConsumer<String, Consumer<B>> add, BiConsumer<Entry, B> definition) {
    for (Entry entry : definitions(section)) {
      reportAt(
          entry.value(), () -> add.accept(entry.name(), added -> definition.accept(entry, added)));
    }
  }

  private static void setAll(
      Entry entry, String place, Vocabulary<String> keys, BiConsumer<String, String> setter) {
    fields(entry.value(), place, keys).forEach(field -> set(field, place, setter));
  }

  private static void set(Entry field, String place, BiConsumer<String, String> setter) {
    String value = field.value().text(field.name() + " in " + place);
    reportAt(field.value(), () -> setter.accept(field.name(), value));
  }

  /** Makes a call to a builder. If the builder refuses it, the node reports the mistake. */
  private static void reportAt(RulesNode node, Runnable call) {
    try {
      call.run();
    } catch (IllegalArgumentException refused) {
      throw node.problem(String.valueOf(refused.getMessage()));
    }
  }

  /** Returns the entries of a section whose keys are names that the user chooses. */
  private static List<Entry> definitions(Entry section) {
    return entries(section.value(), section.name(), name -> name);
  }

  private static List<Entry> fields(RulesNode node, String place, Vocabulary<String> keys) {
    return entries(node, place, key -> keys.resolve(key, place));
  }

  private static List<Entry> entries(RulesNode node, String what, UnaryOperator<String> spelling) {
    return node.entries(what, spelling).entrySet().stream()
        .map(entry -> new Entry(entry.getKey(), entry.getValue()))
        .toList();
  }

  private static String place(String kind, Entry entry) {
    return kind + " \"" + entry.name() + '"';
  }

  private static Vocabulary<String> keys(List<Key<?>> properties, Stream<String> others) {
    List<String> names = Stream.concat(properties.stream().map(Key::name), others).toList();
    return Vocabulary.of("key", names);
  }
}
