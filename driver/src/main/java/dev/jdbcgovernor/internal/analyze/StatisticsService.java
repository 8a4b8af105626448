package dev.jdbcgovernor.internal.analyze;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.database.Catalog;
import dev.jdbcgovernor.internal.database.OwnConnections;
import dev.jdbcgovernor.internal.database.OwnConnections.Lane;
import dev.jdbcgovernor.internal.rules.AnalyzeRules;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.TableState;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.vendor.Analyzer;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.TableInfo;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the statistics of one user's tables fresh: before a query that needs them, or later. */
public final class StatisticsService {
  private static final Duration IDLE_AFTER = Duration.ofSeconds(30);

  final TableStatsRegistry tableStats;
  final Analyzer analyzer;
  private final Vendor vendor;
  private final Supplier<OwnConnections> ownConnections;
  private final AnalyzeRunner runner;
  private final UsageRecorder recorder;
  private final AnalyzeScheduler scheduler;
  private final SessionAnalysis inSession;
  private final QueryWait queryWait;

  public StatisticsService(
      Vendor vendor,
      Analyzer analyzer,
      Catalog catalog,
      Supplier<OwnConnections> ownConnections,
      TableStatsRegistry tableStats) {
    this(vendor, analyzer, catalog, ownConnections, tableStats, IDLE_AFTER);
  }

  StatisticsService(
      Vendor vendor,
      Analyzer analyzer,
      Catalog catalog,
      Supplier<OwnConnections> ownConnections,
      TableStatsRegistry tableStats,
      Duration idleAfter) {
    this.vendor = vendor;
    this.analyzer = analyzer;
    this.ownConnections = ownConnections;
    this.tableStats = tableStats;
    this.runner = new AnalyzeRunner(analyzer, tableStats);
    this.recorder = new UsageRecorder(catalog, runner, tableStats, ownConnections);
    this.scheduler = new AnalyzeScheduler(runner, recorder, tableStats, ownConnections, idleAfter);
    this.inSession = new SessionAnalysis(vendor, analyzer, catalog, runner, tableStats);
    this.queryWait = new QueryWait(runner, recorder, tableStats, ownConnections);
  }

  /** Null where there is nothing to record. */
  public @Nullable TableUsage usageOf(SqlFacts facts, SessionContext context, AnalyzeRules rules) {
    boolean namesTables =
        facts.statements().stream().flatMap(TableUsage::namesOf).findAny().isPresent();
    return namesTables && rules.statistics().analyzePredicateColumnThreshold() > 0
        ? new TableUsage(this, vendor, facts, context, rules)
        : null;
  }

  /**
   * Runs, or waits for, what a statement needs before it is planned. Never fails.
   *
   * @param target the statement's own connection, or null if nothing may run on it now
   * @return the runs that it waited for
   */
  public static List<AnalyzeRun> prepareFor(
      TableUsage usage, SessionWrites writes, Analyzer.@Nullable Target target, long waitMs) {
    StatisticsService statistics = usage.statistics;
    if (waitMs == 0 || !usage.mayAnalyzeAny()) {
      return List.of();
    }
    statistics.tableStats.settleManagedTransactions();
    Map<TableWriter, SessionWrites.Written> loads = writes.loads(usage.rules);
    boolean local =
        target != null
            && (usage.readsTemporary || !loads.isEmpty())
            && statistics.vendor.isFullyTransactional();
    if (!local && !statistics.queryWait.mayBeNeeded(usage)) {
      return List.of();
    }
    long limit = TimeUnit.MILLISECONDS.toNanos(Math.min(waitMs, Integer.MAX_VALUE));
    long deadline = System.nanoTime() + limit;
    List<AnalyzeRun> runs = new ArrayList<>();
    try {
      statistics.queryWait.forResolution(usage, limit, deadline);
      if (usage.joins || usage.explains) {
        if (local) {
          runs.addAll(
              statistics.inSession.prepareFor(
                  usage, writes, loads, requireNonNull(target), deadline));
        }
        statistics.queryWait.forRuns(usage, limit, deadline, runs);
      }
    } catch (SQLException | RuntimeException e) {
      Log.sometimes(
          Level.WARNING,
          statistics,
          () -> "Could not check a query's statistics: " + Log.codeOf(e));
    }
    return runs;
  }

  /**
   * Analyzes a table's recorded columns on request.
   *
   * @param target the connection that made the request, which is used where ANALYZE leaves a
   *     transaction open
   */
  public List<AnalyzeRun> analyzeNow(
      SqlFacts facts,
      TableInfo info,
      SessionContext context,
      AnalyzeRules rules,
      SessionWrites writes,
      Analyzer.Target target)
      throws SQLException {
    TableUsage cause = new TableUsage(this, vendor, facts, context, rules);
    Duration limit = Duration.ofMillis(target.timeoutMs());
    catchUp(List.of(), limit);
    if (vendor.isFullyTransactional()) {
      return inSession.onRequest(cause, info, writes, target);
    }
    TableState state = tableStats.table(info.name());
    return ownConnections
        .get()
        .await(
            Lane.MAINTENANCE,
            limit,
            own -> {
              runner.refresh(own, List.of(state), true);
              if (state.shape() == null) {
                throw SessionAnalysis.noSuchTable(info.name());
              }
              return runner
                  .run(
                      Analyzer.Target.ours(own).within(target.timeoutMs()),
                      state,
                      state.onRequest(rules),
                      cause,
                      true)
                  .runs();
            });
  }

  public String describe(AnalyzeRun run) {
    return runner.describe(run);
  }

  /** The tables that were joined after an uncommitted bulk change, and the rows of that change. */
  public Map<QualifiedName, Long> joinedAfterUncommittedLoad() {
    return inSession.hinted();
  }

  /** SQL for an administrator, who wants to let the user analyze these tables. */
  public String permissionScript(List<QualifiedName> tables, String user) {
    return analyzer.permissionScript(tables, user);
  }

  /** Resolves every statement seen so far, and drops what is recorded of tables that are gone. */
  public void catchUp(Collection<TableState> toCheck, Duration limit) throws SQLException {
    ownConnections.get().await(Lane.LOOKUPS, limit, recorder::resolveAll);
    tableStats.fleetSync.exchange();
    // A batch at a time, so that other look-ups get their turn.
    List<TableState> all = List.copyOf(toCheck);
    for (int from = 0; from < all.size(); from += 100) {
      List<TableState> batch = all.subList(from, Math.min(from + 100, all.size()));
      ownConnections
          .get()
          .await(
              Lane.LOOKUPS,
              limit,
              own -> {
                runner.refresh(own, batch, true);
                return true;
              });
    }
  }

  /** The tables that this user's statements have named. */
  public Set<TableState> tables() {
    return recorder.tables().keySet();
  }

  /** Statements record their columns again the next time that they run. */
  public void forgetPredicateColumns(QualifiedName table) {
    tableStats.table(table).forgetPredicateColumns();
    scheduler.nextRound();
  }

  /** Closes our connections, after a last chance to run what is due. */
  public void close(OwnConnections closing) {
    scheduler.close(closing);
  }

  RunWatch watch(Connection own, QualifiedName table) {
    return new RunWatch(vendor, analyzer, ownConnections.get(), own, table);
  }

  boolean isAtWork() {
    return scheduler.isScheduled();
  }

  int round() {
    return scheduler.round();
  }

  void record(TableUsage usage) {
    usage.recordedInRound = scheduler.round();
    recorder.record(usage);
    scheduler.keepRunning();
  }

  /** Opens our connection and reads the catalog while the load goes on, not while a query waits. */
  void expectQueryAfter(TableUsage load) {
    if (load.tables == null && load.mayAnalyzeAny()) {
      recorder.resolveInBackground();
    }
  }

  void resolveSoon(TableUsage usage) {
    recorder.expedite(usage);
    scheduler.keepRunning();
  }
}
