package dev.jdbcgovernor.rules;

import dev.jdbcgovernor.internal.rules.RuleKeys;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A named set of queues. A connection chooses one with {@code governor.warehouse}. */
public final class WarehouseRules {
  private final String name;
  private final Map<String, QueueRules> queues;

  private WarehouseRules(Builder builder) {
    SortedMap<String, QueueRules> all = new TreeMap<>(builder.queues);
    all.putIfAbsent(
        Rules.DEFAULT_QUEUE, new QueueRules.Builder(Rules.DEFAULT_QUEUE, Map.of()).build());
    name = builder.name;
    queues = RuleNames.immutableCopy(all);
    all.values()
        .forEach(
            queue ->
                queue
                    .bigQueryQueue()
                    .ifPresent(
                        big -> RuleKeys.requireBigQueryQueue(big, queue.name(), all.keySet())));
  }

  /** Returns the warehouse's name. */
  public String name() {
    return name;
  }

  /** Returns the queues by name, {@link Rules#DEFAULT_QUEUE} among them. */
  public Map<String, QueueRules> queues() {
    return queues;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WarehouseRules that
        && name.equals(that.name)
        && queues.equals(that.queues);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, queues);
  }

  @Override
  public String toString() {
    return name + queues.values();
  }

  /** Defines a warehouse, inside {@link Rules.Builder#warehouse}. */
  public static final class Builder {
    private final String name;
    private final SortedMap<String, QueueRules> queues = RuleNames.newMap();
    private final Map<String, String> queueOfClassifier = RuleNames.newMap();

    Builder(String name) {
      this.name = name;
    }

    /** Adds a queue, or configures {@link Rules#DEFAULT_QUEUE}. */
    public Builder queue(String name, Consumer<QueueRules.Builder> definition) {
      String newName =
          RuleNames.spellAs(Rules.DEFAULT_QUEUE, RuleNames.requireNew("queue", name, queues));
      var builder = new QueueRules.Builder(newName, queueOfClassifier);
      definition.accept(builder);
      QueueRules queue = builder.build();
      queues.put(newName, queue);
      queue.classifiers().keySet().forEach(each -> queueOfClassifier.put(each, newName));
      return this;
    }

    boolean hasQueues() {
      return !queues.isEmpty();
    }

    WarehouseRules build() {
      return new WarehouseRules(this);
    }
  }
}
