package dev.jdbcgovernor.rules;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.jdbcgovernor.internal.rules.Classifiers;
import dev.jdbcgovernor.internal.rules.Concurrency;
import dev.jdbcgovernor.internal.rules.FairBy;
import dev.jdbcgovernor.internal.rules.Key;
import dev.jdbcgovernor.internal.rules.RuleKeys;
import dev.jdbcgovernor.internal.rules.Section;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A queue's limits, and the classifiers that send statements to it. */
public final class QueueRules {
  /** The value that lifts a limit. */
  public static final int NO_LIMIT = -1;

  private static final int DEFAULT_BIG_QUERY_MS = 1000;

  private final String name;
  private final Section settings;
  private final Map<String, ClassifierRules> classifiers;

  private QueueRules(Builder builder) {
    name = builder.name;
    settings = builder.settings.build();
    classifiers = RuleNames.immutableCopy(builder.classifiers);
  }

  /** Returns the queue's name, which is unique in its warehouse. */
  public String name() {
    return name;
  }

  /**
   * Returns how many statements may run at once, or {@link #NO_LIMIT}. With {@code auto}, it is
   * {@link #maxLimit()}.
   */
  public int maxConcurrency() {
    return hasAutoConcurrency() ? maxLimit() : settings.get(RuleKeys.MAX_CONCURRENCY).statements();
  }

  /** Returns whether the limit follows the database's latency: {@code max_concurrency: auto}. */
  public boolean hasAutoConcurrency() {
    return settings.get(RuleKeys.MAX_CONCURRENCY).equals(Concurrency.AUTO);
  }

  /** Returns the lowest limit that {@code auto} may choose. */
  public int minLimit() {
    return settings.get(RuleKeys.MIN_AUTO_LIMIT);
  }

  /** Returns the highest limit that {@code auto} may choose. */
  public int maxLimit() {
    return settings.get(RuleKeys.MAX_AUTO_LIMIT);
  }

  /** Returns whether the queue acts on its limits. */
  public QueueMode mode() {
    return settings.get(RuleKeys.MODE);
  }

  /** Returns over what its limits count. */
  public LimitScope scope() {
    return settings.get(RuleKeys.SCOPE);
  }

  /** Returns what slots are shared between, as {@link Builder#fairBy} takes it, if anything. */
  public Optional<String> fairBy() {
    return settings.find(RuleKeys.FAIR_BY).map(FairBy::toString);
  }

  /** Returns how many statements of one key may run at once, or {@link #NO_LIMIT}. */
  public int maxConcurrencyPerKey() {
    return settings.get(RuleKeys.MAX_CONCURRENCY_PER_KEY);
  }

  /** Returns how many statements may start in a second, or {@link #NO_LIMIT}. */
  public double maxRatePerSecond() {
    return settings.get(RuleKeys.MAX_RATE_PER_SECOND).doubleValue();
  }

  /** Returns after how many milliseconds a statement is cancelled, or {@link #NO_LIMIT}. */
  public long executionTimeoutMs() {
    return settings.get(RuleKeys.EXECUTION_TIMEOUT_MS);
  }

  /** Returns what takes one slot. */
  public SlotUnit slotPer() {
    return settings.get(RuleKeys.SLOT_PER);
  }

  /** Returns after how many milliseconds a borrowed connection is ended, or {@link #NO_LIMIT}. */
  public long maxHoldMs() {
    return settings.get(RuleKeys.MAX_HOLD_MS);
  }

  /** Returns how many rows a query may return, or {@link #NO_LIMIT}. */
  public int maxRows() {
    return settings.get(RuleKeys.MAX_ROWS);
  }

  /**
   * Returns from how many milliseconds a run counts as long, if the queue looks for big queries.
   */
  public OptionalLong bigQueryThresholdMs() {
    return settings
        .find(RuleKeys.BIG_QUERY_THRESHOLD_MS)
        .or(() -> bigQueryQueue().map(unused -> DEFAULT_BIG_QUERY_MS))
        .map(OptionalLong::of)
        .orElse(OptionalLong.empty());
  }

  /** Returns the queue that takes this one's big queries, if any. */
  public Optional<String> bigQueryQueue() {
    return settings.find(RuleKeys.BIG_QUERY_QUEUE);
  }

  /** Returns for how many milliseconds after its last long run a digest stays big. */
  public long bigQueryTtlMs() {
    return settings.get(RuleKeys.BIG_QUERY_TTL_MS);
  }

  /** Returns how many statements may wait, or {@link #NO_LIMIT}. */
  public int maxQueueSize() {
    return settings.get(RuleKeys.MAX_QUEUE_SIZE);
  }

  /** Returns how many milliseconds a statement may wait, or {@link #NO_LIMIT}. */
  public long queueTimeoutMs() {
    return settings.get(RuleKeys.QUEUE_TIMEOUT_MS);
  }

  /** Returns what replaces {@link StatisticsRules#analyzeWaitMs()} in this queue, if anything. */
  public OptionalLong analyzeWaitMs() {
    return override(RuleKeys.QUEUE_ANALYZE_WAIT_MS);
  }

  /** Returns what replaces {@link Rules#logMinDurationMs()} in this queue, if anything. */
  public OptionalLong logMinDurationMs() {
    return override(RuleKeys.QUEUE_LOG_MIN_DURATION_MS);
  }

  /** Returns where the queue's statements run. */
  public ComputingResource computingResource() {
    return settings.get(RuleKeys.COMPUTING_RESOURCE);
  }

  /** Returns the rank, from 1 to 5, in the wait for the serverless endpoint. Higher goes first. */
  public int serverlessPriority() {
    return settings.get(RuleKeys.SERVERLESS_PRIORITY);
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
    private final Section.Builder settings;
    private final SortedMap<String, ClassifierRules> classifiers = RuleNames.newMap();
    private final Map<String, String> otherQueueOfClassifier;

    Builder(String name, Map<String, String> otherQueueOfClassifier) {
      this.name = name;
      this.settings = new Section.Builder(RuleKeys.QUEUE, RuleNames.describe("queue", name));
      this.otherQueueOfClassifier = otherQueueOfClassifier;
    }

    /** Sets how many statements may run at once. 0 pauses the queue. Default: no limit. */
    public Builder maxConcurrency(int statements) {
      settings.set(RuleKeys.MAX_CONCURRENCY, statements);
      return this;
    }

    /**
     * Lets the limit follow the database's latency, within bounds. In the rules file these are
     * {@code max_concurrency: auto}, {@code min_limit} (default 1) and {@code max_limit} (100).
     */
    public Builder autoConcurrency(int minLimit, int maxLimit) {
      settings.set(RuleKeys.MAX_CONCURRENCY, Concurrency.AUTO);
      settings.set(RuleKeys.MIN_AUTO_LIMIT, minLimit);
      settings.set(RuleKeys.MAX_AUTO_LIMIT, maxLimit);
      return this;
    }

    /** Sets over what its limits count. Default: {@link LimitScope#FLEET}. */
    public Builder scope(LimitScope scope) {
      settings.set(RuleKeys.SCOPE, scope);
      return this;
    }

    /** Sets whether the queue acts on its limits. Default: {@link QueueMode#ENFORCE}. */
    public Builder mode(QueueMode mode) {
      settings.set(RuleKeys.MODE, mode);
      return this;
    }

    /**
     * Gives each freed slot to the key with the fewest running.
     *
     * @param key {@code user_name}, {@code application_name}, {@code digest} or {@code tag:<key>}
     */
    public Builder fairBy(String key) {
      settings.set(RuleKeys.FAIR_BY, key);
      return this;
    }

    /** Sets how many statements of one {@link #fairBy} key may run at once. Default: no limit. */
    public Builder maxConcurrencyPerKey(int statements) {
      settings.set(RuleKeys.MAX_CONCURRENCY_PER_KEY, statements);
      return this;
    }

    /** Sets how many statements may start in a second, from 0.001. Default: no limit. */
    public Builder maxRatePerSecond(double statements) {
      settings.set(RuleKeys.MAX_RATE_PER_SECOND, statements);
      return this;
    }

    /** Cancels a statement that runs this long, its open cursor included. Default: no limit. */
    public Builder executionTimeout(Duration timeout) {
      settings.set(RuleKeys.EXECUTION_TIMEOUT_MS, MILLISECONDS.convert(timeout));
      return this;
    }

    /**
     * Sets what takes one slot. With {@link SlotUnit#CONNECTION}, the classifiers may ask only for
     * tags, the user, the database and the application. Default: {@link SlotUnit#STATEMENT}.
     */
    public Builder slotPer(SlotUnit unit) {
      settings.set(RuleKeys.SLOT_PER, unit);
      return this;
    }

    /**
     * Rolls back and ends a connection of a wrapped pool that is held this long. Default: no limit.
     */
    public Builder maxHold(Duration limit) {
      settings.set(RuleKeys.MAX_HOLD_MS, MILLISECONDS.convert(limit));
      return this;
    }

    /** Fails a query that returns more rows, with SQLState 54000. Default: no limit. */
    public Builder maxRows(int rows) {
      settings.set(RuleKeys.MAX_ROWS, rows);
      return this;
    }

    /** Sends a statement that repeatedly ran that long to another queue of the warehouse. */
    public Builder bigQueries(Duration threshold, String queue) {
      settings.set(RuleKeys.BIG_QUERY_THRESHOLD_MS, MILLISECONDS.convert(threshold));
      settings.set(RuleKeys.BIG_QUERY_QUEUE, queue);
      return this;
    }

    /** Sets how long after its last long run a digest stays there. Default: 10 minutes. */
    public Builder bigQueryTtl(Duration timeToLive) {
      settings.set(RuleKeys.BIG_QUERY_TTL_MS, MILLISECONDS.convert(timeToLive));
      return this;
    }

    /** Sets how many statements may wait. With 0, none does. Default: no limit. */
    public Builder maxQueueSize(int statements) {
      settings.set(RuleKeys.MAX_QUEUE_SIZE, statements);
      return this;
    }

    /** Sets how long a statement may wait, in whole milliseconds. Default: 30 seconds. */
    public Builder queueTimeout(Duration timeout) {
      return queueTimeoutMs(MILLISECONDS.convert(timeout));
    }

    /** Sets how many milliseconds a statement may wait, or {@link #NO_LIMIT}. */
    public Builder queueTimeoutMs(long millis) {
      settings.set(RuleKeys.QUEUE_TIMEOUT_MS, millis);
      return this;
    }

    /** Sets how many milliseconds, 0 or more, a statement of this queue waits for an ANALYZE. */
    public Builder analyzeWaitMs(long millis) {
      settings.set(RuleKeys.QUEUE_ANALYZE_WAIT_MS, millis);
      return this;
    }

    /** Replaces {@link Rules.Builder#logMinDurationMs} for the statements of this queue. */
    public Builder logMinDurationMs(long millis) {
      settings.set(RuleKeys.QUEUE_LOG_MIN_DURATION_MS, millis);
      return this;
    }

    /** Sets where the queue's statements run. Default: {@link ComputingResource#LOCAL}. */
    public Builder computingResource(ComputingResource resource) {
      settings.set(RuleKeys.COMPUTING_RESOURCE, resource);
      return this;
    }

    /** Sets {@link QueueRules#serverlessPriority()}: 1 to 5, default 3. */
    public Builder serverlessPriority(int priority) {
      settings.set(RuleKeys.SERVERLESS_PRIORITY, priority);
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
      String newName = RuleNames.requireNew("classifier", name, classifiers);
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
      QueueRules queue = new QueueRules(this);
      String place = RuleNames.describe("queue", name);
      if (queue.minLimit() > queue.maxLimit()) {
        throw new IllegalArgumentException(
            "min_limit in %s is %s, above its max_limit of %s"
                .formatted(place, queue.minLimit(), queue.maxLimit()));
      }
      if (queue.maxConcurrencyPerKey() != NO_LIMIT && queue.fairBy().isEmpty()) {
        throw new IllegalArgumentException(
            "max_concurrency_per_key in %s needs fair_by, which says what a key is"
                .formatted(place));
      }
      if (queue.bigQueryQueue().filter(name::equalsIgnoreCase).isPresent()) {
        throw new IllegalArgumentException(
            "big_query_queue in %s must name another queue".formatted(place));
      }
      if (queue.slotPer() == SlotUnit.CONNECTION) {
        classifiers.values().forEach(classifier -> requireNoSql(classifier, place));
      }
      return queue;
    }

    private static void requireNoSql(ClassifierRules classifier, String place) {
      for (Condition condition : classifier.conditions().keySet()) {
        if (!Classifiers.KNOWN_WITHOUT_SQL.contains(condition)) {
          throw new IllegalArgumentException(
              ("slot_per: connection in %s takes the slot before there is any SQL, so classifier \"%s\""
                      + " cannot use %s; use tag, user_name, db_name or application_name")
                  .formatted(place, classifier.name(), condition.key()));
        }
      }
    }
  }
}
