package dev.jdbcgovernor.internal.admission;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A queue's lock, and the way round it for statements that find a slot free.
 *
 * <p>While nobody has the lock and nobody waits, the free slots are in one atomic number, which a
 * {@link Pass} takes from and gives back to. Taking the lock shuts that and settles the difference
 * with the roster. So under the lock the count is exact, and nobody passes a waiter.
 */
final class FastPath {
  private static final int SHUT = -1;

  // Not synchronized, which pins virtual threads before Java 24.
  private final ReentrantLock lock = new ReentrantLock();
  private final AtomicInteger free = new AtomicInteger(SHUT);
  private final QueueState roster;
  private int offered;

  /** False where a policy must see every statement. The lock guards it. */
  boolean mayOpen;

  FastPath(QueueState roster) {
    this.roster = roster;
  }

  boolean tryPass() {
    for (int slots = free.get(); slots > 0; slots = free.get()) {
      if (free.compareAndSet(slots, slots - 1)) {
        return true;
      }
    }
    return false;
  }

  boolean tryLeave() {
    for (int slots = free.get(); slots != SHUT; slots = free.get()) {
      if (free.compareAndSet(slots, slots + 1)) {
        return true;
      }
    }
    return false;
  }

  void lock() {
    lock.lock();
    if (free.get() != SHUT) {
      roster.countPasses(offered - free.getAndSet(SHUT));
    }
  }

  void unlock() {
    Thread admitted = roster.toWake;
    roster.toWake = null;
    try {
      if (mayOpen && roster.line.size() == 0 && lock.getHoldCount() == 1) {
        // A statement that sets a new peak takes the lock, and so is counted.
        offered = roster.slots.freeUpTo(roster.tally.peak());
        free.set(Math.max(offered, SHUT));
      }
    } finally {
      lock.unlock();
      LockSupport.unpark(admitted);
    }
  }
}
