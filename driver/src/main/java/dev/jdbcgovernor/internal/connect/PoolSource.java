package dev.jdbcgovernor.internal.connect;

import dev.jdbcgovernor.internal.database.ConnectionSource;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Our own connections for a wrapped pool. They come from beside it if they can, or else from it.
 */
final class PoolSource implements ConnectionSource {
  private final PoolAccess pool;
  private final ConnectionSource preferred;
  private final @Nullable ConnectionSource fallback;

  /**
   * @param outside null where we cannot connect as the pool does
   */
  PoolSource(PoolAccess pool, @Nullable ConnectionSource outside, ConnectionSource borrowing) {
    this.pool = pool;
    this.preferred = outside != null ? outside : borrowing;
    this.fallback = outside != null ? borrowing : null;
  }

  @Override
  public Connection open() throws SQLException {
    return preferred.open();
  }

  @Override
  public boolean isExclusive() {
    return preferred.isExclusive();
  }

  @Override
  public void close(Connection connection) throws SQLException {
    preferred.close(connection);
  }

  @Override
  public @Nullable ConnectionSource fallback() {
    return fallback;
  }

  @Override
  public boolean applicationIsConnected() {
    return pool.hasConnections();
  }
}
