package dev.jdbcgovernor.internal.replay;

import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A real connection that its session keeps from start to end. */
public final class FixedConnection implements ConnectionHandle {
  private volatile Connection connection;
  private final Session session;
  private final Runnable afterEnd;
  private final AtomicBoolean ended = new AtomicBoolean();

  /**
   * @param afterEnd runs once, when the connection has ended
   */
  public FixedConnection(Connection connection, Session session, Runnable afterEnd) {
    this.connection = connection;
    this.session = session;
    this.afterEnd = afterEnd;
  }

  @Override
  public Session session() {
    return session;
  }

  @Override
  public Connection target() {
    return connection;
  }

  @Override
  public Connection pinned() {
    return connection;
  }

  @Override
  public Connection pinnedIfPresent() {
    return connection;
  }

  @Override
  public boolean isReturnable() {
    return false;
  }

  @Override
  public <T extends @Nullable Object> T make(SqlFunction<Connection, T> maker) throws SQLException {
    return maker.apply(connection);
  }

  @Override
  public <T> SqlSupplier<T> follow(T first, SqlFunction<Connection, T> maker) {
    return () -> first;
  }

  @Override
  public <S extends Statement> RecordedStatement<S> record(SqlFunction<Connection, S> maker)
      throws SQLException {
    return new RecordedStatement<>(session, maker, maker.apply(connection), null);
  }

  @Override
  public synchronized @Nullable Connection replace(Connection substitute) {
    if (!ended.compareAndSet(false, true)) {
      return null;
    }
    Connection real = connection;
    connection = substitute;
    return real;
  }

  /** The lock waits for a replacement that has begun. */
  private synchronized Connection afterReplacement() {
    return connection;
  }

  @Override
  public void end(SqlConsumer<Connection> how) throws SQLException {
    if (!ended.compareAndSet(false, true)) {
      how.accept(afterReplacement());
      return;
    }
    session.close();
    session.detach();
    try {
      how.accept(connection);
    } finally {
      afterEnd.run();
    }
  }
}
