package dev.jdbcgovernor.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.BigQueries;
import dev.jdbcgovernor.internal.admission.Limits;
import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.analyze.TableUsage;
import dev.jdbcgovernor.internal.rules.Match;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.rules.ComputingResource;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import java.sql.Connection;
import java.time.Instant;
import java.util.Comparator;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the governor does with one shape of SQL in one kind of session. */
public final class Plan {
  final Planner planner;
  final Warehouse.Ruleset ruleset;
  final long epoch;

  /** How its queue rests on catalog entries, which go stale. */
  enum CatalogUse {
    NONE,
    READ,
    /** The catalog could not be read, so some names count as they are written or were cached. */
    GUESSED
  }

  final CatalogUse catalogUse;

  final long madeAt = System.nanoTime();

  private final SqlFacts facts;
  private final Routing routing;
  private final Match match;
  private final @Nullable Match explainedMatch;
  private final QueueRules queueRules;
  private final @Nullable AdmissionQueue queue;
  private final @Nullable Block block;
  private final Effects effects;
  private final @Nullable TableUsage usage;
  private final long analyzeWaitMs;
  private final long logAfter;
  private final @Nullable RowLimit rowLimit;

  /** False where a policy, the log or a counter must hear of every execution. */
  private final boolean maySample;

  /** For a big digest, the plan of its statements whose values are not among the slow ones. */
  private final @Nullable Plan undemoted;

  private final boolean serverless;
  private final boolean renewal;
  private final boolean parsed;

  /** The only field that changes. A race costs one more look-up. */
  private @Nullable DigestTotals totals;

  /** A digest that may not run until then. */
  public record Block(String digest, Instant until) {}

  Plan(
      Planner planner,
      Warehouse.Ruleset ruleset,
      long epoch,
      CatalogUse catalogUse,
      SqlFacts facts,
      Routing routing,
      @Nullable Match explainedMatch,
      @Nullable TableUsage usage,
      boolean renewal) {
    Rules rules = ruleset.rules();
    this.planner = planner;
    this.ruleset = ruleset;
    this.epoch = epoch;
    this.catalogUse = catalogUse;
    this.facts = facts;
    this.routing = routing;
    this.match = routing.match();
    this.explainedMatch = explainedMatch;
    this.queueRules = ruleset.rulesOf(match);
    this.queue = neverQueues(facts) ? null : ruleset.queueOf(match);
    this.block = blockUnder(ruleset);
    this.effects = Effects.of(facts, planner.context().dialect());
    this.usage = usage;
    this.renewal = renewal;
    this.parsed = facts.statements().stream().allMatch(StatementFacts::parsed);
    boolean observed = ruleset.queueOf(match).limits().observeOnly();
    this.serverless =
        queue != null
            && !observed
            && queueRules.computingResource() == ComputingResource.SERVERLESS;
    this.rowLimit = queue == null ? null : RowLimit.of(maxRows(), observed, facts, effects);
    this.analyzeWaitMs =
        observed ? 0 : queueRules.analyzeWaitMs().orElse(rules.statistics().analyzeWaitMs());
    long logAfterMs = queueRules.logMinDurationMs().orElse(rules.logMinDurationMs());
    this.logAfter = logAfterMs < 0 ? Long.MAX_VALUE : TimeUnit.MILLISECONDS.toNanos(logAfterMs);
    this.maySample =
        parsed
            && TimingSampler.notices(logAfter)
            && routing.bigQueries() == null
            && !queueRules.hasAutoConcurrency()
            && queueRules.executionTimeoutMs() == QueueRules.NO_LIMIT;
    this.undemoted =
        routing.demoted()
            ? new Plan(
                planner,
                ruleset,
                epoch,
                catalogUse,
                facts,
                routing.undemoted(),
                explainedMatch,
                usage,
                renewal)
            : null;
  }

  static boolean neverQueues(SqlFacts facts) {
    return facts.statements().stream().allMatch(StatementFacts::neverQueues);
  }

  /** The block that lasts longest of those on any part. What never queues is never blocked. */
  static @Nullable Block blockOf(SqlFacts facts, Rules rules) {
    if (rules.blocks().isEmpty() || neverQueues(facts)) {
      return null;
    }
    return digestsOf(facts)
        .filter(rules.blocks()::containsKey)
        .map(digest -> new Block(digest, requireNonNull(rules.blocks().get(digest))))
        .max(Comparator.comparing(Block::until))
        .orElse(null);
  }

  /** That of the string, and those of its parts that may queue. */
  public static Stream<String> digestsOf(SqlFacts facts) {
    return Stream.concat(
        Stream.of(facts.digest()),
        facts.statements().stream()
            .filter(part -> !part.neverQueues())
            .flatMap(part -> part.matchingDigests().stream()));
  }

  public SqlFacts facts() {
    return facts;
  }

  /** Whether its queue may be wrong, because no connection of ours could read the catalog. */
  public boolean isGuess() {
    return catalogUse == CatalogUse.GUESSED;
  }

  /**
   * The plan that takes its place once the catalog is read on the application's connection.
   *
   * @param shareable whether that session sees the tables as the user's other sessions do
   */
  public Plan resolvedOn(Connection application, boolean shareable) {
    return planner.planInPlace(this, application, shareable);
  }

  public SessionContext context() {
    return planner.context();
  }

  public Effects effects() {
    return effects;
  }

  /** Null where statistics have nothing to learn from it. */
  public @Nullable TableUsage usage() {
    return usage;
  }

  public long analyzeWaitMs() {
    return analyzeWaitMs;
  }

  /** The duration in nanoseconds from which an execution is logged. */
  public long logAfter() {
    return logAfter;
  }

  public QueueRules queueRules() {
    return queueRules;
  }

  /** Its queue, limited or not; null if it never queues. */
  public @Nullable AdmissionQueue queue() {
    return queue;
  }

  /**
   * As it stands now. A big query keeps that of the queue that it left, unless its new one has one.
   */
  public long executionTimeoutMs() {
    long own = queue == null ? Limits.NONE : queue.limits().executionTimeoutMs();
    return own == Limits.NONE && queue != null && routing.demoted()
        ? ruleset.queueOf(routing.classified()).limits().executionTimeoutMs()
        : own;
  }

  /** Null unless {@code max_rows} applies to it. */
  public @Nullable RowLimit rowLimit() {
    return rowLimit;
  }

  /** A big query keeps that of the queue that it left, unless its new one has one. */
  private int maxRows() {
    return queueRules.maxRows() == QueueRules.NO_LIMIT
        ? ruleset.rulesOf(routing.classified()).maxRows()
        : queueRules.maxRows();
  }

  /** Whether its queue may keep it waiting. */
  public boolean mayWait() {
    return queue != null && queue.limits().holdsBack();
  }

  /** What watches its digest, for the queue that the classifiers give it; null if nothing does. */
  public @Nullable BigQueries bigQueries() {
    return routing.bigQueries();
  }

  /** Where it goes while its digest is big; null if it stays. */
  public @Nullable String bigQueue() {
    return routing.bigQueue();
  }

  public boolean isDemoted() {
    return routing.demoted();
  }

  /** The plan of one execution of a digest that {@link #isDemoted}. */
  public Plan withValues(int hash) {
    return requireNonNull(routing.bigQueries()).isBig(facts.digest(), hash)
        ? this
        : requireNonNull(undemoted);
  }

  /** The plan that its statement would get now. It may wait for the catalog. */
  public Plan latest() {
    return planner.plan(facts);
  }

  public String warehouse() {
    return planner.warehouse.name();
  }

  public boolean hasLatestRules() {
    return ruleset == planner.warehouse.ruleset();
  }

  boolean hasCurrentRouting() {
    return routing.isCurrent(facts);
  }

  public boolean isServerless() {
    return serverless;
  }

  /** False while the rules block nothing, which spares most statements {@link #activeBlock}. */
  public boolean mayBeBlocked() {
    return planner.warehouse.ruleset().hasBlocks();
  }

  /** Null unless it is blocked at this moment, be it by rules that are newer than the plan. */
  public @Nullable Block activeBlock() {
    Warehouse.Ruleset current = planner.warehouse.ruleset();
    Block latest = current == ruleset ? block : blockUnder(current);
    return latest != null && Instant.now().isBefore(latest.until()) ? latest : null;
  }

  private @Nullable Block blockUnder(Warehouse.Ruleset rules) {
    return planner.warehouse.observesOnly() ? null : blockOf(facts, rules.rules());
  }

  /** Where the classifiers send it, whether or not it is a big query. */
  public Match classified() {
    return routing.classified();
  }

  /** False for what a migration tool runs. */
  public boolean isUnder(Warehouse warehouse) {
    return planner.warehouse == warehouse;
  }

  public @Nullable String classifier() {
    return match.classifier();
  }

  /**
   * For an EXPLAIN, {@code warehouse.queue.classifier} of its statement, if a classifier matches.
   */
  public @Nullable String explainedQueue() {
    return explainedMatch == null || explainedMatch.classifier() == null
        ? null
        : planner.warehouse.name()
            + "."
            + explainedMatch.queue()
            + "."
            + explainedMatch.classifier();
  }

  /** Whether this one decides the queue of a batch that holds both. */
  public boolean outranks(Plan other) {
    return queue != null && (other.queue == null || match.rank() < other.match.rank());
  }

  /** May wait for the catalog. */
  public Explanation explain() {
    return planner.explain(facts);
  }

  /** Whether it has never run, and took the place of no cached plan. */
  public boolean isCacheMiss() {
    return totals == null && !renewal;
  }

  public boolean isParsed() {
    return parsed;
  }

  /** Whether the next execution may go untimed. */
  public boolean skipsTiming() {
    DigestTotals known = totals;
    return maySample && known != null && known.skipsTimingIn(queue);
  }

  /** Counts an execution for which {@link #skipsTiming} was true. */
  public void countUntimed() {
    requireNonNull(totals).countUntimed();
  }

  public @Nullable DigestTotals totals() {
    return totals;
  }

  public void rememberTotals(DigestTotals current) {
    totals = current;
  }
}
