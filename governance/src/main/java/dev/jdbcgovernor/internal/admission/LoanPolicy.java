package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.admission.WaiterLocks.Blockage;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * When a holder counts as not at work, and may lend its slot.
 *
 * <p>The database cannot see our queues, so it cannot break a cycle that runs through one. Every
 * such cycle has a holder that waits: for a lock, for the pool or for another thread. Lending its
 * slot breaks the cycle without putting more statements to work than the limit allows.
 */
final class LoanPolicy {
  /** How long a holder must rest, or a line stand still, before a cycle is assumed. */
  static final long PATIENCE = TimeUnit.SECONDS.toNanos(10);

  /** A cursor that once waited for another thread is likely to do so for every row. */
  static final long PATIENCE_AFTER_FIRST_LOAN = TimeUnit.MILLISECONDS.toNanos(100);

  /** A pool that has or can open a connection answers sooner. */
  static final long POOL_PATIENCE = TimeUnit.MILLISECONDS.toNanos(50);

  /** For a holder that is certainly blocked, where nothing says that this waiter is the cause. */
  static final long UNKNOWN_BLOCKER_PATIENCE = TimeUnit.SECONDS.toNanos(1);

  private LoanPolicy() {}

  static boolean isOwn(Permit holder, Permit waiter) {
    return holder.borrower == null
        && (holder.thread == waiter.thread
            || (holder.client == waiter.client && holder.isResting()));
  }

  static boolean isIdle(Permit holder, long now) {
    long patience = holder.hasLentWhileResting ? PATIENCE_AFTER_FIRST_LOAN : PATIENCE;
    return holder.unchangedFor(now) >= patience && holder.isResting();
  }

  static boolean isStuckAtPool(Permit holder, long now) {
    return holder.unchangedFor(now) >= POOL_PATIENCE;
  }

  /**
   * Asks the database about holders that are at work, and has the first that owes the waiter a loan
   * make it.
   *
   * @param stalledFor how long the line has stood still
   * @param lend says whether the loan was made
   */
  static void seekFromBlocked(
      List<Permit> holders,
      WaiterLocks waiter,
      LongSupplier stalledFor,
      BiPredicate<Permit, LoanReason> lend) {
    List<Blockage> blockages = waiter.ask(holders);
    long stalled = stalledFor.getAsLong();
    for (int i = 0; i < holders.size(); i++) {
      Permit holder = holders.get(i);
      LoanReason loan = owed(holder, blockages.get(i), waiter, stalled);
      if (loan != null && lend.test(holder, loan)) {
        if (blockages.get(i) == Blockage.BY_THIS_WAITER) {
          waiter.rememberVictim(holder);
        } else if (stalled >= UNKNOWN_BLOCKER_PATIENCE) {
          holder.longBlocked = true;
        }
        return;
      }
    }
  }

  /**
   * The loan that a holder inside a driver call owes the waiter, or null.
   *
   * @param stalled how long the line has stood still
   */
  private static @Nullable LoanReason owed(
      Permit holder, Blockage blockage, WaiterLocks waiter, long stalled) {
    boolean outOfPatience = stalled >= PATIENCE;
    return switch (blockage) {
      case NOT_BLOCKED -> null;
      case BY_THIS_WAITER, BY_WAITER_ELSEWHERE -> LoanReason.LOCK;
      // The lock's owner may be waiting for this waiter in the application's own code.
      case BY_OTHERS -> outOfPatience || holder.longBlocked ? LoanReason.LOCK : null;
      case BY_UNKNOWN ->
          stalled >= UNKNOWN_BLOCKER_PATIENCE || holder.longBlocked || waiter.conflictsWith(holder)
              ? LoanReason.LOCK
              : null;
      case UNKNOWN -> {
        if (waiter.conflictsWith(holder)) {
          yield LoanReason.LOCK;
        }
        yield outOfPatience && waiter.mayHoldLock() ? LoanReason.LAST_RESORT : null;
      }
    };
  }
}
