package dev.jdbcgovernor.internal.analyze;

import dev.jdbcgovernor.internal.sql.PredicateColumn;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.statistics.TableState;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.Vendor;
import dev.jdbcgovernor.rules.StatisticsRules;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one shape of SQL means for statistics. Its tables are resolved off the statement's path. */
public final class TableUsage {
  final StatisticsService statistics;
  final SqlFacts facts;
  final SessionContext context;
  final StatisticsRules rules;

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

  /** The round of background work in which its use was last recorded. Races only repeat that. */
  int recordedInRound = -1;

  TableUsage(
      StatisticsService statistics,
      Vendor vendor,
      SqlFacts facts,
      SessionContext context,
      StatisticsRules rules) {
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

  Collection<TableWriter> writers() {
    return writers.values();
  }
}
