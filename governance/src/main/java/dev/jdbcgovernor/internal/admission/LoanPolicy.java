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
 * such deadlock has a holder that waits, and lending that holder's slot ends it. There are two
 * cases:
 *
 * <ul>
 *   <li>A <em>blocked</em> holder cannot work until someone else moves. It may lend, and a borrower
 *       that is blocked too may lend on.
 *   <li>An <em>idle</em> holder may start again at any moment, so its loan is a guess. At most two
 *       threads that are not blocked ever share a slot, and a scope does not lend to a scope.
 * </ul>
 */
final class LoanPolicy {
  /** How long a holder must be idle, or a queue stand still, before a deadlock is assumed. */
  private static final long DEADLOCK_DELAY = TimeUnit.SECONDS.toNanos(10);

  /** A cursor that once waited for another thread is likely to do so for every row. */
  private static final long REPEATED_IDLE_DELAY = TimeUnit.MILLISECONDS.toNanos(100);

  /** A pool that has a connection, or can open one, answers sooner. */
  private static final long POOL_DELAY = TimeUnit.MILLISECONDS.toNanos(50);

  /** For a holder that is blocked by someone who may be waiting for this waiter. */
  private static final long BLOCKED_DELAY = TimeUnit.MILLISECONDS.toNanos(200);

  /**
   * For a holder that is blocked, where the waiter may be the cause, or may run into the same lock.
   */
  private static final long DOUBTFUL_DELAY = TimeUnit.SECONDS.toNanos(1);

  /**
   * Loans of one slot to waiters that do not block it. More would let one lock take the whole pool.
   */
  private static final int MAX_EARLY_LOANS = 2;

  /** How often the waiters that hold no lock or slot may ask the database, taken together. */
  private static final long ASK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(500);

  /** A waiter that asks for a loan. */
  interface Borrower {
    WaiterLocks locks();

    /** Null for a scope. */
    @Nullable String digest();

    default boolean isWaiting() {
      return true;
    }

    /** How long its queue has admitted no waiter. */
    long stalledFor(QueueState state);

    /** Borrows a slot that the waiter's own thread or connection holds, and says whether it did. */
    default boolean borrowOwn(QueueState state) {
      return false;
    }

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
    List<Permit> toAskAbout =
        queue.compute(
            state -> {
              List<Permit> inCall = lendWithoutAsking(state, borrower);
              return mayAskDatabase && isWorthAsking(state, borrower, inCall) ? inCall : List.of();
            });
    if (!toAskAbout.isEmpty()) {
      List<Blockage> answers = borrower.locks().ask(toAskAbout);
      queue.update(state -> lendFromBlocked(state, borrower, toAskAbout, answers));
    }
  }

  /**
   * A thread or connection must never wait for itself. It can do only one thing at a time anyway.
   */
  static boolean lendOwnSlot(QueueState state, Permit borrower) {
    Permit own = ownHolderOf(state, borrower);
    if (own == null || !state.lend(own, borrower, LoanReason.SELF)) {
      return false;
    }
    own.thread = borrower.thread;
    own.hasLentToItself = true;
    return true;
  }

  static @Nullable Permit ownHolderOf(QueueState state, Permit borrower) {
    for (Permit holder : state.holders()) {
      boolean sameConnection = holder.client == borrower.client && holder.isIdle();
      if (holder == borrower
          || !state.canLend(holder)
          || (borrower.isScope() && holder.sharesSlotWithScope())
          || (!sameConnection && holder.thread != borrower.thread)) {
        continue;
      }
      // A thread that has handed one cursor to another thread has probably handed this one on too.
      if (sameConnection
          || !holder.isIdle()
          || holder.hasLentToItself
          || threadsOnSlot(state, holder) == 1
          || holder.unchangedFor(state.now()) >= REPEATED_IDLE_DELAY) {
        return holder;
      }
    }
    return null;
  }

  /** Whether a holder that another thread has taken over may go on with its slot. */
  static boolean mayChangeThread(QueueState state, Permit holder) {
    return threadsOnSlot(state, holder) <= 2;
  }

  /** Lends the slot of a holder that has long been idle to whoever is next. */
  static void lendIfLongIdle(QueueState state, Permit holder) {
    if (isLongIdle(state, holder)) {
      holder.hasLentWhileIdle |= state.source().lendToNextWaiter(holder);
    }
  }

  /** The waiter in this JVM whose turn it is to borrow from an idle holder. */
  static @Nullable Permit nextBorrower(QueueState state, Permit holder) {
    WaiterQueue waiters = state.waiters();
    Permit next = waiters.chooseInPlaceOf(holder);
    return next != null && next.isScope() && holder.sharesSlotWithScope()
        ? waiters.oldestThat(waiter -> !waiter.isScope() && waiters.mayStart(waiter, holder))
        : next;
  }

  /**
   * Returns the holders that are inside a driver call, or none if the borrower has got its loan.
   */
  private static List<Permit> lendWithoutAsking(QueueState state, Borrower borrower) {
    // Locks last until the transaction ends, so a holder that it once blocked is still blocked.
    Permit blocked = borrower.locks().knownBlockedHolder();
    List<Permit> holders = state.holders();
    if (borrower.borrowOwn(state)
        || (holders.contains(blocked)
            && borrower.borrow(state, requireNonNull(blocked), LoanReason.LOCK))) {
      return List.of();
    }
    List<Permit> inCall = new ArrayList<>();
    for (Permit holder : holders) {
      if (holder.isIdle()) {
        if (lendFromIdle(state, borrower, holder)) {
          return List.of();
        }
      } else if (holder.withoutConnection) {
        // The holder gives its slot up for good, so that the two never run at the same time.
        if (holder.unchangedFor(state.now()) >= POOL_DELAY
            && borrower.lendToWaiterWithConnection(state, holder)) {
          state.release(holder);
        }
      } else {
        // Holders that have lent are known to be blocked, so the database is asked about them
        // first.
        inCall.add(state.canLend(holder) ? inCall.size() : 0, holder);
      }
    }
    return borrower.isWaiting() ? inCall : List.of();
  }

  /** Returns whether this borrower has got the slot. */
  private static boolean lendFromIdle(QueueState state, Borrower borrower, Permit holder) {
    boolean scopeToScope = borrower.digest() == null && holder.sharesSlotWithScope();
    // Each of the two threads has a slot of one queue and waits in another, which may be a
    // deadlock.
    if (borrower.locks().holdsSlot()
        && holder.client.threadIsWaiting()
        && (!scopeToScope || borrower.stalledFor(state) >= DEADLOCK_DELAY)
        && threadsOnSlot(state, holder) == 1
        && borrower.borrow(state, holder, LoanReason.IDLE)) {
      return true;
    }
    lendIfLongIdle(state, holder);
    // A fleet's next waiter may be a scope, so a scope lends only to a statement that has asked.
    boolean lent =
        !scopeToScope
            && holder.sharesSlotWithScope()
            && isLongIdle(state, holder)
            && borrower.borrow(state, holder, LoanReason.IDLE);
    holder.hasLentWhileIdle |= lent;
    return lent;
  }

  private static boolean isLongIdle(QueueState state, Permit holder) {
    long delay = holder.hasLentWhileIdle ? REPEATED_IDLE_DELAY : DEADLOCK_DELAY;
    return state.canLend(holder)
        && holder.unchangedFor(state.now()) >= delay
        && holder.isIdle()
        && threadsOnSlot(state, holder) == 1;
  }

  /** How many threads could be at work on the holder's slot now. */
  private static int threadsOnSlot(QueueState state, Permit holder) {
    long threads =
        holder.chain().stream()
            .filter(each -> !each.isStillBlocked())
            .map(each -> each.thread)
            .distinct()
            .count();
    return (int) threads + (state.source().sharesWithOtherMember(holder) ? 1 : 0);
  }

  /** A waiter that can block nobody asks only in a queue that stands still, and then seldom. */
  private static boolean isWorthAsking(QueueState state, Borrower borrower, List<Permit> inCall) {
    long stalled = borrower.stalledFor(state);
    boolean anyCanLend = false;
    for (Permit holder : inCall) {
      if (state.canLend(holder)) {
        if (borrower.locks().mayBlockHolder()
            || (holder.seenBlocked && stalled >= delayIfBlocked(holder, borrower))) {
          return true;
        }
        anyCanLend = true;
      }
    }
    return anyCanLend && stalled >= BLOCKED_DELAY && state.isStallCheckDue(ASK_INTERVAL);
  }

  private static void lendFromBlocked(
      QueueState state, Borrower borrower, List<Permit> holders, List<Blockage> answers) {
    long stalled = borrower.stalledFor(state);
    for (int i = 0; i < holders.size(); i++) {
      Permit holder = holders.get(i);
      Blockage blockage = answers.get(i);
      holder.seenBlocked = blockage != Blockage.NOT_BLOCKED && blockage != Blockage.UNKNOWN;
      LoanReason reason = reasonToLend(holder, blockage, borrower, stalled);
      if (reason != null && borrower.borrow(state, holder, reason)) {
        if (blockage == Blockage.BY_THIS_WAITER) {
          borrower.locks().rememberBlockedHolder(holder);
        } else if (stalled >= BLOCKED_DELAY) {
          holder.lendsAtOnce = true;
        }
        return;
      }
    }
  }

  /** Null if the holder, which is inside a driver call, owes the waiter no loan. */
  private static @Nullable LoanReason reasonToLend(
      Permit holder, Blockage blockage, Borrower borrower, long stalled) {
    WaiterLocks waiter = borrower.locks();
    boolean owed =
        switch (blockage) {
          case NOT_BLOCKED -> false;
          case BY_THIS_WAITER, BY_WAITER_ELSEWHERE -> true;
          case BY_OTHERS -> stalled >= delayIfBlocked(holder, borrower);
          case BY_UNKNOWN ->
              stalled >= delayIfBlocked(holder, borrower)
                  || waiter.conflictsWith(holder)
                  || (waiter.mayHoldLock() && (holder.lendsAtOnce || stalled >= DOUBTFUL_DELAY));
          case PERHAPS_BY_OTHERS ->
              (holder.lendsAtOnce || stalled >= DEADLOCK_DELAY)
                  && delayIfBlocked(holder, borrower) <= DOUBTFUL_DELAY;
          case UNKNOWN -> waiter.conflictsWith(holder);
        };
    if (owed) {
      return LoanReason.LOCK;
    }
    return blockage == Blockage.UNKNOWN && stalled >= DEADLOCK_DELAY && waiter.mayHoldLock()
        ? LoanReason.LAST_RESORT
        : null;
  }

  /**
   * How long the queue must stand still before a holder lends to a waiter that does not block it.
   * The lock's owner may be waiting for that waiter in the application's own code.
   */
  private static long delayIfBlocked(Permit holder, Borrower borrower) {
    String digest = borrower.digest();
    if (digest == null && holder.sharesSlotWithScope()) {
      return Long.MAX_VALUE;
    }
    // The same statement is likely to run into the same lock, so it leaves one loan to the others.
    boolean same = digest != null && digest.equals(holder.request.digest());
    int loans = holder.chain().size() - 1;
    if (same) {
      return loans < MAX_EARLY_LOANS - 1 ? DOUBTFUL_DELAY : DEADLOCK_DELAY;
    }
    if (holder.lendsAtOnce) {
      return 0;
    }
    return loans < MAX_EARLY_LOANS ? BLOCKED_DELAY : DEADLOCK_DELAY;
  }
}
