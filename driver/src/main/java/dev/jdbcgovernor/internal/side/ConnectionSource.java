package dev.jdbcgovernor.internal.side;

import java.sql.Connection;
import java.sql.SQLException;

/** Where connections of ours come from. */
public interface ConnectionSource {
  /** A connection in auto-commit mode. */
  Connection open() throws SQLException;

  /** False where it is only borrowed, and so must go back, unchanged, after each use. */
  default boolean isExclusive() {
    return true;
  }

  default void close(Connection connection) throws SQLException {
    connection.close();
  }

  /** For drivers and pools whose settings turn auto-commit off. */
  static Connection inAutoCommit(Connection connection) throws SQLException {
    try {
      if (!connection.getAutoCommit()) {
        connection.setAutoCommit(true);
      }
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }
}
