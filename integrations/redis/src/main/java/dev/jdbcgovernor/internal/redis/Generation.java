package dev.jdbcgovernor.internal.redis;

import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * The time from one join until the member loses its lease or its connections. Each join has a
 * higher number.
 */
final class Generation {
  private final RedisConnections connections;
  private final long number;
  private final Runnable onEnd;
  private volatile long renewedAt = System.nanoTime();
  private volatile boolean over;
  private volatile @Nullable Throwable failure;

  Generation(RedisConnections connections, long number, Runnable onEnd) {
    this.connections = connections;
    this.number = number;
    this.onEnd = onEnd;
  }

  RedisConnections connections() {
    return connections;
  }

  long number() {
    return number;
  }

  /**
   * @param sent when the renewal left this JVM, which is before Redis began to count
   */
  void renewedAt(long sent) {
    renewedAt = sent;
  }

  /** Also true in a JVM that wakes from a long pause, before Redis has told it so. */
  boolean isOver() {
    return over || System.nanoTime() - renewedAt >= Heartbeat.LEASE.toNanos();
  }

  /** Makes the member fall back to its local share, and join again on new connections. */
  void fail(Throwable cause) {
    if (!over) {
      failure = cause;
      end();
    }
  }

  void throwIfFailed() throws ExecutionException {
    if (failure != null) {
      throw new ExecutionException(failure);
    }
  }

  /** Makes the member join again. */
  void end() {
    if (!over) {
      over = true;
      onEnd.run();
    }
  }
}
