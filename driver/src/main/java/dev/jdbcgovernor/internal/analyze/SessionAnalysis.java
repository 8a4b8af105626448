package dev.jdbcgovernor.internal.analyze;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.analyze.SessionWrites.LocalTable;
import dev.jdbcgovernor.internal.analyze.SessionWrites.Written;
import dev.jdbcgovernor.internal.database.Catalog;
import dev.jdbcgovernor.internal.database.Resolver;
import dev.jdbcgovernor.internal.rules.AnalyzeRules;
import dev.jdbcgovernor.internal.rules.Thresholds;
import dev.jdbcgovernor.internal.sql.PredicateColumn;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.Commit;
import dev.jdbcgovernor.internal.statistics.DueAnalyze;
import dev.jdbcgovernor.internal.statistics.TableState.Trigger;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.vendor.Analyzer;
import dev.jdbcgovernor.internal.vendor.CatalogReader;
import dev.jdbcgovernor.internal.vendor.TableInfo;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Analyzes, on the application's own connection, what no other connection can see: temporary
 * tables, and rows that its open transaction has loaded. Only for a database where that leaves the
 * transaction open.
 */
final class SessionAnalysis {
  private static final int MAX_HINTS = 100;
  private static final Set<String> SCAN_THEIR_TARGET = Set.of("UPDATE", "DELETE", "MERGE");

  private final CatalogReader reader;
  private final Analyzer analyzer;
  private final Catalog catalog;
  private final AnalyzeRunner runner;
  private final TableStatsRegistry tableStats;
  private final Map<QualifiedName, Long> hinted = new ConcurrentHashMap<>();

  SessionAnalysis(
      Vendor vendor,
      Analyzer analyzer,
      Catalog catalog,
      AnalyzeRunner runner,
      TableStatsRegistry tableStats) {
    this.reader = requireNonNull(vendor.catalogReader());
    this.analyzer = analyzer;
    this.catalog = catalog;
    this.runner = runner;
    this.tableStats = tableStats;
  }

  List<AnalyzeRun> prepareFor(
      TableUsage query,
      SessionWrites writes,
      Map<TableWriter, Written> loads,
      Analyzer.Target target,
      long deadline)
      throws SQLException {
    Resolver resolver = catalog.resolver(query.context);
    Map<QualifiedName, LocalTable> tables = new LinkedHashMap<>();
    for (TableInfo table : scannedBy(query, resolver)) {
      if (!query.mayAnalyze(table.name())) {
        continue;
      }
      LocalTable local =
          table.kind() == TableInfo.Kind.TEMPORARY
              ? writes.local(table.name(), true)
              : loaded(table, query.rules, writes, loads, resolver);
      if (local != null && describe(local, target)) {
        tables.put(table.name(), local);
      }
    }
    recordPredicateColumns(query, tables);

    List<AnalyzeRun> runs = new ArrayList<>();
    for (LocalTable local : tables.values()) {
      DueAnalyze due =
          local.state.due(query.rules, query.explains ? Trigger.EXPLAIN : Trigger.QUERY);
      long leftMs = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
      if (due != null
          && leftMs > 0
          && runner.mayRun(local.state.name(), due, query.context, false)) {
        runs.addAll(run(local, due, query, writes, target.within(leftMs)));
      }
    }
    return runs;
  }

  List<AnalyzeRun> onRequest(
      TableUsage cause, TableInfo table, SessionWrites writes, Analyzer.Target target)
      throws SQLException {
    boolean temporary = table.kind() == TableInfo.Kind.TEMPORARY;
    LocalTable local =
        temporary ? writes.local(table.name(), true) : new LocalTable(table.name(), false);
    local.info = null;
    if (table.kind() == TableInfo.Kind.VIEW || !describe(local, target)) {
      throw noSuchTable(table.name());
    }
    return run(local, local.state.onRequest(cause.rules), cause, writes, target);
  }

  static SQLException noSuchTable(QualifiedName name) {
    return new SQLSyntaxErrorException("There is no table " + name + " to analyze", "42P01");
  }

  /**
   * The tables whose statistics shape its plan: not an INSERT's target, nor a partition's parent.
   */
  private static List<TableInfo> scannedBy(TableUsage query, Resolver resolver) {
    List<TableName> names = new ArrayList<>();
    for (StatementFacts part : query.parts) {
      names.addAll(part.readTables());
      if (!Collections.disjoint(part.matchingTags(), SCAN_THEIR_TARGET)) {
        names.addAll(part.writeTables());
      }
    }
    List<TableInfo> scanned = new ArrayList<>();
    for (TableInfo table : resolver.resolve(names)) {
      scanned.addAll(
          table.kind() == TableInfo.Kind.VIEW ? resolver.expand(List.of(table)) : List.of(table));
    }
    return scanned;
  }

  private List<AnalyzeRun> run(
      LocalTable local,
      DueAnalyze due,
      TableUsage cause,
      SessionWrites writes,
      Analyzer.Target target) {
    AnalyzeJob job = runner.run(target, local.state, due, cause, true);
    if (job.completed() != null && !job.runs().isEmpty() && target.inTransaction()) {
      writes.analyzedInTransaction(local, tableStats);
    }
    return job.runs();
  }

  /** The table, if this transaction has loaded it and may analyze it. */
  private @Nullable LocalTable loaded(
      TableInfo table,
      AnalyzeRules rules,
      SessionWrites writes,
      Map<TableWriter, Written> loads,
      Resolver resolver) {
    long rows = 0;
    long covered = 0;
    boolean createdOrTruncated = false;
    boolean absent = table.kind() == TableInfo.Kind.UNKNOWN;
    for (Map.Entry<TableWriter, Written> load : loads.entrySet()) {
      TableWriter writer = load.getKey();
      if (resolver.expand(resolver.resolve(writer.shared)).stream()
          .anyMatch(written -> written.name().equals(table.name()))) {
        rows += load.getValue().rows();
        covered += load.getValue().covered();
        absent |= writer.kind == TableWriter.Kind.DROPS && writer.mayWrite(table.name());
        createdOrTruncated |=
            writer.createsOrTruncates(table.name()) && (absent || !writer.createsOnlyIfAbsent());
      }
    }
    Thresholds thresholds = rules.thresholdsOf(table.name());
    if (table.kind() == TableInfo.Kind.VIEW
        || (!createdOrTruncated && rows < thresholds.bulkRows())) {
      return null;
    }
    // A transaction that created or truncated the table has the strongest lock on it already.
    if (!createdOrTruncated && !rules.statistics().analyzeInTransaction()) {
      if (rows - covered >= thresholds.bulkRows()) {
        hint(table.name(), rows);
      }
      return null;
    }
    LocalTable local = writes.local(table.name(), false);
    long added = rows - Math.max(local.countedRows, covered);
    local.state.changed(thresholds, new Commit(added, 0, added, System.nanoTime()));
    local.countedRows = rows;
    return local;
  }

  /** Returns whether the table exists. */
  private boolean describe(LocalTable local, Analyzer.Target target) throws SQLException {
    if (local.info == null) {
      QualifiedName name = local.state.name();
      List<TableInfo> found =
          analyzer.withSavepoint(
              target,
              () -> {
                analyzer.shape(target.connection(), name).ifPresent(local.state::describe);
                return reader.describe(target.connection(), Set.of(name));
              });
      local.info = found.isEmpty() ? null : found.get(0);
      if (!local.temporary) {
        tableStats
            .table(name)
            .predicateColumns()
            .forEach(use -> local.state.used(use.column(), use.kinds()));
      }
    }
    return local.info != null;
  }

  private void recordPredicateColumns(TableUsage query, Map<QualifiedName, LocalTable> tables) {
    if (tables.isEmpty()) {
      return;
    }
    Map<QualifiedName, TableInfo> ownView = new HashMap<>();
    tables.forEach((name, local) -> ownView.put(name, requireNonNull(local.info)));
    Resolver resolver = catalog.resolver(query.context).overlaidWith(ownView);
    for (StatementFacts part : query.parts) {
      for (PredicateColumn column : part.predicateColumns(resolver)) {
        LocalTable local = tables.get(column.table());
        if (local != null) {
          local.state.used(column.column(), column.uses());
        }
      }
    }
  }

  Map<QualifiedName, Long> hinted() {
    return Map.copyOf(hinted);
  }

  private void hint(QualifiedName table, long rows) {
    if (hinted.size() < MAX_HINTS && hinted.putIfAbsent(table, rows) == null) {
      Log.write(
          Level.INFO,
          "A query joins "
              + table
              + " after its transaction changed "
              + rows
              + " rows there, which the statistics do not show."
              + " With analyze_in_transaction: true it would be analyzed first, and locked against ANALYZE, VACUUM and DDL until the transaction ends.");
    }
  }
}
