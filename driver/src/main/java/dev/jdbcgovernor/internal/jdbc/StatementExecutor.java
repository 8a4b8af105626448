package dev.jdbcgovernor.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.execution.Execution;
import dev.jdbcgovernor.internal.execution.ExecutionTarget;
import dev.jdbcgovernor.internal.execution.OffloadRoute;
import dev.jdbcgovernor.internal.execution.OpenCursor;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Starts the executions of one JDBC statement, and answers their questions about it. */
final class StatementExecutor implements ExecutionTarget {
  private final GovernedStatement owner;

  /** The latest execution. Another thread may cancel or close the statement. */
  private volatile @Nullable Execution latest;

  StatementExecutor(GovernedStatement owner) {
    this.owner = owner;
  }

  /**
   * Makes an execution for the caller to run. It takes the place of the last one, and its cursor.
   */
  Execution next(@Nullable String sql, SqlFacts facts, @Nullable List<SqlFacts> batch) {
    if (cursor() != null) {
      abandon();
    }
    Execution execution = new Execution(owner.session(), this, sql, facts, batch);
    latest = execution;
    return execution;
  }

  @Nullable Execution latest() {
    return latest;
  }

  /** Null unless the database is still working on the latest result. */
  @Nullable OpenCursor cursor() {
    Execution execution = latest;
    return execution == null ? null : execution.cursor();
  }

  /** Returns whether the statement had not reached the driver, which then need not be told. */
  boolean cancel() {
    Execution execution = latest;
    return execution != null && execution.cancelIfNotInDriver();
  }

  void cancelWait() {
    Execution execution = latest;
    if (execution != null) {
      execution.cancelWait();
    }
  }

  void abandon() {
    Execution execution = latest;
    if (execution != null) {
      execution.abandon();
    }
  }

  @Override
  public Kind kind() {
    return owner instanceof GovernedPreparedStatement ? Kind.PREPARED : Kind.PLAIN;
  }

  @Override
  public OffloadRoute offloadRoute() {
    return owner.offloadable != null ? owner.offloadable : owner.connection.closedRoute();
  }

  @Override
  public int queryTimeoutSeconds() {
    return owner.queryTimeoutSeconds;
  }

  @Override
  public int parametersHash() {
    return owner instanceof HashingPreparedStatement prepared ? prepared.parametersHash() : 0;
  }

  @Override
  public boolean isClosed() throws SQLException {
    return owner.connection.isClosed() || owner.statement.isClosed();
  }

  // Below, a driver that will not answer must not fail the application's statement.

  @Override
  public boolean streams(@Nullable Object result) {
    Vendor vendor = owner.session().dataSource().vendor();
    try {
      if (result instanceof ResultSet rows) {
        return vendor.streams(owner.statement, rows);
      }
      return Boolean.TRUE.equals(result) && vendor.streams(owner.statement, null);
    } catch (SQLException e) {
      return false;
    }
  }

  @Override
  public boolean isCursorClosed() {
    try {
      return owner.rows != null && owner.rows.isClosed();
    } catch (SQLException e) {
      return true;
    }
  }

  @Override
  public long rowsChanged(@Nullable Object result, int entry) {
    if (result instanceof Number count) {
      return count.longValue();
    }
    if (result instanceof int[] counts) {
      return total(counts.length, entry, i -> counts[i]);
    }
    if (result instanceof long[] counts) {
      return total(counts.length, entry, i -> counts[i]);
    }
    try {
      return Boolean.FALSE.equals(result) ? owner.statement.getUpdateCount() : 0;
    } catch (SQLException e) {
      return 0;
    }
  }

  /** An entry that succeeded without a count is taken to have changed one row. */
  private static long total(int length, int entry, IntToLongFunction counts) {
    long total = 0;
    int end = entry < 0 ? length : Math.min(entry + 1, length);
    for (int i = Math.max(entry, 0); i < end; i++) {
      long count = counts.applyAsLong(i);
      total += count == Statement.SUCCESS_NO_INFO ? 1 : Math.max(count, 0);
    }
    return total;
  }

  @Override
  public void abortInDriver() throws SQLException {
    Vendor vendor = owner.session().dataSource().vendor();
    if (owner.offloadable == null || !owner.offloadable.abort(vendor::abort)) {
      vendor.abort(owner.connection.pinned());
    }
  }

  @Override
  public void cancelInDriver(boolean firmly) throws SQLException {
    // A firm cancel goes to the local connection, where an offloaded statement does not run.
    if (firmly && !requireNonNull(latest).isOffloaded()) {
      owner.session().dataSource().vendor().cancelFirmly(owner.statement);
    } else {
      owner.statement.cancel();
    }
  }
}
