package dev.jdbcgovernor.internal.replay;

import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlFunction;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The link to a connection that is there from the start. */
public final class FixedConnection implements ConnectionHandle {
  private final Connection connection;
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
  public Connection target() {
    return connection;
  }

  @Override
  public Session session() {
    return session;
  }

  @Override
  public Connection connect() {
    return connection;
  }

  @Override
  public <S extends Statement> @Nullable Deferred<S> defer(
      Class<S> type, SqlFunction<Connection, S> make) {
    return null;
  }

  @Override
  public void end(SqlConsumer<Connection> how) throws SQLException {
    if (!ended.compareAndSet(false, true)) {
      how.accept(connection);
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
