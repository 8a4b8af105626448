package dev.jdbcgovernor.internal.rules.store;

import static java.lang.String.CASE_INSENSITIVE_ORDER;
import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.rules.ConditionValues;
import dev.jdbcgovernor.internal.rules.RuleKeys;
import dev.jdbcgovernor.internal.rules.Vocabulary;
import dev.jdbcgovernor.internal.rules.YamlDialect;
import dev.jdbcgovernor.internal.rules.store.InvalidEditException.Kind;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.AddConditionValue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.CreateClassifier;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.CreateQueue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.DropClassifier;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.DropQueue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.OfClassifier;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.OfQueue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.RemoveConditionValue;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.RemoveQueueProperty;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.SetClassifierProperty;
import dev.jdbcgovernor.internal.rules.store.RulesEdit.SetQueueProperty;
import dev.jdbcgovernor.rules.ClassifierRules;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * A warehouse taken apart so that it can be edited. It checks that names exist, or do not yet. The
 * public builders check the rest, as they do for a file, with {@link IllegalArgumentException}.
 */
final class WarehouseDraft {
  private final String name;
  private final Map<String, QueueDraft> queues = new TreeMap<>(CASE_INSENSITIVE_ORDER);

  WarehouseDraft(WarehouseRules warehouse) {
    name = warehouse.name();
    warehouse.queues().forEach((key, queue) -> queues.put(key, new QueueDraft(queue)));
  }

  static WarehouseDraft empty(String name) {
    return new WarehouseDraft(define(storable(name), warehouse -> {}));
  }

  void apply(OfQueue edit) throws InvalidEditException {
    if (edit instanceof CreateQueue create) {
      createQueue(storable(create.queue()), create.properties());
      return;
    }
    QueueDraft queue = find("queue", edit.queue(), queues, place("warehouse", name));
    if (edit instanceof DropQueue) {
      dropQueue(queue);
    } else if (edit instanceof SetQueueProperty set) {
      queue.set(set.key(), set.value());
    } else if (edit instanceof RemoveQueueProperty remove) {
      queue.properties.remove(queue.key(remove.key()));
    } else if (edit instanceof CreateClassifier create) {
      createClassifier(queue, create);
    } else {
      editClassifier(queue, (OfClassifier) edit);
    }
  }

  WarehouseRules build() {
    return define(
        name, warehouse -> queues.forEach((key, queue) -> warehouse.queue(key, queue::define)));
  }

  private void createQueue(String queueName, Map<String, String> properties)
      throws InvalidEditException {
    var queue = new QueueDraft(queueName);
    QueueDraft existing = queues.putIfAbsent(queueName, queue);
    if (existing != null) {
      throw duplicate(place("queue", existing.name), place("warehouse", name));
    }
    properties.forEach(queue::set);
  }

  private void dropQueue(QueueDraft queue) {
    if (queue.name.equals(Rules.DEFAULT_QUEUE)) {
      throw new IllegalArgumentException(
          Rules.DEFAULT_QUEUE + " cannot be dropped, as it gets whatever matches no classifier");
    }
    for (QueueDraft other : queues.values()) {
      if (queue.name.equalsIgnoreCase(other.properties.get(RuleKeys.BIG_QUERY_QUEUE.name()))) {
        throw new IllegalArgumentException(
            place("queue", queue.name)
                + " cannot be dropped, as it is the big_query_queue of "
                + place("queue", other.name));
      }
    }
    queues.remove(queue.name);
  }

  private void createClassifier(QueueDraft queue, CreateClassifier create)
      throws InvalidEditException {
    var classifier = new ClassifierDraft(storable(create.classifier()));
    for (QueueDraft any : queues.values()) {
      ClassifierDraft existing = any.classifiers.get(classifier.name);
      if (existing != null) {
        throw duplicate(place("classifier", existing.name), place("queue", any.name));
      }
    }
    if (create.priority() != null) {
      classifier.set(RuleKeys.PRIORITY.name(), create.priority());
    }
    queue.classifiers.put(classifier.name, classifier);
  }

  private static void editClassifier(QueueDraft queue, OfClassifier edit)
      throws InvalidEditException {
    ClassifierDraft classifier =
        find("classifier", edit.classifier(), queue.classifiers, place("queue", queue.name));
    if (edit instanceof DropClassifier) {
      queue.classifiers.remove(classifier.name);
    } else if (edit instanceof SetClassifierProperty set) {
      classifier.set(set.key(), set.value());
    } else if (edit instanceof AddConditionValue add) {
      classifier.add(add.condition(), add.value());
    } else if (edit instanceof RemoveConditionValue remove) {
      classifier.remove(remove.condition(), remove.value());
    }
  }

  private static WarehouseRules define(String name, Consumer<WarehouseRules.Builder> definition) {
    return requireNonNull(
        Rules.builder().warehouse(name, definition).build().warehouses().get(name));
  }

  private static <T> T find(String kind, String typed, Map<String, T> byName, String place)
      throws InvalidEditException {
    T found = byName.get(typed.strip());
    if (found == null) {
      throw unknown(kind, typed, byName.keySet(), place);
    }
    return found;
  }

  /** Holds typed text to the file's limit, whether or not these rules have a file. */
  private static String storable(String typed) {
    if (typed.length() > YamlDialect.MAX_SCALAR_LENGTH) {
      throw new IllegalArgumentException(YamlDialect.SCALAR_TOO_LONG);
    }
    return typed.strip();
  }

  private static InvalidEditException unknown(
      String kind, String typed, Set<String> known, String place) {
    return new InvalidEditException(
        Kind.UNKNOWN_NAME, Vocabulary.of(kind, known).unknown(typed, place).getMessage());
  }

  private static InvalidEditException duplicate(String what, String place) {
    return new InvalidEditException(Kind.DUPLICATE, what + " already exists in " + place);
  }

  private static String place(String kind, String name) {
    return kind + " \"" + name + '"';
  }

  private static final class QueueDraft {
    final String name;
    final Map<String, String> properties = new HashMap<>();
    final Map<String, ClassifierDraft> classifiers = new TreeMap<>(CASE_INSENSITIVE_ORDER);

    QueueDraft(String name) {
      this.name = name;
    }

    QueueDraft(QueueRules queue) {
      this(queue.name());
      properties.putAll(queue.properties());
      queue.classifiers().forEach((key, each) -> classifiers.put(key, new ClassifierDraft(each)));
    }

    String key(String typed) {
      return RuleKeys.resolve(RuleKeys.QUEUE, typed, place("queue", name)).name();
    }

    void set(String key, String value) {
      properties.put(key(key), storable(value));
    }

    void define(QueueRules.Builder queue) {
      properties.forEach(queue::set);
      classifiers.forEach((key, classifier) -> queue.classifier(key, classifier::define));
    }
  }

  private static final class ClassifierDraft {
    final String name;
    final String place;
    final Map<String, String> properties = new HashMap<>();
    final Map<Condition, Set<String>> conditions = new EnumMap<>(Condition.class);

    ClassifierDraft(String name) {
      this.name = name;
      this.place = place("classifier", name);
    }

    ClassifierDraft(ClassifierRules classifier) {
      this(classifier.name());
      properties.put(RuleKeys.PRIORITY.name(), String.valueOf(classifier.priority()));
      classifier.conditions().forEach((condition, values) -> valuesOf(condition).addAll(values));
    }

    void set(String key, String value) {
      properties.put(RuleKeys.resolve(RuleKeys.CLASSIFIER, key, place).name(), storable(value));
    }

    void add(String key, String value) {
      Condition condition = ConditionValues.condition(key, place);
      valuesOf(condition).add(ConditionValues.canonical(condition, storable(value), place));
    }

    void remove(String key, String value) throws InvalidEditException {
      Condition condition = ConditionValues.condition(key, place);
      Set<String> values = valuesOf(condition);
      if (!values.remove(ConditionValues.canonical(condition, value, place))) {
        throw unknown(condition.key(), value, values, place);
      }
    }

    void define(ClassifierRules.Builder classifier) {
      properties.forEach(classifier::set);
      conditions.forEach(
          (condition, values) -> values.forEach(value -> classifier.condition(condition, value)));
    }

    private Set<String> valuesOf(Condition condition) {
      return conditions.computeIfAbsent(condition, unused -> new TreeSet<>());
    }
  }
}
