package dev.jdbcgovernor.internal.plan;

import dev.jdbcgovernor.internal.analyze.Usage;
import dev.jdbcgovernor.internal.parser.SqlFacts;
import dev.jdbcgovernor.internal.parser.StatementFacts;
import dev.jdbcgovernor.internal.queue.QueryQueue;
import dev.jdbcgovernor.internal.queue.Request;
import dev.jdbcgovernor.internal.rules.Match;
import dev.jdbcgovernor.internal.warehouse.Warehouse;
import org.jspecify.annotations.Nullable;

/** What the governor does with one shape of SQL in one kind of session. Immutable. */
public final class Plan implements Request {
  final Planner planner;
  final Warehouse.Ruleset ruleset;
  final long epoch;

  /** Whether its queue rests on catalog entries, which go stale. */
  final boolean usesCatalog;

  final long madeAt = System.nanoTime();

  private final SqlFacts facts;
  private final Match match;
  private final @Nullable QueryQueue queue;
  private final Effects effects;
  private final long analyzeWaitMs;
  private final @Nullable Usage usage;

  Plan(
      Planner planner,
      Warehouse.Ruleset ruleset,
      long epoch,
      boolean usesCatalog,
      SqlFacts facts,
      Match match,
      @Nullable Usage usage) {
    this.planner = planner;
    this.ruleset = ruleset;
    this.epoch = epoch;
    this.usesCatalog = usesCatalog;
    this.facts = facts;
    this.match = match;
    this.queue = neverQueues(facts) ? null : ruleset.queueOf(match);
    this.effects = Effects.of(facts, planner.context().dialect());
    this.analyzeWaitMs = ruleset.analyzeWaitMs(match);
    this.usage = usage;
  }

  static boolean neverQueues(SqlFacts facts) {
    return facts.statements().stream().allMatch(StatementFacts::neverQueues);
  }

  public boolean isFor(Planner other) {
    return planner == other;
  }

  public SqlFacts facts() {
    return facts;
  }

  public long analyzeWaitMs() {
    return analyzeWaitMs;
  }

  public Effects effects() {
    return effects;
  }

  /** Null where statistics have nothing to learn from it. */
  public @Nullable Usage usage() {
    return usage;
  }

  /** The queue that it needs a slot of, or null if it needs none. */
  public @Nullable QueryQueue gate() {
    return queue != null && queue.isLimited() ? queue : null;
  }

  @Override
  public @Nullable String classifier() {
    return match.classifier();
  }

  /** Whether this one decides the queue of a batch that holds both. */
  public boolean outranks(Plan other) {
    return queue != null && (other.queue == null || match.rank() < other.match.rank());
  }
}
