package dev.jdbcgovernor.internal.analyze;

import dev.jdbcgovernor.internal.rules.AnalyzeRules;
import dev.jdbcgovernor.internal.sql.PredicateColumn;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.statistics.DueAnalyze;
import dev.jdbcgovernor.internal.statistics.TableState;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one shape of SQL means for statistics. Its tables are resolved off the statement's path. */
public final class TableUsage {
  /** An execution is slow if it takes at least this long, and many times as long as usual. */
  private static final long SLOW_FROM = Duration.ofMillis(200).toNanos();

  private static final int SLOW_FACTOR = 10;

  final StatisticsService statistics;
  final SqlFacts facts;
  final SessionContext context;
  final AnalyzeRules rules;

  /** The distinct statements of the string. */
  final List<StatementFacts> parts;

  final boolean explains;
  final boolean readsTemporary;
  final AtomicBoolean queued = new AtomicBoolean();
  private final Map<StatementFacts, TableWriter> writers = new HashMap<>();

  /** Whether its plan depends on statistics enough to wait for them. A view may add a join. */
  volatile boolean joins;

  /** The tables that it reads or filters, with their predicate columns. Null until resolved. */
  volatile @Nullable Map<TableState, List<PredicateColumn>> tables;

  /** Whether its last slow execution has made a table due. */
  volatile boolean wasSlow;

  /** The round of background work in which its use was last recorded. Races only repeat that. */
  int recordedInRound = -1;

  TableUsage(
      StatisticsService statistics,
      Vendor vendor,
      SqlFacts facts,
      SessionContext context,
      AnalyzeRules rules) {
    this.statistics = statistics;
    this.facts = facts;
    this.context = context;
    this.rules = rules;
    this.parts = facts.statements().stream().distinct().toList();
    this.explains = parts.stream().anyMatch(part -> part.commandTag().equals("EXPLAIN"));
    this.joins = parts.stream().anyMatch(StatementFacts::hasJoinOrSubquery);
    this.readsTemporary =
        parts.stream()
            .flatMap(TableUsage::namesOf)
            .anyMatch(name -> vendor.isTemporary(name, context));
    for (StatementFacts part : parts) {
      TableWriter.Kind kind = TableWriter.Kind.of(part);
      if (kind != null) {
        writers.put(part, new TableWriter(this, vendor, part, kind));
      }
    }
  }

  static Stream<TableName> namesOf(StatementFacts statement) {
    return Stream.concat(statement.readTables().stream(), statement.writeTables().stream());
  }

  /** Null for a part that changes no table. */
  public @Nullable TableWriter writerOf(StatementFacts part) {
    return writers.get(part);
  }

  public boolean explains() {
    return explains;
  }

  /** Records an execution. This nearly always costs only two reads and a comparison. */
  public void executing() {
    if (recordedInRound != statistics.round()) {
      statistics.record(this);
    }
  }

  /** Whether {@link StatisticsService#prepareFor} may have something to do. */
  public boolean mayWait() {
    return joins || explains || (tables == null && statistics.tableStats.hadRecentBulkChange());
  }

  /** Whether an execution that took so many nanoseconds is worth a call of {@link #tookLong}. */
  public static boolean isLong(long took) {
    return took >= SLOW_FROM;
  }

  /** Makes its changed tables due if that was far longer than usual. Times are in nanoseconds. */
  public void tookLong(long took, long usual) {
    Map<TableState, List<PredicateColumn>> resolved = tables;
    if (resolved == null || explains || took / SLOW_FACTOR < usual) {
      return;
    }
    for (TableState table : resolved.keySet()) {
      if (mayAnalyze(table.name()) && table.queryWasSlow(took)) {
        wasSlow = true;
        executing();
      }
    }
  }

  /** False if no table at all is analyzed automatically. */
  boolean mayAnalyzeAny() {
    return statistics.analyzer.runsByItself(rules.statistics(), rules.asksForAnyTable());
  }

  boolean mayAnalyze(QualifiedName table) {
    Optional<Boolean> asked = rules.analyze(table);
    return asked.orElse(true)
        && statistics.analyzer.runsByItself(rules.statistics(), asked.isPresent());
  }

  /** The automatic ANALYZE that its rules want on the table now, if any. */
  @Nullable DueAnalyze due(TableState table, TableState.Trigger trigger) {
    return mayAnalyze(table.name()) ? table.due(rules, trigger) : null;
  }

  Collection<TableWriter> writers() {
    return writers.values();
  }
}
