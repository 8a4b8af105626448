package dev.jdbcgovernor.internal.warehouse;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.queue.Limits;
import dev.jdbcgovernor.internal.queue.QueryQueue;
import dev.jdbcgovernor.internal.rules.Classifiers;
import dev.jdbcgovernor.internal.rules.Match;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * One named set of queues. The rules may change; a queue that stays keeps its slots and waiters.
 */
public final class Warehouse {
  private final String name;
  private final boolean observeOnly;
  private volatile Ruleset ruleset;

  public Warehouse(String name, Rules rules, boolean observeOnly) {
    this.name = name;
    this.observeOnly = observeOnly;
    this.ruleset = compile(rules, Map.of());
  }

  /** The rules in force at one time, with their queues. Compared by identity. */
  public static final class Ruleset {
    private final Rules rules;
    private final WarehouseRules own;
    private final Classifiers classifiers;
    private final Map<String, QueryQueue> queues;

    private Ruleset(
        Rules rules, WarehouseRules own, Classifiers classifiers, Map<String, QueryQueue> queues) {
      this.rules = rules;
      this.own = own;
      this.classifiers = classifiers;
      this.queues = queues;
    }

    public Rules rules() {
      return rules;
    }

    public Classifiers classifiers() {
      return classifiers;
    }

    public Map<String, QueryQueue> queues() {
      return queues;
    }

    public QueueRules rulesOf(Match match) {
      return requireNonNull(own.queues().get(match.queue()));
    }

    public QueryQueue queueOf(Match match) {
      return requireNonNull(queues.get(match.queue()));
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

  /** Puts new rules in force. Callers take turns. */
  public void apply(Rules rules) {
    Map<String, QueryQueue> before = ruleset.queues;
    ruleset = compile(rules, before);
    // Only now, so that their waiters find the new rules.
    before.values().stream()
        .filter(queue -> !ruleset.queues.containsKey(queue.name()))
        .forEach(QueryQueue::retire);
  }

  private Ruleset compile(Rules rules, Map<String, QueryQueue> existing) {
    // A warehouse that the rules do not name has the default queue and nothing else.
    boolean named = rules.warehouses().containsKey(name);
    Rules source = named ? rules : Rules.empty();
    String sourceName = named ? name : Rules.DEFAULT_WAREHOUSE;
    Map<String, QueryQueue> queues = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    WarehouseRules own = requireNonNull(source.warehouses().get(sourceName));
    for (QueueRules wanted : own.queues().values()) {
      Limits limits =
          new Limits(
              wanted.maxConcurrency(), wanted.maxQueueSize(), wanted.queueTimeoutMs(), observeOnly);
      QueryQueue queue = existing.get(wanted.name());
      if (queue == null) {
        queue = new QueryQueue(wanted.name(), limits, System::nanoTime);
      } else {
        queue.setLimits(limits);
      }
      queues.put(wanted.name(), queue);
    }
    return new Ruleset(
        rules, own, new Classifiers(source, sourceName), Collections.unmodifiableMap(queues));
  }
}
