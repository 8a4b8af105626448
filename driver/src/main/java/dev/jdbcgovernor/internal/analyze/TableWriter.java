package dev.jdbcgovernor.internal.analyze;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.rules.Thresholds;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.statistics.Commit;
import dev.jdbcgovernor.internal.statistics.TableShape;
import dev.jdbcgovernor.internal.statistics.TableState;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Describes how one statement changes its tables. Commits are kept until the tables are resolved.
 */
public final class TableWriter {
  enum Kind {
    CHANGES,
    CREATES,
    TRUNCATES,
    /** Replaces a materialized view's rows, and does not say how many there are. */
    REFRESHES,
    /** The application's own ANALYZE. */
    ANALYZES,
    DROPS;

    static @Nullable Kind of(StatementFacts statement) {
      String tag = statement.commandTag();
      if (statement.writeTables().isEmpty()) {
        return null;
      }
      if (tag.equals("TRUNCATE TABLE")) {
        return TRUNCATES;
      }
      if (tag.equals("DROP TABLE")) {
        return DROPS;
      }
      if (tag.equals("REFRESH MATERIALIZED VIEW")) {
        return REFRESHES;
      }
      if (tag.equals("ANALYZE")) {
        return ANALYZES;
      }
      if (tag.equals("CREATE TABLE") || (statement.changesRows() && statement.changesCatalog())) {
        return CREATES;
      }
      return statement.changesRows() ? CHANGES : null;
    }
  }

  final TableUsage usage;
  final Kind kind;
  final List<TableName> shared;
  final List<QualifiedName> temporary;
  private final Set<String> bareNames;
  private final boolean ifNotExists;

  @GuardedBy("this")
  private @Nullable Map<TableState, Thresholds> tables;

  @GuardedBy("this")
  private @Nullable Commit pending;

  TableWriter(TableUsage usage, Vendor vendor, StatementFacts statement, Kind kind) {
    SessionContext context = usage.context;
    Predicate<TableName> isTemporary =
        name -> statement.createsTemporary() || vendor.isTemporary(name, context);
    this.usage = usage;
    this.kind = kind;
    this.ifNotExists = statement.createsOnlyIfAbsent();
    this.shared = statement.writeTables().stream().filter(isTemporary.negate()).toList();
    this.temporary =
        statement.writeTables().stream()
            .filter(isTemporary)
            .map(name -> vendor.temporary(name, context))
            .toList();
    this.bareNames =
        shared.stream().map(name -> context.fold(name.name())).collect(Collectors.toSet());
  }

  /** Whether the transaction has the table to itself from here on. */
  boolean createsOrTruncates() {
    return kind == Kind.CREATES || kind == Kind.TRUNCATES;
  }

  /**
   * As {@link #createsOrTruncates}, for one table: not the parent of a new partition, which it
   * names too.
   */
  boolean createsOrTruncates(QualifiedName table) {
    return kind == Kind.CREATES
        ? !shared.isEmpty() && usage.context.fold(shared.get(0).name()).equals(table.name())
        : kind == Kind.TRUNCATES && mayWrite(table);
  }

  /** Whether it leaves a table that exists already alone, and unlocked. */
  boolean createsOnlyIfAbsent() {
    return kind == Kind.CREATES && ifNotExists;
  }

  /** Until it is resolved, a table of the same name in any schema counts. */
  synchronized boolean mayWrite(QualifiedName table) {
    return bareNames.contains(table.name())
        || (tables != null
            && tables.keySet().stream().anyMatch(state -> state.name().equals(table)));
  }

  boolean sharesTableWith(TableWriter other) {
    return !Collections.disjoint(bareNames, other.bareNames);
  }

  void committed(Commit commit) {
    boolean large = kind == Kind.REFRESHES || commit.isLarge(usage.rules.fewestBulkRows());
    boolean waitsForResolution;
    synchronized (this) {
      pending = pending == null ? commit : pending.plus(commit);
      waitsForResolution =
          tables == null
              && (kind == Kind.TRUNCATES
                  || kind == Kind.DROPS
                  || large
                  || pending.rows() > usage.rules.lowestThreshold());
      applyPending();
    }
    if (large) {
      usage.statistics.tableStats.noteBulkChange();
    }
    if (waitsForResolution) {
      usage.statistics.resolveSoon(usage);
    }
    // The background work may have stopped during a long load, and no statement may follow.
    usage.executing();
  }

  synchronized void resolved(List<TableState> states) {
    tables =
        states.stream()
            .distinct()
            .collect(
                Collectors.toMap(state -> state, state -> usage.rules.thresholdsOf(state.name())));
    applyPending();
  }

  @GuardedBy("this")
  private void applyPending() {
    Commit commit = pending;
    if (tables != null && commit != null) {
      pending = null;
      tables.forEach((table, thresholds) -> apply(commit, table, thresholds));
    }
  }

  private void apply(Commit commit, TableState table, Thresholds thresholds) {
    if (kind == Kind.DROPS) {
      table.dropped();
    } else if (kind == Kind.TRUNCATES) {
      table.truncated(thresholds, commit.at());
    } else if (kind == Kind.REFRESHES) {
      TableShape before = table.shape();
      long rows = before == null ? 0 : before.liveRows();
      table.changed(thresholds, new Commit(rows, 0, thresholds.bulkRows(), commit.at()));
    } else {
      table.changed(thresholds, commit);
    }
  }
}
