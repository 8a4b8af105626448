package dev.jdbcgovernor.internal.database;

import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.util.Futures;
import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;

/**
 * Opens a connection within a time limit, whatever timeouts the driver or the pool has. JDBC cannot
 * end an attempt, so each has a thread of its own, which closes a connection that comes too late.
 */
final class Connector {
  /** This bounds the threads that a driver without any timeout can keep. */
  private static final int MAX_ATTEMPTS = 8;

  private final Semaphore attempts = new Semaphore(MAX_ATTEMPTS);
  private final Queue<CompletableFuture<Connection>> pending = new ConcurrentLinkedQueue<>();
  private final Duration limit;
  private volatile boolean closed;

  Connector(Duration limit) {
    this.limit = limit;
  }

  Connection open(ConnectionSource source) throws SQLException {
    if (!attempts.tryAcquire()) {
      throw timedOut();
    }
    CompletableFuture<Connection> result = new CompletableFuture<>();
    pending.add(result);
    if (closed) {
      close();
    }
    Worker worker = Worker.forOwnConnections("jdbc-governor-connect");
    worker.schedule(() -> attempt(source, result), Duration.ZERO);
    worker.stop();
    while (true) {
      try {
        Connection connection = Futures.await(result, limit);
        worker.awaitEnd(limit);
        return connection;
      } catch (TimeoutException e) {
        // If the connection has come just now, this does nothing, and the next turn returns it.
        result.completeExceptionally(timedOut());
      }
    }
  }

  /** Ends every wait for a connection, now and later. */
  void close() {
    closed = true;
    pending.forEach(result -> result.completeExceptionally(timedOut()));
  }

  static void release(ConnectionSource source, Connection connection) {
    try {
      source.close(connection);
    } catch (SQLException e) {
      Log.write(Level.DEBUG, "Could not close a connection of ours: " + Log.codeOf(e));
    }
  }

  private void attempt(ConnectionSource source, CompletableFuture<Connection> result) {
    try {
      Connection connection = result.isDone() ? null : source.open();
      if (connection != null && !result.complete(connection)) {
        release(source, connection);
      }
    } catch (SQLException | RuntimeException e) {
      result.completeExceptionally(e);
    } finally {
      pending.removeIf(each -> each == result);
      attempts.release();
    }
  }

  private SQLException timedOut() {
    return new SQLTransientConnectionException(
        "The governor got no connection of its own within " + limit.toMillis() + " ms", "08001");
  }
}
