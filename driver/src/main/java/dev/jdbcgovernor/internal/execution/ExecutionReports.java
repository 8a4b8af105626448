package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.admission.Borrow;
import dev.jdbcgovernor.internal.admission.Sampler;
import dev.jdbcgovernor.internal.plan.Callers;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.runtime.ExecutionRecord;
import dev.jdbcgovernor.internal.runtime.ExecutionRecord.Status;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.runtime.History;
import dev.jdbcgovernor.internal.tracing.Spans;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tells the views, the digests' totals and the query log about executions. */
public final class ExecutionReports {
  /** A busy queue can log many thousands of shorter waits in a second. */
  private static final long ALWAYS_NAMED = TimeUnit.MILLISECONDS.toNanos(10);

  private static final Sampler SAMPLER = new Sampler(System.nanoTime());

  private ExecutionReports() {}

  /** The executions of one runtime that are under way, with the oldest first. */
  public static List<ExecutionRecord> ofActive(GovernorRuntime runtime) {
    return ActiveExecutions.of(runtime).stream()
        .map(ExecutionReports::ofActive)
        .sorted(Comparator.comparingLong(ExecutionRecord::duration).reversed())
        .toList();
  }

  /** Counts an execution that has ended, and logs it if it is worth a look. */
  static void record(Execution execution, @Nullable Throwable failure) {
    Plan plan = execution.plan();
    ExecutionTimer timer = execution.timer();
    if (timer.isSkipped()) {
      plan.countUntimed();
      return;
    }
    History history = historyOf(execution);
    history.count(plan, timer.waited(), timer.took(), failure != null, timer.stoppedAt());
    SessionStatistics.checkDuration(execution);
    if (failure != null) {
      String cause = execution.notes().describe(failure);
      CancelReason reason = execution.cancelReason();
      String message = reason == null ? cause : cause + " (" + reason.note() + ")";
      history.log(recordOf(execution, Status.FAILED, timer.waited(), timer.duration(), message));
    } else if (timer.waited() > 0
        || timer.duration() >= plan.logAfter()
        || (execution.hasNotes() && execution.notes().whyLocal() != null)) {
      history.log(recordOf(execution, Status.SUCCESS, timer.waited(), timer.duration(), null));
    }
  }

  /** Adds rows that the application has read to the execution's digest. */
  public static void addRows(Execution execution, long rows) {
    historyOf(execution).totalsOf(execution.plan()).addRows(rows);
  }

  /** Fails an execution whose result is being read. It may have been counted as a success. */
  public static void failResult(Execution execution, SQLException ours) {
    execution.refuse(ours);
    if (!execution.hasEnded()) {
      execution.end(ours);
      return;
    }
    History history = historyOf(execution);
    ExecutionTimer timer = execution.timer();
    history.totalsOf(execution.plan()).addLateFailure();
    String message = execution.notes().describe(ours);
    history.log(recordOf(execution, Status.FAILED, timer.waited(), timer.age(), message));
  }

  private static History historyOf(Execution execution) {
    return execution.session().dataSource().runtime().history();
  }

  private static ExecutionRecord ofActive(Execution execution) {
    long age = execution.timer().age();
    return execution.isWaiting()
        ? recordOf(execution, Status.QUEUE, age, age, null)
        : recordOf(execution, Status.EXECUTE, execution.timer().waited(), age, null);
  }

  private static ExecutionRecord recordOf(
      Execution execution, Status status, long waited, long duration, @Nullable String message) {
    ExecutionNotes notes = execution.notes();
    return new ExecutionRecord(
        notes.id(),
        status,
        execution.plan(),
        System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(execution.timer().age()),
        waited,
        duration,
        notes.isOffloaded(),
        notes.whyLocal(),
        message,
        execution.tags(),
        callerOf(execution, status != Status.SUCCESS || duration >= ALWAYS_NAMED),
        execution.thread().getName(),
        sessionIdOf(execution),
        execution.thread() == Thread.currentThread() && execution.hasEnded()
            ? Spans.traceId()
            : null);
  }

  private static @Nullable Long sessionIdOf(Execution execution) {
    PhysicalConnection physical = execution.session().physical();
    long id = physical == null ? SessionReport.NO_ID : physical.report().id();
    return id == SessionReport.NO_ID || execution.notes().isOffloaded() ? null : id;
  }

  static String callerOf(Execution execution, boolean mustSearch) {
    String caller = execution.taggedCaller();
    Borrow borrow = execution.session().borrow();
    if (caller == null && borrow != null) {
      caller = borrow.caller();
    }
    if (caller == null && (mustSearch || SAMPLER.takes(execution.timer().stoppedAt()))) {
      caller = Callers.onStackOf(execution.thread());
    }
    return Objects.requireNonNullElse(caller, Callers.NOT_SAMPLED);
  }
}
