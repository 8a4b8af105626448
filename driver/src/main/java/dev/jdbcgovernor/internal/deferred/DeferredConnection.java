package dev.jdbcgovernor.internal.deferred;

import dev.jdbcgovernor.internal.jdbc.Deferred;
import dev.jdbcgovernor.internal.jdbc.DirectLink;
import dev.jdbcgovernor.internal.jdbc.GovernedConnection;
import dev.jdbcgovernor.internal.jdbc.Link;
import dev.jdbcgovernor.internal.session.Session;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlFunction;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The link to a pooled connection that is borrowed only when it is needed.
 *
 * <p>The borrowed connection is published only once every recorded call has been replayed on it. If
 * one fails, the connection goes back and the record stands, so nothing ever runs half-configured.
 */
public final class DeferredConnection implements Link {
  private final Lender pool;
  private final ReentrantLock borrowing = new ReentrantLock();
  private final List<DeferredStatement<?>> unprepared = new CopyOnWriteArrayList<>();
  private @Nullable ConnectionRecorder recorder;
  private volatile @Nullable Session session;
  private volatile @Nullable Connection real;
  private volatile boolean closed;

  public DeferredConnection(Lender pool) {
    this.pool = pool;
  }

  @Override
  public Connection target() {
    Connection connection = real;
    if (connection != null) {
      return connection;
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
    Connection connection = real;
    if (connection != null) {
      return connection;
    }
    borrowing.lock();
    try {
      connection = real;
      return connection != null ? connection : borrow(session());
    } finally {
      borrowing.unlock();
    }
  }

  @Override
  public <S extends Statement> @Nullable Deferred<S> defer(
      Class<S> type, SqlFunction<Connection, S> make) throws SQLException {
    if (real != null) {
      return null;
    }
    requireOpen();
    DeferredStatement<S> statement = new DeferredStatement<>(pool, session(), type, make);
    if (type != Statement.class) {
      unprepared.removeIf(DeferredStatement::isClosed);
      unprepared.add(statement);
    }
    return statement;
  }

  /** Does not take the borrowing lock, which another thread may hold for a pool's whole timeout. */
  @Override
  public void end(SqlConsumer<Connection> how) throws SQLException {
    boolean first;
    Connection connection;
    synchronized (this) {
      first = !closed;
      closed = true;
      connection = real;
    }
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
    return closed;
  }

  boolean isBorrowed() {
    return real != null;
  }

  boolean hasUnprepared() {
    return unprepared.stream().anyMatch(statement -> !statement.isClosed());
  }

  void requireOpen() throws SQLException {
    if (closed) {
      // As HikariCP says it: a connection state would suggest that the server is gone.
      throw new SQLException("Connection is closed");
    }
  }

  private Connection borrow(Session current) throws SQLException {
    requireOpen();
    Connection connection = pool.lend(current);
    try {
      if (recorder != null) {
        // Through a governed connection, so that the session learns of each setting.
        recorder.replayOn(new GovernedConnection(new DirectLink(connection, current, () -> {})));
      }
      synchronized (this) {
        requireOpen();
        real = connection;
      }
      prepareAll(connection);
      return connection;
    } catch (SQLException | RuntimeException e) {
      pool.takeBack(current);
      connection.close();
      throw e;
    }
  }

  /** Some drivers bind names as they prepare, so nothing else may run on the connection first. */
  private void prepareAll(Connection connection) {
    for (DeferredStatement<?> statement : unprepared) {
      try {
        if (!statement.isClosed()) {
          statement.makeOn(connection);
        }
      } catch (SQLException | RuntimeException e) {
        // It fails again, in front of its owner, when it is executed.
      }
    }
    unprepared.clear();
  }
}
