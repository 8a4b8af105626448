package dev.jdbcgovernor.internal.rules.store;

import static dev.jdbcgovernor.internal.rules.store.Fixtures.DIGEST;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.FUTURE;
import static dev.jdbcgovernor.rules.Rules.DEFAULT_WAREHOUSE;

import dev.jdbcgovernor.internal.rules.store.RulesEdit.AddConditionValue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.Block;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.CreateClassifier;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.CreateQueue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.DropClassifier;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.DropQueue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.RemoveConditionValue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.RemoveQueueProperty;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.SetClassifierProperty;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.SetQueueProperty;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.Unblock;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Invents valid edits, and follows them in plain maps that share no code with the store. */
final class RulesModel {
  private static final List<String> NAMES =
      List.of(
          "no",
          "007",
          "*",
          "<<",
          "null",
          "~",
          "a: b",
          "x #1",
          "报表",
          "😀",
          "it's",
          "[z]",
          "{",
          "- d",
          "back\\slash",
          "&e",
          "!f",
          "g\u00A0h",
          "i\u2028$1",
          "%",
          "1e3",
          "?",
          "plain name");
  private static final List<String> KEYS =
      List.of("max_concurrency", "max_queue_size", "queue_timeout_ms", "log_min_duration_ms");

  private static final class Classifier {
    String priority = "50";
    final Map<Condition, Set<String>> conditions = new TreeMap<>();

    Set<String> values(Condition condition) {
      return conditions.computeIfAbsent(condition, unused -> new TreeSet<>());
    }
  }

  private static final class Queue {
    final Map<String, String> properties = new TreeMap<>();
    final Map<String, Classifier> classifiers = new TreeMap<>();
  }

  private final Map<String, Map<String, Queue>> warehouses = new TreeMap<>();
  private final Map<String, Instant> blocks = new TreeMap<>();
  private final Random random;
  private int classifiersCreated;

  RulesModel(Rules initial, long seed) {
    random = new Random(seed);
    initial
        .warehouses()
        .forEach(
            (name, warehouse) -> warehouse.queues().values().forEach(queue -> copy(name, queue)));
  }

  Rules rules() {
    Rules.Builder rules = Rules.builder();
    warehouses.forEach(
        (name, queues) ->
            rules.warehouse(
                name, w -> queues.forEach((key, queue) -> w.queue(key, q -> define(queue, q)))));
    blocks.forEach(rules::block);
    return rules.build();
  }

  RulesEdit next() {
    if (random.nextInt(12) == 0) {
      return editBlocks();
    }
    String warehouse = pick(List.of(DEFAULT_WAREHOUSE, DEFAULT_WAREHOUSE, "etl", "on"));
    Map<String, Queue> queues = queuesIn(warehouse);
    String name = random.nextInt(8) == 0 ? pick(NAMES) : pick(queues.keySet());
    Queue queue = queues.get(name);
    String key = pick(KEYS);
    String value = String.valueOf(random.nextInt(-1, 20));
    int choice = random.nextInt(16);
    boolean isDefault = name.equals("default_queue");
    if (queue == null) {
      queues.put(name, new Queue());
      queues.get(name).properties.putAll(choice < 8 ? Map.of() : Map.of(key, value));
      return new CreateQueue(warehouse, name, queues.get(name).properties);
    } else if (choice == 0 && !isDefault) {
      queues.remove(name);
      return new DropQueue(warehouse, name);
    } else if (choice < 4 && !queue.properties.isEmpty()) {
      queue.properties.remove(key);
      return new RemoveQueueProperty(warehouse, name, key);
    } else if (choice < 6 || isDefault) {
      queue.properties.put(key, value);
      return new SetQueueProperty(warehouse, name, key, value);
    }
    return editClassifiers(warehouse, name, queue.classifiers);
  }

  private RulesEdit editClassifiers(
      String warehouse, String queue, Map<String, Classifier> classifiers) {
    int choice = random.nextInt(12);
    if (choice == 0 || classifiers.isEmpty()) {
      String name = classifiersCreated++ + pick(NAMES);
      classifiers.put(name, new Classifier());
      return new CreateClassifier(warehouse, queue, name, random.nextBoolean() ? "50" : null);
    }
    String name = pick(classifiers.keySet());
    Classifier classifier = classifiers.get(name);
    Condition condition = pick(List.of(Condition.USER_NAME, Condition.DB_NAME));
    Set<String> values = classifier.values(condition);
    if (choice == 1) {
      classifiers.remove(name);
      return new DropClassifier(warehouse, queue, name);
    } else if (choice == 2) {
      classifier.priority = String.valueOf(random.nextInt(1, 101));
      return new SetClassifierProperty(warehouse, queue, name, "priority", classifier.priority);
    } else if (choice < 8 && !values.isEmpty()) {
      String value = pick(values);
      values.remove(value);
      return new RemoveConditionValue(warehouse, queue, name, condition.key(), value);
    }
    String value = pick(NAMES).replace("*", "\"*,\"\"\t\n\"");
    values.add(value);
    return new AddConditionValue(warehouse, queue, name, condition.key(), value);
  }

  private RulesEdit editBlocks() {
    String digest = pick(List.of(DIGEST, "1".repeat(32), "ab".repeat(16)));
    if (random.nextBoolean() && blocks.remove(digest) != null) {
      return new Unblock(digest);
    }
    blocks.put(digest, FUTURE.plusMillis(random.nextInt(5000)));
    return new Block(digest, blocks.get(digest));
  }

  private Map<String, Queue> queuesIn(String warehouse) {
    return warehouses.computeIfAbsent(
        warehouse, unused -> new TreeMap<>(Map.of("default_queue", new Queue())));
  }

  private void copy(String warehouse, QueueRules original) {
    var queue = new Queue();
    queue.properties.putAll(original.properties());
    for (var each : original.classifiers().values()) {
      var classifier = new Classifier();
      classifier.priority = String.valueOf(each.priority());
      each.conditions().forEach((condition, values) -> classifier.values(condition).addAll(values));
      queue.classifiers.put(each.name(), classifier);
    }
    queuesIn(warehouse).put(original.name(), queue);
  }

  private static void define(Queue queue, QueueRules.Builder builder) {
    queue.properties.forEach(builder::set);
    queue.classifiers.forEach(
        (name, classifier) ->
            builder.classifier(
                name,
                c -> {
                  c.set("priority", classifier.priority);
                  classifier.conditions.forEach(
                      (key, all) -> all.forEach(v -> c.condition(key, v)));
                }));
  }

  private <T> T pick(Collection<T> choices) {
    return List.copyOf(choices).get(random.nextInt(choices.size()));
  }
}
