package dev.jdbcgovernor;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.connect.WarmUp;
import dev.jdbcgovernor.internal.connect.WrappedPool;
import dev.jdbcgovernor.internal.jdbc.GovernedConnection;
import dev.jdbcgovernor.internal.runtime.RulesSource;
import dev.jdbcgovernor.internal.runtime.Settings;
import dev.jdbcgovernor.internal.runtime.StartupLog;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.rules.Rules;
import java.io.PrintWriter;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTransientConnectionException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A pool under the governor. If the first statement on a connection has to wait, it gives the
 * connection back to the pool for that time.
 *
 * <pre>{@code
 * GovernedDataSource dataSource =
 *     GovernedDataSource.builder(hikari).rules(Path.of("rules.yaml")).build();
 * }</pre>
 *
 * <p>Settings and rules are read by the first {@link #getConnection()}, which fails if they are
 * wrong.
 *
 * <p>Where the pool's URL has the {@code jdbc:governor:} prefix, the wrapper takes its work and its
 * settings over, so no statement is governed twice.
 */
public final class GovernedDataSource implements DataSource, AutoCloseable {
  private final DataSource pool;
  private final Properties properties;
  private final @Nullable Rules rules;
  private final @Nullable DataSource serverless;
  private final boolean readsEnvironment;

  /** What the first connection set up; null in mode off. */
  private record Started(@Nullable WrappedPool governed) {}

  private final ReentrantLock lock = new ReentrantLock();
  private volatile @Nullable Started started;
  private volatile @Nullable SQLTransientConnectionException lastTimeout;
  private volatile boolean closed;

  private GovernedDataSource(Builder builder, Properties properties) {
    this.pool = requireNonNull(builder.pool, "pool");
    this.properties = Settings.flatten(properties);
    this.rules = builder.rules;
    this.serverless = builder.serverless;
    this.readsEnvironment = builder.readsEnvironment;
  }

  /**
   * Wraps a pool.
   *
   * @param pool HikariCP, or any other DataSource
   * @param settings the {@code governor.*} settings; other keys are ignored. System properties and
   *     environment variables supply those that are missing.
   * @return the pool under the governor
   */
  public static GovernedDataSource wrap(DataSource pool, Properties settings) {
    return new GovernedDataSource(builder(pool), settings);
  }

  /**
   * Begins to wrap a pool with typed settings.
   *
   * @param pool HikariCP, or any other DataSource
   * @return a builder
   */
  public static Builder builder(DataSource pool) {
    return new Builder(pool);
  }

  @Override
  public Connection getConnection() throws SQLException {
    WrappedPool governed = started().governed();
    return governed == null ? pool.getConnection() : governed.getConnection();
  }

  /** Returns a governed connection of another user. A statement that waits keeps it. */
  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    WrappedPool governed = started().governed();
    return governed == null
        ? pool.getConnection(user, password)
        : governed.getConnection(user, password);
  }

  /**
   * Ends the governor's threads and connections for this pool, and closes the pool if it can be.
   *
   * @throws SQLException if the pool fails to close
   */
  @Override
  public void close() throws SQLException {
    detach();
    if (pool instanceof AutoCloseable closeable) {
      try {
        closeable.close();
      } catch (SQLException | RuntimeException e) {
        throw e;
      } catch (Exception e) {
        throw new SQLException("Could not close the pool", e);
      }
    }
  }

  /**
   * Closes this wrapper, with the governor's threads and connections for it, and leaves the pool
   * open: for a pool that a container owns.
   */
  public void detach() {
    lock.lock();
    try {
      closed = true;
      suspend();
    } finally {
      lock.unlock();
    }
  }

  /**
   * Ends the governor's threads and connections for this pool until its next use, as a CRaC
   * checkpoint requires. The pool's own connections are the pool's to close.
   */
  public void suspend() {
    lock.lock();
    try {
      Started running = started;
      started = null;
      if (running != null && running.governed() != null) {
        running.governed().close();
      }
    } finally {
      lock.unlock();
    }
  }

  /**
   * Gives access to this pool's queues. It opens no connection.
   *
   * @return their live state and commands
   * @throws SQLException if the settings or rules are wrong, or the mode is {@link Mode#OFF}
   */
  public Governor governor() throws SQLException {
    return governed().governor();
  }

  /**
   * Names the set of queues that this pool uses. It opens no connection.
   *
   * @return such as {@code init_warehouse}
   * @throws SQLException if the settings or rules are wrong, or the mode is {@link Mode#OFF}
   */
  public String warehouse() throws SQLException {
    return governed().warehouse();
  }

  /**
   * Holds one slot of a queue of this pool's warehouse for a stretch of code, so that a job of many
   * statements waits once, and without a connection. See {@link Governor#enterQueue}.
   *
   * @param queue the queue's name
   * @return what frees the slot; in mode off it holds none
   * @throws SQLException as a statement is refused, or with SQLState 42704 for an unknown name
   */
  public Governor.Scope enterQueue(String queue) throws SQLException {
    WrappedPool governed = started().governed();
    return governed == null ? () -> {} : governed.enterQueue(queue);
  }

  /**
   * Finds the pool's own connection, for a method of the pool that knows no other, such as
   * HikariCP's {@code evictConnection}. Statements on it are not governed.
   *
   * @param connection one of this wrapper's
   * @return the pool's, or the argument while a waiting statement has given its connection back
   */
  public Connection pooledConnectionOf(Connection connection) {
    return connection instanceof GovernedConnection governed
        ? governed.pooledConnection()
        : connection;
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (type.isInstance(this)) {
      return type.cast(this);
    }
    return type.isInstance(pool) ? type.cast(pool) : pool.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return type.isInstance(this) || type.isInstance(pool) || pool.isWrapperFor(type);
  }

  @Override
  public PrintWriter getLogWriter() throws SQLException {
    return pool.getLogWriter();
  }

  @Override
  public void setLogWriter(PrintWriter out) throws SQLException {
    pool.setLogWriter(out);
  }

  @Override
  public int getLoginTimeout() throws SQLException {
    return pool.getLoginTimeout();
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    pool.setLoginTimeout(seconds);
  }

  @Override
  public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return pool.getParentLogger();
  }

  /** Returns what the pool says of itself. */
  @Override
  public String toString() {
    return pool.toString();
  }

  private WrappedPool governed() throws SQLException {
    WrappedPool governed = started().governed();
    if (governed == null) {
      throw new SQLException("The governor is in mode off");
    }
    return governed;
  }

  private Started started() throws SQLException {
    Started running = started;
    if (running != null && !closed) {
      return running;
    }
    SQLException earlierTimeout = lastTimeout;
    lock.lock();
    try {
      if (closed) {
        throw new SQLException("The DataSource has been closed", "08003");
      }
      running = started;
      if (running == null) {
        // Callers behind one wait for a fleet's rules fail with it, or their waits would add up.
        SQLException timeout = lastTimeout;
        if (timeout != null && !timeout.equals(earlierTimeout)) {
          throw new SQLTransientConnectionException(timeout.getMessage(), timeout.getSQLState());
        }
        running = startOrRecordTimeout();
        started = running;
      }
      return running;
    } finally {
      lock.unlock();
    }
  }

  private Started startOrRecordTimeout() throws SQLException {
    try {
      return start();
    } catch (SQLTransientConnectionException e) {
      if (!Thread.currentThread().isInterrupted()) {
        lastTimeout = e;
      }
      throw e;
    }
  }

  private Started start() throws SQLException {
    Map<String, String> ofPool = WrappedPool.settingsOf(pool);
    Settings settings =
        readsEnvironment
            ? Settings.resolve(ofPool, properties)
            : Settings.resolve(ofPool, properties, new Properties(), Map.of());
    if (settings.mode() == Mode.OFF) {
      StartupLog.off();
      return new Started(null);
    }
    WarmUp.begin();
    String rulesOfPool = ofPool.get(Settings.RULES);
    if (rulesOfPool != null
        && (rules != null
            || !rulesOfPool.equals(properties.getOrDefault(Settings.RULES, rulesOfPool)))) {
      Log.write(
          Level.WARNING,
          "The wrapped pool's URL sets "
              + Settings.RULES
              + ", so the wrapper's rules are not used");
    }
    RulesSource source =
        rules != null && rulesOfPool == null
            ? RulesSource.of(rules)
            : RulesSource.at(settings.rulesLocation());
    return new Started(new WrappedPool(pool, settings, source, serverless));
  }

  /** Typed settings. System properties and environment variables supply those that are not set. */
  public static final class Builder {
    private final DataSource pool;
    private final Properties properties = new Properties();
    private @Nullable Rules rules;
    private @Nullable DataSource serverless;
    private boolean readsEnvironment = true;

    private Builder(DataSource pool) {
      this.pool = pool;
    }

    /**
     * Uses rules built in code. Pools that are given the same object share its queues.
     *
     * @param rules the rules
     * @return this builder
     */
    public Builder rules(Rules rules) {
      this.rules = requireNonNull(rules, "rules");
      return this;
    }

    /**
     * Reads the rules from a YAML file.
     *
     * @param file the file
     * @return this builder
     */
    public Builder rules(Path file) {
      return rules(file.toString());
    }

    /**
     * Reads the rules from a YAML file or resource.
     *
     * @param location a path, {@code classpath:} and a resource's name, or {@code fleet} for the
     *     rules in the fleet's Redis
     * @return this builder
     */
    public Builder rules(String location) {
      rules = null;
      return set(Settings.RULES, location);
    }

    /**
     * Names the rules to start with if {@code rules("fleet")} gets none from Redis. Without them,
     * the first connection fails when Redis cannot be used for 30 seconds.
     *
     * @param file a YAML file, which is read once and never written
     * @return this builder
     */
    public Builder fallbackRules(Path file) {
      return fallbackRules(file.toString());
    }

    /**
     * As {@link #fallbackRules(Path)}, for a file or resource.
     *
     * @param location a path, or {@code classpath:} and a resource's name
     * @return this builder
     */
    public Builder fallbackRules(String location) {
      return set(Settings.FALLBACK_RULES, location);
    }

    /**
     * Sets how much the governor does.
     *
     * @param mode by default {@link Mode#ENFORCE}
     * @return this builder
     */
    public Builder mode(Mode mode) {
      return set(Settings.MODE, mode.name());
    }

    /**
     * Chooses the set of queues.
     *
     * @param name by default {@code init_warehouse}
     * @return this builder
     */
    public Builder warehouse(String name) {
      return set(Settings.WAREHOUSE, name);
    }

    /**
     * Makes limits count over every JVM that names this Redis. Needs {@code jdbc-governor-redis}.
     *
     * @param uri such as {@code redis://host:6379}
     * @return this builder
     */
    public Builder fleet(String uri) {
      return set(Settings.FLEET, uri);
    }

    /**
     * Keeps this fleet apart from others on the same Redis.
     *
     * @param prefix begins every key and channel
     * @return this builder
     */
    public Builder fleetPrefix(String prefix) {
      return set(Settings.FLEET_PREFIX, prefix);
    }

    /**
     * Names the application, for connections that have no name of their own.
     *
     * @param name what the condition {@code application_name} sees
     * @return this builder
     */
    public Builder applicationName(String name) {
      return set(Settings.APPLICATION_NAME, name);
    }

    /**
     * Gives the maximum size of a pool that does not tell it.
     *
     * @param size at least 1
     * @return this builder
     */
    public Builder poolSize(int size) {
      return set(Settings.POOL_SIZE, Integer.toString(size));
    }

    /**
     * Lets this pool's connections change rules, and see every user's statements.
     *
     * @param admin by default false
     * @return this builder
     */
    public Builder admin(boolean admin) {
      return set(Settings.ADMIN, Boolean.toString(admin));
    }

    /**
     * Names the endpoint on which serverless queues run. The governor pools its connections.
     *
     * @param endpoint a replica or elastic compute on the same data, without a pool of its own. Of
     *     a HikariCP pool only the URL, credentials and driver properties are used.
     * @return this builder
     */
    public Builder serverless(DataSource endpoint) {
      serverless = requireNonNull(endpoint, "endpoint");
      return this;
    }

    /**
     * Sets how many statements run on that endpoint at once.
     *
     * @param size by default 10
     * @return this builder
     */
    public Builder serverlessPoolSize(int size) {
      return set(Settings.SERVERLESS_POOL_SIZE, Integer.toString(size));
    }

    /**
     * Declares that writes may run on that endpoint.
     *
     * @param writable by default false
     * @return this builder
     */
    public Builder serverlessWritable(boolean writable) {
      return set(Settings.SERVERLESS_WRITABLE, Boolean.toString(writable));
    }

    /**
     * Gives any setting as text.
     *
     * @param key its full name, such as {@code governor.mode}
     * @param value as in a properties file
     * @return this builder
     */
    public Builder set(String key, String value) {
      if (!Settings.isOurs(key)) {
        throw new IllegalArgumentException(key + " is no setting: those begin with \"governor.\"");
      }
      properties.setProperty(key, value);
      return this;
    }

    /**
     * Leaves system properties and environment variables unread, for a framework that has merged
     * them into its own configuration.
     *
     * @return this builder
     */
    public Builder ignoreEnvironment() {
      readsEnvironment = false;
      return this;
    }

    /**
     * Wraps the pool.
     *
     * @return the pool under the governor
     */
    public GovernedDataSource build() {
      return new GovernedDataSource(this, properties);
    }
  }
}
