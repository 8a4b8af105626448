package dev.jdbcgovernor.spring.completion;

import dev.jdbcgovernor.Mode;
import dev.jdbcgovernor.rules.ComputingResource;
import dev.jdbcgovernor.rules.EngineType;
import dev.jdbcgovernor.rules.LimitScope;
import dev.jdbcgovernor.rules.QueueMode;
import dev.jdbcgovernor.rules.SlotUnit;
import dev.jdbcgovernor.rules.StorageMode;
import java.util.List;
import java.util.Map;

/** The keys of each mapping whose name the user chooses. */
public final class PropertyTypes {
  private PropertyTypes() {}

  /** Below {@code governor.datasources.<bean>}. */
  public record Pool(
      Boolean enabled,
      String rules,
      String fallbackRules,
      Mode mode,
      String warehouse,
      Boolean admin,
      String applicationName,
      Integer poolSize,
      String serverlessUrl,
      String serverlessDatasource,
      Integer serverlessPoolSize,
      Boolean serverlessWritable,
      String fleet,
      String fleetPrefix) {}

  /** Below {@code governor.warehouses.<name>}. */
  public record Warehouse(Map<String, Queue> queues) {}

  /** Below {@code queues.<name>}. */
  public record Queue(
      String maxConcurrency,
      Integer maxQueueSize,
      Integer queueTimeoutMs,
      Long analyzeWaitMs,
      Long logMinDurationMs,
      ComputingResource computingResource,
      Integer queryPriorityWhenUsingServerlessComputing,
      LimitScope scope,
      QueueMode mode,
      Integer minLimit,
      Integer maxLimit,
      String fairBy,
      Integer maxConcurrencyPerKey,
      Double maxRatePerSecond,
      Integer executionTimeoutMs,
      Integer maxRows,
      Integer maxHoldMs,
      SlotUnit slotPer,
      Integer bigQueryThresholdMs,
      String bigQueryQueue,
      Integer bigQueryTtlMs,
      Map<String, Classifier> classifiers) {}

  /** Below {@code classifiers.<name>}. */
  public record Classifier(
      Integer priority,
      List<String> userName,
      List<String> commandTag,
      List<String> dbName,
      List<String> digest,
      List<String> applicationName,
      List<String> readTable,
      List<String> writeTable,
      List<EngineType> engineType,
      List<StorageMode> storageMode,
      List<String> tag,
      Boolean hasWhere) {}

  /** Below {@code governor.tables.<pattern>}. */
  public record Table(
      StorageMode storageMode,
      EngineType engineType,
      Boolean analyze,
      Long analyzeThreshold,
      Double analyzeScaleFactor,
      Long analyzeBulkRows) {}
}
