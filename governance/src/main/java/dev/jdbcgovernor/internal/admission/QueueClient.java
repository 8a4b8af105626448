package dev.jdbcgovernor.internal.admission;

import org.jspecify.annotations.Nullable;

/** A connection or a scope, as the queues see it. */
public interface QueueClient {
  /** Null where no pool is known to own the connection. */
  @Nullable PoolUsage pool();

  /** Null unless it holds a connection that has passed a pool gate. */
  default @Nullable Borrow borrow() {
    return null;
  }

  /** Whether a transaction is open on the server. */
  boolean inTransaction();

  boolean holdsConnection();

  /** Whether {@link #giveBackConnection} is likely to succeed now. */
  default boolean canGiveBackConnection() {
    return false;
  }

  /** Returns the connection to its pool for the time of a wait, and says whether it could. */
  default boolean giveBackConnection() {
    return false;
  }

  /** Whether the thread that last used this client now waits in a queue. */
  boolean threadIsWaiting();

  /** Finds what the calling thread holds, as it begins to wait. */
  WaiterLocks beginWait(AdmissionQueue queue);
}
