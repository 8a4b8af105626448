package dev.jdbcgovernor.internal.statistics;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.rules.AnalyzeRules;
import dev.jdbcgovernor.internal.rules.Thresholds;
import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.DueAnalyze.Reason;
import dev.jdbcgovernor.internal.statistics.TableShape.Column;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What is known of one table's statistics, and whether they need refreshing. Thread-safe. */
public final class TableState {
  private static final long BETWEEN_PARTS = TimeUnit.SECONDS.toNanos(2);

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
  private final BulkChanges bulkChanges = new BulkChanges();

  @GuardedBy("this")
  private final SlowQueries slowQueries = new SlowQueries();

  @GuardedBy("this")
  private AnalyzeCoverage coverage = new AnalyzeCoverage();

  @GuardedBy("this")
  private @Nullable TableShape shape;

  @GuardedBy("this")
  private long liveRows;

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
  private boolean lastRunFailed;

  /** How long our last ANALYZE took, which is our estimate for those of other clients. */
  @GuardedBy("this")
  private long lastDuration;

  @GuardedBy("this")
  private long timeSpentByOthers;

  /** Since when some of its partitions are left for a later run, or null. */
  @GuardedBy("this")
  private @Nullable Long unfinishedSince;

  @GuardedBy("this")
  private boolean dueSoon;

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
    this.forcedAt = changedAt;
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

  public synchronized void changed(Thresholds thresholds, Commit commit) {
    long uncovered = commit.rows() - commit.covered();
    changes.add(commit.rows(), commit.covered(), commit.at());
    if (uncovered > 0) {
      noteChange(uncovered, commit.at());
      needsCheck |= liveRows < thresholds.minimumRows() && !coverage.staysSmall();
    }
    boolean large = commit.isLarge(thresholds.bulkRows());
    boolean bulk = large && bulkChanges.add(commit, thresholds.bulkRows());
    if (bulk) {
      force(Reason.BULK_CHANGE, commit.at());
    } else if (large && !bulkChanges.isSteady() && coverage.staysSmall()) {
      coverage.gotLargeCommit();
      needsCheck = true;
    }
    share(commit.rows(), uncovered, bulk, commit.at());
  }

  public synchronized void truncated(Thresholds thresholds, long at) {
    boolean bulk = liveRows >= thresholds.bulkRows();
    changes.addUncounted(liveRows);
    noteChange(0, at);
    force(bulk ? Reason.BULK_CHANGE : Reason.TRUNCATE, at);
    share(0, liveRows, bulk, at);
    liveRows = 0;
  }

  /**
   * A statement on the table took far longer than usual. Returns whether that makes the table due.
   */
  public synchronized boolean queryWasSlow(long took) {
    long now = clock.getAsLong();
    // A statement that began before our last run ended was planned with older statistics.
    if (runsUnderWay == 0 && now - took - lastRunEndedAt >= 0) {
      slowQueries.report(changes.total() > 0, now);
    }
    return slowQueries.makeDue();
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
    unfinishedSince = null;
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

  public synchronized void runEnded(boolean failed) {
    lastRunFailed = failed;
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
    long analyzedAt = askedAt - counters.analyzedAgo();
    // The server also counts a run whose transaction was never committed.
    boolean wasOursAndLost = lastRunFailed && analyzedAt - lastRunEndedAt <= 0;
    if (analyzed && !wasOursAndLost) {
      changes.analyzedByOthers(changedAt - analyzedAt > 0);
      timeSpentByOthers += lastDuration * changes.recentRunsOfOthers(counters, askedAt);
      // The first reading tells of a run of any age.
      if (last != null && shape != null) {
        coverage.analyzedByOthers(shape);
      }
      noteRun(analyzedAt, last != null);
      syncState.analyzed(analyzedAt);
      announce(false);
    }
    long ofOthers = changes.read(counters, askedAt);
    if (ofOthers > 0) {
      coverage.rowsChanged(ofOthers);
      slowQueries.othersChangedRows(askedAt);
      needsCheck = true;
    }
    boolean redefined = last != null && last.definitions() != counters.definitions();
    return analyzed || redefined || shape == null || membersRun != null;
  }

  /** Returns about how long other clients have analyzed the table since this was last called. */
  public synchronized long takeTimeSpentByOthers() {
    long time = timeSpentByOthers;
    timeSpentByOthers = 0;
    return time;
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
    coverage.described(current, kept);
    shape = current;
    liveRows = current.liveRows();
    needsCheck = true;
    if (membersRun != null) {
      coverage.analyzed(membersRun, current);
      membersRun = null;
    }
  }

  /** The ANALYZE that should run now, if any. */
  public synchronized @Nullable DueAnalyze due(AnalyzeRules rules, Trigger trigger) {
    long now = clock.getAsLong();
    DueAnalyze due = shape == null ? null : assess(rules, now).decide(shape, trigger);
    if (trigger == Trigger.BACKGROUND) {
      if (due == null) {
        debounce.reset();
      }
      dueSoon = due != null && !isTimeForBackgroundRun(due, now);
      return dueSoon ? null : due;
    }
    if (trigger == Trigger.CLOSING) {
      return due != null && (forcedReason != null || due.changes() > due.threshold()) ? due : null;
    }
    needsCheck = due != null && due.worthWaiting();
    return due;
  }

  /** Whether the last check for the background found a run that only waits for its time. */
  public synchronized boolean isDueSoon() {
    return dueSoon;
  }

  /** What {@code ANALYZE (PREDICATE)} does: the recorded columns, or all where there are none. */
  public synchronized DueAnalyze onRequest(AnalyzeRules rules) {
    return assess(rules, clock.getAsLong()).onRequest(shape);
  }

  /**
   * Notes a run that was done.
   *
   * @param counters null for a table that only one session can see
   */
  public synchronized void analyzed(
      DueAnalyze due, TableShape after, @Nullable TableCounters counters) {
    lastDuration = clock.getAsLong() - due.at();
    changes.analyzed(due.changes());
    if (counters != null) {
      changes.read(counters, clock.getAsLong());
    }
    describe(after);
    coverage.analyzed(due, after);
    noteRun(due.at(), true);
    syncState.analyzed(due.at());
    announce(false);
  }

  /** Notes that it has too few rows to be analyzed. It is due again when it may have enough. */
  public synchronized void foundSmall(Thresholds thresholds, DueAnalyze due, long missingRows) {
    long changedSince = Math.max(0, changes.total() - due.changes());
    coverage.foundSmall(missingRows - changedSince, due.changes() >= thresholds.minimumRows());
    unfinishedSince = null;
  }

  /** Leaves some of its partitions to a later run in the background. No join waits for that. */
  public synchronized void continueLater(DueAnalyze due) {
    if (unfinishedSince == null && forcedAt - due.at() <= 0) {
      unfinishedSince = changedAt - due.at() <= 0 && forcedReason != null ? changedAt : due.at();
    }
  }

  /** An ANALYZE of a partition that is younger than this has seen the changes that are due. */
  public synchronized long changedAgo() {
    long at = unfinishedSince != null ? unfinishedSince : changes.lastChange(changedAt);
    return clock.getAsLong() - at;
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
      noteRun(began, true);
      membersRun = new DueAnalyze(Reason.CHANGES, run.columns(), false, run.covered(), 0, 0, began);
    }
    changes.countedByFleet(shared.changes() + syncState.unsentChanges());
    if (remote.changedAt() != null) {
      noteChange(remote.othersRows(), remote.changedAt());
      needsCheck = true;
    }
    if (remote.bulkAt() != null) {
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
  private Assessment assess(AnalyzeRules rules, long now) {
    return new Assessment(
        rules.thresholdsOf(name),
        predicates.names(now),
        coverage,
        forcedReason == null && slowQueries.makeDue() ? Reason.SLOW_QUERY : forcedReason,
        changes.total(),
        liveRows,
        !coverage.staysSmall() && unfinishedSince == null,
        now);
  }

  @GuardedBy("this")
  private boolean isTimeForBackgroundRun(DueAnalyze due, long now) {
    if (unfinishedSince != null) {
      return now - lastRunEndedAt >= BETWEEN_PARTS;
    }
    boolean paused =
        now - changedAt >= Debounce.QUIET_TIME && changes.othersHavePaused(Debounce.QUIET_TIME);
    boolean urgent = due.reason() == Reason.SLOW_QUERY && !coverage.staysSmall();
    return debounce.isOver(paused || urgent, now);
  }

  /**
   * Someone has analyzed the table.
   *
   * @param recent whether that happened since we last looked
   */
  @GuardedBy("this")
  private void noteRun(long beganAt, boolean recent) {
    if (forcedAt - beganAt <= 0) {
      forcedReason = null;
    }
    if (recent) {
      debounce.reset();
      bulkChanges.analyzed(beganAt);
      slowQueries.analyzed(clock.getAsLong());
      unfinishedSince = null;
    }
  }

  @GuardedBy("this")
  private void noteChange(long rows, long at) {
    if (at - changedAt > 0) {
      changedAt = at;
    }
    gone = false;
    needsCheck |= coverage.rowsChanged(rows);
  }

  @GuardedBy("this")
  private void force(Reason reason, long at) {
    if (forcedReason != Reason.BULK_CHANGE) {
      forcedReason = reason;
    }
    if (reason == Reason.BULK_CHANGE) {
      coverage.loaded();
    }
    forcedAt = at;
    unfinishedSince = null;
    needsCheck = true;
  }
}
