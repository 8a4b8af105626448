package dev.jdbcgovernor.internal.fleet;

import java.util.List;
import java.util.Set;

/**
 * A waiter's request for a loan, to the other JVMs that hold its queue's slots. Only they know what
 * their holders are doing, so it tells them what its thread holds.
 *
 * @param stalledNanos how long the fleet's line has stood still
 */
public record LoanRequest(
    long stalledNanos, boolean holdsSlot, boolean mayHoldLock, List<Locker> lockers) {

  /**
   * One of the thread's database sessions.
   *
   * @param server equal for sessions whose ids and locks can be compared
   * @param tables the bare names of those that it wrote or locked
   */
  public record Locker(String server, long sessionId, Set<String> tables) {}

  public boolean mayBlockHolder() {
    return holdsSlot || mayHoldLock;
  }
}
