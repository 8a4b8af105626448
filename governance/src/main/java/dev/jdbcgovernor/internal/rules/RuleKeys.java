package dev.jdbcgovernor.internal.rules;

import static dev.jdbcgovernor.rules.QueueRules.NO_LIMIT;

import dev.jdbcgovernor.rules.ComputingResource;
import dev.jdbcgovernor.rules.EngineType;
import dev.jdbcgovernor.rules.LimitScope;
import dev.jdbcgovernor.rules.QueueMode;
import dev.jdbcgovernor.rules.SlotUnit;
import dev.jdbcgovernor.rules.StorageMode;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every property of the rules, with its range and default, and the section that takes it. */
public final class RuleKeys {
  private static final int MAX_LIMIT = Integer.MAX_VALUE - 1;
  private static final Vocabulary<ComputingResource> COMPUTING_RESOURCES =
      Vocabulary.of(
          "computing resource", List.of(ComputingResource.values()), ComputingResource::toString);

  private static final Vocabulary<QueueMode> MODES =
      Vocabulary.of("mode", List.of(QueueMode.values()), QueueMode::toString);

  private static final Vocabulary<LimitScope> SCOPES =
      Vocabulary.of("scope", List.of(LimitScope.values()), LimitScope::toString);

  private static final Vocabulary<SlotUnit> SLOT_UNITS =
      Vocabulary.of("unit", List.of(SlotUnit.values()), SlotUnit::toString);

  public static final String WAREHOUSES = "warehouses";
  public static final String QUEUES = "queues";
  public static final String CLASSIFIERS = "classifiers";
  public static final String BLOCKS = "blocks";
  public static final String POOL_SECTION = "pool";

  public static final Key<Long> LOG_MIN_DURATION_MS = logMinDurationMs(100L);
  public static final List<Key<?>> TOP_LEVEL = List.of(LOG_MIN_DURATION_MS);

  public static final Key<Concurrency> RESERVE =
      new Key<>("reserve", Concurrency.AUTO, value -> value.concurrency(0, MAX_LIMIT));
  public static final List<Key<?>> POOL = List.of(RESERVE);

  public static final Key<Concurrency> MAX_CONCURRENCY =
      new Key<>(
          "max_concurrency",
          new Concurrency(NO_LIMIT),
          value -> value.concurrency(NO_LIMIT, MAX_LIMIT));
  public static final Key<Integer> MAX_QUEUE_SIZE =
      integer("max_queue_size", NO_LIMIT, NO_LIMIT, MAX_LIMIT);
  public static final Key<Integer> QUEUE_TIMEOUT_MS =
      integer("queue_timeout_ms", 30_000, NO_LIMIT, MAX_LIMIT);
  public static final Key<Long> QUEUE_ANALYZE_WAIT_MS = analyzeWaitMs(null);
  public static final Key<Long> QUEUE_LOG_MIN_DURATION_MS = logMinDurationMs(null);
  public static final Key<ComputingResource> COMPUTING_RESOURCE =
      new Key<>(
          "computing_resource", ComputingResource.LOCAL, value -> value.oneOf(COMPUTING_RESOURCES));
  public static final Key<Integer> SERVERLESS_PRIORITY =
      integer("query_priority_when_using_serverless_computing", 3, 1, 5);
  public static final Key<QueueMode> MODE =
      new Key<>("mode", QueueMode.ENFORCE, value -> value.oneOf(MODES));
  public static final Key<LimitScope> SCOPE =
      new Key<>("scope", LimitScope.FLEET, value -> value.oneOf(SCOPES));
  public static final Key<Integer> MIN_AUTO_LIMIT = integer("min_limit", 1, 1, MAX_LIMIT);
  public static final Key<Integer> MAX_AUTO_LIMIT = integer("max_limit", 100, 1, MAX_LIMIT);
  public static final Key<FairBy> FAIR_BY = new Key<>("fair_by", null, FairBy::parse);
  public static final Key<Integer> MAX_CONCURRENCY_PER_KEY =
      positiveLimit("max_concurrency_per_key");
  public static final Key<BigDecimal> MAX_RATE_PER_SECOND =
      new Key<>(
          "max_rate_per_second", BigDecimal.valueOf(NO_LIMIT), value -> value.rate(MAX_LIMIT));
  public static final Key<Integer> EXECUTION_TIMEOUT_MS = positiveLimit("execution_timeout_ms");
  public static final Key<Integer> MAX_ROWS = positiveLimit("max_rows");
  public static final Key<Integer> MAX_HOLD_MS = positiveLimit("max_hold_ms");
  public static final Key<SlotUnit> SLOT_PER =
      new Key<>("slot_per", SlotUnit.STATEMENT, value -> value.oneOf(SLOT_UNITS));
  public static final Key<Integer> BIG_QUERY_THRESHOLD_MS =
      new Key<>("big_query_threshold_ms", null, value -> (int) value.wholeNumber(1, MAX_LIMIT));
  public static final Key<String> BIG_QUERY_QUEUE =
      new Key<>("big_query_queue", null, WrittenValue::name);
  public static final Key<Integer> BIG_QUERY_TTL_MS =
      integer("big_query_ttl_ms", 600_000, 1, MAX_LIMIT);
  public static final List<Key<?>> QUEUE =
      List.of(
          MAX_CONCURRENCY,
          MAX_QUEUE_SIZE,
          QUEUE_TIMEOUT_MS,
          QUEUE_ANALYZE_WAIT_MS,
          QUEUE_LOG_MIN_DURATION_MS,
          COMPUTING_RESOURCE,
          SERVERLESS_PRIORITY,
          MODE,
          SCOPE,
          MIN_AUTO_LIMIT,
          MAX_AUTO_LIMIT,
          FAIR_BY,
          MAX_CONCURRENCY_PER_KEY,
          MAX_RATE_PER_SECOND,
          EXECUTION_TIMEOUT_MS,
          MAX_ROWS,
          MAX_HOLD_MS,
          SLOT_PER,
          BIG_QUERY_THRESHOLD_MS,
          BIG_QUERY_QUEUE,
          BIG_QUERY_TTL_MS);

  public static final Key<Integer> PRIORITY = integer("priority", 50, 1, 100);
  public static final List<Key<?>> CLASSIFIER = List.of(PRIORITY);

  public static final Key<StorageMode> STORAGE_MODE =
      new Key<>("storage_mode", null, value -> value.oneOf(ConditionValues.STORAGE_MODES));
  public static final Key<EngineType> ENGINE_TYPE =
      new Key<>("engine_type", null, value -> value.oneOf(ConditionValues.ENGINE_TYPES));
  public static final Key<Boolean> TABLE_ANALYZE = new Key<>("analyze", null, WrittenValue::flag);
  public static final Key<Long> TABLE_ANALYZE_THRESHOLD = analyzeThreshold(null);
  public static final Key<Double> TABLE_ANALYZE_SCALE_FACTOR = analyzeScaleFactor(null);
  public static final Key<Long> TABLE_ANALYZE_BULK_ROWS = analyzeBulkRows(null);
  public static final List<Key<?>> TABLE =
      List.of(
          STORAGE_MODE,
          ENGINE_TYPE,
          TABLE_ANALYZE,
          TABLE_ANALYZE_THRESHOLD,
          TABLE_ANALYZE_SCALE_FACTOR,
          TABLE_ANALYZE_BULK_ROWS);

  public static final Key<Integer> ANALYZE_PREDICATE_COLUMN_THRESHOLD =
      integer("analyze_predicate_column_threshold", 10, 0, 10_000);
  public static final Key<Long> ANALYZE_THRESHOLD = analyzeThreshold(50L);
  public static final Key<Double> ANALYZE_SCALE_FACTOR = analyzeScaleFactor(0.1);
  public static final Key<Long> ANALYZE_BULK_ROWS = analyzeBulkRows(5000L);
  public static final Key<Long> ANALYZE_WAIT_MS = analyzeWaitMs(1000L);
  public static final Key<Boolean> ANALYZE_IN_TRANSACTION =
      new Key<>("analyze_in_transaction", false, WrittenValue::flag);
  public static final Key<List<String>> ANALYZE_FUNCTION =
      new Key<>("analyze_function", List.of(), WrittenValue::functionName);
  public static final Key<Boolean> MARIADB_PERSISTENT =
      new Key<>("mariadb_persistent", false, WrittenValue::flag);
  public static final Key<Boolean> MYSQL_HISTOGRAMS =
      new Key<>("mysql_histograms", false, WrittenValue::flag);
  public static final List<Key<?>> STATISTICS =
      List.of(
          ANALYZE_PREDICATE_COLUMN_THRESHOLD,
          ANALYZE_THRESHOLD,
          ANALYZE_SCALE_FACTOR,
          ANALYZE_BULK_ROWS,
          ANALYZE_WAIT_MS,
          ANALYZE_IN_TRANSACTION,
          ANALYZE_FUNCTION,
          MARIADB_PERSISTENT,
          MYSQL_HISTOGRAMS);

  private RuleKeys() {}

  /** Returns the key of a section that was meant, or throws {@link IllegalArgumentException}. */
  public static Key<?> resolve(List<Key<?>> section, String written, String place) {
    return Vocabulary.of("key", section, Key::name).resolve(written, place);
  }

  private static Key<Integer> integer(String name, int defaultValue, int min, int max) {
    return new Key<>(name, defaultValue, value -> (int) value.wholeNumber(min, max));
  }

  private static Key<Integer> positiveLimit(String name) {
    return new Key<>(name, NO_LIMIT, value -> value.positiveLimit(MAX_LIMIT));
  }

  private static Key<Long> analyzeWaitMs(@Nullable Long defaultValue) {
    return new Key<>("analyze_wait_ms", defaultValue, value -> value.wholeNumber(0, MAX_LIMIT));
  }

  private static Key<Long> logMinDurationMs(@Nullable Long defaultValue) {
    return new Key<>(
        "log_min_duration_ms", defaultValue, value -> value.wholeNumber(-1, MAX_LIMIT));
  }

  private static Key<Long> analyzeThreshold(@Nullable Long defaultValue) {
    return rows("analyze_threshold", defaultValue, 0);
  }

  private static Key<Double> analyzeScaleFactor(@Nullable Double defaultValue) {
    return new Key<>("analyze_scale_factor", defaultValue, value -> value.decimal(0, 100));
  }

  private static Key<Long> analyzeBulkRows(@Nullable Long defaultValue) {
    return rows("analyze_bulk_rows", defaultValue, 1);
  }

  private static Key<Long> rows(String name, @Nullable Long defaultValue, long min) {
    return new Key<>(name, defaultValue, value -> value.wholeNumber(min, Long.MAX_VALUE));
  }

  /** Throws {@link IllegalArgumentException} unless the warehouse has the queue that is named. */
  public static void requireBigQueryQueue(String named, String owner, Collection<String> queues) {
    if (queues.stream().noneMatch(named::equalsIgnoreCase)) {
      List<String> others =
          queues.stream().filter(queue -> !queue.equalsIgnoreCase(owner)).toList();
      throw Vocabulary.of("queue", others)
          .unknown(named, "big_query_queue of queue \"" + owner + '"');
    }
  }
}
