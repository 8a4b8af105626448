package dev.jdbcgovernor.internal.execution;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The governor's request to cancel one execution.
 *
 * <p>A driver cancels whatever its connection is running when the request arrives, which could be
 * the application's next statement. So a request is published before the execution's stage is read,
 * and the application's thread looks for one after it has left the driver. Either the request is
 * not sent, or that thread waits until it has been.
 */
final class Cancellation {
  /** A cancel that has had no effect after this long will have none: the network is silent. */
  private static final Duration ABORT_AFTER = Duration.ofSeconds(5);

  private static final long MAX_WAIT_SECONDS = 10;

  private final Execution execution;
  private final CancelReason reason;
  private final AtomicBoolean tried = new AtomicBoolean();
  private final ReentrantLock sending = new ReentrantLock();
  private final ReentrantLock aborting = new ReentrantLock();

  @GuardedBy("this")
  private @Nullable Worker aborter;

  private volatile boolean aborted;

  Cancellation(Execution execution, CancelReason reason) {
    this.execution = execution;
    this.reason = reason;
  }

  CancelReason reason() {
    return reason;
  }

  /** Cancels the execution wherever it is. It may be called again, if that had no effect. */
  void carryOut() throws SQLException {
    boolean repeated = tried.getAndSet(true);
    if (execution.cancelIfNotInDriver()) {
      return;
    }
    execution.cancelWait();
    if (execution.isInDriver()) {
      abortUnlessEnded();
    }
    send(repeated);
    // During a fetch the database is still at work, and the failing fetch ends the execution.
    if (execution.hasIdleCursor()) {
      execution.end(reason.toSqlException());
    }
  }

  /** Does nothing if another thread is already sending. */
  private void send(boolean repeated) throws SQLException {
    if (sending.tryLock()) {
      try {
        ExecutionTarget target = execution.target();
        // Between the fetches of a cursor, its connection may be running something else.
        if (execution.isInDriver()
            && execution.waitingWith() == null
            && (!execution.hasIdleCursor() || target.kind() == ExecutionTarget.Kind.COPY)) {
          target.cancelInDriver(repeated || execution.cursor() != null);
        }
      } finally {
        sending.unlock();
      }
    }
  }

  /**
   * The abort has a thread of its own, because both a cancel and an abort can hang in the driver.
   */
  private synchronized void abortUnlessEnded() {
    if (aborter == null) {
      aborter = Worker.shortLived("jdbc-governor-abort");
      aborter.schedule(this::abort, ABORT_AFTER);
    }
    if (execution.hasEnded()) {
      aborter.stop();
    }
  }

  synchronized void executionEnded() {
    if (aborter != null) {
      aborter.stop();
    }
  }

  private void abort() {
    // The application's thread waits for this lock before it gives its connection to anyone else.
    aborting.lock();
    try {
      if (execution.isInDriver()) {
        Log.write(
            Level.WARNING,
            "Statement "
                + execution.id()
                + " has not ended "
                + ABORT_AFTER.toSeconds()
                + " s after it was cancelled, so its connection is aborted");
        aborted = true;
        execution.target().abortInDriver();
      }
    } catch (SQLException e) {
      aborted = false;
      Log.write(Level.WARNING, "The driver did not abort the connection (" + Log.codeOf(e) + ")");
    } finally {
      aborting.unlock();
    }
  }

  /** Once the connection is aborted, a cancel that is still on its way can hit nothing else. */
  void awaitSent() {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(MAX_WAIT_SECONDS);
    // Polling leaves the thread's interrupt flag alone, and the wait is rare and short.
    while ((aborting.isLocked() || (sending.isLocked() && !aborted))
        && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(100_000);
    }
  }
}
