package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.fleet.LoanRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a waiting thread holds, on all its connections. Closed when the wait ends. */
public interface WaiterLocks extends AutoCloseable {

  /** What the database says of a slot holder. */
  enum Blockage {
    NOT_BLOCKED,
    /** By this thread, directly or down a chain. */
    BY_THIS_WAITER,
    /** By a thread that waits in another queue, which may in turn need this one to move. */
    BY_WAITER_ELSEWHERE,
    BY_OTHERS,
    /** It is blocked, but the database does not say by whom. */
    BY_UNKNOWN,
    /** The database cannot be asked. */
    UNKNOWN
  }

  /** Whether it has a slot of some queue, such as that of an open cursor. */
  boolean holdsSlot();

  boolean mayHoldLock();

  /** Its database sessions that hold something, for another JVM's holders to know. */
  default List<LoanRequest.Locker> lockers() {
    return List.of();
  }

  /** Asks the database about each holder. Never fails, and takes a bounded time. */
  List<Blockage> ask(List<Permit> holders);

  /** Whether the holder writes or locks something that this thread wrote or locked. */
  boolean conflictsWith(Permit holder);

  /** A holder that this thread's open transaction has already been seen to block. */
  default @Nullable Permit knownVictim() {
    return null;
  }

  default void rememberVictim(Permit holder) {}

  @Override
  default void close() {}
}
