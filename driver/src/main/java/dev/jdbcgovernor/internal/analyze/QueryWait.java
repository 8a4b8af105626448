package dev.jdbcgovernor.internal.analyze;

import dev.jdbcgovernor.internal.database.OwnConnections;
import dev.jdbcgovernor.internal.database.OwnConnections.Lane;
import dev.jdbcgovernor.internal.sql.PredicateColumn;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.DueAnalyze;
import dev.jdbcgovernor.internal.statistics.Outcome;
import dev.jdbcgovernor.internal.statistics.TableState;
import dev.jdbcgovernor.internal.statistics.TableState.Trigger;
import dev.jdbcgovernor.internal.util.Futures;
import dev.jdbcgovernor.internal.util.SqlFunction;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a query wait for a look-up or an ANALYZE on a connection of ours. Limits are in
 * nanoseconds.
 */
final class QueryWait {
  private final AnalyzeRunner runner;
  private final UsageRecorder recorder;
  private final TableStatsRegistry tableStats;
  private final Supplier<OwnConnections> ownConnections;

  QueryWait(
      AnalyzeRunner runner,
      UsageRecorder recorder,
      TableStatsRegistry tableStats,
      Supplier<OwnConnections> ownConnections) {
    this.runner = runner;
    this.recorder = recorder;
    this.tableStats = tableStats;
    this.ownConnections = ownConnections;
  }

  boolean mayBeNeeded(TableUsage usage) {
    Map<TableState, List<PredicateColumn>> tables = usage.tables;
    if (tables == null || usage.explains || usage.wasSlow || recorder.hasExpedited()) {
      return true;
    }
    for (TableState table : tables.keySet()) {
      if (table.mayBeWorthWaitingFor() && usage.mayAnalyze(table.name())) {
        return true;
      }
    }
    return false;
  }

  /**
   * Waits until the query, and the writes that may matter to it, have their tables resolved. It
   * waits only half as long if no write or EXPLAIN suggests that a run is due.
   */
  void forResolution(TableUsage usage, long limit, long deadline) throws SQLException {
    boolean expectsRun = usage.explains || recorder.hasExpedited();
    OwnConnections connections = ownConnections.get();
    if ((usage.tables != null && !expectsRun) || !connections.isAvailable()) {
      return;
    }
    Future<Boolean> lookUp =
        connections.submit(Lane.LOOKUPS, own -> recorder.resolveForQuery(own, usage));
    if (await(lookUp, expectsRun ? deadline : deadline - limit / 2).isEmpty()) {
      connections.lookUpTimedOut();
    }
  }

  /** Starts or joins the runs that are due on shared tables, and adds them to {@code runs}. */
  void forRuns(TableUsage usage, long limit, long deadline, List<AnalyzeRun> runs)
      throws SQLException {
    Map<TableState, List<PredicateColumn>> tables =
        Objects.requireNonNullElse(usage.tables, Map.of());
    OwnConnections connections = ownConnections.get();
    if (!connections.isAvailable()) {
      return;
    }
    // A slow query waits once for the run that it has caused. Other queries do not.
    boolean wasSlow = usage.wasSlow;
    if (wasSlow) {
      usage.wasSlow = false;
    }
    // A run that was under way already may not have had this query's columns, or the last load.
    for (int pass = 0; pass < 2 && System.nanoTime() - deadline < 0; pass++) {
      Map<CompletableFuture<List<AnalyzeRun>>, AnalyzeRun> awaited = new LinkedHashMap<>();
      for (TableState table : tables.keySet()) {
        Supplier<@Nullable DueAnalyze> dueNow = () -> dueFor(usage, table, wasSlow);
        DueAnalyze due = dueNow.get();
        boolean analyzed = runs.stream().anyMatch(run -> run.table().equals(table.name()));
        if (due == null || (analyzed && usage.explains && !due.worthWaiting())) {
          continue;
        }
        PendingWork<List<AnalyzeRun>> run = start(table, dueNow, usage, limit, deadline - limit);
        if (usage.explains || !run.isOverdue(limit)) {
          awaited.put(run.result(), unfinished(table, usage, due));
        }
      }
      if (awaited.isEmpty()) {
        return;
      }
      for (Map.Entry<CompletableFuture<List<AnalyzeRun>>, AnalyzeRun> run : awaited.entrySet()) {
        await(run.getKey(), deadline).orElse(List.of(run.getValue())).forEach(runs::add);
        if (!run.getKey().isDone()) {
          connections.checkAvailability();
        }
      }
    }
  }

  private @Nullable DueAnalyze dueFor(TableUsage usage, TableState table, boolean wasSlow) {
    DueAnalyze due = usage.due(table, usage.explains ? Trigger.EXPLAIN : Trigger.QUERY);
    return due != null
            && (usage.explains
                || due.worthWaiting()
                || (wasSlow && due.reason() == DueAnalyze.Reason.SLOW_QUERY))
            && runner.mayRun(table.name(), due, usage.context, false)
            && !tableStats.isBeingLoaded(table.name(), due, usage.rules)
            && !tableStats.fleetSync.hasSlowRun(table.name())
        ? due
        : null;
  }

  private PendingWork<List<AnalyzeRun>> start(
      TableState table,
      Supplier<@Nullable DueAnalyze> dueNow,
      TableUsage usage,
      long limit,
      long waitingSince) {
    PendingWork<List<AnalyzeRun>> mine = new PendingWork<>(new CompletableFuture<>(), waitingSince);
    PendingWork<List<AnalyzeRun>> other = tableStats.running.putIfAbsent(table, mine);
    if (other != null) {
      return other;
    }
    SqlFunction<Connection, List<AnalyzeRun>> work =
        own -> runner.runIfDue(own, table, dueNow, usage, limit);
    CompletableFuture<?> unused =
        ownConnections
            .get()
            .submit(Lane.MAINTENANCE, work)
            .whenComplete(
                (run, failure) -> {
                  tableStats.running.remove(table, mine);
                  mine.result().complete(run == null ? List.of() : run);
                });
    return mine;
  }

  private static AnalyzeRun unfinished(TableState table, TableUsage usage, DueAnalyze due) {
    return new AnalyzeRun(
        table.name(),
        usage.context.user(),
        due,
        0,
        false,
        Instant.now(),
        Duration.ZERO,
        Outcome.RUNNING,
        "");
  }

  /** Empty if the time ran out; the work goes on. */
  private static <T> Optional<T> await(Future<T> work, long deadline) throws SQLException {
    try {
      return Optional.of(Futures.await(work, Duration.ofNanos(deadline - System.nanoTime())));
    } catch (TimeoutException e) {
      return Optional.empty();
    }
  }
}
