package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlRunnable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * How far an execution has come, and so who can cancel it.
 *
 * <p>Drivers cancel whatever their connection is running when the request arrives. So our request
 * is announced before the stage is read, and the application's thread looks for one after it has
 * left the driver: either the request is not sent, or the thread waits until it has been.
 */
abstract class Progress extends ExecutionTimer {
  /** No driver has it yet, so only we can cancel it. It is zero, which spares a volatile write. */
  private static final byte ARRIVED = 0;

  private static final byte CANCELLED = 1;
  private static final byte IN_DRIVER = 2;

  private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(10);
  private static final VarHandle STAGE =
      Reflection.field(MethodHandles.lookup(), "stage", byte.class);

  private volatile byte stage;

  Progress(Plan plan, long now, boolean exact) {
    super(plan, now, exact);
  }

  public final boolean isWaiting() {
    return placeInLine() != null;
  }

  public final @Nullable Permit placeInLine() {
    return known().waiting;
  }

  public final void requireNotStopped() throws SQLException {
    CancelReason reason = known().stopped;
    if (reason != null) {
      throw reason.toSqlException();
    }
  }

  /** Returns what the application is to see of a driver's error. */
  public final SQLException explain(SQLException failure) {
    CancelReason reason = known().stopped;
    return reason == null ? failure : reason.explain(failure);
  }

  /** Takes it back from a driver that did not run it. */
  public final void takeBack() {
    STAGE.compareAndSet(this, IN_DRIVER, known().stopped != null ? CANCELLED : ARRIVED);
    awaitCancel();
  }

  /** For the thread that has just left the driver. */
  public final void awaitCancel() {
    AtomicBoolean beingCancelled = known().beingCancelled;
    if (!beingCancelled.get()) {
      return;
    }
    long start = System.nanoTime();
    while (beingCancelled.get() && System.nanoTime() - start < CANCEL_PATIENCE.toNanos()) {
      LockSupport.parkNanos(100_000);
    }
  }

  final boolean isCancelled() {
    return stage == CANCELLED;
  }

  final boolean isInDriver() {
    return stage == IN_DRIVER && !hasEnded();
  }

  /** It must turn true by a volatile write, which {@link #awaitCancel} follows. */
  abstract boolean hasEnded();

  /** Returns false if it has been cancelled. */
  final boolean enterDriver() {
    return stage == IN_DRIVER || STAGE.compareAndSet(this, ARRIVED, IN_DRIVER);
  }

  /** For one that has nothing to wait for, before any other thread can see it. */
  final void enterDriverUnseen() {
    STAGE.set(this, IN_DRIVER);
  }

  /** Returns whether no driver had it yet. */
  final boolean cancelIfNotInDriver() {
    if (hasEnded() || (!STAGE.compareAndSet(this, ARRIVED, CANCELLED) && !isCancelled())) {
      return false;
    }
    Permit inLine = placeInLine();
    if (inLine != null) {
      inLine.cancel();
    }
    return true;
  }

  /** Keeps the connection from going on while the driver is asked to cancel. */
  final void cancelIfInDriver(SqlRunnable request) throws SQLException {
    AtomicBoolean beingCancelled = details().beingCancelled;
    if (beingCancelled.compareAndSet(false, true)) {
      try {
        if (isInDriver()) {
          request.run();
        }
      } finally {
        beingCancelled.set(false);
      }
    }
  }
}
