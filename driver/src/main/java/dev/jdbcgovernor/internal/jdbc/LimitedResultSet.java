package dev.jdbcgovernor.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.execution.Execution;
import dev.jdbcgovernor.internal.execution.ExecutionReports;
import dev.jdbcgovernor.internal.execution.OpenCursor;
import dev.jdbcgovernor.internal.execution.Refusals;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.plan.RowLimit;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A result under {@code max_rows}. If it is too long, the driver may have cut it one row past the
 * limit. So every move fails that would reach that row, pass it, or count from the end.
 */
final class LimitedResultSet extends GovernedResultSet {
  private final Execution execution;
  private final RowLimit limit;

  /** The present row's number. It is 0 before the first row, and may be 0 after the last. */
  private long position;

  private boolean exceeded;
  private @Nullable SQLException failure;

  LimitedResultSet(
      GovernedStatement owner,
      ResultSet rows,
      @Nullable OpenCursor cursor,
      Execution execution,
      RowLimit limit) {
    super(owner.connection, owner, rows, cursor);
    this.execution = execution;
    this.limit = limit;
  }

  @Override
  public boolean next() throws SQLException {
    requireNotFailed();
    boolean onRow = super.next();
    if (onRow && ++position > limit.maxRows()) {
      exceed();
    }
    return onRow;
  }

  @Override
  public boolean previous() throws SQLException {
    requireNotFailed();
    return moved(super.previous());
  }

  @Override
  public boolean first() throws SQLException {
    requireNotFailed();
    return moved(super.first());
  }

  @Override
  public void beforeFirst() throws SQLException {
    requireNotFailed();
    super.beforeFirst();
    position = 0;
  }

  @Override
  public boolean last() throws SQLException {
    requireNotFailed();
    return moved(super.last());
  }

  @Override
  public void afterLast() throws SQLException {
    checkLastRow();
    super.afterLast();
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    if (row < 0) {
      checkLastRow();
    }
    return mayReach(row) && moved(super.absolute(row));
  }

  @Override
  public boolean relative(int count) throws SQLException {
    return mayReach(position + count) && moved(super.relative(count));
  }

  private void checkLastRow() throws SQLException {
    if (!limit.observeOnly()) {
      last();
    }
  }

  /** Returns false, with the cursor after the last row, if the result ends within the limit. */
  private boolean mayReach(long row) throws SQLException {
    requireNotFailed();
    return row <= limit.maxRows()
        || limit.observeOnly()
        || moved(super.absolute(limit.maxRows() + 1));
  }

  private boolean moved(boolean onRow) throws SQLException {
    position = onRow ? rows.getRow() : 0;
    if (position > limit.maxRows()) {
      exceed();
    }
    return onRow;
  }

  private void exceed() throws SQLException {
    if (exceeded) {
      return;
    }
    exceeded = true;
    Plan plan = execution.plan();
    Refusals.countOverrun(requireNonNull(plan.queue()), plan.facts().normalized());
    if (!limit.observeOnly()) {
      SQLException tooMany = Refusals.tooManyRows(plan, limit.maxRows());
      failure = tooMany;
      ExecutionReports.failResult(execution, tooMany);
      try {
        close();
      } catch (SQLException e) {
        tooMany.addSuppressed(e);
      }
      throw tooMany;
    }
  }

  private void requireNotFailed() throws SQLException {
    if (failure != null) {
      throw failure;
    }
  }
}
