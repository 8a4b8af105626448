package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.SqlRunnable;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A connection to the second endpoint and its slot, kept while a statement or transaction needs
 * them.
 */
final class OffloadConnection {
  final Connection connection;
  final Permit permit;
  private final OffloadPool pool;
  private final AtomicInteger users = new AtomicInteger(1);
  private volatile boolean sessionChanged;
  private volatile boolean aborted;
  private volatile boolean commitsOnRelease;
  private volatile @Nullable Integer usualHoldability;

  private OffloadConnection(OffloadPool pool, Permit permit, Connection connection) {
    this.pool = pool;
    this.permit = permit;
    this.connection = connection;
  }

  /** Null, with the slot given up, if the endpoint is down. */
  static @Nullable OffloadConnection borrow(OffloadPool pool, Permit permit, Vendor vendor) {
    Connection connection = null;
    try {
      connection = pool.borrow(vendor);
      return connection == null ? null : new OffloadConnection(pool, permit, connection);
    } finally {
      if (connection == null) {
        permit.release();
      }
    }
  }

  /** The caller must be using it already. */
  OffloadConnection retain() {
    users.incrementAndGet();
    return this;
  }

  /** False if its last user has left, as when another thread has closed the connection. */
  boolean tryRetain() {
    return users.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
  }

  void sessionChanged() {
    sessionChanged = true;
  }

  /** The one setting of a connection that HikariCP does not put back. */
  void setHoldability(int holdability) throws SQLException {
    if (usualHoldability == null) {
      usualHoldability = connection.getHoldability();
    }
    connection.setHoldability(holdability);
  }

  void commitOnRelease() {
    commitsOnRelease = true;
  }

  void abort(Executor executor) throws SQLException {
    sessionChanged = true;
    aborted = true;
    connection.abort(executor);
  }

  boolean isAborted() {
    return aborted;
  }

  void release() {
    if (users.decrementAndGet() == 0) {
      try {
        if (!sessionChanged && succeeds(this::reset)) {
          succeeds(connection::close);
        } else {
          succeeds(() -> pool.discard(connection));
        }
      } finally {
        permit.release();
      }
    }
  }

  private void reset() throws SQLException {
    if (commitsOnRelease) {
      connection.commit();
    } else if (!connection.getAutoCommit()) {
      // HikariCP does not see what a result set has begun, by reading a large object for one.
      connection.rollback();
    }
    Integer holdability = usualHoldability;
    if (holdability != null) {
      connection.setHoldability(holdability);
    }
  }

  /** For clearing up, which must not fail the application's call. */
  static boolean succeeds(SqlRunnable step) {
    try {
      step.run();
      return true;
    } catch (SQLException e) {
      Log.write(Level.DEBUG, "Could not clear up on the serverless endpoint: " + Log.codeOf(e));
      return false;
    }
  }
}
