package dev.jdbcgovernor.internal.admission;

import java.util.Collections;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Slots that a statement can take and release without the queue's lock.
 *
 * <p>While nobody waits, the queue takes free slots from its counter and opens a cell for each. One
 * compare-and-set puts a permit into an open cell, and another takes it out. Before the queue looks
 * at its state, it closes all cells and lists the permits that it finds as ordinary holders. So the
 * rest of the queue never sees this class, and nobody can overtake a waiter.
 */
final class FastPath {
  /** Statements beyond this many at once take the lock. */
  private static final int MAX_CELLS = 128;

  private static final Object CLOSED = new Object();

  /** A cell is closed, has a permit, or is null while its slot is free. */
  private final AtomicReferenceArray<@Nullable Object> cells =
      new AtomicReferenceArray<>(Collections.nCopies(MAX_CELLS, CLOSED).toArray());

  /** The cells below this index are open. Only the holder of the queue's lock changes it. */
  private volatile int open;

  boolean tryTake(Permit permit) {
    for (int i = 0, end = open; i < end; i++) {
      permit.cell = i;
      if (cells.getPlain(i) == null && cells.compareAndSet(i, null, permit)) {
        return true;
      }
    }
    return false;
  }

  /** Returns false if the permit is not in a cell, or no longer. */
  boolean tryRelease(Permit permit) {
    return cells.compareAndSet(permit.cell, permit, null);
  }

  /** Opens a cell for each slot that the state can spare. */
  void open(QueueState state) {
    for (int i = open; i < MAX_CELLS && state.tryReserve(); i++) {
      cells.set(i, null);
      open = i + 1;
    }
  }

  /** Hands every slot back to the state, with the permit that has it. */
  void close(QueueState state) {
    for (int i = open - 1; i >= 0; i--) {
      open = i;
      state.endReservation((Permit) cells.getAndSet(i, CLOSED));
    }
  }
}
