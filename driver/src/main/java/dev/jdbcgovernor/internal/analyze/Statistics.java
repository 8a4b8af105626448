package dev.jdbcgovernor.internal.analyze;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.catalog.Catalog;
import dev.jdbcgovernor.internal.parser.PredicateColumn;
import dev.jdbcgovernor.internal.parser.QualifiedName;
import dev.jdbcgovernor.internal.parser.SqlFacts;
import dev.jdbcgovernor.internal.side.Futures;
import dev.jdbcgovernor.internal.side.SideChannel;
import dev.jdbcgovernor.internal.side.SideChannel.Lane;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.Due;
import dev.jdbcgovernor.internal.statistics.Outcome;
import dev.jdbcgovernor.internal.statistics.TableState;
import dev.jdbcgovernor.internal.statistics.TableState.Asker;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.vendor.Analyzer;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.TableInfo;
import dev.jdbcgovernor.internal.vendor.Vendor;
import dev.jdbcgovernor.rules.StatisticsRules;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the statistics of one user's tables fresh: before a query that needs them, or later. */
public final class Statistics {
  final Ledger ledger;
  private final Vendor vendor;
  private final Analyzer analyzer;
  private final Supplier<SideChannel> side;
  private final Runner runner;
  private final Recorder recorder;
  private final Upkeep upkeep;
  private final SessionAnalysis inSession;

  public Statistics(
      Vendor vendor,
      Analyzer analyzer,
      Catalog catalog,
      Supplier<SideChannel> side,
      Ledger ledger) {
    this.vendor = vendor;
    this.analyzer = analyzer;
    this.side = side;
    this.ledger = ledger;
    this.runner = new Runner(analyzer, ledger);
    this.recorder = new Recorder(catalog, runner, ledger, side);
    this.upkeep = new Upkeep(analyzer, runner, recorder, ledger, side);
    this.inSession = new SessionAnalysis(vendor, analyzer, catalog, runner, ledger);
  }

  /** Null where there is nothing to record. */
  public @Nullable Usage usageOf(SqlFacts facts, SessionContext context, StatisticsRules rules) {
    boolean namesTables = facts.statements().stream().flatMap(Usage::namesOf).findAny().isPresent();
    return namesTables && rules.analyzePredicateColumnThreshold() > 0
        ? new Usage(this, vendor, facts, context, rules)
        : null;
  }

  /**
   * Runs, or waits for, what a statement needs before it is planned. Never fails.
   *
   * @param site the statement's own connection, or null if nothing may run on it now
   * @return the runs that it waited for
   */
  public static List<AnalyzeRun> prepareFor(
      Usage usage, SessionWrites writes, Analyzer.@Nullable Site site, long waitMs) {
    Statistics statistics = usage.statistics;
    if (waitMs == 0 || !statistics.analyzer.runsByItself(usage.rules)) {
      return List.of();
    }
    Map<Writer, SessionWrites.Written> loads = writes.loads(usage.rules);
    boolean local =
        site != null
            && (usage.readsTemporary || !loads.isEmpty())
            && statistics.vendor.isFullyTransactional();
    if (!local && !statistics.mayNeedWait(usage)) {
      return List.of();
    }
    long deadline =
        System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(Math.min(waitMs, Integer.MAX_VALUE));
    List<AnalyzeRun> runs = new ArrayList<>();
    try {
      statistics.awaitResolution(usage, deadline);
      if (usage.joins || usage.explains) {
        if (local) {
          runs.addAll(
              statistics.inSession.prepareFor(
                  usage, writes, loads, requireNonNull(site), deadline));
        }
        statistics.awaitShared(usage, deadline, runs);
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
   * @param site the asker's connection, which is used where ANALYZE leaves a transaction open
   */
  public AnalyzeRun analyzeNow(
      SqlFacts facts,
      TableInfo info,
      SessionContext context,
      StatisticsRules rules,
      SessionWrites writes,
      Analyzer.Site site)
      throws SQLException {
    Usage cause = new Usage(this, vendor, facts, context, rules);
    Duration limit = Duration.ofMillis(site.timeoutMs());
    catchUp(List.of(), limit);
    if (vendor.isFullyTransactional()) {
      return inSession.onRequest(cause, info, writes, site);
    }
    TableState state = ledger.table(info.name());
    return side.get()
        .await(
            Lane.MAINTENANCE,
            limit,
            own -> {
              runner.refresh(own, List.of(state), true);
              if (state.shape() == null) {
                throw SessionAnalysis.noSuchTable(info.name());
              }
              return runner.run(
                  Analyzer.Site.ours(own), state, state.onRequest(rules), cause, true, 0);
            });
  }

  public String describe(AnalyzeRun run) {
    return runner.describe(run);
  }

  /** Resolves every statement seen so far, and drops what is recorded of tables that are gone. */
  public void catchUp(Collection<TableState> toCheck, Duration limit) throws SQLException {
    side.get().await(Lane.LOOKUPS, limit, recorder::resolveAll);
    // A batch at a time, so that other look-ups get their turn.
    List<TableState> all = List.copyOf(toCheck);
    for (int from = 0; from < all.size(); from += 100) {
      List<TableState> batch = all.subList(from, Math.min(from + 100, all.size()));
      side.get()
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
    ledger.table(table).forgetPredicateColumns();
    upkeep.nextRound();
  }

  /** Closes the channel, once what is due has had its chance. */
  public void close(SideChannel closing) {
    upkeep.close(closing);
  }

  int round() {
    return upkeep.round();
  }

  void record(Usage usage) {
    usage.recordedInRound = upkeep.round();
    recorder.record(usage);
    upkeep.keepGoing();
  }

  void resolveSoon(Usage usage) {
    recorder.expedite(usage);
    upkeep.keepGoing();
  }

  private boolean mayNeedWait(Usage usage) {
    Map<TableState, List<PredicateColumn>> tables = usage.tables;
    if (tables == null || usage.explains || recorder.hasExpedited()) {
      return true;
    }
    for (TableState table : tables.keySet()) {
      if (table.mayBeWorthWaitingFor()) {
        return true;
      }
    }
    return false;
  }

  private void awaitResolution(Usage usage, long deadline) throws SQLException {
    if ((usage.tables == null || usage.explains || recorder.hasExpedited())
        && side.get().isAvailable()) {
      await(side.get().submit(Lane.LOOKUPS, own -> recorder.resolveForQuery(own, usage)), deadline);
    }
  }

  private void awaitShared(Usage usage, long deadline, List<AnalyzeRun> runs) throws SQLException {
    Map<TableState, List<PredicateColumn>> tables =
        Objects.requireNonNullElse(usage.tables, Map.of());
    // A run that was under way already may not have had this query's columns, or the last load.
    for (int pass = 0; pass < 2 && System.nanoTime() - deadline < 0; pass++) {
      Map<CompletableFuture<Optional<AnalyzeRun>>, AnalyzeRun> awaited = new LinkedHashMap<>();
      for (TableState table : tables.keySet()) {
        Due due = dueFor(usage, table);
        boolean analyzed = runs.stream().anyMatch(run -> run.table().equals(table.name()));
        if (due != null && !(analyzed && usage.explains && !due.worthWaiting())) {
          AnalyzeRun unfinished =
              new AnalyzeRun(
                  table.name(),
                  usage.context.user(),
                  due,
                  0,
                  false,
                  Instant.now(),
                  Duration.ZERO,
                  Outcome.RUNNING,
                  "");
          awaited.put(start(table, usage), unfinished);
        }
      }
      if (awaited.isEmpty()) {
        return;
      }
      for (Map.Entry<CompletableFuture<Optional<AnalyzeRun>>, AnalyzeRun> run :
          awaited.entrySet()) {
        await(run.getKey(), deadline).orElse(Optional.of(run.getValue())).ifPresent(runs::add);
      }
    }
  }

  private @Nullable Due dueFor(Usage usage, TableState table) {
    Due due = table.due(usage.rules, usage.explains ? Asker.EXPLAIN : Asker.QUERY);
    return due != null
            && (usage.explains || due.worthWaiting())
            && runner.mayRun(table.name(), due, usage.context, false)
            && !ledger.isBeingLoaded(table.name(), due, usage.rules)
        ? due
        : null;
  }

  private CompletableFuture<Optional<AnalyzeRun>> start(TableState table, Usage usage) {
    CompletableFuture<Optional<AnalyzeRun>> mine = new CompletableFuture<>();
    CompletableFuture<Optional<AnalyzeRun>> other = ledger.running.putIfAbsent(table, mine);
    if (other != null) {
      return other;
    }
    SqlFunction<Connection, Optional<AnalyzeRun>> work =
        own -> {
          runner.refresh(own, List.of(table), true);
          Due due = dueFor(usage, table);
          return due == null
              ? Optional.empty()
              : Optional.of(runner.run(Analyzer.Site.ours(own), table, due, usage, true, 0));
        };
    CompletableFuture<?> unused =
        side.get()
            .submit(Lane.MAINTENANCE, work)
            .whenComplete(
                (run, failure) -> {
                  ledger.running.remove(table, mine);
                  mine.complete(run == null ? Optional.empty() : run);
                });
    return mine;
  }

  /** Empty if the time ran out; the work goes on. */
  private static <T> Optional<T> await(Future<T> work, long deadline) throws SQLException {
    try {
      return Optional.of(Futures.await(work, Duration.ofNanos(deadline - System.nanoTime())));
    } catch (TimeoutException e) {
      return Optional.empty();
    }
  }
}
