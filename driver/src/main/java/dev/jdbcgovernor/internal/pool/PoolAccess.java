package dev.jdbcgovernor.internal.pool;

import dev.jdbcgovernor.internal.queue.PoolShare;
import dev.jdbcgovernor.internal.side.ConnectionSource;
import dev.jdbcgovernor.internal.util.Reflection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What a pool will tell beyond JDBC. By reflection, because the application's pool may be of any
 * version and in any class loader.
 */
final class PoolAccess {
  // In parts, or shading would rewrite the name.
  private static final String HIKARI = String.join(".", "com", "zaxxer", "hikari");

  /** Those of HikariCP, DBCP, Tomcat and Druid, and c3p0 and UCP. */
  private static final List<String> SIZE_GETTERS =
      List.of("getMaximumPoolSize", "getMaxTotal", "getMaxActive", "getMaxPoolSize");

  private final DataSource dataSource;
  private final @Nullable DataSource hikari;

  PoolAccess(DataSource dataSource) {
    this.dataSource = dataSource;
    this.hikari = unwrap(dataSource, HIKARI + ".HikariDataSource");
  }

  DataSource dataSource() {
    return dataSource;
  }

  /** Read each time, since it can be changed while the pool runs. */
  int maximumSize() {
    for (String getter : SIZE_GETTERS) {
      if (Reflection.property(hikari != null ? hikari : dataSource, getter) instanceof Integer size
          && size > 0) {
        return size;
      }
    }
    return PoolShare.UNKNOWN_SIZE;
  }

  /** Opens connections as a running HikariCP pool does, but beside it. Null for any other pool. */
  @Nullable ConnectionSource sourceOutsidePool() {
    if (hikari == null) {
      return null;
    }
    DataSource unpooled =
        Reflection.property(hikari, "getDataSource") instanceof DataSource given
            ? given
            : unwrap(
                hikari,
                Reflection.property(hikari, "getDataSourceClassName") instanceof String name
                    ? name
                    : HIKARI + ".util.DriverDataSource");
    return unpooled == null ? null : () -> ConnectionSource.inAutoCommit(open(unpooled));
  }

  /** Credentials are read each time, since they may rotate. */
  private Connection open(DataSource unpooled) throws SQLException {
    Object provider = Reflection.property(hikari, "getCredentialsProvider");
    Object credentials =
        provider != null ? Reflection.property(provider, "getCredentials") : hikari;
    return Reflection.property(credentials, "getUsername") instanceof String user
        ? unpooled.getConnection(user, (String) Reflection.property(credentials, "getPassword"))
        : unpooled.getConnection();
  }

  private static @Nullable DataSource unwrap(DataSource dataSource, String className) {
    Class<?> type = Reflection.wrappedType(dataSource, className);
    try {
      return type != null && dataSource.unwrap(type) instanceof DataSource inner ? inner : null;
    } catch (SQLException cannotUnwrap) {
      return null;
    }
  }
}
