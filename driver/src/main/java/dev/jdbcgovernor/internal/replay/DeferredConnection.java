package dev.jdbcgovernor.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlFunction;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The link to a pooled connection that is borrowed only when it is needed.
 *
 * <p>The borrowed connection is published only once every recorded call has been replayed on it. If
 * one fails, the connection goes back and the record stands, so nothing ever runs half-configured.
 *
 * <p>One is made for every borrow, so it keeps its state in one number and has no lock. Of a
 * borrower and a closer that race, whichever comes second gives the connection back.
 */
public final class DeferredConnection implements ConnectionHandle {
  private static final int IDLE = 0;
  private static final int BORROWING = 1;
  private static final int BORROWED = 2;
  private static final int CLOSED = 4;

  /** For a second thread on the same connection, which is rare. */
  private static final long BORROWER_POLL = TimeUnit.MICROSECONDS.toNanos(200);

  private static final VarHandle STATE =
      Reflection.field(MethodHandles.lookup(), "state", int.class);
  private Lender pool;
  private volatile int state;

  /**
   * The statements that are yet to be prepared, newest first. One that a race drops is prepared
   * when it runs.
   */
  private volatile @Nullable DeferredStatement<?> unprepared;

  private @Nullable ConnectionRecorder recorder;

  /** Null only where the pool has not been reached yet. Then it is set under this object's lock. */
  private @Nullable Session session;

  /** Published by {@code state}. */
  private @Nullable Connection borrowed;

  /**
   * @param session null if making one would borrow a connection
   */
  public DeferredConnection(Lender pool, @Nullable Session session) {
    this.pool = pool;
    this.session = session;
  }

  @Override
  public Connection target() {
    if (isBorrowed()) {
      return requireNonNull(borrowed);
    }
    if (recorder == null) {
      recorder = new ConnectionRecorder(this, pool);
    }
    return recorder.standIn();
  }

  @Override
  public Session session() throws SQLException {
    Session current = session;
    if (current == null) {
      requireOpen();
      Session made = pool.newSession();
      synchronized (this) {
        current = Objects.requireNonNullElse(session, made);
        session = current;
      }
    }
    return current;
  }

  @Override
  public Connection connect() throws SQLException {
    while (!isBorrowed()) {
      requireOpen();
      if (STATE.compareAndSet(this, IDLE, BORROWING)) {
        return borrow();
      }
      LockSupport.parkNanos(BORROWER_POLL);
    }
    return requireNonNull(borrowed);
  }

  @Override
  public <S extends Statement> @Nullable Deferred<S> defer(
      Class<S> type, SqlFunction<Connection, S> make) throws SQLException {
    if (isBorrowed()) {
      return null;
    }
    requireOpen();
    DeferredStatement<S> statement = new DeferredStatement<>(pool, session(), type, make);
    if (type != Statement.class) {
      statement.earlier = stillOpen(unprepared);
      unprepared = statement;
    }
    return statement;
  }

  /** Does not wait for a borrower, which may take a pool's whole timeout. */
  @Override
  public void end(SqlConsumer<Connection> how) throws SQLException {
    int before = (int) STATE.getAndBitwiseOr(this, CLOSED);
    boolean first = (before & CLOSED) == 0;
    Connection connection = (before & BORROWED) != 0 ? borrowed : null;
    Session current = session;
    if (first && current != null) {
      current.close();
      if (connection != null) {
        pool.takeBack(current);
      }
    }
    if (connection != null) {
      how.accept(connection);
      if (first && current != null) {
        pool.returned(current);
      }
    }
  }

  boolean isClosed() {
    return (state & CLOSED) != 0;
  }

  @Override
  public boolean isBorrowed() {
    return (state & BORROWED) != 0;
  }

  boolean hasUnprepared() {
    return stillOpen(unprepared) != null;
  }

  void requireOpen() throws SQLException {
    if (isClosed()) {
      throw closed();
    }
  }

  /** As HikariCP says it: a connection state would suggest that the server is gone. */
  private static SQLException closed() {
    return new SQLException("Connection is closed");
  }

  private Connection borrow() throws SQLException {
    try {
      Session current = session();
      Connection connection = pool.lend(current);
      try {
        publish(connection, current);
      } catch (SQLException | RuntimeException | Error e) {
        pool.takeBack(current);
        connection.close();
        throw e;
      }
      prepareAll(connection);
      return connection;
    } finally {
      if (state == BORROWING) {
        STATE.compareAndSet(this, BORROWING, IDLE);
      }
    }
  }

  private void publish(Connection connection, Session current) throws SQLException {
    if (recorder != null) {
      recorder.replayOn(pool.governed(connection, current));
    }
    borrowed = connection;
    if (!STATE.compareAndSet(this, BORROWING, BORROWED)) {
      throw closed();
    }
  }

  /** Some drivers bind names as they prepare, so nothing else may run on the connection first. */
  private void prepareAll(Connection connection) {
    for (DeferredStatement<?> each = unprepared; each != null; each = each.earlier) {
      try {
        if (!each.isClosed()) {
          each.makeOn(connection);
        }
      } catch (SQLException | RuntimeException e) {
        // It fails again, in front of its owner, when it is executed.
      }
    }
    unprepared = null;
  }

  /** Unlinks those that are closed, and returns the first of the rest. */
  private static @Nullable DeferredStatement<?> stillOpen(@Nullable DeferredStatement<?> all) {
    DeferredStatement<?> first = firstOpen(all);
    for (DeferredStatement<?> each = first; each != null; each = each.earlier) {
      each.earlier = firstOpen(each.earlier);
    }
    return first;
  }

  private static @Nullable DeferredStatement<?> firstOpen(@Nullable DeferredStatement<?> from) {
    DeferredStatement<?> each = from;
    while (each != null && each.isClosed()) {
      each = each.earlier;
    }
    return each;
  }
}
