package dev.jdbcgovernor.internal.analyze;

import dev.jdbcgovernor.internal.database.OwnConnections;
import dev.jdbcgovernor.internal.database.OwnConnections.Lane;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.DueAnalyze;
import dev.jdbcgovernor.internal.statistics.TableState;
import dev.jdbcgovernor.internal.statistics.TableState.Trigger;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.SqlFunction;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The background work of one user: resolving statements, polling the server's counters, and running
 * what is due. It stops half a minute after the last statement or commit, so an idle application
 * has no thread or connection of ours.
 */
final class AnalyzeScheduler {
  private static final Duration TICK = Duration.ofMillis(500);
  private static final long MIN_POLL_INTERVAL = TimeUnit.SECONDS.toNanos(2);
  private static final long MAX_POLL_INTERVAL = TimeUnit.SECONDS.toNanos(10);

  /** Polling takes at most a hundredth of wall time, however many tables there are. */
  private static final int WALL_TIME_PER_POLL = 100;

  private final AnalyzeRunner runner;
  private final UsageRecorder recorder;
  private final TableStatsRegistry tableStats;
  private final Supplier<OwnConnections> ownConnections;
  private final long idleAfter;

  /** The connections on which the next tick is scheduled. Closing them drops the tick. */
  private final AtomicReference<@Nullable OwnConnections> scheduledOn = new AtomicReference<>();

  /** Each statement reports its use once in each round, so it does not have to read the clock. */
  private final AtomicInteger round = new AtomicInteger();

  private volatile long lastActivity;
  private volatile long nextPoll = System.nanoTime();

  AnalyzeScheduler(
      AnalyzeRunner runner,
      UsageRecorder recorder,
      TableStatsRegistry tableStats,
      Supplier<OwnConnections> ownConnections,
      Duration idleAfter) {
    this.idleAfter = idleAfter.toNanos();
    this.runner = runner;
    this.recorder = recorder;
    this.tableStats = tableStats;
    this.ownConnections = ownConnections;
  }

  int round() {
    return round.get();
  }

  void nextRound() {
    round.incrementAndGet();
  }

  boolean isScheduled() {
    return scheduledOn.get() != null;
  }

  void keepRunning() {
    lastActivity = System.nanoTime();
    OwnConnections connections = ownConnections.get();
    if (scheduledOn.get() != connections && scheduledOn.getAndSet(connections) != connections) {
      connections.schedule(Lane.MAINTENANCE, () -> tick(connections), TICK);
    }
  }

  /** A loader that connects, loads and exits should still leave statistics behind. */
  void close(OwnConnections closing) {
    tableStats.settleManagedTransactions();
    if (recorder.hasExpedited()) {
      CompletableFuture<?> unused = closing.submit(Lane.LOOKUPS, recorder::resolveAll);
    }
    closing.close(
        () -> {
          if (recorder.tables().entrySet().stream()
              .anyMatch(entry -> isDueToChanges(entry.getKey(), entry.getValue().by()))) {
            closing.schedule(
                Lane.MAINTENANCE, () -> runWhatIsDue(closing, Trigger.CLOSING), Duration.ZERO);
          }
        });
    tableStats.fleetSync.flush();
    nextRound();
  }

  private boolean isDueToChanges(TableState table, TableUsage usage) {
    DueAnalyze due = usage.due(table, Trigger.CLOSING);
    return due != null && runner.mayRun(table.name(), due, usage.context, false);
  }

  private void tick(OwnConnections connections) {
    boolean waiting = false;
    try {
      tableStats.fleetSync.exchangeSoon();
      waiting = tableStats.settleManagedTransactions();
      if (connections.areWanted()) {
        recorder.resolveInBackground();
        poll(connections);
        waiting |= runWhatIsDue(connections, Trigger.BACKGROUND);
      }
    } finally {
      // From here on, any statement or commit calls keepRunning.
      nextRound();
      if (waiting || isInUse()) {
        connections.schedule(Lane.MAINTENANCE, () -> tick(connections), TICK);
      } else {
        scheduledOn.compareAndSet(connections, null);
        // A commit may have come since we looked.
        if (isInUse()) {
          keepRunning();
        }
      }
    }
  }

  private boolean isInUse() {
    return System.nanoTime() - lastActivity < idleAfter;
  }

  private void poll(OwnConnections connections) {
    long start = System.nanoTime();
    if (start - nextPoll < 0 || !isInUse()) {
      return;
    }
    List<TableState> polled = new ArrayList<>();
    recorder
        .tables()
        .forEach(
            (table, named) -> {
              if (named.by().mayAnalyze(table.name()) && !table.isGone()) {
                polled.add(table);
              }
            });
    long[] took = {0};
    if (!polled.isEmpty()) {
      runOrWarn(
          connections,
          own -> {
            long began = System.nanoTime();
            runner.refresh(own, polled, false);
            took[0] = System.nanoTime() - began;
            return List.of();
          });
    }
    nextPoll =
        start
            + Math.max(
                MIN_POLL_INTERVAL, Math.min(took[0] * WALL_TIME_PER_POLL, MAX_POLL_INTERVAL));
  }

  /** Returns whether a run waits for its delay, for the time budget, or for a load to end. */
  private boolean runWhatIsDue(OwnConnections connections, Trigger trigger) {
    boolean waiting = false;
    for (Map.Entry<TableState, UsageRecorder.LastUse> entry : recorder.tables().entrySet()) {
      TableState table = entry.getKey();
      TableUsage usage = entry.getValue().by();
      DueAnalyze due = usage.due(table, trigger);
      waiting |= due == null && usage.mayAnalyze(table.name()) && table.isDueSoon();
      if (due == null || !tableStats.attempts(usage.context.role(), table.name()).areAllowed()) {
        continue;
      }
      if (!mayRun(table, due, usage, trigger)) {
        waiting = true;
        continue;
      }
      PendingWork<List<AnalyzeRun>> run = PendingWork.fromNow();
      if (tableStats.running.putIfAbsent(table, run) == null) {
        List<AnalyzeRun> result = List.of();
        try {
          result = runOrWarn(connections, own -> run(own, table, usage, trigger));
        } finally {
          tableStats.running.remove(table, run);
          run.result().complete(result);
        }
      }
      // A query may be waiting for this lane.
      if (trigger == Trigger.BACKGROUND && !tableStats.running.isEmpty()) {
        return true;
      }
    }
    return waiting;
  }

  private List<AnalyzeRun> run(Connection own, TableState table, TableUsage usage, Trigger trigger)
      throws SQLException {
    Supplier<@Nullable DueAnalyze> dueNow =
        () -> {
          DueAnalyze due = table.due(usage.rules, trigger);
          return due != null && mayRun(table, due, usage, trigger) ? due : null;
        };
    return runner.runIfDue(own, table, dueNow, usage, 0);
  }

  private boolean mayRun(TableState table, DueAnalyze due, TableUsage usage, Trigger trigger) {
    return runner.mayRun(table.name(), due, usage.context, trigger == Trigger.BACKGROUND)
        && !tableStats.isBeingLoaded(table.name(), due, usage.rules);
  }

  private List<AnalyzeRun> runOrWarn(
      OwnConnections connections, SqlFunction<Connection, List<AnalyzeRun>> work) {
    try {
      return connections.withConnection(Lane.MAINTENANCE, work);
    } catch (SQLException e) {
      Log.sometimes(Level.WARNING, this, () -> "Could not read table statistics: " + Log.codeOf(e));
      return List.of();
    }
  }
}
