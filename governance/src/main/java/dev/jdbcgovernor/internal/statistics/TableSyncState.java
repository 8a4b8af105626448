package dev.jdbcgovernor.internal.statistics;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.PredicateColumns.Use;
import dev.jdbcgovernor.internal.statistics.TableDelta.Erased;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What this JVM has not yet reported to the fleet about one table, and the last reply that it
 * received.
 */
final class TableSyncState {
  /** A column in steady use is reported again after this time. */
  private static final long REFRESH_USE = TimeUnit.MINUTES.toNanos(1);

  /**
   * Older events are ignored: the table may have been replaced, and the server's counters show them
   * by now.
   */
  private static final long RECENT_MICROS = TimeUnit.SECONDS.toMicros(60);

  /**
   * What is new in a reply. Times are on this JVM's clock, and null where nothing has happened.
   *
   * @param othersRows what other members have committed since the reply before
   */
  record RemoteChanges(
      long othersRows,
      @Nullable Long changedAt,
      @Nullable Long bulkAt,
      @Nullable Long erasedAt,
      @Nullable Long runBeganAt,
      List<Use> uses) {}

  private final Map<String, Use> shared = new HashMap<>();
  private long rows;
  private long changes;
  private @Nullable Long changedAt;
  private @Nullable Long bulkAt;
  private @Nullable Long analyzedAt;
  private Erased erased = Erased.NOTHING;

  private long rowsSent;
  private @Nullable SharedTable last;

  void changed(long committed, long uncovered, long at) {
    rows += committed;
    changes += uncovered;
    changedAt = at;
  }

  void bulk(long at) {
    bulkAt = at;
  }

  void analyzed(long at) {
    analyzedAt = at;
    covered(at);
  }

  void erase(Erased what) {
    erased = erased == Erased.TABLE ? erased : what;
    shared.clear();
  }

  /** The fleet may have lost its data. */
  void resend() {
    shared.clear();
  }

  long unsentChanges() {
    return changes;
  }

  boolean isUnreported(Use use) {
    Use known = shared.get(use.column());
    return known == null
        || use.lastUse() - known.lastUse() > REFRESH_USE
        || !known.kinds().containsAll(use.kinds());
  }

  /** If the fleet already knows of a bulk change, a further one need not be reported at once. */
  boolean isBulkReported() {
    return last != null && last.bulkAt() > 0;
  }

  TableDelta take(QualifiedName table, List<Use> current, long now) {
    shared.keySet().retainAll(current.stream().map(Use::column).toList());
    List<TableDelta.Use> uses = new ArrayList<>();
    for (Use use : current) {
      if (isUnreported(use)) {
        shared.put(use.column(), use);
        use.kinds()
            .forEach(k -> uses.add(new TableDelta.Use(use.column(), k, ago(use.lastUse(), now))));
      }
    }
    var delta =
        new TableDelta(
            table,
            rows,
            changes,
            ago(changedAt, now),
            ago(bulkAt, now),
            ago(analyzedAt, now),
            erased,
            uses);
    rowsSent += rows;
    rows = 0;
    changes = 0;
    changedAt = null;
    bulkAt = null;
    analyzedAt = null;
    erased = Erased.NOTHING;
    return delta;
  }

  /**
   * Compares a reply with the one before.
   *
   * @param fleetNow the fleet's clock at {@code now}
   */
  RemoteChanges compare(SharedTable table, long fleetNow, long now) {
    SharedTable before = last != null && last.since() == table.since() ? last : null;
    SharedTable.Run run = table.run();
    boolean recentRun = run != null && fleetNow - run.endedAt() < RECENT_MICROS;
    long all =
        before != null
            ? table.rows() - before.rows()
            : table.changes() + (run != null && recentRun ? run.covered() : 0);
    long othersRows = Math.max(0, all - rowsSent);
    Long runBeganAt = null;
    if (run != null && recentRun && !run.isOwn() && (before == null || !run.equals(before.run()))) {
      runBeganAt = local(run.beganAt(), fleetNow, now);
      covered(runBeganAt);
    }
    boolean moved = before == null || table.changedAt() != before.changedAt();
    boolean loaded = table.bulkAt() > (before == null ? 0 : before.bulkAt());
    boolean wasErased = table.erasedAt() > (before == null ? 0 : before.erasedAt());
    if (wasErased) {
      shared.clear();
    }
    var columns = new PredicateColumns();
    for (TableDelta.Use use : table.uses()) {
      columns.record(use.column(), Set.of(use.kind()), now - MICROSECONDS.toNanos(use.ago()));
    }
    List<Use> uses = columns.list(now);
    uses.forEach(use -> shared.put(use.column(), use));
    rowsSent = 0;
    last = table;
    return new RemoteChanges(
        othersRows,
        moved && table.changes() > 0 ? local(table.changedAt(), fleetNow, now) : null,
        loaded ? local(table.bulkAt(), fleetNow, now) : null,
        wasErased ? local(table.erasedAt(), fleetNow, now) : null,
        runBeganAt,
        uses);
  }

  private void covered(long runBeganAt) {
    if (changedAt != null && changedAt - runBeganAt <= 0) {
      changes = 0;
      bulkAt = null;
    }
  }

  private static long local(long fleetTime, long fleetNow, long now) {
    return now - MICROSECONDS.toNanos(fleetNow - fleetTime);
  }

  private static long ago(@Nullable Long at, long now) {
    return at == null ? -1 : Math.max(0, NANOSECONDS.toMicros(now - at));
  }
}
