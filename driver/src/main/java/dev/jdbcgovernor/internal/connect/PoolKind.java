package dev.jdbcgovernor.internal.connect;

import dev.jdbcgovernor.internal.runtime.Settings;
import dev.jdbcgovernor.internal.util.Reflection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import javax.sql.XADataSource;

/** How far one connection of a DataSource is like another. */
enum PoolKind {
  /** A known pool, any of whose connections can take the place of another. */
  INTERCHANGEABLE,

  /**
   * It routes, or it is a pool whose subclass or interceptor may set each connection up for its
   * caller.
   */
  CALLER_DEPENDENT,

  /** Anything else, such as a JTA pool, a decorator, or a DataSource that does not pool. */
  UNKNOWN;

  /** The classes that declare {@code getConnection()} in the pools that we know. */
  private static final Set<String> PLAIN_POOLS =
      Set.of(
          PoolAccess.HIKARI + ".HikariDataSource",
          "org.apache.commons.dbcp2.BasicDataSource",
          "org.apache.tomcat.dbcp.dbcp2.BasicDataSource",
          "org.apache.tomcat.jdbc.pool.DataSourceProxy",
          "com.alibaba.druid.pool.DruidDataSource",
          "com.mchange.v2.c3p0.impl.AbstractPoolBackedDataSource",
          "oracle.ucp.jdbc.PoolDataSourceImpl",
          "org.vibur.dbcp.ViburDBCPDataSource");

  static final String C3P0 = "com.mchange.v2.c3p0.";

  private static final String AGROAL = "io.agroal.pool.DataSource";

  private static final String SPRING_JDBC = "org.springframework.jdbc.datasource.";

  static PoolKind of(DataSource dataSource) {
    if (routes(dataSource)) {
      return CALLER_DEPENDENT;
    }
    if (dataSource.getClass().getName().equals(AGROAL)) {
      return ofAgroal(dataSource);
    }
    boolean known = false;
    boolean joinsTransactions = dataSource instanceof XADataSource;
    for (Class<?> type = dataSource.getClass(); type != null; type = type.getSuperclass()) {
      known |= PLAIN_POOLS.contains(type.getName());
      joinsTransactions |= type.getName().endsWith(".managed.BasicManagedDataSource");
    }
    if (!known || joinsTransactions) {
      return UNKNOWN;
    }
    Class<?> declaring =
        Reflection.method(dataSource.getClass(), "getConnection").getDeclaringClass();
    return PLAIN_POOLS.contains(declaring.getName()) ? INTERCHANGEABLE : CALLER_DEPENDENT;
  }

  /** Its class is final. Its configuration says whether it joins transactions. */
  private static PoolKind ofAgroal(DataSource agroal) {
    Object integration = Reflection.property(settingsOf(agroal), "transactionIntegration");
    // TransactionIntegration.none() returns an instance of an anonymous class.
    if (integration == null
        || !integration
            .getClass()
            .getName()
            .startsWith("io.agroal.api.transaction.TransactionIntegration$")) {
      return UNKNOWN;
    }
    return Reflection.property(agroal, "getPoolInterceptors") instanceof List<?> interceptors
            && !interceptors.isEmpty()
        ? CALLER_DEPENDENT
        : INTERCHANGEABLE;
  }

  /** What has the getters for a pool's size and timeout. Only Agroal and c3p0 keep them apart. */
  static Object settingsOf(DataSource pool) {
    Object ofAgroal =
        Reflection.property(
            Reflection.property(pool, "getConfiguration"), "connectionPoolConfiguration");
    Object apart =
        pool.getClass().getName().startsWith(C3P0)
            ? Reflection.property(pool, "getConnectionPoolDataSource")
            : ofAgroal;
    return apart != null ? apart : pool;
  }

  static boolean routes(DataSource dataSource) {
    return Reflection.wrappedType(dataSource, SPRING_JDBC + "lookup.AbstractRoutingDataSource")
        != null;
  }

  /** We use a connection as soon as we have it, which would make a lazy proxy choose too early. */
  static void requireWrappable(DataSource dataSource) throws SQLException {
    if (routes(dataSource) && isLazy(dataSource)) {
      throw Settings.invalid(
          "This DataSource chooses its database only at the first statement. Wrap the DataSource"
              + " below the LazyConnectionDataSourceProxy, or each of its targets");
    }
  }

  /**
   * Whether it hands out a transaction's connection again, or borrows only at the first statement.
   */
  static boolean isTransactionProxy(DataSource dataSource) {
    return isLazy(dataSource)
        || Reflection.wrappedType(dataSource, SPRING_JDBC + "TransactionAwareDataSourceProxy")
            != null;
  }

  private static boolean isLazy(DataSource dataSource) {
    try {
      return Reflection.wrappedType(dataSource, SPRING_JDBC + "LazyConnectionDataSourceProxy")
          != null;
    } catch (IllegalStateException routerHasNoTarget) {
      return false;
    }
  }
}
