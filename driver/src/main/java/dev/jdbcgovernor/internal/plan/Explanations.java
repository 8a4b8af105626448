package dev.jdbcgovernor.internal.plan;

import dev.jdbcgovernor.StatementExplanation;
import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.database.Catalog;
import dev.jdbcgovernor.internal.rules.ClassifierTrials;
import dev.jdbcgovernor.internal.rules.Vocabulary;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.vendor.AbsentDatabase;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** What stands behind {@link dev.jdbcgovernor.Explainer}: the planner that statements meet. */
public final class Explanations {
  private Explanations() {}

  public static Planner offline(
      Rules rules, String warehouse, AbsentDatabase database, SessionContext session) {
    WarehouseRules own = rules.warehouses().get(warehouse);
    if (own == null) {
      throw Vocabulary.of("warehouse", rules.warehouses().keySet()).unknown(warehouse, "the rules");
    }
    Catalog none =
        new Catalog(
            database,
            () -> {
              throw new IllegalStateException("A catalog without a reader asks nothing");
            },
            new AtomicLong());
    return new Plans(none, null).planner(new Warehouse(own.name(), rules, true), session);
  }

  public static StatementExplanation of(Planner untagged, String sql, int line) {
    Map<String, String> tags = untagged.tagsOf(sql);
    Planner planner = untagged.tagged(tags);
    SqlFacts facts = planner.factsOf(sql);
    Rules rules = planner.warehouse.ruleset().rules();
    Explanation known = planner.explain(facts);
    Plan.Block block = Plan.blockOf(facts, rules);
    return new StatementExplanation(
        line,
        facts.normalized(),
        known.warehouse(),
        known.match().queue(),
        known.match().classifier(),
        known.commandTags(),
        facts.digest(),
        known.readTables(),
        known.writeTables(),
        List.copyOf(known.predicateColumns()),
        facts.statements().stream().allMatch(StatementFacts::parsed),
        known.neverQueues() || OwnSql.of(facts, planner.context().dialect()) == OwnSql.VIEW,
        block != null && block.until().isAfter(Instant.now()) ? block.until() : null,
        ClassifierTrials.of(rules, known.warehouse(), known.parts(), tags, facts::mayShow));
  }
}
