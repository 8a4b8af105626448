package dev.jdbcgovernor.internal.connect;

import dev.jdbcgovernor.internal.admission.Limits;
import dev.jdbcgovernor.internal.util.Reflection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import javax.sql.DataSource;

/** How long one kind of pool lets a borrower wait, and what it throws afterwards. */
final class PoolTimeout {
  /**
   * Those of UCP, DBCP, Tomcat and Druid, c3p0, Vibur and HikariCP. The first that is there counts.
   */
  private static final List<String> GETTERS =
      List.of(
          "getConnectionWaitDuration",
          "getMaxWaitMillis",
          "getMaxWait",
          "getCheckoutTimeout",
          "getConnectionTimeoutInMs",
          "getConnectionTimeout");

  /** The pools that have an exception of their own, by a class that they extend. */
  private static final Map<String, String> EXCEPTIONS =
      Map.of(
          "org.apache.tomcat.jdbc.pool.DataSourceProxy",
          "org.apache.tomcat.jdbc.pool.PoolExhaustedException",
          "com.alibaba.druid.pool.DruidDataSource",
          "com.alibaba.druid.pool.GetConnectionTimeoutException",
          "org.vibur.dbcp.ViburDBCPDataSource",
          SQLTimeoutException.class.getName());

  private final DataSource pool;
  private final boolean isHikari;

  PoolTimeout(DataSource pool, boolean isHikari) {
    this.pool = pool;
    this.isHikari = isHikari;
  }

  /** Read each time, since it can be changed while the pool runs. */
  long millis() {
    for (String getter : GETTERS) {
      Object value = Reflection.property(pool, getter);
      if (value != null) {
        long millis =
            value instanceof Duration duration ? duration.toMillis() : ((Number) value).longValue();
        return millis > 0 ? millis : Limits.NONE;
      }
    }
    return Limits.NONE;
  }

  /** What the pool throws when its timeout is over. Applications and frameworks go by the class. */
  SQLException exception(String message) {
    if (isHikari) {
      return new SQLTransientConnectionException(message);
    }
    for (Class<?> type = pool.getClass(); type != null; type = type.getSuperclass()) {
      String name = EXCEPTIONS.get(type.getName());
      try {
        if (name != null) {
          return Class.forName(name, true, type.getClassLoader())
              .asSubclass(SQLException.class)
              .getConstructor(String.class)
              .newInstance(message);
        }
      } catch (ReflectiveOperationException otherVersion) {
        break;
      }
    }
    // DBCP's users look for this cause.
    return new SQLException(message, new NoSuchElementException("Timeout waiting for idle object"));
  }
}
