package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.fleet.LoanRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The locks and slots that a waiting thread holds, on all its connections. Close it after the wait.
 */
public interface WaiterLocks extends AutoCloseable {
  /** What the database says of a slot holder. */
  enum Blockage {
    NOT_BLOCKED,
    /** By this thread, directly or through other sessions. */
    BY_THIS_WAITER,
    /** By a thread that waits in another queue, which may in turn need this queue to move. */
    BY_WAITER_ELSEWHERE,
    BY_OTHERS,
    /** The database cannot be asked, but another thread has written what the holder writes. */
    PERHAPS_BY_OTHERS,
    /** It is blocked, but the database does not say by whom. */
    BY_UNKNOWN,
    /** The database cannot be asked. */
    UNKNOWN
  }

  /** Whether it has a slot of some queue, such as that of an open cursor. */
  boolean holdsSlot();

  boolean mayHoldLock();

  default boolean mayBlockHolder() {
    return holdsSlot() || mayHoldLock();
  }

  /** Its database sessions that hold something, so that another JVM can compare them. */
  default List<LoanRequest.Locker> lockers() {
    return List.of();
  }

  /** Asks the database about each holder. It never fails, and takes a bounded time. */
  List<Blockage> ask(List<Permit> holders);

  /** Whether the holder writes or locks something that this thread wrote or locked. */
  boolean conflictsWith(Permit holder);

  /** A holder that this thread's open transaction has already been seen to block. */
  default @Nullable Permit knownBlockedHolder() {
    return null;
  }

  default void rememberBlockedHolder(Permit holder) {}

  @Override
  default void close() {}
}
