package dev.jdbcgovernor.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.analyze.StatisticsService;
import dev.jdbcgovernor.internal.analyze.TableUsage;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.runtime.DatabaseUser;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.vendor.Analyzer;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a session meets the statistics: the rows that it changes, and ANALYZE on its connection.
 */
public record SessionStatistics(Session session) {
  public Transaction.RowCounter rowCounter(Plan plan) {
    PhysicalConnection state = session.physical();
    TableUsage usage = plan.usage();
    return state == null || usage == null
        ? (part, rows) -> {}
        : state.transaction().rowCounter(usage);
  }

  /** Notes that a statement is writing, or with null that it has stopped. */
  public void writing(@Nullable TableUsage usage) {
    PhysicalConnection state = session.physical();
    if (state != null && usage != null) {
      state.transaction().writes.begin(usage);
    } else if (state != null) {
      state.transaction().writes.finish();
    }
  }

  /** Analyzes a table's recorded columns. The session must have its connection. */
  public AnalyzeRun analyzeNow(SqlFacts facts, TableName table, Duration limit)
      throws SQLException {
    Transaction transaction = requireNonNull(session.physical()).transaction();
    Analyzer.Target target = transaction.analyzeTargetOn(session.connection());
    if (target == null) {
      throw new SQLException("The transaction has failed, and must be rolled back", "25P02");
    }
    SessionContext context = session.planner().context();
    DatabaseUser databaseUser = session.dataSource().databaseUser();
    transaction.read(true);
    return requireNonNull(databaseUser.statistics())
        .analyzeNow(
            facts,
            databaseUser.resolver(context).resolve(List.of(table)).get(0),
            context,
            session.dataSource().warehouse().ruleset().rules().statistics(),
            transaction.writes,
            target.within(limit.toMillis()));
  }

  List<AnalyzeRun> analyzeFor(TableUsage usage, long waitMs) {
    PhysicalConnection state = session.physical();
    return state == null
        ? List.of()
        : StatisticsService.prepareFor(
            usage,
            state.transaction().writes,
            state.transaction().analyzeTargetOn(session.connection()),
            waitMs);
  }
}
