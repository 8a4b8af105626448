package dev.jdbcgovernor.internal.admission;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/**
 * Decides who may take one of a pool's last free connections. It is made for one decision, under
 * the gate's lock, and changes nothing.
 *
 * <p>A workload is <em>quick</em> if most of its last borrows were, and its present ones are not
 * growing old. Any other is <em>slow</em>, be it heavy or new.
 *
 * @param expected the workloads whose quick borrows have come regularly
 */
record ReservePolicy(
    GateLimits limits,
    List<Borrow> holders,
    Collection<Workload> expected,
    Collection<Workload> withWaiters,
    boolean timedOutLately,
    long now) {

  /** One slow request among many quick ones says little of the next. */
  private static final int OLD_BORROWS_TO_BE_SLOW = 2;

  enum Verdict {
    WAIT,
    PASS,
    /** It passes because its caller is often quick, which this borrow may not be. */
    PASS_AS_QUICK
  }

  Verdict decide(Borrow borrow) {
    int free = free();
    if (free <= 0) {
      return Verdict.WAIT;
    }

    // A thread that holds a connection cannot return it before it has got the next one.
    if (free > limits.reserve() || borrow.nested || admitsAsSlow(borrow)) {
      return Verdict.PASS;
    }
    return anyMayBe(borrow.workload, this::admitsAsQuick) ? Verdict.PASS_AS_QUICK : Verdict.WAIT;
  }

  /** Whether nobody slow waits, and under half of the pool is held for long. */
  boolean hasOnlyQuickWork() {
    return withWaiters.stream().allMatch(this::mayBeQuick)
        && count(holder -> holder.client() != null && holder.isOld(now)) < limits.size() / 2;
  }

  /** Whether a borrow of this workload may turn out to be quick. */
  boolean mayBeQuick(Workload workload) {
    return anyMayBe(workload, this::isQuick);
  }

  /** Whether some of its work holds connections for long, by its record or at present. */
  boolean isHeavy(Caller caller) {
    return caller.wasHeavy()
        || count(holder -> holder.workload.caller == caller && holder.isOld(now))
            >= OLD_BORROWS_TO_BE_SLOW;
  }

  int free() {
    return limits.size() - holders.size();
  }

  /** Before its first statement, a borrow may belong to any of its caller's workloads. */
  private boolean anyMayBe(Workload workload, Predicate<Workload> test) {
    if (test.test(workload)) {
      return true;
    }
    if (workload != workload.caller.undivided
        || workload.wasHeavyLately(now)
        || isGrowingOld(workload)) {
      return false;
    }
    for (Workload each : workload.caller.workloads()) {
      if (test.test(each)) {
        return true;
      }
    }
    return false;
  }

  /** A quick workload can turn slow at any moment, so it leaves the last connection to others. */
  private boolean admitsAsQuick(Workload workload) {
    Workload undivided = workload.caller.undivided;
    Predicate<Borrow> mayBeItsOwn =
        holder -> holder.workload == workload || holder.workload == undivided;
    return isQuick(workload)
        && (free() > 1
            || count(mayBeItsOwn) == 0
            || count(mayBeItsOwn.negate().and(this::isQuick)) > 0
            || !isOtherExpected(workload));
  }

  private boolean admitsAsSlow(Borrow borrow) {
    Workload workload = borrow.workload;
    // Holders that wait in a queue would fill the pool without using it.
    if (!isOtherExpected(workload)
        && !isUntriedRoute(workload.caller)
        && count(holder -> holder.queueTimeout > 0) == 0) {
      return true;
    }
    if (mayBeQuick(workload) && !borrow.overdue) {
      return false;
    }
    // Quick work that fills the pool must not starve slow work.
    int slowHolders = count(holder -> !isQuick(holder) || countsAgainst(workload, holder));
    if (slowHolders < Math.min(limits.size() / 2, limits.size() - limits.reserve())) {
      return true;
    }
    // It may be quick after all, or the holders may be waiting for its work.
    boolean holdsNone = heldBy(workload) == 0;
    if (free() > (limits.reserve() + 1) / 2) {
      return holdsNone || borrow.overdue;
    }
    // Where the bare pool would have served everyone, the gate must not be why someone fails.
    return borrow.overdue
        && (holdsNone || (!timedOutLately && slowHolders + slowWaiters() <= limits.size()));
  }

  /**
   * After a restart, a flood may come before the first quick request. If that flood is stuck, the
   * quick route would never get the connection with which to show that it is quick.
   */
  private static boolean isUntriedRoute(Caller caller) {
    return caller.isRoute && caller.held > 0 && caller.hasNeverReturned();
  }

  /** The connections that count against a workload's waiters. */
  static int heldBy(Workload workload) {
    return workload == workload.caller.undivided ? workload.caller.held : workload.held;
  }

  /** The young borrows of a workload that is turning slow still look quick. */
  private static boolean countsAgainst(Workload workload, Borrow holder) {
    return holder.workload == workload || holder.workload.caller.undivided == workload;
  }

  /** Another caller counts even while it is slow, since the flood may be what makes it slow. */
  private boolean isOtherExpected(Workload own) {
    for (Workload other : expected) {
      if (other != own && other.isExpected(now) && (other.caller != own.caller || isQuick(other))) {
        return true;
      }
    }
    return false;
  }

  private boolean isQuick(Workload workload) {
    return workload.wasQuick() && !isGrowingOld(workload);
  }

  private boolean isQuick(Borrow holder) {
    return !holder.isOld(now) && (holder.provisional || holder.workload.wasQuick());
  }

  private boolean isGrowingOld(Workload workload) {
    return workload.held >= OLD_BORROWS_TO_BE_SLOW
        && count(holder -> holder.workload == workload && holder.isOld(now))
            >= OLD_BORROWS_TO_BE_SLOW;
  }

  private int slowWaiters() {
    return withWaiters.stream()
        .flatMap(workload -> workload.waiters.stream())
        .mapToInt(waiter -> waiter.isOld(now) ? 1 : 0)
        .sum();
  }

  private int count(Predicate<Borrow> test) {
    int count = 0;
    for (int i = 0; i < holders.size(); i++) {
      count += test.test(holders.get(i)) ? 1 : 0;
    }
    return count;
  }
}
