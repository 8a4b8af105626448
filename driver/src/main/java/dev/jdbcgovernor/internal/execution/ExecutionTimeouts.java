package dev.jdbcgovernor.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Limits;
import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Cancels the statements that run past {@code execution_timeout_ms}. It also has {@link
 * LostSessions} check those that hold a limited slot, and {@link HoldLimits} the borrowed
 * connections.
 *
 * <p>A statement sets no timer. One that starts after a look cannot be due before the shortest
 * timeout has passed, so it is enough to look again then, or when one that was seen is due.
 */
public final class ExecutionTimeouts {
  private static final long MIN_PAUSE = TimeUnit.MILLISECONDS.toNanos(5);

  /** A driver ignores a cancel that comes just before it sends the statement, or between two. */
  private static final long REPEAT_AFTER = TimeUnit.MILLISECONDS.toNanos(250);

  /** A cancel opens a connection, and one that hangs must not hold up all others. */
  private static final int CANCELLERS = 4;

  private final GovernorRuntime runtime;
  private final Worker watcher = Worker.forApplicationCode("jdbc-governor-timeouts");
  private final List<Worker> cancellers =
      Stream.generate(() -> Worker.forApplicationCode("jdbc-governor-cancel"))
          .limit(CANCELLERS)
          .toList();
  private final Worker sessionChecker = Worker.forApplicationCode("jdbc-governor-sessions");
  private final LostSessions lostSessions;
  private final HoldLimits holdLimits;
  private final Set<Execution> beingCancelled = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean checksSessions = new AtomicBoolean();
  private final AtomicLong generation = new AtomicLong();

  // Only the watcher's thread uses these.
  private Map<Execution, Long> overruns = Map.of();
  private int nextCanceller;

  public ExecutionTimeouts(GovernorRuntime runtime) {
    this.runtime = runtime;
    this.lostSessions = new LostSessions(runtime);
    this.holdLimits = new HoldLimits(runtime, this::onCanceller);
  }

  /** Begins to watch, or stops, as the queues now ask. A new timeout applies to what is running. */
  public void queuesChanged() {
    long current = generation.incrementAndGet();
    if (shortestTimeout().isPresent()) {
      watcher.schedule(() -> look(current), Duration.ZERO);
    }
    if (holdLimits.exist()) {
      watcher.schedule(() -> checkHolds(current), Duration.ZERO);
    }
    if (runtime.queues().stream().anyMatch(queue -> queue.limits().holdsBack())) {
      // Changes of the rules must not keep putting the check off.
      if (checksSessions.compareAndSet(false, true)) {
        sessionChecker.schedule(this::checkSessions, LostSessions.INTERVAL);
      }
    }
  }

  /** Returns the workers, for the caller to await once it holds no lock. */
  public List<Worker> stop() {
    List<Worker> workers =
        Stream.concat(Stream.of(watcher, sessionChecker), cancellers.stream()).toList();
    workers.forEach(Worker::stop);
    return workers;
  }

  private void checkSessions() {
    try {
      lostSessions.check();
    } finally {
      sessionChecker.schedule(this::checkSessions, LostSessions.INTERVAL);
    }
  }

  private void checkHolds(long of) {
    if (of == generation.get()) {
      try {
        holdLimits.check();
      } finally {
        watcher.schedule(() -> checkHolds(of), HoldLimits.INTERVAL);
      }
    }
  }

  private void onCanceller(Runnable task) {
    nextCanceller = (nextCanceller + 1) % CANCELLERS;
    cancellers.get(nextCanceller).schedule(task, Duration.ZERO);
  }

  private OptionalLong shortestTimeout() {
    return runtime.queues().stream()
        .mapToLong(queue -> queue.limits().executionTimeoutMs())
        .filter(timeout -> timeout != Limits.NONE)
        .map(TimeUnit.MILLISECONDS::toNanos)
        .min();
  }

  private void look(long of) {
    OptionalLong shortest = shortestTimeout();
    if (of != generation.get() || shortest.isEmpty()) {
      return;
    }
    long pause = shortest.getAsLong();
    try {
      Map<Execution, Long> stillRunning = new HashMap<>();
      long now = System.nanoTime();
      for (Execution execution : ActiveExecutions.of(runtime)) {
        pause = Math.min(pause, check(execution, now, stillRunning));
      }
      overruns = stillRunning;
    } finally {
      watcher.schedule(() -> look(of), Duration.ofNanos(Math.max(pause, MIN_PAUSE)));
    }
  }

  /**
   * Returns the nanoseconds until the execution needs another look.
   *
   * @param stillRunning gets an execution that is past its timeout, with the time of its last
   *     cancel
   */
  private long check(Execution execution, long now, Map<Execution, Long> stillRunning) {
    AdmissionQueue queue = execution.isInDriver() ? execution.plan().queue() : null;
    long timeoutMs = execution.plan().executionTimeoutMs();
    if (queue == null || timeoutMs == Limits.NONE) {
      return Long.MAX_VALUE;
    }
    long left = TimeUnit.MILLISECONDS.toNanos(timeoutMs) - execution.timer().runningFor(now);
    if (left > 0) {
      return left;
    }
    Long lastCancel = overruns.get(execution);
    if (lastCancel == null) {
      Refusals.countOverrun(queue, execution.plan().facts().normalized());
    }
    boolean due = lastCancel == null || now - lastCancel >= REPEAT_AFTER;
    stillRunning.put(execution, due ? now : requireNonNull(lastCancel));
    if (queue.limits().observeOnly()) {
      return Long.MAX_VALUE;
    }
    if (due && beingCancelled.add(execution)) {
      CancelReason reason = CancelReason.timeout(execution.plan(), timeoutMs);
      onCanceller(() -> cancel(execution, reason));
    }
    return REPEAT_AFTER;
  }

  private void cancel(Execution execution, CancelReason reason) {
    try {
      execution.cancel(reason);
    } catch (SQLException e) {
      Log.sometimes(
          Level.WARNING,
          this,
          () ->
              "The driver did not cancel a statement that ran past execution_timeout_ms ("
                  + Log.codeOf(e)
                  + ")");
    } finally {
      beingCancelled.remove(execution);
    }
  }
}
