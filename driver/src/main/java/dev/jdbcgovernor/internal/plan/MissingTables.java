package dev.jdbcgovernor.internal.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.database.Catalog;
import dev.jdbcgovernor.internal.rules.NamedTable;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Warns of a rule that names a table which does not exist, since such a rule silently matches
 * nothing. Each name is looked up only once, by the first database that uses its warehouse.
 *
 * <p>An application may make its tables after it has connected, so the check waits until neither
 * the rules nor the catalog have changed for a while. It needs no timer, because plans that depend
 * on the catalog are made again every second.
 */
final class MissingTables {
  private static final long QUIET_PERIOD = TimeUnit.SECONDS.toNanos(5);

  /** A database with more tables is not checked. */
  private static final int MAX_TABLES = 100_000;

  private static final Cache<Warehouse, Set<NamedTable>> CHECKED =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private final Catalog catalog;

  private final Cache<Warehouse, Wait> waits =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private record Wait(Rules rules, long epoch, long since, AtomicBoolean isOver) {}

  MissingTables(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Hears that a plan has been made from the catalog. It never blocks. */
  @SuppressWarnings("ReferenceEquality") // Rules stay the same object until they change.
  void planned(Warehouse warehouse, SessionContext session) {
    Rules rules = warehouse.ruleset().rules();
    Wait wait = waits.getIfPresent(warehouse);
    if (wait == null || wait.rules() != rules || wait.epoch() != catalog.epoch()) {
      waits.put(
          warehouse, new Wait(rules, catalog.epoch(), System.nanoTime(), new AtomicBoolean()));
    } else if (System.nanoTime() - wait.since() >= QUIET_PERIOD && !wait.isOver().getAndSet(true)) {
      check(warehouse, rules, session);
    }
  }

  private void check(Warehouse warehouse, Rules rules, SessionContext session) {
    WarehouseRules own = rules.warehouses().get(warehouse.name());
    List<NamedTable> named = own == null ? List.of() : NamedTable.in(own, session.catalog());
    Set<NamedTable> checked = CHECKED.get(warehouse, unused -> ConcurrentHashMap.newKeySet());
    // This bounds the set however often the rules change.
    if (checked.size() > MAX_TABLES) {
      checked.retainAll(named);
    }
    if (checked.containsAll(named)) {
      return;
    }
    catalog.listTablesLater(
        session,
        MAX_TABLES,
        tables -> {
          for (NamedTable table : named) {
            if (checked.add(table) && !table.isAmong(tables)) {
              warn(table, table.nearestAmong(tables), session);
            }
          }
        });
  }

  private static void warn(NamedTable table, @Nullable String nearest, SessionContext session) {
    Log.write(
        Level.WARNING,
        "The rules name the table %s in %s, but user %s sees no such table in database %s.%s"
            .formatted(
                table.pattern(),
                table.place(),
                session.user(),
                session.catalog(),
                nearest == null ? "" : " The nearest name is " + nearest + "."));
  }
}
