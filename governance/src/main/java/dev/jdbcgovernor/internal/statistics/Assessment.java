package dev.jdbcgovernor.internal.statistics;

import dev.jdbcgovernor.internal.statistics.DueAnalyze.Reason;
import dev.jdbcgovernor.internal.statistics.TableShape.Column;
import dev.jdbcgovernor.internal.statistics.TableState.Trigger;
import dev.jdbcgovernor.rules.StatisticsRules;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which ANALYZE one table needs at one instant.
 *
 * @param used its predicate columns
 * @param forcedReason an event that makes it due whatever the counts say
 */
record Assessment(
    StatisticsRules rules,
    Set<String> used,
    AnalyzeCoverage coverage,
    @Nullable Reason forcedReason,
    long changes,
    long liveRows,
    boolean writtenTo,
    long now) {

  @Nullable DueAnalyze decide(TableShape table, Trigger trigger) {
    boolean pastThreshold = changes > threshold();
    boolean wide =
        !table.needsAllColumns()
            && table.columns().size() >= rules.analyzePredicateColumnThreshold();
    if (!table.everAnalyzed() && !coverage.wasAnalyzed()) {
      if (used.isEmpty() && trigger != Trigger.EXPLAIN && forcedReason == null && !pastThreshold) {
        return null;
      }
      boolean predicatesFirst =
          wide
              && (trigger == Trigger.QUERY || trigger == Trigger.EXPLAIN)
              && Math.max(liveRows, changes) > TableState.SMALL_TABLE_ROWS;
      return due(Reason.NEVER_ANALYZED, predicatesFirst ? columnList(table) : List.of(), true);
    }
    if (coverage.columnsRemain() && trigger == Trigger.BACKGROUND) {
      return due(Reason.REMAINING_COLUMNS, List.of(), false);
    }
    boolean missing =
        table.columns().stream()
            .anyMatch(column -> used.contains(column.name()) && coverage.lacksStatistics(column));
    Reason reason = forcedReason;
    if (reason == null && pastThreshold) {
      reason = Reason.CHANGES;
    } else if (reason == null && missing) {
      reason = Reason.NO_STATISTICS;
    } else if (reason == null && coverage.foundEmpty() && changes > 0) {
      reason = Reason.WAS_EMPTY;
    }
    if (reason == null || (wide && used.isEmpty() && reason != Reason.ROLLBACK)) {
      return null;
    }
    // A row estimate of zero is as bad as no statistics, once the table has filled.
    boolean unknown = coverage.foundEmpty() ? pastThreshold && !coverage.drains() : missing;
    return due(
        reason, wide ? columnList(table) : List.of(), reason == Reason.BULK_CHANGE || unknown);
  }

  DueAnalyze onRequest(@Nullable TableShape table) {
    return due(
        Reason.MANUAL,
        table == null || table.needsAllColumns() ? List.of() : columnList(table),
        true);
  }

  private DueAnalyze due(Reason reason, List<String> columns, boolean worthWaiting) {
    boolean mayBeEmpty = liveRows == 0 && !writtenTo;
    return new DueAnalyze(
        reason, columns, worthWaiting, changes, threshold(), liveRows, mayBeEmpty, now);
  }

  private List<String> columnList(TableShape table) {
    return table.columns().stream()
        .filter(column -> !used.isEmpty() && (column.key() || used.contains(column.name())))
        .map(Column::name)
        .toList();
  }

  private long threshold() {
    return (long) (rules.analyzeThreshold() + rules.analyzeScaleFactor() * liveRows);
  }
}
