package dev.jdbcgovernor.internal.statistics;

import dev.jdbcgovernor.internal.statistics.DueAnalyze.Reason;
import dev.jdbcgovernor.internal.statistics.TableShape.Column;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What our own runs have found out about one table. */
final class AnalyzeCoverage {
  /** The server may hide statistics, or keep none for a type, so we remember what we analyzed. */
  private final Set<String> analyzedColumns = new HashSet<>();

  /**
   * These columns were analyzed while the table was empty. They are not tried again until it
   * changes.
   */
  private final Set<String> triedColumns = new HashSet<>();

  private boolean analyzed;
  private boolean columnsRemain;
  private boolean foundEmpty;
  private boolean drains;

  boolean wasAnalyzed() {
    return analyzed;
  }

  /** Whether the first run had the predicate columns only, and none since has had them all. */
  boolean columnsRemain() {
    return columnsRemain;
  }

  boolean foundEmpty() {
    return foundEmpty;
  }

  /** Whether it was found empty although rows had changed, as a work queue is again and again. */
  boolean drains() {
    return drains;
  }

  boolean lacksStatistics(Column column) {
    return !column.hasStatistics()
        && !analyzedColumns.contains(column.name())
        && !triedColumns.contains(column.name());
  }

  void analyzed(DueAnalyze due, TableShape after, boolean changedMeanwhile) {
    analyzed = true;
    foundEmpty = after.liveRows() == 0;
    drains = foundEmpty && (drains || due.changes() > 0);
    List<String> columns =
        due.columns().isEmpty()
            ? after.columns().stream().map(Column::name).toList()
            : due.columns();
    if (!foundEmpty) {
      analyzedColumns.addAll(columns);
    } else if (!changedMeanwhile) {
      triedColumns.addAll(columns);
    }
    columnsRemain =
        !due.columns().isEmpty() && (columnsRemain || due.reason() == Reason.NEVER_ANALYZED);
  }

  /** Returns whether an earlier run found the table empty, so that another run may now help. */
  boolean rowsChanged() {
    boolean wasOfNoUse = foundEmpty || !triedColumns.isEmpty();
    triedColumns.clear();
    return wasOfNoUse;
  }

  void loaded() {
    drains = false;
  }

  void described(Set<String> keptColumns, long liveRows) {
    analyzedColumns.retainAll(keptColumns);
    foundEmpty &= liveRows == 0;
  }

  void rolledBack() {
    analyzedColumns.clear();
  }
}
