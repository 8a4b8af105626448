package dev.jdbcgovernor.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.plan.CoarseClock;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.runtime.ExecutionRecord;
import dev.jdbcgovernor.internal.runtime.History;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.Reflection;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an execution is and how long it takes, as the views, the log and the policies hear of it.
 */
abstract class ExecutionTimer {
  private static final VarHandle DETAILS =
      Reflection.field(MethodHandles.lookup(), "details", Details.class);

  /** Stands in for reading, and is never changed. */
  private static final Details NONE = new Details(0);

  /** A shorter wait for the pool is not worth remembering the arrival for. */
  private static final long NOTABLE_DELAY = TimeUnit.MILLISECONDS.toNanos(1);

  Plan plan;

  /** When its time in the database began, or until then when it last moved on. */
  private long since;

  /** False while the coarse clock will do. */
  private boolean timed;

  private volatile @Nullable Details details;

  /**
   * @param now by the coarse clock, or exact
   */
  ExecutionTimer(Plan plan, long now, boolean exact) {
    this.plan = plan;
    this.timed = exact || !plan.skipsTiming();
    // Making the plan is not the database's time.
    this.since = timed && !exact ? System.nanoTime() : plan.laterOfMakingAnd(now);
  }

  /** For a batch, the entry that decides its queue. */
  public final Plan plan() {
    return plan;
  }

  /** The plans of all that it runs. */
  public final List<Plan> plans() {
    List<Plan> others = known().otherEntries;
    return others.isEmpty()
        ? List.of(plan)
        : Stream.concat(Stream.of(plan), others.stream()).toList();
  }

  public final long id() {
    return details().id;
  }

  public final void placed(@Nullable String reasonToRunLocally) {
    details().serverless = reasonToRunLocally == null;
    details().whyLocal = reasonToRunLocally;
  }

  /** For reading only. */
  final Details known() {
    Details present = details;
    return present == null ? NONE : present;
  }

  final Details details() {
    if (details == null) {
      DETAILS.compareAndSet(this, (Details) null, new Details(since));
    }
    return requireNonNull(details);
  }

  final void setEntriesAndTags(List<Plan> otherEntries, Map<String, String> tags) {
    if (!otherEntries.isEmpty() || !tags.isEmpty() || details != null) {
      details().otherEntries = otherEntries;
      details().tags = tags;
    }
  }

  /** The time until now was not the database's. */
  final void restartClock() {
    long now = timed ? System.nanoTime() : CoarseClock.now();
    if (now - since > NOTABLE_DELAY) {
      details();
    }
    since = now;
  }

  /** As {@link #restartClock}, and exact from now on. Returns the time. */
  final long restartExactly() {
    details();
    timed = true;
    since = System.nanoTime();
    return since;
  }

  /** Its time in the database. Waits for a slot, the pool or an ANALYZE do not count. */
  final long executedFor(long now) {
    return Math.max(0, now - since - known().analyzing);
  }

  final ExecutionRecord traceWhileUnderWay() {
    Details shown = details();
    long age = System.nanoTime() - shown.arrivedAt;
    boolean inLine = shown.waiting != null;
    return trace(
        inLine ? ExecutionRecord.Status.QUEUE : ExecutionRecord.Status.EXECUTE,
        inLine ? age : shown.waited,
        age,
        null);
  }

  /** Counts an untimed execution that was as quick as expected, and says whether it was. */
  final boolean countIfUnremarkable() {
    if (timed || details != null || CoarseClock.now() - since >= CoarseClock.RESOLUTION) {
      return false;
    }
    return plan.countUntimed();
  }

  /**
   * @param took negative if it never reached the database
   */
  final void record(History history, long took, long now, @Nullable Throwable failure) {
    Details known = known();
    long duration = known.waited + known.analyzing + Math.max(took, 0);
    history.count(plan, known.waited, took, failure != null, now);
    if (failure != null) {
      String cause = known.refusal != null ? known.refusal : Log.codeOf(failure);
      CancelReason reason = known.stopped;
      history.log(
          trace(
              ExecutionRecord.Status.FAILED,
              known.waited,
              duration,
              reason != null ? cause + " (" + reason.note() + ")" : cause));
    } else if (known.waited > 0 || duration >= plan.logAfter() || known.whyLocal != null) {
      history.log(trace(ExecutionRecord.Status.SUCCESS, known.waited, duration, null));
    }
  }

  private ExecutionRecord trace(
      ExecutionRecord.Status status, long inLine, long duration, @Nullable String message) {
    Details shown = details();
    long startEpochMs =
        System.currentTimeMillis()
            - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - shown.arrivedAt);
    return new ExecutionRecord(
        shown.id,
        status,
        plan,
        startEpochMs,
        inLine,
        duration,
        shown.serverless,
        shown.whyLocal,
        message,
        shown.tags);
  }
}
