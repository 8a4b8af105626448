package dev.jdbcgovernor.internal.statistics;

import dev.jdbcgovernor.internal.statistics.DueAnalyze.Reason;
import dev.jdbcgovernor.internal.statistics.TableShape.Column;
import dev.jdbcgovernor.internal.statistics.TableShape.StatisticsObject;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What our own runs have found out about one table. */
final class AnalyzeCoverage {
  /** The server may hide statistics, or keep none for a type, so we remember what we analyzed. */
  private final Set<String> analyzedColumns = new HashSet<>();

  private final Set<Long> analyzedObjects = new HashSet<>();
  private boolean described;
  private boolean analyzed;
  private boolean columnsRemain;

  /** How many rows it lacked when they were last counted, less the changes since. */
  private long missingRows;

  private boolean staysSmall;

  boolean wasAnalyzed() {
    return analyzed;
  }

  /** Whether the first run had the predicate columns only, and none since has had them all. */
  boolean columnsRemain() {
    return columnsRemain;
  }

  /** Whether it cannot have enough rows to be analyzed. */
  boolean isTooSmall() {
    return missingRows > 0;
  }

  /** Whether it was found small although many rows had changed, as a work queue always is. */
  boolean staysSmall() {
    return staysSmall;
  }

  boolean lacksStatistics(Column column) {
    return !column.hasStatistics() && !analyzedColumns.contains(column.name());
  }

  boolean lacksStatistics(StatisticsObject object) {
    return !object.hasStatistics() && !analyzedObjects.contains(object.id());
  }

  void analyzed(DueAnalyze due, TableShape after) {
    analyzed = true;
    loaded();
    analyzedColumns.addAll(
        due.columns().isEmpty()
            ? after.columns().stream().map(Column::name).toList()
            : due.columns());
    after.objects().forEach(object -> analyzedObjects.add(object.id()));
    columnsRemain =
        !due.columns().isEmpty()
            && !after.partitioned()
            && (columnsRemain || due.reason() == Reason.NEVER_ANALYZED);
  }

  /** Objects whose statistics we cannot see are taken to have got them. */
  void analyzedByOthers(TableShape before) {
    before.objects().stream()
        .filter(StatisticsObject::hidden)
        .forEach(object -> analyzedObjects.add(object.id()));
  }

  void foundSmall(long missing, boolean afterManyChanges) {
    missingRows = missing;
    staysSmall = afterManyChanges;
  }

  /** Returns whether a table that was too small may now be large enough. */
  boolean rowsChanged(long rows) {
    boolean wasTooSmall = isTooSmall();
    missingRows = Math.max(0, missingRows - rows);
    return wasTooSmall && !isTooSmall();
  }

  /** A large commit shows that it is more than a work queue. */
  void gotLargeCommit() {
    staysSmall = false;
  }

  void loaded() {
    missingRows = 0;
    staysSmall = false;
  }

  void described(TableShape shape, Set<String> keptColumns) {
    analyzedColumns.retainAll(keptColumns);
    List<Long> ids = shape.objects().stream().map(StatisticsObject::id).toList();
    analyzedObjects.retainAll(ids);
    // Or else every start of the application would analyze the table again.
    if (!described) {
      analyzedByOthers(shape);
    }
    described = true;
  }

  void rolledBack() {
    analyzedColumns.clear();
    analyzedObjects.clear();
  }
}
