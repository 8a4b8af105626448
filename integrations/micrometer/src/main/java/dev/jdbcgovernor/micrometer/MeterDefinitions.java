package dev.jdbcgovernor.micrometer;

import dev.jdbcgovernor.CountersSnapshot;
import dev.jdbcgovernor.FleetSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.PoolSnapshot;
import dev.jdbcgovernor.QueueSnapshot;
import io.micrometer.core.instrument.Tags;
import java.util.List;

/** Every meter's name and meaning. */
final class MeterDefinitions {
  static final List<String> REASONS =
      List.of(
          "queue_full",
          "pool_tied_up",
          "server_threads",
          "queue_timeout",
          "query_timeout",
          "cancelled",
          "cleared",
          "interrupted");
  static final List<String> LOANS = List.of("self", "pool", "lock", "idle", "last_resort");
  static final List<String> OUTCOMES = List.of("done", "skipped", "not_permitted", "failed");

  private MeterDefinitions() {}

  static void ofQueue(MeterGroup<QueueSnapshot> meters) {
    meters.gauge(
        "governor.queue.running",
        "Slots in use or, without a limit, statements that execute",
        queue -> Math.max(queue.running(), queue.limit() < 0 ? queue.executing() : 0));
    meters.gauge("governor.queue.waiting", "Statements in line", QueueSnapshot::waiting);
    meters.gauge(
        "governor.queue.limit",
        "The concurrency limit in force; -1 for none",
        QueueSnapshot::limit);
    meters.timer(
        "governor.queue.wait",
        "Time in line of the statements that had to wait",
        QueueSnapshot::waits,
        QueueSnapshot::totalWaitMs);
    meters.timer(
        "governor.queue.execution",
        "Time of statements after their admission",
        QueueSnapshot::executions,
        QueueSnapshot::totalExecutionMs);
    meters.counters(
        "governor.queue.refusals",
        "Statements that were not admitted",
        "reason",
        REASONS,
        QueueSnapshot::refusalsByReason);
    meters.counters(
        "governor.queue.loans",
        "Slots that holders have lent",
        "kind",
        LOANS,
        QueueSnapshot::loansByKind);
    meters.counter(
        "governor.queue.overruns",
        "Breaches of execution_timeout_ms, max_hold_ms or max_rows",
        Tags.empty(),
        QueueSnapshot::overruns);
    String observed = "governor.queue.observed";
    String meaning = "What the rules would have done, in mode observe";
    meters.counter(observed, meaning, Tags.of("outcome", "waited"), QueueSnapshot::wouldHaveWaited);
    meters.counter(
        observed, meaning, Tags.of("outcome", "refused"), QueueSnapshot::wouldHaveBeenRefused);
  }

  static void ofPool(MeterGroup<PoolSnapshot> meters) {
    meters.gauge("governor.pool.size", "The pool's maximum size", PoolSnapshot::size);
    meters.gauge(
        "governor.pool.reserve",
        "Connections that are kept for quick callers",
        PoolSnapshot::reserve);
    meters.gauge("governor.pool.active", "Connections that are borrowed", PoolSnapshot::inUse);
    meters.gauge(
        "governor.pool.waiting", "Threads that wait for a connection", PoolSnapshot::waiting);
    meters.timer(
        "governor.pool.wait",
        "Time at the pool gate of the borrows that had to wait",
        PoolSnapshot::waits,
        PoolSnapshot::totalWaitMs);
    String refusals = "governor.pool.refusals";
    String meaning = "Borrows that the pool gate did not admit";
    meters.counter(refusals, meaning, Tags.of("reason", "timeout"), PoolSnapshot::timeouts);
    meters.counter(refusals, meaning, Tags.of("reason", "server_threads"), PoolSnapshot::refusals);
    meters.counter(
        "governor.pool.observed",
        "Borrows that would have waited at the pool gate, in mode observe",
        Tags.empty(),
        PoolSnapshot::wouldHaveWaited);
  }

  static void ofCounters(MeterGroup<CountersSnapshot> meters) {
    String gets = "governor.cache.gets";
    String meaning = "Executions, by whether their classification was in the cache";
    meters.counter(gets, meaning, Tags.of("result", "hit"), CountersSnapshot::cacheHits);
    meters.counter(gets, meaning, Tags.of("result", "miss"), CountersSnapshot::cacheMisses);
    meters.counter(
        "governor.statements.unparsed",
        "Executions of SQL that the parser did not understand",
        Tags.empty(),
        CountersSnapshot::unparsedStatements);
    meters.counter(
        "governor.statements.blocked",
        "Executions that were refused because their digest was blocked",
        Tags.empty(),
        CountersSnapshot::blockedStatements);
    meters.counters(
        "governor.analyze.runs",
        "ANALYZE runs",
        "outcome",
        OUTCOMES,
        CountersSnapshot::analyzeRuns);
  }

  static void ofRules(MeterGroup<Governor> meters) {
    meters.gauge(
        "governor.rules.broken",
        "1 while the latest rules cannot be used, and the last good ones stay in force",
        governor -> governor.getRulesProblem() == null ? 0 : 1);
  }

  static void ofFleet(MeterGroup<FleetSnapshot> meters) {
    meters.gauge(
        "governor.fleet.joined",
        "1 while limits count over the fleet, 0 while this JVM is on its own",
        fleet -> fleet.state() == FleetSnapshot.State.JOINED ? 1 : 0);
    meters.gauge(
        "governor.fleet.members",
        "JVMs in the fleet, as last known",
        fleet -> fleet.members().size());
    meters.counter(
        "governor.fleet.fallbacks",
        "Times that this JVM had to go on without Redis",
        Tags.empty(),
        FleetSnapshot::fallbacks);
  }
}
