package dev.jdbcgovernor.rules;

import dev.jdbcgovernor.internal.rules.Concurrency;
import dev.jdbcgovernor.internal.rules.ConditionValues;
import dev.jdbcgovernor.internal.rules.RuleKeys;
import dev.jdbcgovernor.internal.rules.RulesReader;
import dev.jdbcgovernor.internal.rules.Section;
import dev.jdbcgovernor.internal.rules.TablePattern;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A complete set of rules: queues and their classifiers, blocks, table labels and the statistics
 * policy.
 *
 * <pre>{@code
 * Rules rules = Rules.builder()
 *     .queue("reports", queue -> queue
 *         .maxConcurrency(2)
 *         .queueTimeout(Duration.ofSeconds(10))
 *         .classifier("order_scans", c -> c.commandTag("SELECT").readTable("orders")))
 *     .table("archive.*", table -> table.storageMode(StorageMode.COLD))
 *     .build();
 * }</pre>
 *
 * <p>Names of warehouses, queues and classifiers keep their spelling, but letter case does not tell
 * them apart: the maps that hold them are sorted and searched without regard to it.
 */
public final class Rules {
  /** The warehouse that a connection uses unless it names another. It always exists. */
  public static final String DEFAULT_WAREHOUSE = "init_warehouse";

  /** The queue for statements that match no classifier. Every warehouse has one. */
  public static final String DEFAULT_QUEUE = "default_queue";

  private final Map<String, WarehouseRules> warehouses;
  private final Map<String, TableRules> tables;
  private final StatisticsRules statistics;
  private final Map<String, Instant> blocks;
  private final Section settings;
  private final Section pool;

  private Rules(Builder builder) {
    SortedMap<String, WarehouseRules> all = new TreeMap<>(builder.warehouses);
    all.putIfAbsent(DEFAULT_WAREHOUSE, builder.defaultWarehouse.build());
    warehouses = RuleNames.immutableCopy(all);
    tables = RuleNames.immutableCopy(builder.tables);
    statistics = builder.statistics.build();
    blocks = RuleNames.immutableCopy(builder.blocks);
    settings = builder.settings.build();
    pool = builder.pool.build();
  }

  private Rules(
      Rules base,
      Map<String, WarehouseRules> warehouses,
      Map<String, Instant> blocks,
      Section pool) {
    this.warehouses = warehouses;
    this.blocks = blocks;
    tables = base.tables;
    statistics = base.statistics;
    settings = base.settings;
    this.pool = pool;
  }

  /** Returns rules that hold nothing back: one unlimited queue, and default statistics. */
  public static Rules empty() {
    return builder().build();
  }

  /** Returns a builder that starts from {@link #empty()}. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Reads rules from a tree that has the shape of a rules file, with the same checks. For a
   * mistake, it throws the {@linkplain RulesNode#problem problem} of the node that has it.
   */
  public static Rules from(RulesNode root) {
    return RulesReader.read(root, "the rules");
  }

  /** Returns the warehouses by name, {@link #DEFAULT_WAREHOUSE} among them. */
  public Map<String, WarehouseRules> warehouses() {
    return warehouses;
  }

  /** Returns the settings of tables by {@linkplain TableRules#pattern() pattern}. */
  public Map<String, TableRules> tables() {
    return tables;
  }

  /** Returns the settings for automatic ANALYZE. */
  public StatisticsRules statistics() {
    return statistics;
  }

  /** Returns when each block ends, by digest in lower case. One that has ended has no effect. */
  public Map<String, Instant> blocks() {
    return blocks;
  }

  /**
   * Returns how many milliseconds a statement must take to enter the query log for its duration
   * alone, or -1 if none does.
   */
  public long logMinDurationMs() {
    return settings.get(RuleKeys.LOG_MIN_DURATION_MS);
  }

  /**
   * Returns how many connections of a wrapped pool are kept for quick callers. It is empty for
   * {@code auto}, and 0 if the pool gate is off.
   */
  public OptionalInt poolReserve() {
    Concurrency reserve = pool.get(RuleKeys.RESERVE);
    return reserve.equals(Concurrency.AUTO)
        ? OptionalInt.empty()
        : OptionalInt.of(reserve.statements());
  }

  /** Returns a copy that has this warehouse, in place of any with the same name. */
  public Rules withWarehouse(WarehouseRules warehouse) {
    NavigableMap<String, WarehouseRules> all = RuleNames.newMap();
    all.put(warehouse.name(), warehouse);
    warehouses.forEach(all::putIfAbsent);
    return new Rules(this, RuleNames.immutableCopy(all), blocks, pool);
  }

  /** Returns a copy that has these blocks and no other. See {@link Builder#block}. */
  public Rules withBlocks(Map<String, Instant> endByDigest) {
    Builder checked = builder();
    endByDigest.forEach(checked::block);
    return new Rules(this, warehouses, RuleNames.immutableCopy(checked.blocks), pool);
  }

  /** Returns a copy that has this reserve. See {@link Builder#poolReserve(String)}. */
  public Rules withPoolReserve(String value) {
    return new Rules(this, warehouses, blocks, builder().poolReserve(value).pool.build());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Rules that
        && warehouses.equals(that.warehouses)
        && tables.equals(that.tables)
        && statistics.equals(that.statistics)
        && blocks.equals(that.blocks)
        && settings.equals(that.settings)
        && pool.equals(that.pool);
  }

  @Override
  public int hashCode() {
    return Objects.hash(warehouses, tables, statistics, blocks, settings, pool);
  }

  @Override
  public String toString() {
    return "Rules{warehouses=%s, tables=%s, statistics=%s, blocks=%s, settings=%s, pool=%s}"
        .formatted(warehouses.values(), tables.values(), statistics, blocks, settings, pool);
  }

  /**
   * Builds {@link Rules}. Here and in the builders that it hands out, a call that would make the
   * rules invalid throws {@link IllegalArgumentException} at once. Not thread-safe.
   */
  public static final class Builder {
    private final WarehouseRules.Builder defaultWarehouse =
        new WarehouseRules.Builder(DEFAULT_WAREHOUSE);
    private final SortedMap<String, WarehouseRules> warehouses = RuleNames.newMap();
    private final SortedMap<String, TableRules> tables = new TreeMap<>();
    private final StatisticsRules.Builder statistics = new StatisticsRules.Builder();
    private final SortedMap<String, Instant> blocks = new TreeMap<>();
    private final Section.Builder settings = new Section.Builder(RuleKeys.TOP_LEVEL, "the rules");

    private final Section.Builder pool = new Section.Builder(RuleKeys.POOL, RuleKeys.POOL_SECTION);

    private Builder() {}

    /** Adds a queue to {@link #DEFAULT_WAREHOUSE}, or configures its {@link #DEFAULT_QUEUE}. */
    public Builder queue(String name, Consumer<QueueRules.Builder> definition) {
      if (warehouses.containsKey(DEFAULT_WAREHOUSE)) {
        throw defaultWarehouseDefinedTwice();
      }
      defaultWarehouse.queue(name, definition);
      return this;
    }

    /** Adds a warehouse: a set of queues that connections choose by name. */
    public Builder warehouse(String name, Consumer<WarehouseRules.Builder> definition) {
      String newName =
          RuleNames.spellAs(DEFAULT_WAREHOUSE, RuleNames.requireNew("warehouse", name, warehouses));
      if (newName.equals(DEFAULT_WAREHOUSE) && defaultWarehouse.hasQueues()) {
        throw defaultWarehouseDefinedTwice();
      }
      var warehouse = new WarehouseRules.Builder(newName);
      definition.accept(warehouse);
      warehouses.put(newName, warehouse.build());
      return this;
    }

    /**
     * Labels tables for the conditions {@code storage_mode} and {@code engine_type}, or gives them
     * ANALYZE settings of their own.
     *
     * @param pattern {@code [[db.]schema.]table}, where {@code *} stands for any characters
     */
    public Builder table(String pattern, Consumer<TableRules.Builder> definition) {
      String canonical = TablePattern.parse(pattern, "tables").toString();
      if (tables.containsKey(canonical)) {
        throw new IllegalArgumentException(
            RuleNames.describe("table", pattern) + " is labelled twice");
      }
      var table = new TableRules.Builder(canonical);
      definition.accept(table);
      tables.put(canonical, table.build());
      return this;
    }

    /** Changes settings for automatic ANALYZE. */
    public Builder statistics(Consumer<StatisticsRules.Builder> definition) {
      definition.accept(statistics);
      return this;
    }

    /**
     * Refuses the statements that have a digest, in every warehouse, until the given time.
     *
     * @param digest as {@code GOVERNOR EXPLAIN} shows it
     */
    public Builder block(String digest, Instant until) {
      blocks.put(
          ConditionValues.canonical(Condition.DIGEST, digest, RuleKeys.BLOCKS),
          Objects.requireNonNull(until));
      return this;
    }

    /** Sets {@link Rules#logMinDurationMs()}: -1 to 2147483646, default 100. */
    public Builder logMinDurationMs(long millis) {
      settings.set(RuleKeys.LOG_MIN_DURATION_MS, millis);
      return this;
    }

    /** Sets {@link Rules#poolReserve()}. 0 turns the pool gate off. Default: {@code auto}. */
    public Builder poolReserve(int connections) {
      return poolReserve(Integer.toString(connections));
    }

    /** Sets {@link Rules#poolReserve()} as the rules file writes it: {@code auto} or a number. */
    public Builder poolReserve(String value) {
      pool.set(RuleKeys.RESERVE, value);
      return this;
    }

    /** Sets a property as the rules file writes it, such as {@code log_min_duration_ms}. */
    public Builder set(String key, String value) {
      settings.set(key, value);
      return this;
    }

    /** Returns the rules as they stand. Later calls on this builder do not change them. */
    public Rules build() {
      return new Rules(this);
    }

    private static IllegalArgumentException defaultWarehouseDefinedTwice() {
      return new IllegalArgumentException(
          RuleNames.describe("warehouse", DEFAULT_WAREHOUSE)
              + " is defined twice, by name and by the top-level queues; keep one of the two");
    }
  }
}
