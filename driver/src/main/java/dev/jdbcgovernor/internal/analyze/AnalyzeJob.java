package dev.jdbcgovernor.internal.analyze;

import dev.jdbcgovernor.internal.database.OwnConnections;
import dev.jdbcgovernor.internal.fleet.SharedStatistics;
import dev.jdbcgovernor.internal.rules.Thresholds;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.DueAnalyze;
import dev.jdbcgovernor.internal.statistics.Outcome;
import dev.jdbcgovernor.internal.statistics.Partitions;
import dev.jdbcgovernor.internal.statistics.Partitions.Leaf;
import dev.jdbcgovernor.internal.statistics.TableCounters;
import dev.jdbcgovernor.internal.statistics.TableShape;
import dev.jdbcgovernor.internal.statistics.TableState;
import dev.jdbcgovernor.internal.statistics.TimeBudget;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.vendor.Analyzer;
import dev.jdbcgovernor.internal.vendor.Analyzer.Request;
import dev.jdbcgovernor.internal.vendor.Analyzer.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Does the ANALYZE that is due on one table. That is no run if the table turns out to be too small,
 * and for a partitioned table it is one run on each partition that has changed.
 */
final class AnalyzeJob {
  private final Analyzer analyzer;
  private final TimeBudget budget;
  private final Target target;
  private final TableState table;
  private final DueAnalyze due;
  private final TableUsage cause;
  private final boolean awaited;
  private final boolean manual;
  private final Thresholds thresholds;
  private final List<AnalyzeRun> runs = new ArrayList<>();
  private final long began = System.nanoTime();
  private long chargedUntil = began;
  private boolean complete;

  AnalyzeJob(Target target, TableState table, DueAnalyze due, TableUsage cause, boolean awaited) {
    this.analyzer = cause.statistics.analyzer;
    this.budget = cause.statistics.tableStats.budget;
    this.target = target;
    this.table = table;
    this.due = due;
    this.cause = cause;
    this.awaited = awaited;
    this.manual = due.reason() == DueAnalyze.Reason.MANUAL;
    this.thresholds = cause.rules.thresholdsOf(table.name());
  }

  void run() {
    TableShape shape = table.shape();
    boolean partitioned = shape != null && shape.partitioned();
    table.runBegan();
    try {
      if (manual) {
        runOnRequest(partitioned);
      } else if (partitioned) {
        runOnPartitions();
      } else {
        runUnlessSmall();
      }
    } finally {
      table.runEnded(outcome() != Outcome.DONE);
      chargeBudget();
    }
  }

  List<AnalyzeRun> runs() {
    return runs;
  }

  /** That of the first run that did not succeed, if there was one. */
  Outcome outcome() {
    return runs.stream()
        .map(AnalyzeRun::outcome)
        .filter(outcome -> outcome != Outcome.DONE)
        .findFirst()
        .orElse(Outcome.DONE);
  }

  /** What a fleet is told, or null if the table has not been analyzed. */
  SharedStatistics.@Nullable Run completed() {
    long micros = TimeUnit.NANOSECONDS.toMicros(chargedUntil - began);
    return complete ? new SharedStatistics.Run(due.columns(), micros) : null;
  }

  private void runUnlessSmall() {
    Long missing = attempt(table.name(), due, analyzer::missingRows);
    if (missing != null && missing > 0) {
      table.foundSmall(thresholds, due, missing);
    } else if (missing != null) {
      analyze(table.name(), due);
      finish();
    }
  }

  private void runOnRequest(boolean partitioned) {
    Partitions partitions = partitioned && !target.inTransaction() ? partitions() : null;
    if (partitions != null && !partitions.locksFit()) {
      for (Leaf leaf : partitions.leaves()) {
        if (!hasFailed()) {
          analyze(leaf.name(), leaf.partOf(due, cause.rules));
        }
      }
    } else if (runs.isEmpty()) {
      analyze(table.name(), due);
    }
    finish();
  }

  private void runOnPartitions() {
    long changedAgo = table.changedAgo();
    Partitions partitions = partitions();
    if (partitions == null) {
      return;
    }
    // The application's transaction would keep the locks of all these runs.
    List<Leaf> changed =
        target.inTransaction() && !partitions.locksFit()
            ? List.of()
            : partitions.changed(due, cause.rules, changedAgo);
    if (changed.isEmpty()
        && due.changes() >= thresholds.bulkRows()
        && partitions.mayShowChangesLater(changedAgo)) {
      table.continueLater(due);
    } else if (analyzeEach(changed)) {
      Partitions after = runs.isEmpty() ? partitions : partitions();
      if (after != null && after.leaves().stream().noneMatch(Leaf::hasStatistics)) {
        table.foundSmall(thresholds, due, thresholds.minimumRows());
      } else if (after != null) {
        if (after.parentIsDue(due, cause.rules)) {
          analyze(table.name(), due);
        }
        finish();
      }
    }
  }

  /** Returns whether it got through all of them, and no run failed. */
  private boolean analyzeEach(List<Leaf> leaves) {
    for (Leaf leaf : leaves) {
      if (hasFailed()) {
        break;
      }
      if (!runs.isEmpty() && !hasTimeLeft()) {
        table.continueLater(due);
        return false;
      }
      DueAnalyze part = leaf.partOf(due, cause.rules);
      if (cause.rules.analyze(leaf.name()).orElse(true)
          && Long.valueOf(0).equals(attempt(leaf.name(), part, analyzer::missingRows))) {
        analyze(leaf.name(), part);
      }
    }
    return outcome() == Outcome.DONE;
  }

  /** A locked partition says nothing of the others, but any other failure would only repeat. */
  private boolean hasFailed() {
    Outcome last = runs.isEmpty() ? Outcome.DONE : runs.get(runs.size() - 1).outcome();
    return last != Outcome.DONE && last != Outcome.SKIPPED;
  }

  private @Nullable Partitions partitions() {
    return attempt(table.name(), due, analyzer::partitions);
  }

  private void analyze(QualifiedName name, DueAnalyze what) {
    long start = System.nanoTime();
    Outcome outcome = attempt(name, what, request -> analyzer.analyze(request, what));
    if (outcome != null) {
      record(name, what, start, outcome, "");
    }
  }

  /** Reads what the optimizer now knows, and tells the table that it has been analyzed. */
  private void finish() {
    if (outcome() == Outcome.DONE) {
      complete = Boolean.TRUE.equals(attempt(table.name(), due, request -> describeAgain()));
    }
  }

  private boolean describeAgain() throws SQLException {
    Connection connection = target.connection();
    Optional<TableShape> shape =
        analyzer.withSavepoint(target, () -> analyzer.shape(connection, table.name()));
    if (shape.isPresent()) {
      TableCounters counters =
          target.belongsToApplication()
              ? null
              : analyzer.counters(connection, Set.of(table.name())).get(table.name());
      table.analyzed(due, shape.get(), counters);
    }
    return shape.isPresent();
  }

  /** Returns null if the step fails, which then counts as a run. */
  private <T> @Nullable T attempt(
      QualifiedName name, DueAnalyze what, SqlFunction<Request, T> step) {
    long start = System.nanoTime();
    // On the application's connection, the statement that waits for us sets the limit.
    RunWatch watch =
        manual || target.belongsToApplication()
            ? null
            : cause.statistics.watch(target.connection(), name);
    Target limited = target.timeoutMs() == 0 ? target : target.within(Math.max(1, millisLeft()));
    Request request =
        new Request(
            limited, name, cause.context, cause.rules, watch == null ? Analyzer.Watch.NONE : watch);
    try {
      return manual && !target.belongsToApplication()
          ? OwnConnections.withReadTimeout(
              target.connection(), Duration.ofMillis(target.timeoutMs()), () -> step.apply(request))
          : step.apply(request);
    } catch (SQLException e) {
      Outcome outcome = watch != null && watch.gaveWay() ? Outcome.SKIPPED : analyzer.outcomeOf(e);
      record(name, what, start, outcome, Log.codeOf(e));
      // That was no work for the server, and as a debt it would stop all runs for a minute.
      chargedUntil += watch == null ? 0 : watch.silence();
      return null;
    }
  }

  private void record(
      QualifiedName name, DueAnalyze what, long start, Outcome outcome, String detail) {
    Duration took = Duration.ofNanos(System.nanoTime() - start);
    runs.add(
        new AnalyzeRun(
            name,
            cause.context.user(),
            what,
            target.inTransaction() ? what.changes() : 0,
            awaited,
            Instant.now().minus(took),
            took,
            outcome,
            detail));
  }

  private boolean hasTimeLeft() {
    chargeBudget();
    return budget.allows(0, !awaited) && (target.timeoutMs() == 0 || millisLeft() > 0);
  }

  private long millisLeft() {
    return target.timeoutMs() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
  }

  private void chargeBudget() {
    long now = System.nanoTime();
    if (!manual) {
      budget.spend(now - chargedUntil);
    }
    chargedUntil = now;
  }
}
