package dev.jdbcgovernor.internal.analyze;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.database.Catalog;
import dev.jdbcgovernor.internal.database.OwnConnections;
import dev.jdbcgovernor.internal.database.OwnConnections.Lane;
import dev.jdbcgovernor.internal.database.Resolver;
import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.PredicateColumn;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.statistics.TableState;
import dev.jdbcgovernor.internal.vendor.TableInfo;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Resolves the tables of statements, and records their predicate columns.
 *
 * <p>A new statement only joins a backlog, so a short-lived connection opens no second one. Writes
 * that may make a table due are expedited: a query resolves them before it decides whether to wait.
 */
final class UsageRecorder {
  private static final int MAX_BACKLOG = 5000;
  private static final int MAX_TABLES = 20_000;
  private static final int BATCH = 20;
  private static final long SHAPE_LIFETIME = TimeUnit.SECONDS.toNanos(2);

  /** These may create something that has no statistics yet, so their table is polled. */
  private static final Set<String> NEED_STATISTICS = Set.of("CREATE INDEX", "CREATE STATISTICS");

  private static final Pattern SYSTEM_SCHEMA =
      Pattern.compile("(?i)pg_catalog|pg_toast|information_schema|performance_schema|mysql|sys");

  /**
   * The statement that last used a table, and when the table's shape was last read for this user.
   */
  record LastUse(TableUsage by, long describedAt, long epoch) {}

  private final Catalog catalog;
  private final AnalyzeRunner runner;
  private final TableStatsRegistry tableStats;
  private final Supplier<OwnConnections> ownConnections;
  private final BlockingQueue<TableUsage> backlog = new LinkedBlockingQueue<>(MAX_BACKLOG);
  private final BlockingQueue<TableUsage> expedited = new LinkedBlockingQueue<>(MAX_BACKLOG);
  private final Set<TableUsage> isExpedited = ConcurrentHashMap.newKeySet();
  private final Cache<TableState, LastUse> tables =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_TABLES).build();

  UsageRecorder(
      Catalog catalog,
      AnalyzeRunner runner,
      TableStatsRegistry tableStats,
      Supplier<OwnConnections> ownConnections) {
    this.catalog = catalog;
    this.runner = runner;
    this.tableStats = tableStats;
    this.ownConnections = ownConnections;
  }

  Map<TableState, LastUse> tables() {
    return tables.asMap();
  }

  void record(TableUsage usage) {
    Map<TableState, List<PredicateColumn>> resolved = usage.tables;
    if (resolved != null) {
      resolved.forEach((table, columns) -> columns.forEach(c -> table.used(c.column(), c.uses())));
    } else if (usage.queued.compareAndSet(false, true) && !backlog.offer(usage)) {
      usage.queued.set(false);
    }
  }

  void expedite(TableUsage usage) {
    if (isExpedited.add(usage) && !expedited.offer(usage)) {
      isExpedited.remove(usage);
    }
  }

  boolean hasExpedited() {
    return !isExpedited.isEmpty();
  }

  /** Resolves the backlog in small batches, so that other look-ups get their turn. */
  void resolveInBackground() {
    if (hasExpedited() || !backlog.isEmpty()) {
      CompletableFuture<?> unused =
          ownConnections
              .get()
              .submit(Lane.LOOKUPS, own -> resolveExpedited(own) + resolveSome(own, BATCH))
              .thenRun(this::resolveInBackground);
    }
  }

  int resolveAll(Connection own) throws SQLException {
    return resolveExpedited(own) + resolveSome(own, MAX_BACKLOG);
  }

  boolean resolveForQuery(Connection own, TableUsage query) throws SQLException {
    resolveExpedited(own);
    Map<TableState, List<PredicateColumn>> resolved = query.tables;
    if (resolved == null) {
      resolve(own, query);
    } else if (query.explains) {
      runner.refresh(own, resolved.keySet(), true);
      record(query);
    }
    return true;
  }

  private int resolveExpedited(Connection own) throws SQLException {
    int count = 0;
    for (TableUsage usage = expedited.peek(); usage != null; usage = expedited.peek()) {
      try {
        resolve(own, usage);
      } finally {
        expedited.remove(usage);
        isExpedited.remove(usage);
      }
      count++;
    }
    return count;
  }

  private int resolveSome(Connection own, int limit) throws SQLException {
    int count = 0;
    for (TableUsage usage; count < limit && (usage = backlog.poll()) != null; count++) {
      usage.queued.set(false);
      resolve(own, usage);
    }
    return count;
  }

  /** A statement that cannot be resolved is tried again when it next runs. */
  private void resolve(Connection own, TableUsage usage) throws SQLException {
    if (usage.tables != null) {
      return;
    }
    Resolver resolver = catalog.resolver(usage.context, own);
    Map<TableState, List<PredicateColumn>> read = new LinkedHashMap<>();
    for (StatementFacts part : usage.parts) {
      statesOf(resolver.resolve(part.readTables()), false)
          .forEach(table -> read.putIfAbsent(table, new ArrayList<>()));
      for (PredicateColumn column : part.predicateColumns(resolver)) {
        if (!isSystemTable(column.table())) {
          read.computeIfAbsent(tableStats.table(column.table()), key -> new ArrayList<>())
              .add(column);
          usage.joins |= column.uses().contains(ColumnUse.JOIN);
        }
      }
    }
    Map<TableWriter, List<TableState>> written = new HashMap<>();
    for (TableWriter writer : usage.writers()) {
      List<TableInfo> named = resolver.resolve(writer.shared);
      written.put(
          writer,
          statesOf(
              writer.kind == TableWriter.Kind.CHANGES ? resolver.expandWritten(named) : named,
              true));
    }
    List<TableState> redefined = new ArrayList<>();
    for (StatementFacts part : usage.parts) {
      if (NEED_STATISTICS.contains(part.commandTag())) {
        redefined.addAll(statesOf(resolver.resolve(part.writeTables()), false));
      }
    }
    if (!resolver.isComplete()) {
      throw new SQLException("The catalog could not be read", "08006");
    }
    written.forEach(TableWriter::resolved);
    Set<TableState> all = new HashSet<>(read.keySet());
    written.values().forEach(all::addAll);
    all.addAll(redefined);
    describe(own, all, usage);
    // Recorded first, so that a query which finds it resolved finds its columns too.
    read.forEach((table, columns) -> columns.forEach(c -> table.used(c.column(), c.uses())));
    usage.tables = read;
  }

  private void describe(Connection own, Set<TableState> named, TableUsage usage)
      throws SQLException {
    long now = System.nanoTime();
    long epoch = catalog.epoch();
    List<TableState> stale = new ArrayList<>();
    for (TableState table : named) {
      LastUse last = tables.getIfPresent(table);
      if (last == null
          || usage.explains
          || last.epoch() != epoch
          || now - last.describedAt() > SHAPE_LIFETIME) {
        stale.add(table);
        tables.put(table, new LastUse(usage, now, epoch));
      } else {
        tables.put(table, new LastUse(usage, last.describedAt(), epoch));
      }
    }
    runner.refresh(own, stale, true);
  }

  /** A table that is written but not found may be one that the open transaction has created. */
  private List<TableState> statesOf(Collection<TableInfo> infos, boolean evenIfUnknown) {
    return infos.stream()
        .filter(info -> !isSystemTable(info.name()))
        .filter(
            info ->
                info.kind() == TableInfo.Kind.TABLE
                    || info.kind() == TableInfo.Kind.PARTITIONED
                    || (evenIfUnknown && info.kind() == TableInfo.Kind.UNKNOWN))
        .map(info -> tableStats.table(info.name()))
        .toList();
  }

  private static boolean isSystemTable(QualifiedName table) {
    return SYSTEM_SCHEMA
        .matcher(table.schema().isEmpty() ? table.catalog() : table.schema())
        .matches();
  }
}
