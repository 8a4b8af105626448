package dev.jdbcgovernor.internal.analyze;

import dev.jdbcgovernor.internal.database.OwnConnections;
import dev.jdbcgovernor.internal.database.OwnConnections.Lane;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.Due;
import dev.jdbcgovernor.internal.statistics.TableState;
import dev.jdbcgovernor.internal.statistics.TableState.Asker;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.vendor.Analyzer;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The background work of one user: resolving statements, polling the server's counters, and running
 * what is due. It stops half a minute after the last statement, so an idle application has no
 * thread or connection of ours.
 */
final class AnalyzeScheduler {
  private static final Duration TICK = Duration.ofMillis(500);
  private static final long MIN_POLL_INTERVAL = TimeUnit.SECONDS.toNanos(2);
  private static final long IDLE_AFTER = TimeUnit.SECONDS.toNanos(30);

  /** Polling takes at most a hundredth of wall time, however many tables there are. */
  private static final int WALL_TIME_PER_POLL = 100;

  private final Analyzer analyzer;
  private final Runner runner;
  private final Recorder recorder;
  private final TableStatsRegistry tableStats;
  private final Supplier<OwnConnections> ownConnections;

  /** The channel on which the next tick is scheduled. Closing it drops the tick. */
  private final AtomicReference<@Nullable OwnConnections> tickingOn = new AtomicReference<>();

  /** Each statement reports its use once a round, which spares it a clock read. */
  private final AtomicInteger round = new AtomicInteger();

  private volatile long lastActivity;
  private volatile long nextPoll = System.nanoTime();

  AnalyzeScheduler(
      Analyzer analyzer,
      Runner runner,
      Recorder recorder,
      TableStatsRegistry tableStats,
      Supplier<OwnConnections> ownConnections) {
    this.analyzer = analyzer;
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

  void keepGoing() {
    lastActivity = System.nanoTime();
    OwnConnections channel = ownConnections.get();
    if (tickingOn.get() != channel && tickingOn.getAndSet(channel) != channel) {
      channel.schedule(Lane.MAINTENANCE, () -> tick(channel), TICK);
    }
  }

  /** A loader that connects, loads and exits should still leave statistics behind. */
  void close(OwnConnections closing) {
    if (recorder.hasExpedited()) {
      CompletableFuture<?> unused = closing.submit(Lane.LOOKUPS, recorder::resolveAll);
    }
    closing.close(
        () -> {
          if (recorder.tables().entrySet().stream()
              .anyMatch(entry -> isDueToChanges(entry.getKey(), entry.getValue().by()))) {
            closing.schedule(
                Lane.MAINTENANCE, () -> runWhatIsDue(closing, Asker.CLOSING), Duration.ZERO);
          }
        });
    tableStats.shared.flush();
    nextRound();
  }

  private boolean isDueToChanges(TableState table, TableUsage usage) {
    Due due = analyzer.runsByItself(usage.rules) ? table.due(usage.rules, Asker.CLOSING) : null;
    return due != null && runner.mayRun(table.name(), due, usage.context, false);
  }

  private void tick(OwnConnections channel) {
    boolean waiting = false;
    try {
      recorder.resolveInBackground();
      tableStats.shared.exchangeSoon();
      poll(channel);
      waiting = runWhatIsDue(channel, Asker.BACKGROUND);
    } finally {
      if (waiting || System.nanoTime() - lastActivity < IDLE_AFTER) {
        channel.schedule(Lane.MAINTENANCE, () -> tick(channel), TICK);
      } else {
        tickingOn.compareAndSet(channel, null);
      }
      nextRound();
    }
  }

  private void poll(OwnConnections channel) {
    long start = System.nanoTime();
    if (start - nextPoll < 0 || start - lastActivity > IDLE_AFTER) {
      return;
    }
    List<TableState> polled = new ArrayList<>();
    recorder
        .tables()
        .forEach(
            (table, named) -> {
              if (analyzer.runsByItself(named.by().rules) && !table.isGone()) {
                polled.add(table);
              }
            });
    long[] took = {0};
    if (!polled.isEmpty()) {
      quietly(
          channel,
          own -> {
            long began = System.nanoTime();
            runner.refresh(own, polled, false);
            took[0] = System.nanoTime() - began;
            return Optional.empty();
          });
    }
    nextPoll =
        start + Math.max(MIN_POLL_INTERVAL, Math.min(took[0] * WALL_TIME_PER_POLL, IDLE_AFTER / 3));
  }

  /** Returns whether a run waits for the time budget, or for a load to end. */
  private boolean runWhatIsDue(OwnConnections channel, Asker asker) {
    boolean waiting = false;
    for (Map.Entry<TableState, Recorder.Named> entry : recorder.tables().entrySet()) {
      TableState table = entry.getKey();
      TableUsage usage = entry.getValue().by();
      Due due = analyzer.runsByItself(usage.rules) ? table.due(usage.rules, asker) : null;
      if (due == null || !tableStats.attempts(usage.context.role(), table.name()).areAllowed()) {
        continue;
      }
      if (!mayRun(table, due, usage, asker)) {
        waiting = true;
        continue;
      }
      Pending<Optional<AnalyzeRun>> run = Pending.fromNow();
      if (tableStats.running.putIfAbsent(table, run) == null) {
        Optional<AnalyzeRun> result = Optional.empty();
        try {
          result = quietly(channel, own -> run(own, table, usage, asker));
        } finally {
          tableStats.running.remove(table, run);
          run.result().complete(result);
        }
      }
      // A query may be waiting for this lane.
      if (asker == Asker.BACKGROUND && !tableStats.running.isEmpty()) {
        return true;
      }
    }
    return waiting;
  }

  private Optional<AnalyzeRun> run(Connection own, TableState table, TableUsage usage, Asker asker)
      throws SQLException {
    Supplier<@Nullable Due> dueNow =
        () -> {
          Due due = table.due(usage.rules, asker);
          return due != null && mayRun(table, due, usage, asker) ? due : null;
        };
    return runner.runIfDue(own, table, dueNow, usage, 0);
  }

  private boolean mayRun(TableState table, Due due, TableUsage usage, Asker asker) {
    return runner.mayRun(table.name(), due, usage.context, asker == Asker.BACKGROUND)
        && !tableStats.isBeingLoaded(table.name(), due, usage.rules);
  }

  private Optional<AnalyzeRun> quietly(
      OwnConnections channel, SqlFunction<Connection, Optional<AnalyzeRun>> work) {
    try {
      return channel.withConnection(Lane.MAINTENANCE, work);
    } catch (SQLException e) {
      Log.sometimes(Level.WARNING, this, () -> "Could not read table statistics: " + Log.codeOf(e));
      return Optional.empty();
    }
  }
}
