package dev.jdbcgovernor.internal.database;

import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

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

  /** The application's pool, for the times when this source gives no connection; or null. */
  default @Nullable ConnectionSource fallback() {
    return null;
  }

  /** False while the application's pool is known to have no connection. Ours must then go too. */
  default boolean applicationIsConnected() {
    return true;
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

  /**
   * Opens each connection through the driver.
   *
   * @param adjust changes a copy of the properties for a connection of ours, and returns its URL
   */
  static ConnectionSource through(
      Driver driver,
      BiFunction<String, Properties, String> adjust,
      String url,
      SqlSupplier<Properties> properties) {
    return () -> {
      Properties own = properties.get();
      return inAutoCommit(driver.connect(adjust.apply(url, own), own));
    };
  }
}
