package dev.jdbcgovernor.internal.statistics;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.DueAnalyze.Reason;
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
  /**
   * Up to this size, analyzing all columns takes no longer than a few, so a first ANALYZE is not
   * split in two.
   */
  static final long SMALL_TABLE_ROWS = 1000;

  /** What causes a check for a due ANALYZE. */
  public enum Trigger {
    BACKGROUND,
    QUERY,
    /** As a query, but even a table without predicate columns gets its first statistics. */
    EXPLAIN,
    /** The last connection is closing, and is held up only for changes that call for it. */
    CLOSING
  }

  /** Passes a table's changes on to a fleet. It is called under the table's lock. */
  public interface DeltaListener {
    boolean isEnabled();

    /** Says that {@link #takeDelta} has something to return. */
    void deltaAvailable(TableState table, boolean urgent);
  }

  private final QualifiedName name;
  private final LongSupplier clock;
  private final @Nullable DeltaListener fleet;

  @GuardedBy("this")
  private final TableSyncState syncState = new TableSyncState();

  @GuardedBy("this")
  private final PredicateColumns predicates = new PredicateColumns();

  @GuardedBy("this")
  private final ChangeCount changes = new ChangeCount();

  @GuardedBy("this")
  private final Debounce debounce = new Debounce();

  @GuardedBy("this")
  private AnalyzeCoverage coverage = new AnalyzeCoverage();

  @GuardedBy("this")
  private @Nullable TableShape shape;

  @GuardedBy("this")
  private long liveRows;

  @GuardedBy("this")
  private boolean writtenTo;

  @GuardedBy("this")
  private @Nullable Reason forcedReason;

  @GuardedBy("this")
  private long forcedAt;

  @GuardedBy("this")
  private long changedAt;

  @GuardedBy("this")
  private int runsUnderWay;

  @GuardedBy("this")
  private long lastRunEndedAt;

  @GuardedBy("this")
  private boolean gone;

  /** Another member's run, whose effect shows once the table is described again. */
  @GuardedBy("this")
  private @Nullable DueAnalyze membersRun;

  /** False once a query has found no ANALYZE to wait for, until the table or its use changes. */
  private volatile boolean needsCheck = true;

  public TableState(QualifiedName name, LongSupplier clock) {
    this(name, clock, null);
  }

  public TableState(QualifiedName name, LongSupplier clock, @Nullable DeltaListener fleet) {
    this.fleet = fleet;
    this.name = name;
    this.clock = clock;
    this.changedAt = clock.getAsLong() - TimeUnit.DAYS.toNanos(365);
    this.lastRunEndedAt = changedAt;
  }

  public QualifiedName name() {
    return name;
  }

  /** Cheap, and false only if {@link #due} has nothing that is worth waiting for. */
  public boolean mayBeWorthWaitingFor() {
    return needsCheck;
  }

  public synchronized @Nullable TableShape shape() {
    return shape;
  }

  public synchronized List<PredicateColumns.Use> predicateColumns() {
    return predicates.list(clock.getAsLong());
  }

  public synchronized void used(String column, Set<ColumnUse> kinds) {
    long now = clock.getAsLong();
    gone = false;
    PredicateColumns.Use use = record(column, kinds, now);
    if (use != null && isShared() && syncState.isUnreported(use)) {
      announce(false);
    }
  }

  /** A user asks for this, so it applies to the whole fleet. */
  public synchronized void forgetPredicateColumns() {
    predicates.names(clock.getAsLong()).clear();
    syncState.erase(TableDelta.Erased.COLUMNS);
    announce(true);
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
    if (rows > SMALL_TABLE_ROWS) {
      coverage.loaded();
    }
    if (bulk) {
      force(Reason.BULK_CHANGE, at);
    }
    share(rows, rows - covered, bulk, at);
  }

  public synchronized void truncated(StatisticsRules rules, long at) {
    changes.addUncounted(liveRows);
    noteChange(at);
    force(liveRows >= rules.analyzeBulkRows() ? Reason.BULK_CHANGE : Reason.TRUNCATE, at);
    share(0, liveRows, liveRows >= rules.analyzeBulkRows(), at);
    writtenTo = false;
    liveRows = 0;
  }

  public synchronized void analysisRolledBack() {
    coverage.rolledBack();
    force(Reason.ROLLBACK, clock.getAsLong());
  }

  /** The table is gone, or another has its name. Changes stay: they may be the new one's. */
  public synchronized void forget() {
    predicates.names(clock.getAsLong()).clear();
    membersRun = null;
    changes.forgetReading();
    coverage = new AnalyzeCoverage();
    shape = null;
    liveRows = 0;
  }

  /** As {@link #forget}, where it is certain enough to tell the fleet. */
  public synchronized void dropped() {
    forget();
    syncState.erase(TableDelta.Erased.TABLE);
    announce(false);
  }

  /** The server had no such table when it was asked. */
  public synchronized void notFound(long askedAt) {
    forget();
    gone = changedAt - askedAt <= 0;
  }

  /** Whether it was not found, and has not been used or changed since. It need not be polled. */
  public synchronized boolean isGone() {
    return gone;
  }

  /** Until {@link #runEnded}, counters are ignored: they would show our run as someone else's. */
  public synchronized void runBegan() {
    runsUnderWay++;
  }

  public synchronized void runEnded() {
    runsUnderWay--;
    lastRunEndedAt = clock.getAsLong();
  }

  /**
   * Records the server's counters.
   *
   * @param askedAt just before they were read
   * @return whether the table must be {@linkplain #describe described} again
   */
  public synchronized boolean observe(TableCounters counters, long askedAt) {
    gone = false;
    if (runsUnderWay > 0 || askedAt - lastRunEndedAt < 0) {
      return false;
    }
    TableCounters last = changes.lastReading();
    if (last != null && last.id() != counters.id()) {
      forget();
      last = null;
    }
    boolean analyzed =
        counters.analyzedAgo() >= 0 && (last == null || last.analyses() != counters.analyses());
    if (analyzed) {
      long analyzedAt = askedAt - counters.analyzedAgo();
      changes.analyzedByOthers(changedAt - analyzedAt > 0);
      syncState.analyzed(analyzedAt);
      announce(false);
      if (forcedAt - analyzedAt <= 0) {
        forcedReason = null;
      }
    }
    if (changes.read(counters, askedAt)) {
      writtenTo = true;
      coverage.rowsChanged();
      needsCheck = true;
    }
    return analyzed || shape == null || membersRun != null;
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
    coverage.described(kept, current.liveRows());
    shape = current;
    liveRows = current.liveRows();
    needsCheck = true;
    if (membersRun != null) {
      writtenTo = changedAt - membersRun.at() > 0;
      coverage.analyzed(membersRun, current, writtenTo);
      membersRun = null;
    }
  }

  /** The ANALYZE that should run now, if any. */
  public synchronized @Nullable DueAnalyze due(StatisticsRules rules, Trigger trigger) {
    long now = clock.getAsLong();
    DueAnalyze due = shape == null ? null : assess(rules, now).decide(shape, trigger);
    if (trigger == Trigger.BACKGROUND) {
      if (due == null) {
        debounce.reset();
      }
      return due != null && debounce.isOver(changedAt, now) ? due : null;
    }
    if (trigger == Trigger.CLOSING) {
      return due != null && (forcedReason != null || due.changes() > due.threshold()) ? due : null;
    }
    needsCheck = due != null && due.worthWaiting();
    return due;
  }

  /** What {@code ANALYZE (PREDICATE)} does: the recorded columns, or all where there are none. */
  public synchronized DueAnalyze onRequest(StatisticsRules rules) {
    return assess(rules, clock.getAsLong()).onRequest(shape);
  }

  /**
   * Notes a run that was done.
   *
   * @param counters null for a table that only one session can see
   */
  public synchronized void analyzed(
      DueAnalyze due, TableShape after, @Nullable TableCounters counters) {
    changes.analyzed(due.changes());
    if (counters != null) {
      changes.read(counters, clock.getAsLong());
    }
    describe(after);
    if (forcedAt - due.at() <= 0) {
      forcedReason = null;
    }
    writtenTo = changedAt - due.at() > 0;
    coverage.analyzed(due, after, writtenTo);
    debounce.reset();
    syncState.analyzed(due.at());
    announce(false);
  }

  /** Returns the changes that the fleet does not have yet, and marks them as reported. */
  public synchronized TableDelta takeDelta() {
    return syncState.take(name, predicateColumns(), clock.getAsLong());
  }

  /** Reports the predicate columns again, because the store may have lost its data. */
  public synchronized void shareAgain() {
    syncState.resend();
    if (!predicateColumns().isEmpty()) {
      announce(false);
    }
  }

  /**
   * Merges what the fleet knows, and returns whether that includes a new run by another member.
   *
   * @param fleetNow the fleet's clock at present
   */
  public synchronized boolean merge(SharedTable shared, long fleetNow) {
    long now = clock.getAsLong();
    TableSyncState.RemoteChanges remote = syncState.compare(shared, fleetNow, now);
    changes.committedByMembers(remote.othersRows(), now);
    Long began = remote.runBeganAt();
    SharedTable.Run run = shared.run();
    if (began != null && run != null) {
      changes.analyzedByMember();
      forcedReason = forcedAt - began <= 0 ? null : forcedReason;
      membersRun =
          new DueAnalyze(Reason.CHANGES, run.columns(), false, run.covered(), 0, 0, false, began);
    }
    changes.countedByFleet(shared.changes() + syncState.unsentChanges());
    if (remote.changedAt() != null) {
      writtenTo = true;
      noteChange(remote.changedAt());
    }
    if (remote.bulkAt() != null) {
      coverage.loaded();
      force(Reason.BULK_CHANGE, remote.bulkAt());
    }
    if (remote.erasedAt() != null) {
      predicates.forgetUpTo(remote.erasedAt());
    }
    remote.uses().forEach(use -> record(use.column(), use.kinds(), use.lastUse()));
    return began != null;
  }

  /** Returns null for a column that the table does not have. */
  @GuardedBy("this")
  private PredicateColumns.@Nullable Use record(String column, Set<ColumnUse> kinds, long at) {
    if (shape != null && shape.columns().stream().noneMatch(c -> c.name().equals(column))) {
      return null;
    }
    needsCheck |= !predicates.names(at).contains(column);
    return predicates.record(column, kinds, at);
  }

  private boolean isShared() {
    return fleet != null && fleet.isEnabled();
  }

  @GuardedBy("this")
  private void share(long rows, long uncovered, boolean bulk, long at) {
    if (isShared()) {
      syncState.changed(rows, uncovered, at);
      if (bulk) {
        syncState.bulk(at);
      }
      announce(bulk && !syncState.isBulkReported());
    }
  }

  private void announce(boolean urgent) {
    if (fleet != null && fleet.isEnabled()) {
      fleet.deltaAvailable(this, urgent);
    }
  }

  @GuardedBy("this")
  private Assessment assess(StatisticsRules rules, long now) {
    return new Assessment(
        rules,
        predicates.names(now),
        coverage,
        forcedReason,
        changes.total(),
        liveRows,
        writtenTo,
        now);
  }

  @GuardedBy("this")
  private void noteChange(long at) {
    if (at - changedAt > 0) {
      changedAt = at;
    }
    gone = false;
    needsCheck |= coverage.rowsChanged();
  }

  @GuardedBy("this")
  private void force(Reason reason, long at) {
    if (forcedReason != Reason.BULK_CHANGE) {
      forcedReason = reason;
    }
    forcedAt = at;
    needsCheck = true;
  }
}
