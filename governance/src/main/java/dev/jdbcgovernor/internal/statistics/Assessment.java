package dev.jdbcgovernor.internal.statistics;

import static java.util.stream.Collectors.toSet;

import dev.jdbcgovernor.internal.rules.Thresholds;
import dev.jdbcgovernor.internal.statistics.DueAnalyze.Reason;
import dev.jdbcgovernor.internal.statistics.TableShape.Column;
import dev.jdbcgovernor.internal.statistics.TableState.Trigger;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which ANALYZE one table needs at one instant.
 *
 * @param predicates its predicate columns
 * @param forcedReason an event that makes it due whatever the counts say
 * @param mayWait false where no join should wait, whatever the reason
 */
record Assessment(
    Thresholds thresholds,
    Set<String> predicates,
    AnalyzeCoverage coverage,
    @Nullable Reason forcedReason,
    long changes,
    long liveRows,
    boolean mayWait,
    long now) {

  /** Up to this size, analyzing all columns takes no longer than analyzing a few. */
  private static final long FEW_ROWS = 1000;

  @Nullable DueAnalyze decide(TableShape table, Trigger trigger) {
    if (coverage.isTooSmall()) {
      return null;
    }
    Set<String> used = plannedWith(table);
    boolean pastThreshold = changes > thresholds.changesFor(liveRows);
    boolean wide = !table.needsAllColumns() && table.columns().size() >= thresholds.wideFrom();
    boolean newObjects = table.objects().stream().anyMatch(coverage::lacksStatistics);
    if (!table.everAnalyzed() && !coverage.wasAnalyzed()) {
      boolean wanted =
          !used.isEmpty()
              || trigger == Trigger.EXPLAIN
              || forcedReason != null
              || pastThreshold
              || newObjects;
      boolean predicatesFirst =
          wide
              && !used.isEmpty()
              && (trigger == Trigger.QUERY || trigger == Trigger.EXPLAIN)
              && Math.max(liveRows, changes) > FEW_ROWS;
      return wanted
          ? due(Reason.NEVER_ANALYZED, predicatesFirst ? withKeys(table, used) : List.of(), true)
          : null;
    }
    if (coverage.columnsRemain() && trigger == Trigger.BACKGROUND) {
      return due(Reason.REMAINING_COLUMNS, List.of(), false);
    }
    boolean missing =
        newObjects
            || table.columns().stream()
                .anyMatch(each -> used.contains(each.name()) && coverage.lacksStatistics(each));
    Reason reason = forcedReason;
    if (reason == null && pastThreshold) {
      reason = Reason.CHANGES;
    } else if (reason == null && missing) {
      reason = Reason.NO_STATISTICS;
    }
    boolean awaitsPredicates = wide && used.isEmpty() && !newObjects;
    if (reason == null || (awaitsPredicates && reason != Reason.ROLLBACK)) {
      return null;
    }
    // An estimate of almost no rows is as bad as no statistics, once the table has filled.
    boolean filled = pastThreshold && liveRows < thresholds.minimumRows();
    return due(
        reason,
        wide && !awaitsPredicates ? withKeys(table, used) : List.of(),
        reason == Reason.BULK_CHANGE || missing || filled);
  }

  DueAnalyze onRequest(@Nullable TableShape table) {
    return due(
        Reason.MANUAL,
        table == null || table.needsAllColumns() || predicates.isEmpty()
            ? List.of()
            : withKeys(table, plannedWith(table)),
        true);
  }

  private DueAnalyze due(Reason reason, List<String> columns, boolean worthWaiting) {
    return new DueAnalyze(
        reason,
        columns,
        worthWaiting && mayWait,
        changes,
        thresholds.changesFor(liveRows),
        liveRows,
        now);
  }

  /** The columns whose statistics serve the predicates. */
  private Set<String> plannedWith(TableShape table) {
    return table.columns().stream()
        .filter(column -> predicates.contains(column.name()))
        .flatMap(column -> column.plannedWith().stream())
        .collect(toSet());
  }

  private static List<String> withKeys(TableShape table, Set<String> used) {
    return table.columns().stream()
        .filter(column -> column.key() || used.contains(column.name()))
        .map(Column::name)
        .toList();
  }
}
