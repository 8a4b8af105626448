package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.util.SqlRunnable;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The governor's request to cancel one execution.
 *
 * <p>A driver cancels whatever its connection is running when the request arrives, which could be
 * the application's next statement. So a request is published before the execution's stage is read,
 * and the application's thread looks for one after it has left the driver. Either the request is
 * not sent, or that thread waits until it has been.
 */
final class Cancellation {
  private static final long MAX_WAIT_SECONDS = 10;

  private final CancelReason reason;
  private final ReentrantLock sending = new ReentrantLock();

  Cancellation(CancelReason reason) {
    this.reason = reason;
  }

  CancelReason reason() {
    return reason;
  }

  /** Does nothing if another thread is already sending. */
  void send(SqlRunnable request) throws SQLException {
    if (sending.tryLock()) {
      try {
        request.run();
      } finally {
        sending.unlock();
      }
    }
  }

  void awaitSent() {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(MAX_WAIT_SECONDS);
    // Polling leaves the thread's interrupt flag alone, and the wait is rare and short.
    while (sending.isLocked() && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(100_000);
    }
  }
}
