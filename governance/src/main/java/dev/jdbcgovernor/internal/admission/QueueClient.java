package dev.jdbcgovernor.internal.admission;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A connection as the queues see it. */
public abstract class QueueClient {
  private static final AtomicIntegerFieldUpdater<QueueClient> TIES =
      AtomicIntegerFieldUpdater.newUpdater(QueueClient.class, "ties");

  private @Nullable PoolUsage pool;

  /** Its tickets that run, or that wait while it holds a connection. */
  @SuppressWarnings("UnusedVariable") // Read through TIES.
  private volatile int ties;

  /**
   * @param pool null for a connection that no pool is known to own
   */
  protected QueueClient(@Nullable PoolUsage pool) {
    this.pool = pool;
  }

  /** Whether a transaction is open on the server. */
  public abstract boolean inTransaction();

  /** False while the real connection is yet to be borrowed. */
  public abstract boolean holdsConnection();

  /** Whether the thread that last used this connection now waits in a queue. */
  public abstract boolean threadIsWaiting();

  /** Has every holder of a {@link Pass}, in any queue, exchange it for a ticket. */
  protected void listHolders() {}

  /** Finds what the calling thread holds, as it begins to wait. */
  public abstract WaiterLocks beginWait(AdmissionQueue queue);

  public final @Nullable PoolUsage pool() {
    return pool;
  }

  final void tie() {
    if (TIES.incrementAndGet(this) == 1 && pool != null) {
      pool.tiedUp.incrementAndGet();
    }
  }

  final void untie() {
    if (TIES.decrementAndGet(this) == 0 && pool != null) {
      pool.tiedUp.decrementAndGet();
    }
  }
}
