package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.execution.Execution;
import dev.jdbcgovernor.internal.plan.RowLimit;
import dev.jdbcgovernor.internal.runtime.FunctionCatalog;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Has the driver fetch one row more than {@code max_rows}, and no more. That row is how {@link
 * LimitedResultSet} knows a result that is too long. The driver's setting is changed only during
 * the call, so the application never sees it.
 */
final class DriverRowLimit {
  private DriverRowLimit() {}

  /** Returns the call itself if the query has no limit, or must run to its end. */
  static <T> SqlSupplier<T> around(
      SqlSupplier<T> call, GovernedStatement owner, Execution execution) {
    RowLimit limit = execution.plan().rowLimit();
    return limit != null
            && !limit.observeOnly()
            && limit.mayStopEarly()
            && owner.session().judgeFunctions(limit.calledRoutines())
                == FunctionCatalog.Verdict.HARMLESS
        ? () -> callLimited(call, owner, execution)
        : call;
  }

  private static <T> T callLimited(
      SqlSupplier<T> call, GovernedStatement owner, Execution execution) throws SQLException {
    // A wait may have changed both the rules and the driver's statement.
    RowLimit limit = execution.plan().rowLimit();
    Statement real = owner.executingStatement();
    long own = owner.results().maxRows;
    boolean lowered = false;
    try {
      // A driver may have a default of its own.
      own = own > 0 ? own : real.getMaxRows();
      if (limit != null && !limit.observeOnly() && (own <= 0 || own > limit.maxRows())) {
        real.setMaxRows(limit.maxRows() + 1);
        lowered = true;
      }
    } catch (SQLException e) {
      Log.write(Level.DEBUG, "The driver did not take max_rows: " + Log.codeOf(e));
    }
    try {
      return call.get();
    } finally {
      if (lowered) {
        restore(real, own);
      }
    }
  }

  private static void restore(Statement real, long maxRows) throws SQLException {
    try {
      if (maxRows > Integer.MAX_VALUE) {
        real.setLargeMaxRows(maxRows);
      } else {
        real.setMaxRows((int) Math.max(maxRows, 0));
      }
    } catch (SQLException e) {
      // A statement that kept our limit could cut a later result unseen.
      real.close();
    }
  }
}
