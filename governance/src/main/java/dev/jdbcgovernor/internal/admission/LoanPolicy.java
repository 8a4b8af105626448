package dev.jdbcgovernor.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.WaiterLocks.Blockage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a holder that is not at work lends its slot. It is the same for a waiter in this JVM
 * and for one in another JVM of the fleet.
 *
 * <p>The database cannot see our queues, so it cannot break a deadlock that runs through one. Every
 * such deadlock has a holder that waits: for a lock, for the pool or for another thread. Lending
 * that holder's slot ends the deadlock, and puts no more statements to work than the limit allows.
 */
final class LoanPolicy {
  /** How long a holder must be idle, or a queue stand still, before a deadlock is assumed. */
  private static final long DEADLOCK_DELAY = TimeUnit.SECONDS.toNanos(10);

  /** A cursor that once waited for another thread is likely to do so for every row. */
  private static final long REPEATED_IDLE_DELAY = TimeUnit.MILLISECONDS.toNanos(100);

  /** A pool that has a connection, or can open one, answers sooner. */
  private static final long POOL_DELAY = TimeUnit.MILLISECONDS.toNanos(50);

  /** For a holder that is certainly blocked, where nothing says that this waiter is the cause. */
  private static final long UNKNOWN_BLOCKER_DELAY = TimeUnit.SECONDS.toNanos(1);

  /** A waiter that asks for a loan. */
  interface Borrower {
    WaiterLocks locks();

    default boolean isWaiting() {
      return true;
    }

    /** How long its queue has admitted no waiter. */
    long stalledFor(QueueState state);

    /** Whether the holder is the waiter's own thread or connection. */
    boolean owns(Permit holder);

    /** Makes the loan, and says whether it could. */
    boolean borrow(QueueState state, Permit holder, LoanReason reason);

    /** Lends the slot of a holder that waits for its pool to a waiter that can run at once. */
    boolean lendToWaiterWithConnection(QueueState state, Permit holder);
  }

  private LoanPolicy() {}

  /**
   * Makes the loans that are due. Call it without the queue's lock, since it may ask the database.
   *
   * @param mayAskDatabase false if the waiter has asked only a moment ago
   */
  static void seekLoan(AdmissionQueue queue, Borrower borrower, boolean mayAskDatabase) {
    List<Permit> suspects =
        queue.compute(
            state -> {
              List<Permit> working = lendWithoutAsking(state, borrower);
              return mayAskDatabase && isWorthAsking(state, borrower, working)
                  ? working
                  : List.of();
            });
    if (!suspects.isEmpty()) {
      List<Blockage> answers = borrower.locks().ask(suspects);
      queue.update(state -> lendFromBlocked(state, borrower, suspects, answers));
    }
  }

  /** A thread or connection must never wait for itself. */
  static boolean lendOwnSlot(QueueState state, Permit borrower) {
    Permit own = ownHolderOf(state, borrower);
    return own != null && state.lend(own, borrower, LoanReason.SELF);
  }

  static @Nullable Permit ownHolderOf(QueueState state, Permit borrower) {
    for (Permit holder : state.holders()) {
      if (isOwn(holder, borrower) && state.canLend(holder)) {
        return holder;
      }
    }
    return null;
  }

  static boolean isOwn(Permit holder, Permit waiter) {
    return holder.borrower == null
        && (holder.thread == waiter.thread || (holder.client == waiter.client && holder.isIdle()));
  }

  static void lendIfLongIdle(QueueState state, Permit holder) {
    long delay = holder.hasLentWhileIdle ? REPEATED_IDLE_DELAY : DEADLOCK_DELAY;
    if (state.canLend(holder) && holder.unchangedFor(state.now()) >= delay && holder.isIdle()) {
      holder.hasLentWhileIdle |= state.source().lendToNextWaiter(holder);
    }
  }

  /**
   * Returns the holders that are inside a driver call, or none if the borrower has got its loan.
   */
  private static List<Permit> lendWithoutAsking(QueueState state, Borrower borrower) {
    // Locks last until the transaction ends, so a holder that it once blocked is still blocked.
    Permit blocked = borrower.locks().knownBlockedHolder();
    List<Permit> holders = state.holders();
    if (holders.contains(blocked)
        && borrower.borrow(state, requireNonNull(blocked), LoanReason.LOCK)) {
      return List.of();
    }
    List<Permit> working = new ArrayList<>();
    for (Permit holder : holders) {
      if (borrower.owns(holder)) {
        if (borrower.borrow(state, holder, LoanReason.SELF)) {
          return List.of();
        }
      } else if (holder.isIdle()) {
        // Each of the two threads has a cursor in the queue where the other waits.
        if (borrower.locks().holdsSlot()
            && holder.client.threadIsWaiting()
            && borrower.borrow(state, holder, LoanReason.IDLE)) {
          return List.of();
        }
        lendIfLongIdle(state, holder);
      } else if (holder.withoutConnection) {
        // The holder gives its slot up for good, so that the two never run at the same time.
        if (holder.unchangedFor(state.now()) >= POOL_DELAY
            && borrower.lendToWaiterWithConnection(state, holder)) {
          state.release(holder);
        }
      } else {
        // Holders that have lent are known to be blocked, so the database is asked about them
        // first.
        working.add(state.canLend(holder) ? working.size() : 0, holder);
      }
    }
    return borrower.isWaiting() ? working : List.of();
  }

  /**
   * A waiter that can block nobody asks only once in a while, and only in a queue that is stuck.
   */
  private static boolean isWorthAsking(QueueState state, Borrower borrower, List<Permit> working) {
    return working.stream().anyMatch(state::canLend)
        && (borrower.locks().mayBlockHolder()
            || working.stream().anyMatch(holder -> holder.longBlocked)
            || (borrower.stalledFor(state) >= DEADLOCK_DELAY
                && state.isStallCheckDue(UNKNOWN_BLOCKER_DELAY)));
  }

  private static void lendFromBlocked(
      QueueState state, Borrower borrower, List<Permit> holders, List<Blockage> answers) {
    long stalled = borrower.stalledFor(state);
    for (int i = 0; i < holders.size(); i++) {
      Permit holder = holders.get(i);
      LoanReason reason = reasonToLend(holder, answers.get(i), borrower.locks(), stalled);
      if (reason != null && borrower.borrow(state, holder, reason)) {
        if (answers.get(i) == Blockage.BY_THIS_WAITER) {
          borrower.locks().rememberBlockedHolder(holder);
        } else if (stalled >= UNKNOWN_BLOCKER_DELAY) {
          holder.longBlocked = true;
        }
        return;
      }
    }
  }

  /** Null if the holder, which is inside a driver call, owes the waiter no loan. */
  private static @Nullable LoanReason reasonToLend(
      Permit holder, Blockage blockage, WaiterLocks waiter, long stalled) {
    return switch (blockage) {
      case NOT_BLOCKED -> null;
      case BY_THIS_WAITER, BY_WAITER_ELSEWHERE -> LoanReason.LOCK;
      // The lock's owner may be waiting for this waiter in the application's own code.
      case BY_OTHERS -> stalled >= DEADLOCK_DELAY || holder.longBlocked ? LoanReason.LOCK : null;
      case BY_UNKNOWN ->
          stalled >= UNKNOWN_BLOCKER_DELAY || holder.longBlocked || waiter.conflictsWith(holder)
              ? LoanReason.LOCK
              : null;
      case UNKNOWN -> {
        if (waiter.conflictsWith(holder)) {
          yield LoanReason.LOCK;
        }
        yield stalled >= DEADLOCK_DELAY && waiter.mayHoldLock() ? LoanReason.LAST_RESORT : null;
      }
    };
  }
}
