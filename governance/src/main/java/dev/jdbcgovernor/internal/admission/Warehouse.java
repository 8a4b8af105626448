package dev.jdbcgovernor.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.rules.AnalyzeRules;
import dev.jdbcgovernor.internal.rules.Classifiers;
import dev.jdbcgovernor.internal.rules.Match;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.SlotUnit;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One named set of queues. The rules may change; a queue that stays keeps its slots and waiters.
 */
public final class Warehouse {
  private final String name;
  private final boolean observeOnly;
  private volatile Ruleset ruleset;
  private Consumer<AdmissionQueue> joinFleet = queue -> {};

  public Warehouse(String name, Rules rules, boolean observeOnly) {
    this.name = name;
    this.observeOnly = observeOnly;
    this.ruleset = compile(rules, null);
  }

  /** The rules in force at one time, with their queues. Compared by identity. */
  public static final class Ruleset {
    private final Rules rules;
    private final WarehouseRules own;
    private final Classifiers classifiers;
    private final AnalyzeRules analyzeRules;
    private final boolean hasBlocks;
    private final boolean holdsBack;
    private final boolean governsConnections;
    private final Map<String, AdmissionQueue> queues;
    private final Map<String, BigQueries> bigQueries;

    private Ruleset(
        Rules rules,
        WarehouseRules own,
        Classifiers classifiers,
        Map<String, AdmissionQueue> queues,
        Map<String, BigQueries> bigQueries) {
      this.bigQueries = bigQueries;
      this.hasBlocks = !rules.blocks().isEmpty();
      this.holdsBack = queues.values().stream().anyMatch(queue -> queue.limits().holdsBack());
      this.governsConnections =
          own.queues().values().stream()
              .anyMatch(
                  queue ->
                      queue.slotPer() == SlotUnit.CONNECTION
                          || queue.maxHoldMs() != QueueRules.NO_LIMIT);
      this.rules = rules;
      this.own = own;
      this.classifiers = classifiers;
      this.analyzeRules = new AnalyzeRules(rules);
      this.queues = queues;
    }

    public Rules rules() {
      return rules;
    }

    public boolean hasBlocks() {
      return hasBlocks;
    }

    /** Whether any of its queues can make a statement wait. */
    public boolean holdsBack() {
      return holdsBack;
    }

    /** Whether any of its queues has {@code slot_per: connection} or {@code max_hold_ms}. */
    public boolean governsConnections() {
      return governsConnections;
    }

    public AnalyzeRules analyzeRules() {
      return analyzeRules;
    }

    public Classifiers classifiers() {
      return classifiers;
    }

    public Map<String, AdmissionQueue> queues() {
      return queues;
    }

    public Collection<QueueRules> queueRules() {
      return own.queues().values();
    }

    public QueueRules rulesOf(Match match) {
      return requireNonNull(own.queues().get(match.queue()));
    }

    public AdmissionQueue queueOf(Match match) {
      return requireNonNull(queues.get(match.queue()));
    }

    /** Null unless that queue looks for big queries. */
    public @Nullable BigQueries bigQueriesOf(String queue) {
      return bigQueries.get(queue);
    }

    public Collection<BigQueries> bigQueries() {
      return bigQueries.values();
    }

    /** Where a big query of that queue goes instead; null if it is only to be noted. */
    public @Nullable String bigQueueOf(String queue) {
      return requireNonNull(queues.get(queue)).limits().observeOnly()
          ? null
          : requireNonNull(own.queues().get(queue))
              .bigQueryQueue()
              .map(own.queues()::get)
              .map(QueueRules::name)
              .orElse(null);
    }

    private BigQueries bigQueriesFor(QueueRules wanted) {
      QueueRules had = own.queues().get(wanted.name());
      return had != null
              && had.bigQueryThresholdMs().equals(wanted.bigQueryThresholdMs())
              && had.bigQueryTtlMs() == wanted.bigQueryTtlMs()
          ? requireNonNull(bigQueries.get(wanted.name()))
          : newBigQueries(wanted);
    }
  }

  public String name() {
    return name;
  }

  public boolean observesOnly() {
    return observeOnly;
  }

  public Ruleset ruleset() {
    return ruleset;
  }

  /** Has its queues, and later ones, count over a fleet. Callers take turns with {@link #apply}. */
  public void join(Fleet fleet, RemoteWaiters remote) {
    if (!observeOnly) {
      joinFleet = queue -> queue.join(fleet, name, remote);
      ruleset.queues.values().forEach(joinFleet);
    }
  }

  /** Puts new rules in force. Callers take turns. */
  public void apply(Rules rules) {
    Map<String, AdmissionQueue> before = ruleset.queues;
    ruleset = compile(rules, ruleset);
    // Only now, so that their waiters find the new rules.
    before.values().stream()
        .filter(queue -> !ruleset.queues.containsKey(queue.name()))
        .forEach(AdmissionQueue::retire);
  }

  private Ruleset compile(Rules rules, @Nullable Ruleset before) {
    // A warehouse that the rules do not name has the default queue and nothing else.
    boolean named = rules.warehouses().containsKey(name);
    Rules source = named ? rules : Rules.empty();
    String sourceName = named ? name : Rules.DEFAULT_WAREHOUSE;
    Map<String, AdmissionQueue> queues = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Map<String, BigQueries> bigQueries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    WarehouseRules own = requireNonNull(source.warehouses().get(sourceName));
    for (QueueRules wanted : own.queues().values()) {
      Limits limits = Limits.of(wanted, observeOnly);
      AdmissionQueue queue = before == null ? null : before.queues.get(wanted.name());
      if (queue == null) {
        queue =
            new AdmissionQueue(
                wanted.name(),
                limits,
                System::nanoTime,
                () -> ruleset.queues.values(),
                rate -> RateGate.of(wanted.name(), rate));
        joinFleet.accept(queue);
      } else {
        queue.setLimits(limits);
      }
      queues.put(wanted.name(), queue);
      if (wanted.bigQueryThresholdMs().isPresent()) {
        bigQueries.put(
            wanted.name(), before == null ? newBigQueries(wanted) : before.bigQueriesFor(wanted));
      }
    }
    return new Ruleset(
        rules,
        own,
        new Classifiers(source, sourceName),
        Collections.unmodifiableMap(queues),
        bigQueries);
  }

  private static BigQueries newBigQueries(QueueRules queue) {
    return new BigQueries(
        queue.bigQueryThresholdMs().orElseThrow(), queue.bigQueryTtlMs(), System::nanoTime);
  }
}
