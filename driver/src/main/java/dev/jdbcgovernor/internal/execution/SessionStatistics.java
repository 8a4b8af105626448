package dev.jdbcgovernor.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.analyze.StatisticsService;
import dev.jdbcgovernor.internal.analyze.TableUsage;
import dev.jdbcgovernor.internal.plan.DigestTotals;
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
  public List<AnalyzeRun> analyzeNow(SqlFacts facts, TableName table, Duration limit)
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
            session.dataSource().warehouse().ruleset().analyzeRules(),
            transaction.writes,
            target.within(limit.toMillis()));
  }

  /** An execution that took far longer than its digest usually does may have had a bad plan. */
  static void checkDuration(Execution execution) {
    long took = execution.timer().took();
    // The time of a batch says how many rows it had, and the second endpoint is another server.
    if (TableUsage.isLong(took) && execution.batch() == null && !execution.isOffloaded()) {
      TableUsage usage = execution.plan().usage();
      DigestTotals totals = execution.plan().totals();
      if (usage != null && totals != null) {
        usage.tookLong(took, totals.medianTime());
      }
    }
  }

  /**
   * A JTA pool commits after the application has closed the connection, and then turns auto-commit
   * on again. Asking the driver about its transaction would block another thread meanwhile.
   */
  static void leaveToManager(PhysicalConnection state) {
    Transaction transaction = state.transaction();
    if (!transaction.isInAutoCommit() && !transaction.hasFailed()) {
      transaction.writes.leaveToManager(() -> !state.isOpen() || state.readAutoCommit());
    }
  }

  /** One JTA transaction may borrow its connection many times. */
  static void takeBackFromManager(PhysicalConnection state) {
    state.transaction().writes.takeBack(() -> isInTransaction(state));
  }

  private static boolean isInTransaction(PhysicalConnection state) {
    try {
      return !state.readAutoCommit()
          && state.vendor().isInTransaction(requireNonNull(state.driverConnection())).orElse(false);
    } catch (SQLException broken) {
      return false;
    }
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
