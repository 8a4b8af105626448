package dev.jdbcgovernor.internal.connect;

import dev.jdbcgovernor.internal.database.ConnectionSource;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** Our own connections, where they can only come from the application's DataSource. */
final class BorrowedConnections implements ConnectionSource {
  private final SqlSupplier<Connection> dataSource;

  /** Those in our hands that came with auto-commit off. */
  private final Set<Connection> manual =
      Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

  BorrowedConnections(SqlSupplier<Connection> dataSource) {
    this.dataSource = dataSource;
  }

  @Override
  public Connection open() throws SQLException {
    Connection connection = dataSource.get();

    if (!connection.getAutoCommit()) {
      manual.add(connection);
      try {
        // What an earlier borrower left open must not be committed by the switch.
        connection.rollback();
        connection.setAutoCommit(true);
      } catch (SQLException e) {
        close(connection);
        throw e;
      }
    }
    return connection;
  }

  /** Some pools, such as Tomcat's, reset nothing. */
  @Override
  public void close(Connection connection) throws SQLException {
    try (connection) {
      if (manual.remove(connection)) {
        connection.setAutoCommit(false);
      }
    }
  }

  @Override
  public boolean isExclusive() {
    return false;
  }
}
