package dev.jdbcgovernor.internal.connect;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.execution.ActiveExecutions;
import dev.jdbcgovernor.internal.execution.PhysicalConnection;
import dev.jdbcgovernor.internal.execution.Refusals;
import dev.jdbcgovernor.internal.execution.Revoker;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.jdbc.GovernedConnection;
import dev.jdbcgovernor.internal.replay.ConnectionHandle;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlRunnable;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.util.Map;

/**
 * Takes a connection away from its borrower, who may be inside any call at that moment.
 *
 * <p>The borrower keeps the driver's statements and results, so the connection can never be lent
 * again. It is closed for good, which has the server roll back, and the pool opens another.
 */
record BorrowRevoker(PoolAccess pool, ConnectionHandle handle, GovernedConnection governed)
    implements Revoker {

  @Override
  public boolean revoke(String why) {
    Connection pooled = handle.replace(failingWith(why));
    if (pooled == null) {
      return false;
    }
    Session session = handle.session();
    PhysicalConnection physical = requireNonNull(session.physical());
    session.borrowState().markRevoked(why);
    // A server notices a closed connection only when its statement has ended.
    attempt(() -> ActiveExecutions.cancelAllOf(session, why));
    attempt(() -> governed.abort(Runnable::run));
    // If the pool has taken it back by itself, another borrower may have it now.
    attempt(
        () -> {
          if (!pooled.isClosed()) {
            destroy(pooled, physical);
          }
        });
    session.detach();
    attempt(() -> pool.evict(pooled));
    requireNonNull(session.borrow()).release();
    return true;
  }

  private void destroy(Connection pooled, PhysicalConnection physical) throws SQLException {
    Connection driver = requireNonNull(physical.driverConnection());
    Vendor vendor = physical.vendor();
    attempt(() -> vendor.cancelAnyCall(driver));
    attempt(() -> vendor.abort(driver));
    attempt(() -> pool.abort(pooled));
    // Some drivers ignore an abort, and some commit when they are closed.
    if (!driver.isClosed()) {
      attempt(driver::rollback);
      driver.close();
    }
  }

  /** A rollback succeeds, so that it does not hide the error that made the application call it. */
  private static Connection failingWith(String why) {
    return Reflection.forwardingProxy(
        Connection.class,
        (method, arguments) -> {
          if (method.getName().equals("rollback") && method.getParameterCount() == 0) {
            return null;
          }
          return switch (method.getName()) {
            case "close", "abort" -> null;
            case "isClosed" -> true;
            case "isValid" -> false;
            case "toString" -> "A connection that the governor has ended";
            case "setClientInfo" -> throw new SQLClientInfoException(why, "08003", Map.of());
            default -> throw Refusals.revoked(why, null);
          };
        });
  }

  private static void attempt(SqlRunnable step) {
    try {
      step.run();
    } catch (SQLException | RuntimeException | AbstractMethodError e) {
      Log.write(Level.DEBUG, "A step in ending a borrowed connection failed: " + Log.codeOf(e));
    }
  }
}
