package dev.jdbcgovernor.internal.runtime;

import dev.jdbcgovernor.Mode;
import dev.jdbcgovernor.internal.config.Settings;
import dev.jdbcgovernor.internal.queue.QueryQueue;
import dev.jdbcgovernor.internal.rules.Vocabulary;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.Registry;
import dev.jdbcgovernor.internal.warehouse.Warehouse;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;

/** The rules of one source, and the warehouses that enforce them. */
public final class Governor {
  private static final Registry<Object, Governor> ALL = new Registry<>();
  private static final AtomicBoolean OFF_ANNOUNCED = new AtomicBoolean();
  private static final int MAX_WAREHOUSES = 10_000;

  private record WarehouseKey(String name, Mode mode) {}

  private final RulesSource source;
  private final ReentrantLock lock = new ReentrantLock();
  private final Map<WarehouseKey, Warehouse> warehouses = new HashMap<>();
  private Rules rules = Rules.empty();
  private int users;

  private Governor(RulesSource source) {
    this.source = source;
  }

  /** One connection's, or one wrapped pool's, use of a warehouse. */
  public static final class Lease {
    private final Governor governor;
    private final Warehouse warehouse;

    private Lease(Governor governor, Warehouse warehouse) {
      this.governor = governor;
      this.warehouse = warehouse;
    }

    public Warehouse warehouse() {
      return warehouse;
    }

    /** Call it once. */
    public void release() {
      governor.leave();
    }
  }

  /**
   * Joins a warehouse. The rules are read if nobody uses them at present.
   *
   * @throws SQLException if the rules are missing or wrong, or lack the warehouse
   */
  public static Lease join(RulesSource source, String warehouse, Mode mode) throws SQLException {
    return ALL.get(source.identity(), key -> new Governor(source)).enter(warehouse, mode);
  }

  public static void announceOff() {
    if (OFF_ANNOUNCED.compareAndSet(false, true)) {
      Log.write(Level.INFO, "JDBC Governor is in mode off: connections are not governed");
    }
  }

  private Lease enter(String name, Mode mode) throws SQLException {
    lock.lock();
    try {
      if (users == 0) {
        reload();
      }
      WarehouseKey key = new WarehouseKey(spelling(name), mode);
      Warehouse warehouse = warehouses.get(key);
      if (warehouse == null) {
        if (warehouses.size() == MAX_WAREHOUSES) {
          throw Settings.invalid("More than " + MAX_WAREHOUSES + " warehouses are in use");
        }
        warehouse = new Warehouse(key.name(), rules, mode == Mode.OBSERVE);
        warehouses.put(key, warehouse);
        announce(warehouse);
      }
      users++;
      return new Lease(this, warehouse);
    } finally {
      lock.unlock();
    }
  }

  private void leave() {
    lock.lock();
    try {
      users--;
    } finally {
      lock.unlock();
    }
  }

  private void reload() throws SQLException {
    Rules current = source.read();
    if (!current.equals(rules)) {
      rules = current;
      for (Warehouse warehouse : warehouses.values()) {
        warehouse.apply(rules);
        announce(warehouse);
      }
    }
  }

  private String spelling(String name) throws SQLException {
    WarehouseRules defined = rules.warehouses().get(name);
    if (defined != null) {
      return defined.name();
    }
    if (source.isNone()) {
      return name.toLowerCase(Locale.ROOT);
    }
    Vocabulary<String> known = Vocabulary.of("warehouse", rules.warehouses().keySet(), n -> n);
    throw Settings.invalid(
        Settings.WAREHOUSE + ": " + known.unknown(name, source.describe()).getMessage());
  }

  private void announce(Warehouse warehouse) {
    Warehouse.Ruleset ruleset = warehouse.ruleset();
    long limited = ruleset.queues().values().stream().filter(QueryQueue::isLimited).count();
    boolean analyzes =
        !warehouse.observesOnly() && rules.statistics().analyzePredicateColumnThreshold() > 0;
    Log.write(
        Level.INFO,
        String.format(
            Locale.ROOT,
            "JDBC Governor is in mode %s with %s: warehouse %s, %d of %d queues limited,"
                + " automatic ANALYZE %s",
            warehouse.observesOnly() ? "observe" : "enforce",
            source.describe(),
            warehouse.name(),
            limited,
            ruleset.queues().size(),
            analyzes ? "on" : "off"));
  }
}
