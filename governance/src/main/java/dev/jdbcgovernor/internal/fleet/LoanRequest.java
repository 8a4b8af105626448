package dev.jdbcgovernor.internal.fleet;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A waiter's request for a loan, to the other JVMs that hold its queue's slots. Only those JVMs
 * know what their holders are doing, so the request says which locks the waiter's thread holds.
 *
 * @param stalledNanos how long the fleet's queue has admitted no waiter
 * @param digest that of the waiting statement, or null for a scope
 */
public record LoanRequest(
    long stalledNanos,
    boolean holdsSlot,
    boolean mayHoldLock,
    @Nullable String digest,
    List<Locker> lockers) {

  /**
   * One of the thread's database sessions.
   *
   * @param server equal for sessions whose ids and locks can be compared
   * @param tables the bare names of the tables that the session wrote or locked
   */
  public record Locker(String server, long sessionId, Set<String> tables) {}
}
