package dev.jdbcgovernor.internal.statistics;

import dev.jdbcgovernor.internal.parser.QualifiedName;
import dev.jdbcgovernor.rules.StatisticsRules;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What has happened to one table since its statistics were last refreshed. Thread-safe. */
public final class TableActivity {
  private final QualifiedName name;
  private final Set<String> predicateColumns = ConcurrentHashMap.newKeySet();
  private final AtomicLong changes = new AtomicLong();
  private volatile long liveRows;

  public TableActivity(QualifiedName name) {
    this.name = name;
  }

  public QualifiedName name() {
    return name;
  }

  public void usedInPredicate(String column) {
    predicateColumns.add(column);
  }

  public void changed(long rows) {
    changes.addAndGet(rows);
  }

  public long changes() {
    return changes.get();
  }

  public void setLiveRows(long rows) {
    liveRows = rows;
  }

  public boolean isDue(StatisticsRules rules) {
    return changes.get() > rules.analyzeThreshold() + rules.analyzeScaleFactor() * liveRows;
  }

  /** The columns to list, in the table's order. None means all. */
  public List<String> columnsToAnalyze(List<String> allColumns, StatisticsRules rules) {
    predicateColumns.retainAll(allColumns);
    return allColumns.size() < rules.analyzePredicateColumnThreshold()
        ? List.of()
        : allColumns.stream().filter(predicateColumns::contains).toList();
  }

  /** Changes that arrived while the ANALYZE ran still count. */
  public void analyzed(long changesAtStart) {
    changes.addAndGet(-changesAtStart);
  }
}
