package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * What one JDBC statement holds between the application's calls: the slot of an open cursor, or one
 * that was taken early.
 *
 * <p>Its {@link Execution} is put to rest here, and is ended by whoever takes it out again first.
 */
abstract class SlotKeeper {
  private static final VarHandle RESTING =
      Reflection.field(MethodHandles.lookup(), "resting", Resting.class);

  /**
   * @param cursor false for a slot that was taken before the execution
   */
  private record Resting(
      Execution run, Permit ticket, PhysicalConnection backend, boolean cursor) {}

  Session session;

  private volatile @Nullable Resting resting;

  SlotKeeper(Session session) {
    this.session = session;
  }

  /** Whether the database goes on working while the application reads this result. */
  protected abstract boolean streams(@Nullable Object result);

  protected abstract boolean isCursorClosed();

  /** Returns whether the statement had not reached the driver, which then need not be told. */
  public abstract boolean cancel();

  /** The statement or its connection is closed. */
  public abstract void abandon();

  abstract boolean isAbandoned();

  /** The slot that the statement's cursor holds, if any. */
  public final @Nullable Permit cursorTicket() {
    Resting held = resting;
    return held != null && held.cursor() ? held.ticket() : null;
  }

  /** Frees the slot of a cursor that has ended. */
  public final void cursorEnded(Permit ticket, @Nullable SQLException failure) {
    Resting held = resting;
    if (held != null
        && held.ticket() == ticket
        && (held.run().known().resultsLeft <= 0 || failure != null)) {
      end(held, failure);
    }
  }

  /** Moves on to a statement's next result, which inherits the slot if it streams as well. */
  public final boolean nextResult(SqlSupplier<Boolean> call) throws SQLException {
    Resting held = resting;
    if (held == null || !held.cursor() || !wake(held)) {
      return call.get();
    }
    held.ticket().work();
    try {
      boolean more = call.get();
      finish(held.run(), streams(--held.run().details().resultsLeft > 0 || more));
      return more;
    } catch (SQLException e) {
      held.run().end(e);
      throw held.run().explain(e);
    } catch (RuntimeException | Error e) {
      held.run().end(e);
      throw e;
    }
  }

  final void freeRestingSlot() {
    Resting held = resting;
    if (held != null) {
      end(held, null);
    }
  }

  final boolean isResting() {
    return resting != null;
  }

  final void stopIfResting(Execution run, CancelReason reason) {
    Resting held = resting;
    // During a fetch the database is still at work, and the fetch ends the run.
    if (held != null && held.run() == run && held.ticket().isResting()) {
      end(held, reason.toSqlException());
    }
  }

  final void transactionEnded() {
    Resting held = resting;
    if (held != null
        && held.cursor()
        && (session.dataSource().vendor().streamsEndWithTransaction() || isCursorClosed())) {
      end(held, null);
    }
  }

  /**
   * Hands over the run that was admitted early. The slot of an earlier execution's cursor is freed.
   */
  final @Nullable Execution takeUpRestingSlot() {
    Resting held = resting;
    if (held != null && !held.cursor() && wake(held)) {
      return held.run();
    }
    freeRestingSlot();
    return null;
  }

  final void finish(Execution run, boolean streams) {
    if (streams) {
      putToRest(run, true);
    } else {
      run.end(null);
    }
  }

  final void putToRest(Execution run, boolean cursor) {
    Permit ticket = run.ticket();
    PhysicalConnection backend = session.backend();
    if (ticket == null
        || backend == null
        || !RESTING.compareAndSet(
            this, (Resting) null, new Resting(run, ticket, backend, cursor))) {
      run.end(null);
      return;
    }
    run.unpublish();
    backend.restingSlots.incrementAndGet();
    ticket.rest();
    run.awaitCancel();
    session.track(this);
    if (isAbandoned()) {
      freeRestingSlot();
    }
  }

  private void end(Resting held, @Nullable SQLException failure) {
    if (wake(held)) {
      held.run().end(failure);
    }
  }

  /** Makes the caller the owner of a resting run, unless another thread was quicker. */
  private boolean wake(Resting held) {
    if (!RESTING.compareAndSet(this, held, (Resting) null)) {
      return false;
    }
    held.backend().restingSlots.decrementAndGet();
    session.untrack(this);
    return true;
  }
}
