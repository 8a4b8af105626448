package dev.jdbcgovernor.internal.admission;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says when a queue has a slot for a statement: this JVM alone, or a fleet. A source belongs to one
 * {@link QueueState}, and is called under the queue's lock.
 */
sealed interface SlotSource permits LocalSlots, DistributedSlots {
  /** Takes a slot for the newcomer, if it is known at once that one is free. */
  boolean tryTake(Permit newcomer);

  /** For a newcomer that found no free slot: makes it a waiter, admits it or refuses it. */
  void request(Permit newcomer);

  /**
   * Gives the slots that are free to waiters. Call it whenever a waiter may have become able to
   * run.
   */
  void admitWaiters();

  /** Says whether a loan can be made at once, and charges it to the rate. */
  boolean approveLoan(Permit holder, Permit borrower, LoanReason reason);

  /** Lends the slot of an idle holder to whoever is next, and says whether it did. */
  boolean lendToNextWaiter(Permit holder);

  /** Becomes the queue's source. The former source had not yet answered these waiters. */
  void takeOver(List<Permit> unanswered);

  /** The waiter has left without a slot. */
  void withdrawn(Permit waiter);

  /** The permit has become a holder, by whatever means. */
  default void started(Permit holder) {}

  /** The first permit of a chain has ended. The successor, if there is one, keeps the slot. */
  default void ended(Permit holder, @Nullable Permit successor) {}

  /** Whether it is not yet known if this waiter has to wait at all. */
  default boolean owesAnswer(Permit waiter) {
    return false;
  }

  /** Whether the holder's slot is lent, or on offer, through the fleet. */
  default boolean hasOffered(Permit holder) {
    return false;
  }

  /** Whether a thread in another JVM may be at work on the holder's slot. */
  default boolean sharesWithOtherMember(Permit holder) {
    return false;
  }

  /** Asks the holders in other JVMs for a loan. */
  default void requestLoan(Permit waiter, WaiterLocks locks) {}

  /** Lets a waiter do the source's timed work, and returns the nanoseconds until more is due. */
  default long poll(Permit waiter) {
    return Long.MAX_VALUE;
  }

  /** What a refusal's message says about the source. */
  default String describe() {
    return "";
  }
}
