package dev.jdbcgovernor.internal.database;

import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.util.Futures;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.Queries;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.internal.util.Words;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTransientConnectionException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the governor's queries for one database user, off the application's threads, so that a
 * caller waits a bounded time whatever the server does.
 *
 * <p>One connection serves look-ups and maintenance. A second opens only while both are busy, so
 * that a slow ANALYZE holds up no look-up. Every connect and every read has a timeout. While no
 * connection can be opened beside a wrapped pool, one is borrowed from it.
 */
public final class OwnConnections {
  /** For a connect, and for each read other than that of an ANALYZE or a view query. */
  public static final Duration TIMEOUT = Duration.ofSeconds(5);

  private static final Duration IDLE_LIMIT = Duration.ofSeconds(10);
  private static final Duration IDLE_LIMIT_IF_SCARCE = Duration.ofMillis(200);
  private static final Duration WATCH_INTERVAL = Duration.ofMillis(100);
  private static final Duration BORROW_LIMIT = Duration.ofMillis(250);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(3);
  private static final Duration PAUSE_IF_POOL_SERVES = Duration.ofSeconds(10);
  private static final Duration GRACE_AT_CLOSE = Duration.ofSeconds(1);

  /** Each lane has one thread, which runs that lane's work in order. */
  public enum Lane {
    LOOKUPS,
    MAINTENANCE,
    /** Watches and cancels the long statements of maintenance. It takes no connection. */
    WATCH,
    /** Runs the application's SQL, so its connection is used once and then closed. */
    VIEWS
  }

  private record IdleConnection(ConnectionSource source, Connection connection, long since) {}

  private final Supplier<ConnectionSource> sources;
  private final SqlFunction<Connection, Boolean> areScarce;
  private final Duration timeout;
  private final Connector connector;
  private final Availability availability =
      new Availability(this::timeRoundTrip, (probe, delay) -> schedule(Lane.LOOKUPS, probe, delay));
  private final Map<Lane, Worker> workers = new ConcurrentHashMap<>();
  private final Set<Lane> stopped = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable IdleConnection> idleConnection = new AtomicReference<>();
  private final Set<Connection> inUse = ConcurrentHashMap.newKeySet();
  private final Set<Statement> longStatements = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean watchPending = new AtomicBoolean();
  private volatile long noConnectBefore = System.nanoTime();
  private volatile long noBorrowBefore = System.nanoTime();
  private volatile long lastWanted = System.nanoTime();
  private volatile boolean closed;
  private volatile @Nullable Duration idleLimit;

  /** When a look-up began to borrow from the application's pool, or null if none is borrowing. */
  private volatile @Nullable Long borrowingSince;

  /**
   * Opens no connection yet.
   *
   * @param sources gives the latest source that worked
   * @param areScarce whether the application may need the place that a connection of ours takes
   */
  public OwnConnections(
      Supplier<ConnectionSource> sources, SqlFunction<Connection, Boolean> areScarce) {
    this(sources, areScarce, TIMEOUT);
  }

  OwnConnections(
      Supplier<ConnectionSource> sources,
      SqlFunction<Connection, Boolean> areScarce,
      Duration timeout) {
    this.areScarce = areScarce;
    this.sources = sources;
    this.timeout = timeout;
    this.connector = new Connector(timeout);
  }

  /** Runs a look-up and waits for it. It fails at once unless we are {@link #isAvailable}. */
  public <T> T ask(SqlFunction<Connection, T> query, Duration limit) throws SQLException {
    if (!isAvailable()) {
      throw unavailable();
    }
    CompletableFuture<T> answer = submit(Lane.LOOKUPS, query);
    long deadline = System.nanoTime() + limit.toNanos();
    while (true) {
      try {
        return Futures.await(answer, BORROW_LIMIT.dividedBy(5));
      } catch (TimeoutException notYet) {
        boolean late = System.nanoTime() - deadline > 0;
        if (late) {
          availability.failed();
        }
        if (late || !isAvailable()) {
          answer.cancel(false);
          throw unavailable();
        }
      }
    }
  }

  /**
   * Whether a statement may wait for us. It is false from a failure to connect or a look-up that
   * hung until a probe is answered promptly, and while the pool that we borrow from is exhausted.
   */
  public boolean isAvailable() {
    Long since = borrowingSince;
    return availability.isAvailable()
        && (since == null || System.nanoTime() - since < BORROW_LIMIT.toNanos());
  }

  /** For a caller that has waited in vain for a look-up that it submitted. */
  public void lookUpTimedOut() {
    availability.failed();
  }

  /** For work that is late, but may only be slow. A probe finds out whether we are available. */
  public void checkAvailability() {
    availability.check();
  }

  /** False while the application's pool has no connection. We then keep and open none either. */
  public boolean areWanted() {
    return sources.get().applicationIsConnected();
  }

  /** Whether none can be had but from the application, for good or since a connect has failed. */
  public boolean areBorrowed() {
    return !sources.get().isExclusive() || isPaused();
  }

  /** Runs work on a connection of ours with another timeout for each read. */
  public static <T extends @Nullable Object> T withReadTimeout(
      Connection own, Duration limit, SqlSupplier<T> work) throws SQLException {
    OptionalInt before = setReadTimeout(own, limit);
    try {
      return work.get();
    } finally {
      if (before.isPresent() && !own.isClosed()) {
        setReadTimeout(own, Duration.ofMillis(before.getAsInt()));
      }
    }
  }

  /** Returns the earlier timeout in milliseconds, or nothing if the driver has no such timeout. */
  private static OptionalInt setReadTimeout(Connection own, Duration limit) throws SQLException {
    try {
      int before = own.getNetworkTimeout();
      own.setNetworkTimeout(Runnable::run, (int) Math.min(limit.toMillis(), Integer.MAX_VALUE));
      return OptionalInt.of(before);
    } catch (SQLFeatureNotSupportedException | AbstractMethodError unsupported) {
      return OptionalInt.empty();
    }
  }

  /**
   * Executes a statement that may take long. If we close meanwhile, it is cancelled, because the
   * server would go on with it after its connection has gone.
   */
  public <T> T executeLong(Statement statement, SqlSupplier<T> execution) throws SQLException {
    longStatements.add(statement);
    try {
      if (closed) {
        throw unavailable();
      }
      return execution.get();
    } finally {
      longStatements.remove(statement);
    }
  }

  /** Blocks while the network is silent. */
  public static void cancel(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException e) {
      Log.write(Level.DEBUG, "Could not cancel a statement of ours: " + Log.codeOf(e));
    }
  }

  /** Runs work that the application asked for, and fails as a statement does. */
  public <T> T await(Lane lane, Duration limit, SqlFunction<Connection, T> work)
      throws SQLException {
    return Futures.awaitOrFail(submit(lane, work), limit);
  }

  public <T extends @Nullable Object> CompletableFuture<T> submit(
      Lane lane, SqlFunction<Connection, T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Runnable task =
        () -> {
          try {
            if (!result.isDone()) {
              result.complete(withConnection(lane, work));
            }
          } catch (SQLException | RuntimeException e) {
            result.completeExceptionally(e);
          }
        };
    if (!schedule(lane, task, Duration.ZERO)) {
      result.completeExceptionally(unavailable());
    }
    return result;
  }

  /** Runs a task that may call {@link #withConnection}. Returns false once this is closed. */
  public boolean schedule(Lane lane, Runnable task, Duration delay) {
    Worker worker =
        workers.computeIfAbsent(
            lane, key -> Worker.forOwnConnections("jdbc-governor-" + Words.of(key)));
    if (stopped.contains(lane)) {
      worker.stop();
    }
    return worker.schedule(task, delay);
  }

  /** Only for the lane's own thread. */
  public <T extends @Nullable Object> T withConnection(Lane lane, SqlFunction<Connection, T> work)
      throws SQLException {
    IdleConnection reused = lane == Lane.VIEWS ? null : idleConnection.getAndSet(null);
    if (reused != null) {
      long start = System.nanoTime();
      try {
        return runAndKeep(reused.source(), reused.connection(), lane, work);
      } catch (SQLException e) {
        if (!reused.connection().isClosed()) {
          throw e;
        }
        // The server or the network ended it while it was idle.
        if (System.nanoTime() - start >= timeout.toNanos() && !closed) {
          Log.sometimes(
              Level.WARNING,
              idleConnection,
              () -> "The governor's own connection has stopped answering. It opens another.");
        }
      }
    }
    ConnectionSource source = sources.get();
    // The last ANALYZE may come after the pool has closed, but must not fill that pool again.
    boolean wanted = source.applicationIsConnected();
    if (closed || !(wanted || (source.isExclusive() && !stopped.isEmpty()))) {
      throw unavailable();
    }
    ConnectionSource pool = source.isExclusive() ? source.fallback() : source;
    Connection own = source.isExclusive() && !isPaused() ? open(source) : null;
    if (own != null) {
      return runAndKeep(source, own, lane, work);
    }
    if (pool == null || !wanted || lane == Lane.VIEWS) {
      throw unavailable();
    }
    Connection borrowed = borrow(pool, lane);
    try {
      return withReadTimeout(borrowed, timeout, () -> work.apply(borrowed));
    } finally {
      Connector.release(pool, borrowed);
    }
  }

  /**
   * Gives work that is due a moment to finish; after that no thread or connection is left.
   *
   * @param afterLookups may schedule last maintenance
   */
  public void close(Runnable afterLookups) {
    // The application must not wait for work that is stuck.
    if (!isAvailable()) {
      abortAll();
    }
    stop(Lane.LOOKUPS);
    afterLookups.run();
    stop(Lane.MAINTENANCE);
    stop(Lane.VIEWS);
    abortAll();
    workers.values().forEach(worker -> worker.awaitEnd(GRACE_AT_CLOSE));
    closeIdleConnection();
  }

  private void abortAll() {
    closed = true;
    connector.close();
    if (!longStatements.isEmpty()) {
      schedule(Lane.WATCH, () -> longStatements.forEach(OwnConnections::cancel), Duration.ZERO);
    }
    stop(Lane.WATCH);
    inUse.forEach(OwnConnections::abort);
  }

  private void stop(Lane lane) {
    stopped.add(lane);
    Worker worker = workers.get(lane);
    if (worker != null) {
      worker.stop();
      worker.awaitEnd(GRACE_AT_CLOSE);
    }
  }

  /** Null if that failed. */
  private @Nullable Connection open(ConnectionSource source) {
    try {
      return connector.open(source);
    } catch (SQLException e) {
      boolean poolServes = source.fallback() != null;
      pause(poolServes ? PAUSE_IF_POOL_SERVES : PAUSE_AFTER_FAILURE);
      if (!poolServes) {
        availability.failed();
      }
      warn(e, poolServes ? "it borrows one from the pool" : "no ANALYZE runs in the background");
      return null;
    }
  }

  private Connection borrow(ConnectionSource pool, Lane lane) throws SQLException {
    if (System.nanoTime() - noBorrowBefore < 0) {
      throw unavailable();
    }
    if (lane == Lane.LOOKUPS) {
      borrowingSince = System.nanoTime();
    }
    try {
      return connector.open(pool);
    } catch (SQLException e) {
      noBorrowBefore = System.nanoTime() + PAUSE_AFTER_FAILURE.toNanos();
      availability.failed();
      warn(e, "no ANALYZE runs in the background");
      throw e;
    } finally {
      if (lane == Lane.LOOKUPS) {
        borrowingSince = null;
      }
    }
  }

  private void warn(SQLException failure, String meanwhile) {
    if (closed) {
      return;
    }
    Log.sometimes(
        Level.WARNING,
        this,
        () ->
            "The governor could not open a connection of its own ("
                + Log.codeOf(failure)
                + "). Until it can, "
                + meanwhile
                + ".");
  }

  private Duration timeRoundTrip() throws SQLException {
    return withConnection(
        Lane.LOOKUPS,
        own -> {
          long start = System.nanoTime();
          Queries.execute(own, "SELECT 1");
          return Duration.ofNanos(System.nanoTime() - start);
        });
  }

  private <T extends @Nullable Object> T runAndKeep(
      ConnectionSource source, Connection connection, Lane lane, SqlFunction<Connection, T> work)
      throws SQLException {
    boolean usable = false;
    inUse.add(connection);
    lastWanted = System.nanoTime();
    watchLater();
    try {
      setReadTimeout(connection, timeout);
      if (idleLimit == null) {
        idleLimit = areScarce(connection) ? IDLE_LIMIT_IF_SCARCE : IDLE_LIMIT;
      }
      T result = work.apply(connection);
      usable = true;
      return result;
    } catch (SQLException e) {
      usable = connection.isValid(1);
      throw e;
    } finally {
      inUse.remove(connection);
      if (!usable
          || lane == Lane.VIEWS
          || !idleConnection.compareAndSet(
              null, new IdleConnection(source, connection, System.nanoTime()))) {
        Connector.release(source, connection);
      } else if (closed) {
        closeIdleConnection();
      } else {
        watchLater();
      }
    }
  }

  private void watchLater() {
    if (watchPending.compareAndSet(false, true)) {
      schedule(Lane.LOOKUPS, this::watch, WATCH_INTERVAL);
    }
  }

  /** Closes what has been idle for long, and all of ours once the pool has no connection left. */
  private void watch() {
    watchPending.set(false);
    long now = System.nanoTime();
    boolean wanted = areWanted();
    if (wanted) {
      lastWanted = now;
    } else if (now - lastWanted > GRACE_AT_CLOSE.toNanos()) {
      longStatements.forEach(OwnConnections::cancel);
      inUse.forEach(OwnConnections::abort);
    }
    IdleConnection idle = idleConnection.get();
    if (idle != null
        && (!wanted || now - idle.since() >= idleLimit().toNanos())
        && idleConnection.compareAndSet(idle, null)) {
      Connector.release(idle.source(), idle.connection());
    }
    if (idleConnection.get() != null || !inUse.isEmpty()) {
      watchLater();
    }
  }

  private void closeIdleConnection() {
    IdleConnection idle = idleConnection.getAndSet(null);
    if (idle != null) {
      Connector.release(idle.source(), idle.connection());
    }
  }

  private boolean areScarce(Connection connection) {
    try {
      return areScarce.apply(connection);
    } catch (SQLException cannotTell) {
      return false;
    }
  }

  private Duration idleLimit() {
    return Objects.requireNonNullElse(idleLimit, IDLE_LIMIT);
  }

  private void pause(Duration length) {
    noConnectBefore = System.nanoTime() + length.toNanos();
  }

  private boolean isPaused() {
    return System.nanoTime() - noConnectBefore < 0;
  }

  private static void abort(Connection connection) {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      Log.write(Level.DEBUG, "Could not abort a connection of ours: " + Log.codeOf(e));
    }
  }

  private static SQLException unavailable() {
    return new SQLTransientConnectionException(
        "The governor's own connection to the database is not available", "08001");
  }
}
