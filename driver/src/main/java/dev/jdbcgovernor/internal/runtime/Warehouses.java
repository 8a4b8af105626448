package dev.jdbcgovernor.internal.runtime;

import dev.jdbcgovernor.Mode;
import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.rules.Vocabulary;
import dev.jdbcgovernor.rules.ComputingResource;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The warehouses of one rules source that are in force. Its governance's lock guards all changes.
 */
final class Warehouses {
  private static final int MAX_WAREHOUSES = 10_000;

  private record Key(String name, Mode mode) {}

  private final RulesSource source;
  private final RuntimeHooks hooks;
  private final Map<Key, Warehouse> all = new ConcurrentHashMap<>();

  Warehouses(RulesSource source, RuntimeHooks hooks) {
    this.source = source;
    this.hooks = hooks;
  }

  Collection<Warehouse> all() {
    return all.values();
  }

  /**
   * @param name in its one {@linkplain #spelling spelling}
   */
  Warehouse open(String name, Mode mode, Rules rules, @Nullable Fleet fleet) throws SQLException {
    Key key = new Key(name, mode);
    Warehouse warehouse = all.get(key);
    if (warehouse == null) {
      if (all.size() == MAX_WAREHOUSES) {
        throw Settings.invalid("More than " + MAX_WAREHOUSES + " warehouses are in use");
      }
      warehouse = new Warehouse(name, rules, mode == Mode.OBSERVE);
      if (fleet != null) {
        warehouse.join(fleet, hooks.remoteWaiters());
      }
      all.put(key, warehouse);
      StartupLog.inForce(warehouse, source);
    }
    return warehouse;
  }

  void join(Fleet fleet) {
    all().forEach(warehouse -> warehouse.join(fleet, hooks.remoteWaiters()));
  }

  void apply(Rules rules) {
    for (Warehouse warehouse : all()) {
      warehouse.apply(rules);
      StartupLog.inForce(warehouse, source);
    }
  }

  /**
   * @param provisional whether the rules are yet to come
   * @throws SQLException if the rules should name the warehouse, and do not
   */
  String spelling(String name, Rules rules, boolean provisional) throws SQLException {
    Optional<String> inUse =
        all.keySet().stream().map(Key::name).filter(name::equalsIgnoreCase).findFirst();
    WarehouseRules defined = rules.warehouses().get(name);
    if (defined != null) {
      return inUse.orElse(defined.name());
    }
    // A fleet's first rules need not name a warehouse that was in use before them.
    if (source.isNone() || provisional || (source.isFleet() && inUse.isPresent())) {
      return name.toLowerCase(Locale.ROOT);
    }
    Vocabulary<String> known = Vocabulary.of("warehouse", rules.warehouses().keySet());
    throw Settings.invalid(
        Settings.WAREHOUSE + ": " + known.unknown(name, source.describe()).getMessage());
  }

  void requireNoServerless(String warehouse, Rules rules) throws SQLException {
    WarehouseRules own = rules.warehouses().get(warehouse);
    for (QueueRules queue : own == null ? List.<QueueRules>of() : own.queues().values()) {
      if (queue.computingResource() == ComputingResource.SERVERLESS) {
        throw Settings.invalid(
            source.describe()
                + ": queue \""
                + queue.name()
                + "\" has computing_resource serverless, but "
                + Settings.SERVERLESS_URL
                + " is not set");
      }
    }
  }
}
