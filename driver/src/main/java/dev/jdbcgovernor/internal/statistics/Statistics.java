package dev.jdbcgovernor.internal.statistics;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.catalog.Catalog;
import dev.jdbcgovernor.internal.catalog.Resolver;
import dev.jdbcgovernor.internal.parser.PredicateColumn;
import dev.jdbcgovernor.internal.parser.QualifiedName;
import dev.jdbcgovernor.internal.parser.SqlFacts;
import dev.jdbcgovernor.internal.parser.StatementFacts;
import dev.jdbcgovernor.internal.side.SideChannel;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.vendor.Analyzer;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.TableInfo;
import dev.jdbcgovernor.rules.StatisticsRules;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps the statistics of one user's tables fresh, from that user's side channel. */
public final class Statistics {
  private static final int MAX_BACKLOG = 10_000;
  private static final Duration RETRY_AFTER = Duration.ofSeconds(10);

  private final @Nullable Analyzer analyzer;
  private final Catalog catalog;
  private final SideChannel side;
  private final Function<QualifiedName, TableActivity> activities;
  private final AtomicInteger backlog = new AtomicInteger();
  private final Set<TableActivity> scheduled = ConcurrentHashMap.newKeySet();

  public Statistics(
      @Nullable Analyzer analyzer,
      Catalog catalog,
      SideChannel side,
      Function<QualifiedName, TableActivity> activities) {
    this.analyzer = analyzer;
    this.catalog = catalog;
    this.side = side;
    this.activities = activities;
  }

  public @Nullable Usage usageOf(SqlFacts facts, SessionContext context, StatisticsRules rules) {
    boolean namesTables =
        facts.statements().stream()
            .anyMatch(part -> part.changesRows() || !part.readTables().isEmpty());
    return analyzer != null && namesTables && rules.analyzePredicateColumnThreshold() > 0
        ? new Usage(this, facts, context, rules)
        : null;
  }

  void record(Usage usage) {
    if (backlog.get() >= MAX_BACKLOG) {
      usage.recorded.set(false);
      return;
    }
    backlog.incrementAndGet();
    CompletableFuture<?> unused =
        side.submit(SideChannel.Lane.LOOKUPS, own -> resolve(own, usage))
            .whenComplete(
                (written, failure) -> {
                  backlog.decrementAndGet();
                  usage.written = written;
                  usage.recorded.set(written != null);
                  credit(usage);
                });
  }

  void credit(Usage usage) {
    List<TableActivity> tables = usage.written;
    if (tables == null) {
      return;
    }
    long rows = usage.uncredited.getAndSet(0);
    for (TableActivity table : tables) {
      table.changed(rows);
      if (table.isDue(usage.rules) && scheduled.add(table)) {
        analyzeAfter(Duration.ZERO, table, usage.rules);
      }
    }
  }

  private List<TableActivity> resolve(Connection own, Usage usage) {
    Resolver resolver = catalog.resolver(usage.context, own);
    Set<TableActivity> written = new HashSet<>();
    for (StatementFacts statement : new LinkedHashSet<>(usage.facts.statements())) {
      for (PredicateColumn column : statement.predicateColumns(resolver)) {
        activities.apply(column.table()).usedInPredicate(column.column());
      }
      if (statement.changesRows()) {
        for (TableInfo table : resolver.resolve(statement.writeTables())) {
          if (table.kind() != TableInfo.Kind.TEMPORARY) {
            written.add(activities.apply(table.name()));
          }
        }
      }
    }
    return List.copyOf(written);
  }

  private void analyzeAfter(Duration delay, TableActivity table, StatisticsRules rules) {
    Runnable task =
        () -> {
          if (tryAnalyze(table, rules)) {
            scheduled.remove(table);
          } else {
            analyzeAfter(RETRY_AFTER, table, rules);
          }
        };
    side.schedule(SideChannel.Lane.MAINTENANCE, task, delay);
  }

  private boolean tryAnalyze(TableActivity table, StatisticsRules rules) {
    try {
      return side.withConnection(SideChannel.Lane.MAINTENANCE, own -> analyze(own, table, rules));
    } catch (SQLException e) {
      Log.sometimes(
          Level.WARNING, table, () -> "ANALYZE of " + table.name() + " failed: " + Log.codeOf(e));
      return false;
    }
  }

  private boolean analyze(Connection own, TableActivity table, StatisticsRules rules)
      throws SQLException {
    long changes = table.changes();
    TableInfo info = catalog.read(own, Set.of(table.name())).get(table.name());
    if (info == null
        || info.kind() == TableInfo.Kind.VIEW
        || info.kind() == TableInfo.Kind.FOREIGN) {
      table.analyzed(changes);
      return true;
    }
    table.setLiveRows(requireNonNull(analyzer).liveRows(own, table.name()));
    if (!table.isDue(rules)) {
      return true;
    }
    String ran = analyzer.analyze(own, table.name(), table.columnsToAnalyze(info.columns(), rules));
    if (ran == null) {
      Log.sometimes(
          Level.WARNING,
          table,
          () -> "ANALYZE of " + table.name() + " was skipped: it is locked, or not this user's");
      return false;
    }
    table.analyzed(changes);
    Log.write(Level.INFO, "Ran " + ran + " after " + changes + " changed rows");
    return true;
  }
}
