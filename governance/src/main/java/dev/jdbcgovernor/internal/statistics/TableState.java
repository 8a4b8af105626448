package dev.jdbcgovernor.internal.statistics;

import dev.jdbcgovernor.internal.parser.ColumnUse;
import dev.jdbcgovernor.internal.parser.QualifiedName;
import dev.jdbcgovernor.internal.statistics.Due.Reason;
import dev.jdbcgovernor.internal.statistics.TableShape.Column;
import dev.jdbcgovernor.rules.StatisticsRules;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What is known of one table's statistics, and whether they need refreshing. Thread-safe. */
public final class TableState {
  /** Up to here all columns take no longer than a few, so a first ANALYZE is not split in two. */
  static final long SMALL_TABLE_ROWS = 1000;

  /** A background run waits for a pause in the writes, as more may come, or a query that waits. */
  static final long QUIET_TIME = TimeUnit.SECONDS.toNanos(1);

  static final long MAX_POSTPONEMENT = TimeUnit.SECONDS.toNanos(10);

  /** Who wants to know what is due. */
  public enum Asker {
    BACKGROUND,
    QUERY,
    /** As a query, but even a table without predicate columns gets its first statistics. */
    EXPLAIN,
    /** The last connection is closing, and is held up only for changes that call for it. */
    CLOSING
  }

  private final QualifiedName name;
  private final LongSupplier clock;
  private final PredicateColumns predicates = new PredicateColumns();
  private final ChangeCount changes = new ChangeCount();

  /** The server may hide statistics, or keep none for a type, so we remember what we analyzed. */
  private final Set<String> analyzedColumns = new HashSet<>();

  /** Analyzed to no effect, since the table was empty; not again until it changes. */
  private final Set<String> triedColumns = new HashSet<>();

  private @Nullable TableShape shape;
  private long liveRows;
  private boolean analyzedByUs;
  private boolean foundEmpty;
  private boolean writtenTo;
  private boolean columnsRemain;
  private @Nullable Reason pressing;
  private long pressingAt;
  private long changedAt;
  private boolean postponed;
  private long postponedAt;

  /** False once a query has found nothing to wait for, until something happens. */
  private volatile boolean unsettled = true;

  public TableState(QualifiedName name, LongSupplier clock) {
    this.name = name;
    this.clock = clock;
    this.changedAt = clock.getAsLong() - TimeUnit.DAYS.toNanos(365);
  }

  public QualifiedName name() {
    return name;
  }

  /** Cheap, and false only if {@link #due} has nothing that is worth waiting for. */
  public boolean mayBeWorthWaitingFor() {
    return unsettled;
  }

  public synchronized @Nullable TableShape shape() {
    return shape;
  }

  public synchronized List<PredicateColumns.Use> predicateColumns() {
    return predicates.list(clock.getAsLong());
  }

  public synchronized void used(String column, Set<ColumnUse> kinds) {
    long now = clock.getAsLong();
    if (shape == null || shape.columns().stream().anyMatch(c -> c.name().equals(column))) {
      unsettled |= !predicates.names(now).contains(column);
      predicates.record(column, kinds, now);
    }
  }

  public synchronized void forgetPredicateColumns() {
    predicates.names(clock.getAsLong()).clear();
  }

  /**
   * Counts a commit.
   *
   * @param covered the rows that an ANALYZE in the transaction has seen
   */
  public synchronized void changed(long rows, long covered, boolean bulk, long at) {
    changes.add(rows, covered, at);
    if (rows > covered) {
      writtenTo = true;
      noteChange(at);
    }
    if (bulk) {
      press(Reason.BULK_CHANGE, at);
    }
  }

  public synchronized void truncated(StatisticsRules rules, long at) {
    changes.addUncounted(liveRows);
    noteChange(at);
    press(liveRows >= rules.analyzeBulkRows() ? Reason.BULK_CHANGE : Reason.TRUNCATE, at);
    writtenTo = false;
    liveRows = 0;
  }

  public synchronized void analysisRolledBack() {
    analyzedColumns.clear();
    press(Reason.ROLLBACK, clock.getAsLong());
  }

  /** The table is gone, or another has its name. Changes stay: they may be the new one's. */
  public synchronized void forget() {
    forgetPredicateColumns();
    changes.forgetReading();
    analyzedColumns.clear();
    triedColumns.clear();
    shape = null;
    liveRows = 0;
    analyzedByUs = false;
    foundEmpty = false;
    columnsRemain = false;
  }

  /**
   * Takes in the server's counters.
   *
   * @param askedAt just before they were read
   * @return whether the table must be {@linkplain #describe described} again
   */
  public synchronized boolean observe(Counters counters, long askedAt) {
    Counters last = changes.lastReading();
    if (last != null && last.id() != counters.id()) {
      forget();
      last = null;
    }
    boolean analyzed =
        counters.analyzedAgo() >= 0 && (last == null || last.analyses() != counters.analyses());
    if (analyzed) {
      long analyzedAt = askedAt - counters.analyzedAgo();
      changes.analyzedByOthers(changedAt - analyzedAt > 0);
      if (pressingAt - analyzedAt <= 0) {
        pressing = null;
      }
    }
    if (changes.read(counters, askedAt)) {
      writtenTo = true;
      triedColumns.clear();
      unsettled = true;
    }
    return analyzed || shape == null;
  }

  public synchronized void describe(TableShape current) {
    Set<String> kept = new HashSet<>();
    for (Column column : current.columns()) {
      if (shape == null
          || shape.columns().stream()
              .noneMatch(
                  old -> old.name().equals(column.name()) && old.number() != column.number())) {
        kept.add(column.name());
      }
    }
    predicates.names(clock.getAsLong()).retainAll(kept);
    analyzedColumns.retainAll(kept);
    shape = current;
    liveRows = current.liveRows();
    foundEmpty &= liveRows == 0;
    unsettled = true;
  }

  /** The ANALYZE that should run now, if any. */
  public synchronized @Nullable Due due(StatisticsRules rules, Asker asker) {
    long now = clock.getAsLong();
    Due due = shape == null ? null : decide(shape, rules, asker, now);
    if (asker == Asker.BACKGROUND) {
      return isRipe(due, now) ? due : null;
    }
    if (asker == Asker.CLOSING) {
      return due != null && (pressing != null || due.changes() > due.threshold()) ? due : null;
    }
    unsettled = due != null && due.worthWaiting();
    return due;
  }

  /** What {@code ANALYZE (PREDICATE)} does: the recorded columns, or all where there are none. */
  public synchronized Due onRequest(StatisticsRules rules) {
    long now = clock.getAsLong();
    List<String> columns =
        shape == null || shape.needsAllColumns() ? List.of() : columnList(shape, now);
    return new Due(
        Reason.MANUAL,
        columns,
        true,
        changes.total(),
        threshold(rules),
        liveRows,
        mayBeEmpty(),
        now);
  }

  /**
   * Notes a run that was done.
   *
   * @param counters null for a table that only one session can see
   */
  public synchronized void analyzed(Due due, TableShape after, @Nullable Counters counters) {
    changes.analyzed(due.changes());
    if (counters != null) {
      changes.read(counters, clock.getAsLong());
    }
    describe(after);
    if (pressingAt - due.at() <= 0) {
      pressing = null;
    }
    foundEmpty = liveRows == 0;
    List<String> all = after.columns().stream().map(Column::name).toList();
    if (!foundEmpty || changedAt - due.at() <= 0) {
      (foundEmpty ? triedColumns : analyzedColumns)
          .addAll(due.columns().isEmpty() ? all : due.columns());
    }
    columnsRemain =
        !due.columns().isEmpty() && (columnsRemain || due.reason() == Reason.NEVER_ANALYZED);
    analyzedByUs = true;
    writtenTo = changedAt - due.at() > 0;
    postponed = false;
  }

  private @Nullable Due decide(TableShape table, StatisticsRules rules, Asker asker, long now) {
    Set<String> used = predicates.names(now);
    long changed = changes.total();
    long threshold = threshold(rules);
    boolean missing =
        table.columns().stream().anyMatch(c -> used.contains(c.name()) && lacksStatistics(c));
    boolean wide =
        !table.needsAllColumns()
            && table.columns().size() >= rules.analyzePredicateColumnThreshold();

    if (!table.everAnalyzed() && !analyzedByUs) {
      if (used.isEmpty() && asker != Asker.EXPLAIN && pressing == null && changed <= threshold) {
        return null;
      }
      boolean predicatesFirst =
          wide
              && (asker == Asker.QUERY || asker == Asker.EXPLAIN)
              && Math.max(liveRows, changed) > SMALL_TABLE_ROWS;
      List<String> columns = predicatesFirst ? columnList(table, now) : List.of();
      return new Due(
          Reason.NEVER_ANALYZED, columns, true, changed, threshold, liveRows, mayBeEmpty(), now);
    }
    if (columnsRemain && asker == Asker.BACKGROUND) {
      return new Due(
          Reason.REMAINING_COLUMNS,
          List.of(),
          false,
          changed,
          threshold,
          liveRows,
          mayBeEmpty(),
          now);
    }
    Reason reason = pressing;
    if (reason == null && changed > threshold) {
      reason = Reason.CHANGES;
    } else if (reason == null && missing) {
      reason = Reason.NO_STATISTICS;
    } else if (reason == null && foundEmpty && changed > 0) {
      reason = Reason.WAS_EMPTY;
    }
    if (reason == null || (wide && used.isEmpty() && reason != Reason.ROLLBACK)) {
      return null;
    }
    // A work queue is found empty again and again, and its few rows are no reason to wait.
    boolean worthWaiting =
        reason == Reason.BULK_CHANGE || (missing && (!foundEmpty || changed > threshold));
    return new Due(
        reason,
        wide ? columnList(table, now) : List.of(),
        worthWaiting,
        changed,
        threshold,
        liveRows,
        mayBeEmpty(),
        now);
  }

  private boolean lacksStatistics(Column column) {
    return !column.hasStatistics()
        && !analyzedColumns.contains(column.name())
        && !triedColumns.contains(column.name());
  }

  private List<String> columnList(TableShape table, long now) {
    Set<String> used = predicates.names(now);
    return table.columns().stream()
        .filter(column -> !used.isEmpty() && (column.key() || used.contains(column.name())))
        .map(Column::name)
        .toList();
  }

  private boolean mayBeEmpty() {
    return liveRows == 0 && !writtenTo;
  }

  private long threshold(StatisticsRules rules) {
    return (long) (rules.analyzeThreshold() + rules.analyzeScaleFactor() * liveRows);
  }

  private boolean isRipe(@Nullable Due due, long now) {
    if (!postponed) {
      postponedAt = now;
    }
    postponed = due != null;
    return postponed && (now - changedAt >= QUIET_TIME || now - postponedAt >= MAX_POSTPONEMENT);
  }

  private void noteChange(long at) {
    if (at - changedAt > 0) {
      changedAt = at;
    }
    if (foundEmpty || !triedColumns.isEmpty()) {
      triedColumns.clear();
      unsettled = true;
    }
  }

  private void press(Reason reason, long at) {
    if (pressing != Reason.BULK_CHANGE) {
      pressing = reason;
    }
    pressingAt = at;
    unsettled = true;
  }
}
