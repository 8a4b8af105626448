package dev.jdbcgovernor.internal.connect;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.PoolUsage;
import dev.jdbcgovernor.internal.database.ConnectionSource;
import dev.jdbcgovernor.internal.jdbc.GovernedConnection;
import dev.jdbcgovernor.internal.offload.OffloadTarget;
import dev.jdbcgovernor.internal.runtime.GovernedUrl;
import dev.jdbcgovernor.internal.runtime.InnerDrivers;
import dev.jdbcgovernor.internal.runtime.Settings;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What a pool will tell beyond JDBC. By reflection, because the application's pool may be of any
 * version and in any class loader.
 */
final class PoolAccess {
  // In parts, or shading would rewrite the name.
  static final String HIKARI = String.join(".", "com", "zaxxer", "hikari");

  private static final String TOMCAT = "org.apache.tomcat.jdbc.pool";

  /** Those of HikariCP, DBCP, Tomcat and Druid, c3p0 and UCP, and Agroal. */
  private static final List<String> SIZE_GETTERS =
      List.of("getMaximumPoolSize", "getMaxTotal", "getMaxActive", "getMaxPoolSize", "maxSize");

  private static final List<String> NAME_GETTERS =
      List.of("getName", "getPoolName", "getDataSourceName", "getConnectionPoolName");

  private static final List<String> URL_GETTERS = List.of("getJdbcUrl", "getUrl", "getURL");

  private final DataSource dataSource;
  private final int givenSize;
  private final PoolKind kind;
  private final boolean routes;
  private final @Nullable DataSource hikari;

  /** Whether its connections come governed already. It is null until one has been seen. */
  private volatile @Nullable Boolean governedBelow;

  /**
   * @param followRoute whether to look at the pool that a router chooses for the calling thread
   */
  private PoolAccess(DataSource dataSource, int givenSize, boolean followRoute) {
    this.dataSource = dataSource;
    this.givenSize = givenSize;
    this.kind = PoolKind.of(dataSource);
    this.routes = PoolKind.routes(dataSource);
    this.hikari = routes && !followRoute ? null : unwrap(dataSource, HIKARI + ".HikariDataSource");
  }

  static PoolAccess of(DataSource dataSource) {
    return of(dataSource, PoolUsage.UNKNOWN_SIZE);
  }

  /**
   * @param givenSize the pool's size as the settings give it, or {@link PoolUsage#UNKNOWN_SIZE}
   */
  static PoolAccess of(DataSource dataSource, int givenSize) {
    return new PoolAccess(dataSource, givenSize, false);
  }

  /** For a router, the pool that the calling thread gets its connections from. */
  PoolAccess presentTarget() {
    return routes ? new PoolAccess(dataSource, givenSize, true) : this;
  }

  PoolKind kind() {
    return kind;
  }

  boolean routes() {
    return routes;
  }

  Connection borrow() throws SQLException {
    return takeOver(dataSource.getConnection());
  }

  /** Whether it has {@link #borrowAfterWait}. */
  boolean takesTimeout() {
    return kind == PoolKind.INTERCHANGEABLE && hikari != null;
  }

  /** Borrows within what is left of the pool's timeout. */
  Connection borrowAfterWait(long waitedMs) throws SQLException {
    Object running = Reflection.property(hikari, "getHikariPoolMXBean");
    if (running == null || isClosed()) {
      return borrow();
    }
    long timeoutMs = timeout().millis();
    Method timed = Reflection.method(running.getClass(), "getConnection", long.class);
    try {
      Object[] left = {Math.max(0, timeoutMs - waitedMs)};
      return takeOver((Connection) requireNonNull(Reflection.invoke(running, timed, left)));
    } catch (SQLTransientConnectionException e) {
      // The pool has counted only its own part of the wait.
      SQLException whole =
          new SQLTransientConnectionException(
              String.valueOf(e.getMessage())
                  .replaceFirst("after \\d+ms", "after " + timeoutMs + "ms"),
              e.getSQLState(),
              e.getErrorCode(),
              e.getCause());
      whole.setNextException(e.getNextException());
      throw whole;
    }
  }

  /**
   * Whether each borrow takes one connection until it is closed, which a pool gate must be sure of.
   * Inside a JTA or Spring transaction, a connection outlives its close, and is handed out again.
   */
  boolean lendsUntilClose() {
    return !routes
        && (kind != PoolKind.UNKNOWN
            || (hikari != null && !PoolKind.isTransactionProxy(dataSource)));
  }

  PoolTimeout timeout() {
    return new PoolTimeout(innermost(), hikari != null);
  }

  String name() {
    for (String getter : NAME_GETTERS) {
      if (Reflection.property(innermost(), getter) instanceof String name) {
        return name;
      }
    }
    return innermost().getClass().getSimpleName();
  }

  boolean isClosed() {
    return Boolean.TRUE.equals(Reflection.property(innermost(), "isClosed"));
  }

  private DataSource innermost() {
    return hikari != null ? hikari : dataSource;
  }

  Connection borrow(String user, String password) throws SQLException {
    return takeOver(dataSource.getConnection(user, password));
  }

  /**
   * Call it before {@link #evict}. Some pools drop a connection only if they have seen its abort.
   */
  void abort(Connection dead) throws SQLException {
    // Agroal takes an aborted connection back, and lends it again unless it has this mark.
    Reflection.property(Reflection.property(dead, "getHandler"), "setFlushOnly");
    // c3p0 would count it as lent for good.
    if (!dead.getClass().getName().startsWith(PoolKind.C3P0)) {
      dead.abort(Runnable::run);
    }
  }

  /** Takes a connection that is dead out of the pool. Some pools would lend it again unchecked. */
  void evict(Connection dead) throws SQLException {
    if (hikari != null && dead.getClass().getName().startsWith(HIKARI)) {
      Method evict = Reflection.method(hikari.getClass(), "evictConnection", Connection.class);
      Reflection.invoke(hikari, evict, new Object[] {dead});
      return;
    }
    try (dead) {
      for (Class<?> type = dataSource.getClass(); type != null; type = type.getSuperclass()) {
        if (type.getName().equals(TOMCAT + ".DataSourceProxy")) {
          Class<?> entry =
              Class.forName(TOMCAT + ".PooledConnection", false, type.getClassLoader());
          Method discard = Reflection.method(entry, "setDiscarded", boolean.class);
          Reflection.invoke(dead.unwrap(entry), discard, new Object[] {true});
        }
      }
      // Other pools drop a connection once they have seen a call fail on it.
      dead.createStatement().close();
    } catch (ClassNotFoundException e) {
      throw new SQLException("This version of Tomcat's pool is not known", e);
    }
  }

  /** The settings of a URL with the prefix. One in mode off governs nothing, and has none. */
  Map<String, String> prefixSettings() throws SQLException {
    for (String getter : URL_GETTERS) {
      if (Reflection.property(innermost(), getter) instanceof String url
          && GovernedUrl.isOurs(url)) {
        Map<String, String> settings = GovernedUrl.settingsOf(url, givenProperties(hikari));
        return "off".equalsIgnoreCase(settings.get(Settings.MODE)) ? Map.of() : settings;
      }
    }
    return Map.of();
  }

  /** Relieves a governor below the wrapper, or a statement would take two slots. */
  private Connection takeOver(Connection connection) throws SQLException {
    Boolean expected = governedBelow;
    GovernedConnection below = Boolean.FALSE.equals(expected) ? null : governedWithin(connection);
    if (expected == null && !routes) {
      governedBelow = below != null;
    }
    try {
      if (below != null) {
        below.stepAside();
      }
      return connection;
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static @Nullable GovernedConnection governedWithin(Connection connection) {
    try {
      return connection.isWrapperFor(GovernedConnection.class)
          ? connection.unwrap(GovernedConnection.class)
          : null;
    } catch (SQLException | RuntimeException | AbstractMethodError unsupported) {
      return null;
    }
  }

  /** The given size, or else the pool's. That is read each time, since it can be changed. */
  int maximumSize() {
    if (givenSize != PoolUsage.UNKNOWN_SIZE) {
      return givenSize;
    }
    Object settings = PoolKind.settingsOf(innermost());
    for (String getter : SIZE_GETTERS) {
      if (Reflection.property(settings, getter) instanceof Integer size && size > 0) {
        return size;
      }
    }
    return PoolUsage.UNKNOWN_SIZE;
  }

  /** Opens connections as a running HikariCP pool does, but beside it. Null for any other pool. */
  @Nullable ConnectionSource sourceOutsidePool(Vendor vendor) throws SQLException {
    if (hikari == null) {
      return null;
    }
    if (Reflection.property(hikari, "getJdbcUrl") instanceof String given
        && Reflection.property(hikari, "getDataSource") == null
        && Reflection.property(hikari, "getDataSourceClassName") == null) {
      GovernedUrl url = GovernedUrl.parse(given);
      Properties properties = driverProperties();
      int count = properties.size();
      boolean adjusted =
          !vendor.urlForOwnConnection(url.inner(), properties).equals(url.inner())
              || properties.size() != count;
      Driver driver = adjusted ? driverOf(given) : null;
      if (driver != null) {
        return ConnectionSource.through(
            driver, vendor::urlForOwnConnection, url.inner(), this::driverProperties);
      }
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

  /** Null unless we can find the very driver that the pool uses. */
  private @Nullable Driver driverOf(String url) {
    try {
      Driver driver = InnerDrivers.find(GovernedUrl.parse(url));
      Object named = Reflection.property(hikari, "getDriverClassName");
      return named == null || GovernedUrl.isOurs(url) || named.equals(driver.getClass().getName())
          ? driver
          : null;
    } catch (SQLException notVisible) {
      return null;
    }
  }

  /** True unless the pool says that it has none, as HikariCP, Tomcat's pool and DBCP can. */
  boolean hasConnections() {
    if (hikari != null) {
      Object pool = Reflection.property(hikari, "getHikariPoolMXBean");
      return !isClosed()
          && !Integer.valueOf(0).equals(Reflection.property(pool, "getTotalConnections"));
    }
    // Tomcat's other getters would start a closed pool again.
    if (Reflection.property(dataSource, "getPoolSize") instanceof Integer size) {
      return size > 0;
    }
    return !(Reflection.property(dataSource, "getNumActive") instanceof Integer active
        && Reflection.property(dataSource, "getNumIdle") instanceof Integer idle
        && active + idle == 0);
  }

  /** Credentials are read each time, since they may rotate. */
  private Connection open(DataSource unpooled) throws SQLException {
    Object credentials = credentials();
    return Reflection.property(credentials, "getUsername") instanceof String user
        ? unpooled.getConnection(user, (String) Reflection.property(credentials, "getPassword"))
        : unpooled.getConnection();
  }

  /** The second endpoint, whose connections are set up as this pool's are; or null. */
  @Nullable OffloadTarget offloadTarget(Settings settings, @Nullable DataSource given)
      throws SQLException {
    OffloadTarget.SetUp setUp =
        new OffloadTarget.SetUp(
            (String) Reflection.property(hikari, "getConnectionInitSql"),
            (String) Reflection.property(hikari, "getCatalog"),
            (String) Reflection.property(hikari, "getSchema"));
    if (given != null) {
      return new OffloadTarget(
          new Object(),
          of(given).unpooled(),
          settings.serverlessPoolSize(),
          settings.serverlessWritable(),
          setUp);
    }
    String url = Reflection.property(hikari, "getJdbcUrl") instanceof String text ? text : "";
    return OffloadTarget.of(settings, url, this::driverProperties, setUp);
  }

  /** We pool these connections, and would keep those of a HikariCP pool from its other users. */
  private SqlSupplier<Connection> unpooled() throws SQLException {
    if (!(Reflection.property(hikari, "getJdbcUrl") instanceof String given)) {
      return this::borrow;
    }
    GovernedUrl url = GovernedUrl.parse(given);
    Driver driver = InnerDrivers.find(url);
    return () -> driver.connect(url.inner(), driverProperties());
  }

  private Properties driverProperties() {
    Properties properties = GovernedUrl.innerProperties(givenProperties(hikari));
    Object credentials = credentials();
    if (Reflection.property(credentials, "getUsername") instanceof String user) {
      properties.setProperty("user", user);
    }
    if (Reflection.property(credentials, "getPassword") instanceof String password) {
      properties.setProperty("password", password);
    }
    return properties;
  }

  private static Properties givenProperties(@Nullable DataSource hikari) {
    return Reflection.property(hikari, "getDataSourceProperties") instanceof Properties given
        ? given
        : new Properties();
  }

  /** Asks as HikariCP does, so a subclass's override counts. Before 6.0 it has only the getters. */
  private @Nullable Object credentials() {
    Object provider = Reflection.property(hikari, "getCredentialsProvider");
    if (provider != null) {
      return Reflection.property(provider, "getCredentials");
    }
    Object credentials =
        Boolean.getBoolean(HIKARI + ".legacy.supportUserPassDataSourceOverride")
            ? null
            : Reflection.property(hikari, "getCredentials");
    return credentials != null ? credentials : hikari;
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
