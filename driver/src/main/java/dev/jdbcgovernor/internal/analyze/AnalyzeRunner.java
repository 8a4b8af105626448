package dev.jdbcgovernor.internal.analyze;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.AnalyzeAttempts;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.DueAnalyze;
import dev.jdbcgovernor.internal.statistics.Outcome;
import dev.jdbcgovernor.internal.statistics.TableCounters;
import dev.jdbcgovernor.internal.statistics.TableState;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.Words;
import dev.jdbcgovernor.internal.vendor.Analyzer;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads tables' state from the database, runs an ANALYZE, and reports it. */
final class AnalyzeRunner {
  private static final Duration CLAIM_INTERVAL = Duration.ofMillis(25);

  private final Analyzer analyzer;
  private final TableStatsRegistry tableStats;

  AnalyzeRunner(Analyzer analyzer, TableStatsRegistry tableStats) {
    this.analyzer = analyzer;
    this.tableStats = tableStats;
  }

  /**
   * Reads the tables' counters, and their shapes where those have changed.
   *
   * @param thorough read every shape
   */
  void refresh(Connection own, Collection<TableState> tables, boolean thorough)
      throws SQLException {
    if (tables.isEmpty()) {
      return;
    }
    Set<QualifiedName> names = tables.stream().map(TableState::name).collect(Collectors.toSet());
    long askedAt = System.nanoTime();
    Map<QualifiedName, TableCounters> counters = analyzer.counters(own, names);
    for (TableState table : tables) {
      TableCounters current = counters.get(table.name());
      if (current == null) {
        table.notFound(askedAt);
      } else if (table.observe(current, askedAt) || thorough) {
        analyzer.shape(own, table.name()).ifPresent(table::describe);
      }
      // The time budget is the database's, whoever spends it. In a fleet, Redis reports that time.
      long spentByOthers = table.takeTimeSpentByOthers();
      if (spentByOthers > 0 && tableStats.fleet() == null) {
        tableStats.budget.spend(spentByOthers);
      }
    }
  }

  /** Whether neither earlier failures nor the time budget stand in the way. */
  boolean mayRun(QualifiedName table, DueAnalyze due, SessionContext context, boolean background) {
    AnalyzeAttempts attempts = tableStats.attempts(context.role(), table);
    return attempts.areAllowed()
        && tableStats.budget.allows(attempts.expectedDuration(due), background);
  }

  /**
   * Runs what is still due once the table has been read afresh, since autovacuum or another member
   * may just have done it. In a fleet, only one member at a time may do this for a table.
   *
   * @param waitNanos how long a query may wait for it, or 0 if none does
   */
  List<AnalyzeRun> runIfDue(
      Connection own,
      TableState table,
      Supplier<@Nullable DueAnalyze> dueNow,
      TableUsage cause,
      long waitNanos)
      throws SQLException {
    if (!claim(table, waitNanos)) {
      return List.of();
    }
    AnalyzeJob job = null;
    try {
      refresh(own, List.of(table), true);
      DueAnalyze due = dueNow.get();
      job = due == null ? null : run(Analyzer.Target.ours(own), table, due, cause, waitNanos > 0);
      return job == null ? List.of() : job.runs();
    } finally {
      tableStats.fleetSync.release(table, job);
    }
  }

  /**
   * Waits for another member's run, unless that run has already taken longer than a query would
   * wait.
   */
  private boolean claim(TableState table, long waitNanos) {
    long start = System.nanoTime();
    while (true) {
      Optional<Duration> held = tableStats.fleetSync.claim(table);
      if (held.isEmpty()) {
        return true;
      }
      if (Math.max(held.get().toNanos(), System.nanoTime() - start) >= waitNanos) {
        if (waitNanos > 0) {
          tableStats.fleetSync.noteSlowRun(table.name());
        }
        return false;
      }
      LockSupport.parkNanos(CLAIM_INTERVAL.toNanos());
    }
  }

  /** Does what is due, and reports its runs. */
  AnalyzeJob run(
      Analyzer.Target target, TableState table, DueAnalyze due, TableUsage cause, boolean awaited) {
    AnalyzeJob job = new AnalyzeJob(target, table, due, cause, awaited);
    job.run();
    String role = cause.context.role();
    for (AnalyzeRun run : job.runs()) {
      tableStats.count(run.outcome());
      if (tableStats.attempts(role, run.table()).record(run)
          || due.reason() == DueAnalyze.Reason.MANUAL) {
        tableStats.append(run);
        boolean usual = run.outcome() == Outcome.DONE || run.outcome() == Outcome.SKIPPED;
        Log.write(usual ? Level.INFO : Level.WARNING, describe(run));
      }
    }
    if (job.runs().stream().noneMatch(run -> run.table().equals(table.name()))) {
      tableStats.attempts(role, table.name()).record(job.outcome());
    }
    return job;
  }

  String describe(AnalyzeRun run) {
    DueAnalyze due = run.due();
    String target =
        "ANALYZE "
            + run.table()
            + (due.columns().isEmpty() ? "" : " (" + String.join(", ", due.columns()) + ")");
    String codes = run.detail().isEmpty() ? "" : " (" + run.detail() + ")";
    return switch (run.outcome()) {
      case DONE ->
          String.format(
              Locale.ROOT,
              "Ran %s in %d ms: %s, %d changed rows, threshold %d",
              target,
              run.duration().toMillis(),
              Words.of(due.reason()),
              due.changes(),
              due.threshold());
      case SKIPPED ->
          "Skipped " + target + ", because another session holds or needs its lock" + codes;
      case NOT_PERMITTED ->
          "Not permitted to run " + target + " as " + run.user() + codes + ". " + analyzer.remedy();
      case FAILED, RUNNING -> target + " failed" + codes;
    };
  }
}
