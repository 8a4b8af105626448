package dev.jdbcgovernor.internal.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.analyze.StatisticsService;
import dev.jdbcgovernor.internal.database.Catalog;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The cached plans of one database user. */
public final class Plans {
  private static final int MAX_PLANNERS = 10_000;
  private static final int CAPACITY_BYTES = 16 << 20;
  private static final int PLAN_BYTES = 384;
  private static final int RECENT_SLOTS = 2048;
  private static final int MAX_RECENT_BYTES = 8 << 10;

  /** Making a plan again is what has its catalog entries checked for other applications' DDL. */
  private static final long CATALOG_RECHECK = TimeUnit.SECONDS.toNanos(1);

  private record PlannerKey(Warehouse warehouse, SessionContext context, Set<String> tags) {}

  private record PlanKey(Planner planner, SqlFacts facts) {}

  final Catalog catalog;
  final MissingTables missingTables;
  final @Nullable StatisticsService statistics;

  private final Cache<PlannerKey, Planner> planners =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_PLANNERS).build();

  /** One for the JVM, so that its bound holds however many databases and users there are. */
  private static final Cache<PlanKey, Plan> PLANS =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CAPACITY_BYTES)
          .weigher((PlanKey key, Plan plan) -> PLAN_BYTES + key.facts().estimatedBytes())
          .build();

  /** Spares the usual statement a second cache look-up. Races are benign: plans are immutable. */
  private final @Nullable Plan[] recent = new Plan[RECENT_SLOTS];

  public Plans(Catalog catalog, @Nullable StatisticsService statistics) {
    this.catalog = catalog;
    this.missingTables = new MissingTables(catalog);
    this.statistics = statistics;
  }

  /** Sessions that are alike share a planner, and with it their plans. */
  public Planner planner(Warehouse warehouse, SessionContext context) {
    return planner(warehouse, context, Set.of());
  }

  Planner planner(Warehouse warehouse, SessionContext context, Set<String> tags) {
    return planners.get(
        new PlannerKey(warehouse, context, tags),
        key -> new Planner(this, warehouse, context, tags));
  }

  /** Those that are cached. It takes a search through the plans of the whole JVM. */
  public List<Plan> cached() {
    return PLANS.asMap().values().stream().filter(plan -> plan.planner.plans == this).toList();
  }

  /** The latest plan, which may be out of date. */
  @Nullable Plan recent(Planner planner, SqlFacts facts) {
    Plan plan = recent[slotOf(planner, facts)];
    return plan != null && plan.facts() == facts && plan.planner == planner ? plan : null;
  }

  Plan plan(Planner planner, SqlFacts facts, long now) {
    Plan plan = recent(planner, facts);
    return plan != null && isCurrent(plan, now) ? plan : lookUp(planner, facts, now);
  }

  private static int slotOf(Planner planner, SqlFacts facts) {
    return (planner.hashCode() ^ facts.hashCode()) & (RECENT_SLOTS - 1);
  }

  private Plan lookUp(Planner planner, SqlFacts facts, long now) {
    PlanKey key = new PlanKey(planner, facts);
    Plan plan = PLANS.getIfPresent(key);
    if (plan == null || !isCurrent(plan, now)) {
      // Outside the cache's lock, since it may wait for the catalog.
      plan = planner.build(facts, plan, catalog::resolverForStatement);
      PLANS.put(key, plan);
    }
    return keepAsRecent(plan, facts);
  }

  Plan replace(Plan better) {
    PLANS.put(new PlanKey(better.planner, better.facts()), better);
    return keepAsRecent(better, better.facts());
  }

  private Plan keepAsRecent(Plan plan, SqlFacts facts) {
    if (facts.estimatedBytes() <= MAX_RECENT_BYTES) {
      recent[slotOf(plan.planner, facts)] = plan;
    }
    return plan;
  }

  private boolean isCurrent(Plan plan, long now) {
    return plan.hasLatestRules()
        && plan.epoch == catalog.epoch()
        && plan.hasCurrentRouting()
        && (plan.catalogUse == Plan.CatalogUse.NONE
            || (now - plan.madeAt < CATALOG_RECHECK && catalog.trusts(plan.madeAt)));
  }
}
