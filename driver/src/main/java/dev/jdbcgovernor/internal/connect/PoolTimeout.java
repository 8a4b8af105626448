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
  /** To DBCP alone, 0 means that a borrower does not wait at all. */
  private static final String DBCP_GETTER = "getMaxWaitMillis";

  /**
   * Those of UCP, DBCP, Tomcat and Druid, c3p0, Vibur, HikariCP and Agroal. The first that is there
   * counts.
   */
  private static final List<String> GETTERS =
      List.of(
          "getConnectionWaitDuration",
          DBCP_GETTER,
          "getMaxWait",
          "getCheckoutTimeout",
          "getConnectionTimeoutInMs",
          "getConnectionTimeout",
          "acquisitionTimeout");

  /**
   * The pools that have an exception of their own, by a class that they extend. One that is no
   * SQLException is the cause of a plain one.
   */
  private static final Map<String, String> EXCEPTIONS =
      Map.of(
          "org.apache.tomcat.jdbc.pool.DataSourceProxy",
          "org.apache.tomcat.jdbc.pool.PoolExhaustedException",
          "com.alibaba.druid.pool.DruidDataSource",
          "com.alibaba.druid.pool.GetConnectionTimeoutException",
          "org.vibur.dbcp.ViburDBCPDataSource",
          SQLTimeoutException.class.getName(),
          "org.apache.commons.dbcp2.BasicDataSource",
          NoSuchElementException.class.getName(),
          "org.apache.tomcat.dbcp.dbcp2.BasicDataSource",
          NoSuchElementException.class.getName(),
          "com.mchange.v2.c3p0.impl.AbstractPoolBackedDataSource",
          "com.mchange.v2.resourcepool.TimeoutException");

  private final DataSource pool;
  private final boolean isHikari;

  PoolTimeout(DataSource pool, boolean isHikari) {
    this.pool = pool;
    this.isHikari = isHikari;
  }

  /** Read each time, since it can be changed while the pool runs. */
  long millis() {
    Object settings = PoolKind.settingsOf(pool);
    for (String getter : GETTERS) {
      Object value = Reflection.property(settings, getter);
      if (value != null) {
        long millis =
            value instanceof Duration duration ? duration.toMillis() : ((Number) value).longValue();
        return millis > 0 || (millis == 0 && getter.equals(DBCP_GETTER)) ? millis : Limits.NONE;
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
          Exception own =
              Class.forName(name, true, type.getClassLoader())
                  .asSubclass(Exception.class)
                  .getConstructor(String.class)
                  .newInstance(message);
          return own instanceof SQLException thrown ? thrown : new SQLException(message, own);
        }
      } catch (ReflectiveOperationException otherVersion) {
        break;
      }
    }
    return new SQLException(message);
  }
}
