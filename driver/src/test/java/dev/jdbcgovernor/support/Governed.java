package dev.jdbcgovernor.support;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A test database behind the governor. {@link WayIn#open} makes one. */
public final class Governed implements AutoCloseable {
  interface Connector {
    Connection connect() throws SQLException;
  }

  private final Connector connector;
  private final Path rulesFile;
  private final @Nullable HikariDataSource pool;
  private final @Nullable GovernedDataSource dataSource;

  Governed(
      Connector connector,
      Path rulesFile,
      @Nullable HikariDataSource pool,
      @Nullable GovernedDataSource dataSource) {
    this.connector = connector;
    this.rulesFile = rulesFile;
    this.pool = pool;
    this.dataSource = dataSource;
  }

  /** A governed connection, which the caller closes. */
  public Connection connect() throws SQLException {
    return connector.connect();
  }

  /** The value of {@code governor.rules}: name it elsewhere to share these queues. */
  public Path rulesFile() {
    return rulesFile;
  }

  /** The pool under the governor, or null with {@link WayIn#PREFIX}. */
  public @Nullable HikariDataSource pool() {
    return pool;
  }

  /** The wrapper around {@link #pool()}, or null with {@link WayIn#PREFIX}. */
  public @Nullable GovernedDataSource dataSource() {
    return dataSource;
  }

  /** Closes the wrapper, and with it the pool. */
  @Override
  public void close() throws SQLException {
    if (dataSource != null) {
      dataSource.close();
    }
  }
}
