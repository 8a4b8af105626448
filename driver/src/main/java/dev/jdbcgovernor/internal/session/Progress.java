package dev.jdbcgovernor.internal.session;

import dev.jdbcgovernor.internal.queue.Ticket;
import dev.jdbcgovernor.internal.util.SqlRunnable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * How far an execution has come, and so who can cancel it.
 *
 * <p>Drivers cancel whatever their connection is running when the request arrives. So our request
 * is announced before the stage is read, and the application's thread looks for one after it has
 * left the driver: either the request is not sent, or the thread waits until it has been.
 */
abstract class Progress {
  private enum Stage {
    /** No driver has it yet, so only we can cancel it. */
    ARRIVED,
    CANCELLED,
    IN_DRIVER,
    ENDED
  }

  private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(10);
  private static final AtomicReferenceFieldUpdater<Progress, Stage> STAGE =
      AtomicReferenceFieldUpdater.newUpdater(Progress.class, Stage.class, "stage");
  private static final AtomicReferenceFieldUpdater<Progress, @Nullable Thread> CANCELLER =
      AtomicReferenceFieldUpdater.newUpdater(Progress.class, Thread.class, "canceller");

  /** Its place in line, while it waits. */
  volatile @Nullable Ticket waiting;

  /** Why the governor has cancelled it, if it has. */
  volatile @Nullable Stop stopped;

  private volatile Stage stage = Stage.ARRIVED;
  private volatile @Nullable Thread canceller;

  public final boolean isWaiting() {
    return waiting != null;
  }

  public final @Nullable Ticket placeInLine() {
    return waiting;
  }

  public final void requireNotStopped() throws SQLException {
    Stop reason = stopped;
    if (reason != null) {
      throw reason.toSqlException();
    }
  }

  /** Returns what the application is to see of a driver's error. */
  public final SQLException explain(SQLException failure) {
    Stop reason = stopped;
    return reason == null ? failure : reason.explain(failure);
  }

  /** Takes it back from a driver that did not run it. */
  public final void takeBack() {
    STAGE.compareAndSet(this, Stage.IN_DRIVER, stopped != null ? Stage.CANCELLED : Stage.ARRIVED);
    awaitCancel();
  }

  /** For the thread that has just left the driver. */
  public final void awaitCancel() {
    if (canceller == null) {
      return;
    }
    long start = System.nanoTime();
    while (canceller != null && System.nanoTime() - start < CANCEL_PATIENCE.toNanos()) {
      LockSupport.parkNanos(100_000);
    }
  }

  final boolean isCancelled() {
    return stage == Stage.CANCELLED;
  }

  final boolean isInDriver() {
    return stage == Stage.IN_DRIVER;
  }

  final boolean hasEnded() {
    return stage == Stage.ENDED;
  }

  /** Returns false if it has been cancelled. */
  final boolean enterDriver() {
    return isInDriver() || STAGE.compareAndSet(this, Stage.ARRIVED, Stage.IN_DRIVER);
  }

  /** Returns false if it had ended before. */
  final boolean markEnded() {
    boolean first = STAGE.getAndSet(this, Stage.ENDED) != Stage.ENDED;
    awaitCancel();
    return first;
  }

  /** Returns whether no driver had it yet. */
  final boolean cancelIfNotInDriver() {
    if (!STAGE.compareAndSet(this, Stage.ARRIVED, Stage.CANCELLED) && !isCancelled()) {
      return false;
    }
    Ticket inLine = waiting;
    if (inLine != null) {
      inLine.cancel();
    }
    return true;
  }

  /** Keeps the connection from going on while the driver is asked to cancel. */
  final void cancelIfInDriver(SqlRunnable request) throws SQLException {
    if (CANCELLER.compareAndSet(this, null, Thread.currentThread())) {
      try {
        if (isInDriver()) {
          request.run();
        }
      } finally {
        canceller = null;
      }
    }
  }
}
