package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.CallerSnapshot;
import dev.jdbcgovernor.ConnectionSnapshot;
import dev.jdbcgovernor.PoolSnapshot;
import dev.jdbcgovernor.internal.admission.Borrow;
import dev.jdbcgovernor.internal.admission.CallerStatus;
import dev.jdbcgovernor.internal.admission.GateLimits;
import dev.jdbcgovernor.internal.admission.GateStatus;
import dev.jdbcgovernor.internal.admission.PoolGate;
import dev.jdbcgovernor.internal.plan.Callers;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.runtime.History;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tells the views who holds the pools of one runtime. */
public final class PoolReports {

  private PoolReports() {}

  public static List<PoolSnapshot> pools(GovernorRuntime runtime) {
    return runtime.poolGates().stream().map(PoolReports::snapshot).toList();
  }

  /** Holders come first, and the oldest of them first. */
  public static List<ConnectionSnapshot> connections(GovernorRuntime runtime) {
    return connections(runtime, Integer.MAX_VALUE);
  }

  public static List<ConnectionSnapshot> connections(GovernorRuntime runtime, int mostOfEachPool) {
    Map<Session, Execution> executions = new HashMap<>();
    ActiveExecutions.of(runtime).forEach(each -> executions.put(each.session(), each));
    return runtime.poolGates().stream()
        .flatMap(
            gate ->
                gate.borrows().stream()
                    .limit(mostOfEachPool)
                    .map(borrow -> snapshot(gate, borrow, executions)))
        .sorted(
            Comparator.comparingLong(ConnectionSnapshot::heldMs)
                .thenComparingLong(ConnectionSnapshot::waitedMs)
                .reversed())
        .toList();
  }

  /** Those that hold the most come first, and then those that have held the pool longest. */
  public static List<CallerSnapshot> callers(GovernorRuntime runtime) {
    return runtime.poolGates().stream()
        .flatMap(gate -> gate.callers().stream().map(caller -> snapshot(gate, caller)))
        .sorted(
            Comparator.comparingInt(CallerSnapshot::holding)
                .thenComparingDouble(CallerSnapshot::totalHeldMs)
                .reversed())
        .toList();
  }

  private static PoolSnapshot snapshot(PoolGate gate) {
    GateStatus status = gate.status();
    GateLimits limits = status.limits();
    return new PoolSnapshot(
        gate.name(),
        limits.size(),
        limits.reserve(),
        status.inUse(),
        status.waiting(),
        status.waits(),
        status.waited() / 1e6,
        status.timeouts(),
        status.refusals(),
        status.wouldHaveWaited());
  }

  private static ConnectionSnapshot snapshot(
      PoolGate gate, Borrow borrow, Map<Session, Execution> executions) {
    Session session = (Session) borrow.client();
    Plan plan = session == null ? null : session.borrowState().latestPlan();
    long ageMs = TimeUnit.NANOSECONDS.toMillis(borrow.age());
    return new ConnectionSnapshot(
        borrow.id(History::nextQueryId),
        gate.name(),
        Callers.orOnStackOf(borrow.caller(), borrow.thread()),
        borrow.thread().getName(),
        session == null ? "waiting" : stateOf(session, executions.get(session)),
        session == null ? 0 : ageMs,
        session == null ? ageMs : TimeUnit.NANOSECONDS.toMillis(borrow.parkedNanos()),
        session == null ? null : session.dataSource().report().context().user(),
        plan == null ? null : plan.facts().digest(),
        plan == null ? null : plan.facts().normalized());
  }

  private static String stateOf(Session session, @Nullable Execution execution) {
    if (execution != null && !execution.hasIdleCursor()) {
      return "active";
    }
    return session.inTransaction() ? "idle in transaction" : "idle";
  }

  private static CallerSnapshot snapshot(PoolGate gate, CallerStatus caller) {
    return new CallerSnapshot(
        gate.name(),
        Objects.requireNonNullElse(caller.name(), Callers.NOT_SAMPLED),
        caller.borrows(),
        caller.holding(),
        caller.waiting(),
        caller.totalHeld() / 1e6,
        caller.p50() / 1e6,
        caller.p99() / 1e6,
        caller.borrows() == 0 ? 0 : (double) caller.statements() / caller.borrows(),
        caller.heavy());
  }
}
