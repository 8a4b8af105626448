package dev.jdbcgovernor.internal.monitor;

import dev.jdbcgovernor.ConnectionSnapshot;
import dev.jdbcgovernor.IncidentSnapshot;
import dev.jdbcgovernor.LoadSnapshot;
import dev.jdbcgovernor.LoadSnapshot.Load;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.internal.admission.GateStatus;
import dev.jdbcgovernor.internal.admission.PoolGate;
import dev.jdbcgovernor.internal.execution.PoolReports;
import dev.jdbcgovernor.internal.runtime.ExecutionRecord;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.util.Log;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Samples one runtime, for its {@link Timeline} and its {@link Incidents}. */
public final class Monitor {
  public static final Duration INTERVAL = Duration.ofSeconds(1);

  /** Naming a borrow may take a search of its thread's stack, and thousands may wait. */
  private static final int MAX_NAMED_BORROWS = 500;

  private final GovernorRuntime runtime;
  private final Timeline timeline = new Timeline(System.currentTimeMillis());
  private final Incidents incidents = new Incidents(Log::warnEvenAtExit);

  public Monitor(GovernorRuntime runtime) {
    this.runtime = runtime;
  }

  /** It needs no connection, because in an incident there may be none. */
  public void sample() {
    List<Load> totals =
        Stream.concat(
                runtime.poolGates().stream().map(Monitor::totalsOf),
                runtime.governor().getQueues().stream().map(Monitor::totalsOf))
            .toList();
    LoadSnapshot latest = timeline.add(System.currentTimeMillis(), totals);
    incidents.observe(latest, connectionsInTrouble(latest), queue -> callersOf(queue, latest));
  }

  /** Sums up an incident that is under way, because no later sample will. */
  public void stop() {
    incidents.end();
  }

  public List<LoadSnapshot> timeline() {
    return timeline.snapshots();
  }

  public List<IncidentSnapshot> incidents() {
    return incidents.snapshots();
  }

  private List<ConnectionSnapshot> connectionsInTrouble(LoadSnapshot latest) {
    long longWait = TimeUnit.MILLISECONDS.toNanos(Incidents.LONG_WAIT_MS);
    boolean trouble =
        latest.loads().stream().anyMatch(load -> Loads.isPool(load) && Incidents.isTrouble(load))
            || runtime.poolGates().stream()
                .flatMap(gate -> gate.borrows().stream())
                .anyMatch(borrow -> borrow.client() == null && borrow.age() >= longWait);
    return trouble ? PoolReports.connections(runtime, MAX_NAMED_BORROWS) : List.of();
  }

  /** One for each statement of the queue that has entered the query log in this interval. */
  private List<String> callersOf(Load queue, LoadSnapshot latest) {
    long from = latest.epochMs() - latest.durationMs();
    return runtime.history().logAfter(0).entries().stream()
        .filter(entry -> entry.startEpochMs() + entry.duration() / 1_000_000 >= from)
        .filter(entry -> entry.plan().queueRules().name().equals(queue.name()))
        .map(ExecutionRecord::caller)
        .toList();
  }

  private static Load totalsOf(PoolGate gate) {
    GateStatus pool = gate.lastKnownStatus();
    return new Load(
        "",
        gate.name(),
        pool.limits().size() > 0 ? pool.limits().size() : -1,
        pool.inUse(),
        pool.waiting(),
        pool.waits(),
        pool.waited() / 1e6,
        pool.timeouts() + pool.refusals(),
        0,
        0);
  }

  private static Load totalsOf(QueueSnapshot queue) {
    return new Load(
        queue.warehouse(),
        queue.name(),
        queue.limit(),
        Math.max(queue.running(), queue.limit() < 0 ? queue.executing() : 0),
        queue.waiting(),
        queue.waits(),
        queue.totalWaitMs(),
        queue.refusals(),
        queue.executions(),
        queue.totalExecutionMs());
  }
}
