package dev.jdbcgovernor.internal.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.catalog.Catalog;
import dev.jdbcgovernor.internal.parser.SqlFacts;
import dev.jdbcgovernor.internal.statistics.Statistics;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.warehouse.Warehouse;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The cached plans of one database user. */
public final class Plans {
  private static final int MAX_PLANNERS = 10_000;
  private static final int MAX_STATEMENTS = 20_000;
  private static final int RECENT_SLOTS = 2048;
  private static final int MAX_RECENT_PARTS = 8;

  private record PlannerKey(Warehouse warehouse, SessionContext context) {}

  private record PlanKey(Planner planner, SqlFacts facts) {}

  final Catalog catalog;
  final Statistics statistics;
  final AtomicLong epoch;

  private final Cache<PlannerKey, Planner> planners =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_PLANNERS).build();
  private final Cache<PlanKey, Plan> plans =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_STATEMENTS)
          .weigher((PlanKey key, Plan plan) -> 1 + key.facts().statements().size() / 2)
          .build();

  /** Spares the usual statement a second cache look-up. Races are benign: plans are immutable. */
  private final @Nullable Plan[] recent = new Plan[RECENT_SLOTS];

  public Plans(Catalog catalog, Statistics statistics, AtomicLong epoch) {
    this.catalog = catalog;
    this.statistics = statistics;
    this.epoch = epoch;
  }

  /** Sessions that are alike share a planner, and with it their plans. */
  public Planner planner(Warehouse warehouse, SessionContext context) {
    return planners.get(
        new PlannerKey(warehouse, context), key -> new Planner(this, warehouse, context));
  }

  Plan plan(Planner planner, SqlFacts facts) {
    int slot = (planner.hashCode() ^ facts.hashCode()) & (RECENT_SLOTS - 1);
    Plan plan = recent[slot];
    if (plan != null && plan.facts() == facts && plan.planner == planner && isCurrent(plan)) {
      return plan;
    }
    PlanKey key = new PlanKey(planner, facts);
    plan = plans.getIfPresent(key);
    if (plan == null || !isCurrent(plan)) {
      // Outside the cache's lock, since it may wait for the catalog.
      plan = planner.build(facts, plan);
      plans.put(key, plan);
    }
    if (facts.statements().size() <= MAX_RECENT_PARTS) {
      recent[slot] = plan;
    }
    return plan;
  }

  private boolean isCurrent(Plan plan) {
    return plan.ruleset == plan.planner.warehouse.ruleset()
        && plan.epoch == epoch.get()
        && (!plan.expires || System.nanoTime() - plan.goodUntil < 0);
  }
}
