package dev.jdbcgovernor.internal.offload;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Limits;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.internal.vendor.SharedSession;
import dev.jdbcgovernor.internal.vendor.Vendor;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The connections to one second endpoint. A queue with a slot for each stands in front, since
 * HikariCP knows no priorities and cannot cancel a wait. The pool starts when it is first needed.
 */
public final class OffloadPool {
  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(2);
  private static final Duration PAUSE_WHEN_DOWN = Duration.ofSeconds(5);
  private static final Duration REPORT_LIFETIME = Duration.ofSeconds(30);

  static final Map<Object, OffloadPool> OPEN = new ConcurrentHashMap<>();

  /**
   * @param physical the driver's connection, which the pool's wraps
   */
  record Borrowed(Connection connection, Connection physical, SharedSession session) {}

  private final OffloadTarget target;

  /** By the connections that HikariCP holds, so its size bounds this cache too. */
  private final Cache<Connection, SharedSession> sessions =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private final AdmissionQueue queue;

  private final CircuitBreaker health =
      CircuitBreaker.of(
          "serverless",
          CircuitBreakerConfig.custom()
              .slidingWindowSize(1)
              .minimumNumberOfCalls(1)
              .permittedNumberOfCallsInHalfOpenState(1)
              .waitDurationInOpenState(PAUSE_WHEN_DOWN)
              .build());

  private final ReentrantLock lock = new ReentrantLock();
  private @Nullable HikariDataSource hikari;
  private boolean closed;
  private volatile @Nullable SessionReport report;
  private volatile long reportedAt;

  /** Changed only inside the map's computation for its key. */
  private int users;

  private OffloadPool(OffloadTarget target) {
    this.target = target;
    this.queue =
        new AdmissionQueue(
            "serverless",
            new Limits(target.poolSize(), Limits.NONE, Limits.NONE, false),
            System::nanoTime);
  }

  public static OffloadPool join(OffloadTarget target) {
    return OPEN.compute(
        target.key(),
        (key, existing) -> {
          OffloadPool pool = existing != null ? existing : new OffloadPool(target);
          pool.users++;
          return pool;
        });
  }

  public void leave() {
    if (OPEN.compute(target.key(), (key, pool) -> --users == 0 ? null : pool) == null) {
      lock.lock();
      try {
        closed = true;
        if (hikari != null) {
          hikari.close();
        }
      } finally {
        lock.unlock();
      }
    }
  }

  public AdmissionQueue queue() {
    return queue;
  }

  public boolean isWritable() {
    return target.writable();
  }

  /** What its sessions are like; null until one has been seen. */
  public @Nullable SessionReport report() {
    return report;
  }

  /** Null as well once it is due to be read again, since the endpoint may have been set up anew. */
  public @Nullable SessionReport recentReport() {
    return System.nanoTime() - reportedAt < REPORT_LIFETIME.toNanos() ? report : null;
  }

  /** False for a few seconds after it has failed. */
  public boolean mayBeUp() {
    boolean permitted = health.tryAcquirePermission();
    if (permitted) {
      health.releasePermission();
    }
    return permitted;
  }

  /** Call it with a slot of the queue. Null if the endpoint is down. */
  @Nullable Borrowed borrow(Vendor vendor) {
    if (!health.tryAcquirePermission()) {
      return null;
    }
    try {
      Borrowed borrowed = prepare(started().getConnection(), vendor);
      health.onSuccess(0, TimeUnit.NANOSECONDS);
      return borrowed;
    } catch (SQLException | RuntimeException e) {
      if (Thread.currentThread().isInterrupted()) {
        health.releasePermission();
      } else {
        failed(e);
      }
      return null;
    }
  }

  public void failed(Exception cause) {
    health.onError(0, TimeUnit.NANOSECONDS, cause);
    Log.sometimes(
        Level.WARNING,
        this,
        () ->
            "The serverless endpoint is down ("
                + Log.codeOf(cause)
                + "); its statements run locally");
  }

  /** For a connection whose session has been changed. */
  void discard(Borrowed borrowed) throws SQLException {
    // If the endpoint is itself a pool, closing our connection would only return the session to it.
    try {
      borrowed.physical().close();
    } finally {
      started().evictConnection(borrowed.connection());
    }
  }

  private Borrowed prepare(Connection connection, Vendor vendor) throws SQLException {
    try {
      SessionReport known = recentReport();
      if (known == null) {
        known = vendor.quietly(connection, vendor::readSession);
        report = known;
        reportedAt = System.nanoTime();
      }
      Connection pooled = connection.unwrap(Connection.class);
      Connection physical = driversOwn(pooled, vendor);
      SharedSession session = sessions.getIfPresent(pooled);
      if (session == null) {
        // A connection that is wrapped comes from another pool, whose set-up we cannot see.
        boolean hasInitSql = target.setUp().initSql() != null || !physical.equals(pooled);
        session = vendor.share(connection, known, hasInitSql);
        sessions.put(pooled, session);
      }
      return new Borrowed(connection, physical, session);
    } catch (SQLException | RuntimeException e) {
      started().evictConnection(connection);
      throw e;
    }
  }

  private static Connection driversOwn(Connection connection, Vendor vendor) throws SQLException {
    for (String name : vendor.connectionTypes()) {
      Class<?> type = Reflection.wrappedType(connection, name);
      if (type != null && connection.unwrap(type) instanceof Connection inner) {
        return inner;
      }
    }
    try {
      return Objects.requireNonNullElse(connection.unwrap(Connection.class), connection);
    } catch (SQLException cannotUnwrap) {
      return connection;
    }
  }

  private HikariDataSource started() throws SQLException {
    lock.lock();
    try {
      if (closed) {
        throw new SQLException("The pool is closed", "08003");
      }
      if (hikari == null) {
        HikariConfig config = new HikariConfig();
        config.setPoolName("jdbc-governor-serverless");
        config.setDataSource(asDataSource(target.connector()));
        config.setMaximumPoolSize(target.poolSize());
        config.setMinimumIdle(0);
        config.setIdleTimeout(TimeUnit.MINUTES.toMillis(1));
        config.setConnectionTimeout(CONNECT_LIMIT.toMillis());
        config.setValidationTimeout(CONNECT_LIMIT.toMillis() / 2);
        config.setInitializationFailTimeout(-1);
        config.setConnectionInitSql(target.setUp().initSql());
        config.setCatalog(target.setUp().catalog());
        config.setSchema(target.setUp().schema());
        hikari = new HikariDataSource(config);
      }
      return hikari;
    } finally {
      lock.unlock();
    }
  }

  /** HikariCP would otherwise set a login timeout on the application's object, or for the JVM. */
  private static DataSource asDataSource(SqlSupplier<Connection> connector) {
    return Reflection.proxy(
        DataSource.class,
        (method, arguments) ->
            switch (method.getName()) {
              case "getConnection" -> connector.get();
              case "getLoginTimeout" -> (int) CONNECT_LIMIT.toSeconds();
              default -> null;
            });
  }
}
