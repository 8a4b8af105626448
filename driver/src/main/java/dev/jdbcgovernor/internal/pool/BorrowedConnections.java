package dev.jdbcgovernor.internal.pool;

import dev.jdbcgovernor.internal.session.Backend;
import dev.jdbcgovernor.internal.side.ConnectionSource;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;

/** Our own connections, where they can only come from the application's DataSource. */
final class BorrowedConnections implements ConnectionSource {
  private final SqlSupplier<Connection> dataSource;
  private final Class<?> connectionType;

  BorrowedConnections(SqlSupplier<Connection> dataSource, Class<?> connectionType) {
    this.dataSource = dataSource;
    this.connectionType = connectionType;
  }

  /** The driver's object inside a pool's connection, which is new at each borrow. */
  static Object identityOf(Connection connection, Class<?> connectionType) {
    try {
      return Objects.requireNonNullElse(connection.unwrap(connectionType), connection);
    } catch (SQLException cannotUnwrap) {
      return connection;
    }
  }

  @Override
  public Connection open() throws SQLException {
    Connection connection = dataSource.get();
    if (Backend.isInUse(identityOf(connection, connectionType))) {
      // Neither used nor closed: either could end the application's transaction.
      throw new SQLException("The DataSource hands out one connection to all", "08004");
    }
    return ConnectionSource.inAutoCommit(connection);
  }

  @Override
  public boolean isExclusive() {
    return false;
  }
}
