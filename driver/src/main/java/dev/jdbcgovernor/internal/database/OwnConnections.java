package dev.jdbcgovernor.internal.database;

import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.util.Futures;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.util.Words;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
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
 * that a slow ANALYZE holds up no look-up.
 */
public final class OwnConnections {
  private static final Duration IDLE_LIMIT = Duration.ofSeconds(10);
  private static final Duration IDLE_LIMIT_IF_SCARCE = Duration.ofMillis(200);
  private static final Duration BORROW_LIMIT = Duration.ofMillis(250);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(3);
  private static final Duration GRACE_AT_CLOSE = Duration.ofSeconds(1);

  /** Each lane has one thread, which runs that lane's work in order. */
  public enum Lane {
    LOOKUPS(Duration.ofSeconds(30)),
    MAINTENANCE(Duration.ofHours(1)),
    /** Runs the application's SQL, so its connection is used once and then closed. */
    VIEWS(Duration.ofHours(1));

    private final Duration networkTimeout;

    Lane(Duration networkTimeout) {
      this.networkTimeout = networkTimeout;
    }
  }

  private record IdleConnection(Connection connection, long since) {}

  private final Supplier<ConnectionSource> sources;
  private final SqlFunction<Connection, Boolean> areScarce;
  private final Map<Lane, Worker> workers = new ConcurrentHashMap<>();
  private final Set<Lane> stopped = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable IdleConnection> idleConnection = new AtomicReference<>();
  private final Set<Connection> inUse = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean idleCheckPending = new AtomicBoolean();
  private volatile long unavailableUntil = System.nanoTime();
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
    this.areScarce = areScarce;
    this.sources = sources;
  }

  /** Runs a look-up and waits for it. After one that hung, the next few fail at once. */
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
        if (System.nanoTime() - deadline > 0) {
          pause();
        }
        if (!isAvailable()) {
          answer.cancel(false);
          throw unavailable();
        }
      }
    }
  }

  /**
   * False for a moment after a failure to connect or a look-up that hung, and while the pool that
   * we borrow from is exhausted.
   */
  public boolean isAvailable() {
    Long since = borrowingSince;
    long now = System.nanoTime();
    return now - unavailableUntil >= 0 && (since == null || now - since < BORROW_LIMIT.toNanos());
  }

  /** Whether they come from the application's own pool. */
  public boolean areBorrowed() {
    return !sources.get().isExclusive();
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
      try {
        return runAndKeep(reused.connection(), lane, work);
      } catch (SQLException e) {
        if (!reused.connection().isClosed()) {
          throw e;
        }
        // The server ended it while it was idle.
      }
    }
    if (closed || System.nanoTime() - unavailableUntil < 0) {
      throw unavailable();
    }
    ConnectionSource source = sources.get();
    Connection connection;
    boolean watched = lane == Lane.LOOKUPS && !source.isExclusive();
    if (watched) {
      borrowingSince = System.nanoTime();
    }
    try {
      connection = open(source);
    } finally {
      if (watched) {
        borrowingSince = null;
      }
    }
    if (source.isExclusive()) {
      return runAndKeep(connection, lane, work);
    }
    try {
      return work.apply(connection);
    } finally {
      source.close(connection);
    }
  }

  /**
   * Gives work that is due a moment to finish; after that no thread or connection is left.
   *
   * @param afterLookups may schedule last maintenance
   */
  public void close(Runnable afterLookups) {
    stop(Lane.LOOKUPS);
    afterLookups.run();
    stop(Lane.MAINTENANCE);
    stop(Lane.VIEWS);
    closed = true;
    inUse.forEach(OwnConnections::abort);
    workers.values().forEach(worker -> worker.awaitEnd(GRACE_AT_CLOSE));
    closeIdleConnection();
  }

  private void stop(Lane lane) {
    stopped.add(lane);
    Worker worker = workers.get(lane);
    if (worker != null) {
      worker.stop();
      worker.awaitEnd(GRACE_AT_CLOSE);
    }
  }

  private Connection open(ConnectionSource source) throws SQLException {
    try {
      return source.open();
    } catch (SQLException e) {
      pause();
      Log.sometimes(
          Level.WARNING,
          this,
          () ->
              "Could not open a connection of the governor's own ("
                  + Log.codeOf(e)
                  + "). Until it can, views are not expanded and no ANALYZE runs.");
      throw e;
    }
  }

  private <T extends @Nullable Object> T runAndKeep(
      Connection connection, Lane lane, SqlFunction<Connection, T> work) throws SQLException {
    boolean usable = false;
    inUse.add(connection);
    try {
      connection.setNetworkTimeout(Runnable::run, (int) lane.networkTimeout.toMillis());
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
              null, new IdleConnection(connection, System.nanoTime()))) {
        closeQuietly(connection);
      } else if (closed) {
        closeIdleConnection();
      } else {
        checkIdlenessLater();
      }
    }
  }

  private void checkIdlenessLater() {
    if (idleCheckPending.compareAndSet(false, true)) {
      schedule(Lane.LOOKUPS, this::closeIfIdle, idleLimit().dividedBy(2));
    }
  }

  private void closeIfIdle() {
    idleCheckPending.set(false);
    IdleConnection idle = idleConnection.get();
    if (idle == null) {
      return;
    }
    if (System.nanoTime() - idle.since() < idleLimit().toNanos()) {
      checkIdlenessLater();
    } else if (idleConnection.compareAndSet(idle, null)) {
      closeQuietly(idle.connection());
    }
  }

  private void closeIdleConnection() {
    IdleConnection idle = idleConnection.getAndSet(null);
    if (idle != null) {
      closeQuietly(idle.connection());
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

  private void pause() {
    unavailableUntil = System.nanoTime() + PAUSE_AFTER_FAILURE.toNanos();
  }

  private static void abort(Connection connection) {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      Log.write(Level.DEBUG, "Could not abort a connection of ours: " + Log.codeOf(e));
    }
  }

  private static void closeQuietly(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      Log.write(Level.DEBUG, "Could not close a connection of ours: " + Log.codeOf(e));
    }
  }

  private static SQLException unavailable() {
    return new SQLTransientConnectionException(
        "The governor's own connection to the database is not available", "08001");
  }
}
