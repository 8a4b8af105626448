package dev.jdbcgovernor.internal.analyze;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.rules.AnalyzeRules;
import dev.jdbcgovernor.internal.rules.Thresholds;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.Commit;
import dev.jdbcgovernor.internal.statistics.TableState;
import dev.jdbcgovernor.internal.vendor.TableInfo;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What one connection has written that no other connection can see: uncommitted rows, and temporary
 * tables.
 */
public final class SessionWrites {
  private static final int MAX_WRITERS = 1000;
  private static final int MAX_LOCAL_TABLES = 256;

  /** A write that has run this long is taken for a load. Its count comes only at its end. */
  private static final long LONG_WRITE = TimeUnit.MILLISECONDS.toNanos(100);

  /** After this time a managed transaction counts as ended, where nothing else shows its end. */
  private static final long MANAGER_LIMIT = TimeUnit.SECONDS.toNanos(30);

  private record ManagedTransaction(BooleanSupplier hasEnded, long since) {}

  /**
   * Uncommitted rows.
   *
   * @param covered those that an ANALYZE in the transaction has seen
   * @param analyzed whether one has run since the statement last did
   */
  record Written(long rows, long covered, boolean analyzed) {
    Written allCovered() {
      return new Written(rows, rows, true);
    }
  }

  /** The uncommitted writes at a savepoint. */
  public static final class Mark {
    private final Map<TableWriter, Written> writes;

    private Mark(Map<TableWriter, Written> writes) {
      this.writes = writes;
    }
  }

  /** A table as this session sees it. */
  static final class LocalTable {
    final TableState state;
    final boolean temporary;
    @Nullable TableInfo info;
    long countedRows;
    boolean analyzedInTransaction;

    LocalTable(QualifiedName name, boolean temporary) {
      this.state = new TableState(name, System::nanoTime);
      this.temporary = temporary;
    }
  }

  @GuardedBy("this")
  private final Map<TableWriter, Written> uncommitted = new LinkedHashMap<>();

  @GuardedBy("this")
  private final Map<QualifiedName, LocalTable> locals = new HashMap<>();

  @GuardedBy("this")
  private final Set<TableState> analyzedShared = new HashSet<>();

  @GuardedBy("this")
  private final Set<TableState> toAnalyzeAgain = new HashSet<>();

  @GuardedBy("this")
  private @Nullable TableStatsRegistry registeredWith;

  /**
   * Written under the lock. The thread that set it may read it without, so a query takes no lock.
   */
  private @Nullable TableUsage running;

  @GuardedBy("this")
  private long runningSince;

  /**
   * Whether the end of the transaction has work to do. A transaction that only reads then takes no
   * lock.
   */
  private volatile boolean active;

  /** Set while the connection is back in its pool, with a transaction that may still be open. */
  private volatile @Nullable ManagedTransaction managed;

  public synchronized void begin(TableUsage write) {
    if (registeredWith != write.statistics.tableStats) {
      registeredWith = write.statistics.tableStats;
      registeredWith.register(this);
    }
    running = write;
    runningSince = System.nanoTime();
  }

  public void finish() {
    if (running != null) {
      synchronized (this) {
        running = null;
      }
    }
  }

  /** Counts rows, which {@link #end} then commits or drops. */
  public synchronized void wrote(TableWriter writer, long rows) {
    if (writer.kind == TableWriter.Kind.ANALYZES) {
      analyzedByApplication(writer);
      return;
    }
    active = true;
    if (rows >= writer.usage.rules.fewestBulkRows()
        || (writer.createsOrTruncates() && !writer.temporary.isEmpty())) {
      writer.usage.statistics.expectQueryAfter(writer.usage);
    }
    for (QualifiedName name : writer.temporary) {
      wroteTemporary(name, writer, rows);
    }
    if (writer.createsOrTruncates()) {
      locals.keySet().removeIf(writer::mayWrite);
    }
    boolean fits = uncommitted.size() < MAX_WRITERS || uncommitted.containsKey(writer);
    if (!writer.shared.isEmpty() && fits && (rows > 0 || writer.kind != TableWriter.Kind.CHANGES)) {
      uncommitted.merge(
          writer,
          new Written(rows, 0, false),
          (old, added) -> new Written(old.rows() + rows, old.covered(), false));
    }
  }

  public synchronized void catalogChanged() {
    locals.values().forEach(local -> local.info = null);
  }

  public synchronized Mark mark() {
    return new Mark(uncommitted.isEmpty() ? Map.of() : new LinkedHashMap<>(uncommitted));
  }

  public synchronized void rollBackTo(Mark mark) {
    uncommitted.clear();
    uncommitted.putAll(mark.writes);
    undoAnalyses();
  }

  public void end(boolean committed) {
    if (active && managed == null) {
      endTransaction(committed);
    }
  }

  /**
   * The application returns its connection to a pool in which a transaction manager may commit
   * later, unseen by us. We take it that it does, since an ANALYZE after a rollback is harmless.
   *
   * @param hasEnded must not block, and any thread may call it
   */
  public synchronized void leaveToManager(BooleanSupplier hasEnded) {
    if (active && registeredWith != null) {
      managed = new ManagedTransaction(hasEnded, System.nanoTime());
      registeredWith.setInManagedTransaction(this, true);
    }
  }

  /**
   * The application has borrowed the connection again.
   *
   * @param goesOn whether the transaction that was {@linkplain #leaveToManager left} is still open
   */
  public void takeBack(BooleanSupplier goesOn) {
    ManagedTransaction left = managed;
    if (left != null) {
      takeBack(left, goesOn.getAsBoolean());
    }
  }

  /** Counts the rows of a managed transaction, if it has ended. */
  void settle() {
    ManagedTransaction left = managed;
    if (left != null
        && (System.nanoTime() - left.since() > MANAGER_LIMIT || left.hasEnded().getAsBoolean())) {
      takeBack(left, false);
    }
  }

  private synchronized void takeBack(ManagedTransaction left, boolean goesOn) {
    if (left.equals(managed) && registeredWith != null) {
      managed = null;
      registeredWith.setInManagedTransaction(this, false);
      if (!goesOn) {
        endTransaction(true);
      }
    }
  }

  private synchronized void endTransaction(boolean committed) {
    if (committed) {
      uncommitted.forEach(this::commit);
    } else {
      undoAnalyses();
    }
    toAnalyzeAgain.forEach(TableState::analysisRolledBack);
    toAnalyzeAgain.clear();
    analyzedShared.clear();
    uncommitted.clear();
    locals.values().removeIf(local -> !local.temporary);
    locals.values().forEach(local -> local.analyzedInTransaction = false);
    active = false;
  }

  /**
   * @param fewRows up to so many uncommitted rows are no load
   */
  synchronized boolean isLoading(QualifiedName table, long fewRows) {
    if (running != null
        && System.nanoTime() - runningSince > LONG_WRITE
        && running.writers().stream().anyMatch(writer -> writer.mayWrite(table))) {
      return true;
    }
    long rows = 0;
    for (Map.Entry<TableWriter, Written> entry : uncommitted.entrySet()) {
      if (entry.getKey().mayWrite(table)) {
        if (entry.getKey().kind != TableWriter.Kind.CHANGES) {
          return true;
        }
        rows += entry.getValue().rows();
      }
    }
    return rows > fewRows;
  }

  /** The writes that may call for an ANALYZE inside the transaction. Usually none. */
  Map<TableWriter, Written> loads(AnalyzeRules rules) {
    if (!active) {
      return Map.of();
    }
    synchronized (this) {
      long rows = 0;
      boolean createdOrTruncated = false;
      for (Map.Entry<TableWriter, Written> entry : uncommitted.entrySet()) {
        rows += entry.getValue().rows();
        createdOrTruncated |= entry.getKey().createsOrTruncates();
      }
      return createdOrTruncated || rows >= rules.fewestBulkRows()
          ? new LinkedHashMap<>(uncommitted)
          : Map.of();
    }
  }

  synchronized LocalTable local(QualifiedName name, boolean temporary) {
    if (locals.size() == MAX_LOCAL_TABLES && !locals.containsKey(name)) {
      locals.clear();
    }
    return locals.computeIfAbsent(name, key -> new LocalTable(name, temporary));
  }

  synchronized void analyzedInTransaction(LocalTable local, TableStatsRegistry tableStats) {
    active = true;
    local.analyzedInTransaction = true;
    if (!local.temporary) {
      QualifiedName name = local.state.name();
      analyzedShared.add(tableStats.table(name));
      uncommitted.replaceAll(
          (writer, written) -> writer.mayWrite(name) ? written.allCovered() : written);
    }
  }

  /**
   * The server's counters show an ANALYZE of committed rows. For uncommitted rows, only the
   * statement shows it.
   */
  @GuardedBy("this")
  private void analyzedByApplication(TableWriter analyze) {
    analyze.temporary.forEach(locals::remove);
    locals.values().removeIf(local -> !local.temporary && analyze.mayWrite(local.state.name()));
    uncommitted.replaceAll(
        (writer, written) -> writer.sharesTableWith(analyze) ? written.allCovered() : written);
  }

  @GuardedBy("this")
  private void wroteTemporary(QualifiedName name, TableWriter writer, long rows) {
    if (writer.kind == TableWriter.Kind.CREATES || writer.kind == TableWriter.Kind.DROPS) {
      locals.remove(name);
    }
    Thresholds thresholds = writer.usage.rules.thresholdsOf(name);
    if (writer.kind == TableWriter.Kind.TRUNCATES) {
      local(name, true).state.truncated(thresholds, System.nanoTime());
    } else if (rows > 0) {
      local(name, true).state.changed(thresholds, new Commit(rows, 0, rows, System.nanoTime()));
    }
  }

  @GuardedBy("this")
  private void commit(TableWriter writer, Written written) {
    long ofItsTables = written.rows() - written.covered();
    if (uncommitted.size() > 1) {
      ofItsTables = 0;
      for (Map.Entry<TableWriter, Written> entry : uncommitted.entrySet()) {
        if (entry.getKey().sharesTableWith(writer)) {
          ofItsTables += entry.getValue().rows() - entry.getValue().covered();
        }
      }
    }
    // These statements have no row count to compare with the covered rows.
    boolean uncounted =
        writer.kind == TableWriter.Kind.TRUNCATES || writer.kind == TableWriter.Kind.REFRESHES;
    if (!(uncounted && written.analyzed())) {
      writer.committed(
          new Commit(written.rows(), written.covered(), ofItsTables, System.nanoTime()));
    }
  }

  /** The statistics are rolled back, but the row estimate that came with them is not. */
  @GuardedBy("this")
  private void undoAnalyses() {
    toAnalyzeAgain.addAll(analyzedShared);
    locals.values().removeIf(local -> !local.temporary);
    for (LocalTable local : locals.values()) {
      if (local.analyzedInTransaction) {
        local.state.analysisRolledBack();
        local.info = null;
      }
    }
  }
}
