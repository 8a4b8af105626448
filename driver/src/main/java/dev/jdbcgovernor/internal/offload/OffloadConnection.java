package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlRunnable;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A connection to the second endpoint and its slot, kept while a statement or transaction needs
 * them. When the last user leaves, the session is reset. If that fails, the connection is closed.
 */
final class OffloadConnection {
  /** An endpoint that has gone silent must not hold up the application's {@code close}. */
  private static final int RESET_LIMIT_MS = 5000;

  final Connection connection;
  final Permit permit;
  private final OffloadPool pool;
  private final OffloadPool.Borrowed borrowed;
  private final AtomicInteger users = new AtomicInteger(1);
  private volatile boolean sessionChanged;
  private volatile boolean aborted;
  private volatile boolean commitsOnRelease;
  private volatile @Nullable Integer usualHoldability;

  private OffloadConnection(OffloadPool pool, Permit permit, OffloadPool.Borrowed borrowed) {
    this.pool = pool;
    this.permit = permit;
    this.borrowed = borrowed;
    this.connection = borrowed.connection();
  }

  /** Null, with the slot given up, if the endpoint is down. */
  static @Nullable OffloadConnection borrow(OffloadPool pool, Permit permit, Vendor vendor) {
    OffloadPool.Borrowed borrowed = null;
    try {
      borrowed = pool.borrow(vendor);
      return borrowed == null ? null : new OffloadConnection(pool, permit, borrowed);
    } finally {
      if (borrowed == null) {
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

  void beginRead(int isolation) throws SQLException {
    borrowed.session().beginRead(connection, isolation);
  }

  void beginWrite() throws SQLException {
    borrowed.session().beginWrite(connection);
  }

  void endWrite() throws SQLException {
    borrowed.session().endWrite(connection);
  }

  void endTransaction(boolean commit) throws SQLException {
    try {
      borrowed.session().endTransaction(connection, commit);
    } catch (SQLException | RuntimeException e) {
      sessionChanged();
      throw e;
    }
  }

  /** Has the connection closed after its last user, and not reset. */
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

  void abort(SqlConsumer<Connection> how) throws SQLException {
    sessionChanged = true;
    aborted = true;
    how.accept(connection);
  }

  boolean isAborted() {
    return aborted;
  }

  void release() {
    if (users.decrementAndGet() == 0) {
      try {
        if (!aborted && succeeds(this::reset) && !sessionChanged) {
          succeeds(connection::close);
        } else {
          succeeds(() -> pool.discard(borrowed));
        }
      } finally {
        permit.release();
      }
    }
  }

  private void reset() throws SQLException {
    succeeds(() -> connection.setNetworkTimeout(Runnable::run, RESET_LIMIT_MS));
    // A result set may have begun another transaction, by reading a large object for one.
    if (!connection.getAutoCommit()) {
      endTransaction(commitsOnRelease);
    }
    if (sessionChanged || !borrowed.session().reset(connection)) {
      sessionChanged();
      return;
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
    } catch (SQLException | RuntimeException | AbstractMethodError e) {
      Log.write(Level.DEBUG, "Could not clear up on the serverless endpoint: " + Log.codeOf(e));
      return false;
    }
  }
}
