package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.execution.OffloadRoute;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.execution.StatementExecutor;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Answers for a JDBC statement. A driver that will not say something must not fail the statement.
 */
final class StatementExecution extends StatementExecutor {
  private GovernedStatement owner;

  StatementExecution(GovernedStatement owner, Session session) {
    super(session);
    this.owner = owner;
  }

  @Override
  protected void connect() throws SQLException {
    owner.makeReal();
  }

  @Override
  protected boolean isReady() {
    return !owner.isDeferred() && owner.detour == null;
  }

  @Override
  protected int queryTimeoutSeconds() {
    return owner.queryTimeoutSeconds;
  }

  @Override
  protected boolean streams(@Nullable Object result) {
    Vendor vendor = session().dataSource().vendor();
    Statement statement = owner.statement;
    try {
      if (result instanceof ResultSet rows) {
        return vendor.streams(statement, rows);
      }
      return Boolean.TRUE.equals(result) && vendor.streams(statement, null);
    } catch (SQLException e) {
      return false;
    }
  }

  @Override
  protected boolean isCursorClosed() {
    try {
      return owner.rows != null && owner.rows.isClosed();
    } catch (SQLException e) {
      return true;
    }
  }

  @Override
  protected long rowsChanged(@Nullable Object result, int entry) {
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
  protected boolean isClosedInDriver() throws SQLException {
    return owner.connection.isClosed() || owner.statement.isClosed();
  }

  @Override
  protected void cancelInDriver(boolean again) throws SQLException {
    // One that may have moved would name its local connection. A cursor with a slot has not.
    if (cursorTicket() != null || (again && owner.detour == null)) {
      session().dataSource().vendor().cancelFirmly(owner.statement);
    } else {
      owner.statement.cancel();
    }
  }

  @Override
  protected @Nullable OffloadRoute detour() {
    return owner.detour;
  }

  @Override
  protected boolean isPlainStatement() {
    return !(owner instanceof GovernedPreparedStatement);
  }
}
