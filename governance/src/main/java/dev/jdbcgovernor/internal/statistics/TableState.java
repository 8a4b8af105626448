package dev.jdbcgovernor.internal.statistics;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.QualifiedName;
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

  /** Who wants to know what is due. */
  public enum Asker {
    BACKGROUND,
    QUERY,
    /** As a query, but even a table without predicate columns gets its first statistics. */
    EXPLAIN,
    /** The last connection is closing, and is held up only for changes that call for it. */
    CLOSING
  }

  /** Passes news of a table on to a fleet. It is called under the table's lock. */
  public interface Audience {
    boolean isListening();

    /** There is something for {@link #takeNews}. */
    void hasNews(TableState table, boolean urgent);
  }

  private final QualifiedName name;
  private final LongSupplier clock;
  private final @Nullable Audience fleet;
  private final Sharing sharing = new Sharing();
  private final PredicateColumns predicates = new PredicateColumns();
  private final ChangeCount changes = new ChangeCount();
  private final Postponement postponement = new Postponement();
  private Coverage coverage = new Coverage();

  private @Nullable TableShape shape;
  private long liveRows;
  private boolean writtenTo;
  private @Nullable Reason pressing;
  private long pressingAt;
  private long changedAt;
  private int runsUnderWay;
  private long lastRunEndedAt;
  private boolean gone;

  /** Another member's run, whose effect shows once the table is described again. */
  private @Nullable Due membersRun;

  /** False once a query has found nothing to wait for, until something happens. */
  private volatile boolean unsettled = true;

  public TableState(QualifiedName name, LongSupplier clock) {
    this(name, clock, null);
  }

  public TableState(QualifiedName name, LongSupplier clock, @Nullable Audience fleet) {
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
    gone = false;
    PredicateColumns.Use use = record(column, kinds, now);
    if (use != null && isShared() && sharing.isNews(use)) {
      announce(false);
    }
  }

  /** At a user's request, and so for the whole fleet. */
  public synchronized void forgetPredicateColumns() {
    predicates.names(clock.getAsLong()).clear();
    sharing.erase(TableNews.Erased.COLUMNS);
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
      press(Reason.BULK_CHANGE, at);
    }
    share(rows, rows - covered, bulk, at);
  }

  public synchronized void truncated(StatisticsRules rules, long at) {
    changes.addUncounted(liveRows);
    noteChange(at);
    press(liveRows >= rules.analyzeBulkRows() ? Reason.BULK_CHANGE : Reason.TRUNCATE, at);
    share(0, liveRows, liveRows >= rules.analyzeBulkRows(), at);
    writtenTo = false;
    liveRows = 0;
  }

  public synchronized void analysisRolledBack() {
    coverage.rolledBack();
    press(Reason.ROLLBACK, clock.getAsLong());
  }

  /** The table is gone, or another has its name. Changes stay: they may be the new one's. */
  public synchronized void forget() {
    predicates.names(clock.getAsLong()).clear();
    membersRun = null;
    changes.forgetReading();
    coverage = new Coverage();
    shape = null;
    liveRows = 0;
  }

  /** As {@link #forget}, where it is certain enough to tell the fleet. */
  public synchronized void dropped() {
    forget();
    sharing.erase(TableNews.Erased.TABLE);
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
   * Takes in the server's counters.
   *
   * @param askedAt just before they were read
   * @return whether the table must be {@linkplain #describe described} again
   */
  public synchronized boolean observe(Counters counters, long askedAt) {
    gone = false;
    if (runsUnderWay > 0 || askedAt - lastRunEndedAt < 0) {
      return false;
    }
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
      sharing.analyzed(analyzedAt);
      announce(false);
      if (pressingAt - analyzedAt <= 0) {
        pressing = null;
      }
    }
    if (changes.read(counters, askedAt)) {
      writtenTo = true;
      coverage.rowsChanged();
      unsettled = true;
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
    unsettled = true;
    if (membersRun != null) {
      writtenTo = changedAt - membersRun.at() > 0;
      coverage.analyzed(membersRun, current, writtenTo);
      membersRun = null;
    }
  }

  /** The ANALYZE that should run now, if any. */
  public synchronized @Nullable Due due(StatisticsRules rules, Asker asker) {
    long now = clock.getAsLong();
    Due due = shape == null ? null : assess(rules, now).decide(shape, asker);
    if (asker == Asker.BACKGROUND) {
      if (due == null) {
        postponement.reset();
      }
      return due != null && postponement.isOver(changedAt, now) ? due : null;
    }
    if (asker == Asker.CLOSING) {
      return due != null && (pressing != null || due.changes() > due.threshold()) ? due : null;
    }
    unsettled = due != null && due.worthWaiting();
    return due;
  }

  /** What {@code ANALYZE (PREDICATE)} does: the recorded columns, or all where there are none. */
  public synchronized Due onRequest(StatisticsRules rules) {
    return assess(rules, clock.getAsLong()).onRequest(shape);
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
    writtenTo = changedAt - due.at() > 0;
    coverage.analyzed(due, after, writtenTo);
    postponement.reset();
    sharing.analyzed(due.at());
    announce(false);
  }

  /** Returns what the fleet has not been told, which from now on counts as told. */
  public synchronized TableNews takeNews() {
    return sharing.take(name, predicateColumns(), clock.getAsLong());
  }

  /** The fleet may have lost its data. */
  public synchronized void shareAgain() {
    sharing.resend();
    if (!predicateColumns().isEmpty()) {
      announce(false);
    }
  }

  /**
   * Takes in what the fleet knows, and returns whether that has a new run by another member.
   *
   * @param fleetNow the fleet's clock at present
   */
  public synchronized boolean merge(SharedTable shared, long fleetNow) {
    long now = clock.getAsLong();
    Sharing.Heard heard = sharing.hear(shared, fleetNow, now);
    changes.committedByMembers(heard.othersRows(), now);
    Long began = heard.runBeganAt();
    SharedTable.Run run = shared.run();
    if (began != null && run != null) {
      changes.analyzedByMember();
      pressing = pressingAt - began <= 0 ? null : pressing;
      membersRun = new Due(Reason.CHANGES, run.columns(), false, run.covered(), 0, 0, false, began);
    }
    changes.countedByFleet(shared.changes() + sharing.unsentChanges());
    if (heard.changedAt() != null) {
      writtenTo = true;
      noteChange(heard.changedAt());
    }
    if (heard.bulkAt() != null) {
      coverage.loaded();
      press(Reason.BULK_CHANGE, heard.bulkAt());
    }
    if (heard.erasedAt() != null) {
      predicates.forgetUpTo(heard.erasedAt());
    }
    heard.uses().forEach(use -> record(use.column(), use.kinds(), use.lastUse()));
    return began != null;
  }

  /** Returns null for a column that the table does not have. */
  private PredicateColumns.@Nullable Use record(String column, Set<ColumnUse> kinds, long at) {
    if (shape != null && shape.columns().stream().noneMatch(c -> c.name().equals(column))) {
      return null;
    }
    unsettled |= !predicates.names(at).contains(column);
    return predicates.record(column, kinds, at);
  }

  private boolean isShared() {
    return fleet != null && fleet.isListening();
  }

  private void share(long rows, long uncovered, boolean bulk, long at) {
    if (isShared()) {
      sharing.changed(rows, uncovered, at);
      if (bulk) {
        sharing.bulk(at);
      }
      announce(bulk && !sharing.fleetKnowsOfBulk());
    }
  }

  private void announce(boolean urgent) {
    if (fleet != null && fleet.isListening()) {
      fleet.hasNews(this, urgent);
    }
  }

  private Assessment assess(StatisticsRules rules, long now) {
    return new Assessment(
        rules,
        predicates.names(now),
        coverage,
        pressing,
        changes.total(),
        liveRows,
        writtenTo,
        now);
  }

  private void noteChange(long at) {
    if (at - changedAt > 0) {
      changedAt = at;
    }
    gone = false;
    unsettled |= coverage.rowsChanged();
  }

  private void press(Reason reason, long at) {
    if (pressing != Reason.BULK_CHANGE) {
      pressing = reason;
    }
    pressingAt = at;
    unsettled = true;
  }
}
