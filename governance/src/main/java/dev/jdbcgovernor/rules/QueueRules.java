package dev.jdbcgovernor.rules;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.jdbcgovernor.internal.rules.Key;
import dev.jdbcgovernor.internal.rules.Keys;
import dev.jdbcgovernor.internal.rules.Settings;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A queue's limits, and the classifiers that send statements to it. */
public final class QueueRules {
  /** The value that lifts a limit. */
  public static final int NO_LIMIT = -1;

  private final String name;
  private final Settings settings;
  private final Map<String, ClassifierRules> classifiers;

  private QueueRules(Builder builder) {
    name = builder.name;
    settings = builder.settings.build();
    classifiers = Names.immutableCopy(builder.classifiers);
  }

  /** Returns the queue's name, which is unique in its warehouse. */
  public String name() {
    return name;
  }

  /** Returns how many statements may run at once, or {@link #NO_LIMIT}. */
  public int maxConcurrency() {
    return settings.get(Keys.MAX_CONCURRENCY);
  }

  /** Returns how many statements may wait, or {@link #NO_LIMIT}. */
  public int maxQueueSize() {
    return settings.get(Keys.MAX_QUEUE_SIZE);
  }

  /** Returns how many milliseconds a statement may wait, or {@link #NO_LIMIT}. */
  public long queueTimeoutMs() {
    return settings.get(Keys.QUEUE_TIMEOUT_MS);
  }

  /** Returns what replaces {@link StatisticsRules#analyzeWaitMs()} in this queue, if anything. */
  public OptionalLong analyzeWaitMs() {
    return override(Keys.QUEUE_ANALYZE_WAIT_MS);
  }

  /** Returns what replaces {@link Rules#logMinDurationMs()} in this queue, if anything. */
  public OptionalLong logMinDurationMs() {
    return override(Keys.QUEUE_LOG_MIN_DURATION_MS);
  }

  /** Returns where the queue's statements run. */
  public ComputingResource computingResource() {
    return settings.get(Keys.COMPUTING_RESOURCE);
  }

  /** Returns the rank, from 1 to 5, in the wait for the serverless endpoint. Higher goes first. */
  public int serverlessPriority() {
    return settings.get(Keys.SERVERLESS_PRIORITY);
  }

  /** Returns the properties in force, defaults included, as {@link Builder#set} takes them. */
  public Map<String, String> properties() {
    return settings.asText();
  }

  /** Returns the classifiers by name. */
  public Map<String, ClassifierRules> classifiers() {
    return classifiers;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof QueueRules that
        && name.equals(that.name)
        && settings.equals(that.settings)
        && classifiers.equals(that.classifiers);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, settings, classifiers);
  }

  @Override
  public String toString() {
    return name + settings + classifiers.values();
  }

  private OptionalLong override(Key<Long> key) {
    return settings.find(key).map(OptionalLong::of).orElse(OptionalLong.empty());
  }

  /** Defines a queue, inside {@link Rules.Builder#queue}. Limits run from -1 to 2147483646. */
  public static final class Builder {
    private final String name;
    private final Settings.Builder settings;
    private final SortedMap<String, ClassifierRules> classifiers = Names.newMap();
    private final Map<String, String> otherQueueOfClassifier;

    Builder(String name, Map<String, String> otherQueueOfClassifier) {
      this.name = name;
      this.settings = new Settings.Builder(Keys.QUEUE, Names.describe("queue", name));
      this.otherQueueOfClassifier = otherQueueOfClassifier;
    }

    /** Sets how many statements may run at once. 0 pauses the queue. Default: no limit. */
    public Builder maxConcurrency(int statements) {
      settings.set(Keys.MAX_CONCURRENCY, statements);
      return this;
    }

    /** Sets how many statements may wait. With 0, none does. Default: no limit. */
    public Builder maxQueueSize(int statements) {
      settings.set(Keys.MAX_QUEUE_SIZE, statements);
      return this;
    }

    /** Sets how long a statement may wait, in whole milliseconds. Default: 30 seconds. */
    public Builder queueTimeout(Duration timeout) {
      return queueTimeoutMs(MILLISECONDS.convert(timeout));
    }

    /** Sets how many milliseconds a statement may wait, or {@link #NO_LIMIT}. */
    public Builder queueTimeoutMs(long millis) {
      settings.set(Keys.QUEUE_TIMEOUT_MS, millis);
      return this;
    }

    /** Sets how many milliseconds, 0 or more, a statement of this queue waits for an ANALYZE. */
    public Builder analyzeWaitMs(long millis) {
      settings.set(Keys.QUEUE_ANALYZE_WAIT_MS, millis);
      return this;
    }

    /** Replaces {@link Rules.Builder#logMinDurationMs} for the statements of this queue. */
    public Builder logMinDurationMs(long millis) {
      settings.set(Keys.QUEUE_LOG_MIN_DURATION_MS, millis);
      return this;
    }

    /** Sets where the queue's statements run. Default: {@link ComputingResource#LOCAL}. */
    public Builder computingResource(ComputingResource resource) {
      settings.set(Keys.COMPUTING_RESOURCE, resource);
      return this;
    }

    /** Sets {@link QueueRules#serverlessPriority()}: 1 to 5, default 3. */
    public Builder serverlessPriority(int priority) {
      settings.set(Keys.SERVERLESS_PRIORITY, priority);
      return this;
    }

    /** Sets a property as the rules file writes it, such as {@code max_concurrency}. */
    public Builder set(String key, String value) {
      settings.set(key, value);
      return this;
    }

    /** Adds a classifier, under a name that no other in the warehouse has. */
    public Builder classifier(String name, Consumer<ClassifierRules.Builder> definition) {
      if (this.name.equals(Rules.DEFAULT_QUEUE)) {
        throw new IllegalArgumentException(
            "%s takes no classifiers, as it gets whatever matches none; move \"%s\" to another queue"
                .formatted(Rules.DEFAULT_QUEUE, name));
      }
      String newName = Names.requireNew("classifier", name, classifiers);
      String otherQueue = otherQueueOfClassifier.get(newName);
      if (otherQueue != null) {
        throw new IllegalArgumentException(
            "classifier \"%s\" is already in queue \"%s\"; its name must be unique in the warehouse"
                .formatted(newName, otherQueue));
      }
      var classifier = new ClassifierRules.Builder(newName);
      definition.accept(classifier);
      classifiers.put(newName, classifier.build());
      return this;
    }

    QueueRules build() {
      return new QueueRules(this);
    }
  }
}
