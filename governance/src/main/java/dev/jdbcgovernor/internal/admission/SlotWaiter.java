package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.admission.Permit.State;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * One thread's wait for a slot.
 *
 * <p>There is no background thread. A waiter is woken when it is admitted or refused, and otherwise
 * wakes by itself, ever more rarely, to look for a loan and to protect its pool.
 */
public final class SlotWaiter {
  private static final long FIRST_ASK_PAUSE = TimeUnit.MICROSECONDS.toNanos(100);
  private static final long MAX_ASK_PAUSE = TimeUnit.MILLISECONDS.toNanos(500);

  // Waiters that hold something are few, as connections are. The others may be thousands.
  private static final long FIRST_NAP_HOLDING = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long MAX_NAP_HOLDING = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long FIRST_NAP_EMPTY_HANDED = TimeUnit.MILLISECONDS.toNanos(50);
  private static final long MAX_NAP_EMPTY_HANDED = TimeUnit.SECONDS.toNanos(1);

  private static final long MOVING = TimeUnit.MILLISECONDS.toNanos(1);

  private final Permit ticket;
  private final AdmissionQueue queue;
  private final WaiterLocks holdings;
  private final OptionalLong timeoutMs;
  private final long queryTimeoutMs;
  private final long start;
  private final boolean mayBlockHolder;
  private final long maxNap;
  private long nap;
  private long askPause = FIRST_ASK_PAUSE;
  private long nextAsk;

  /**
   * In a line that has just formed or moved, one that blocks nobody is likely to be admitted before
   * a nap ends.
   */
  private boolean dozesFirst;

  SlotWaiter(Permit ticket, WaiterLocks holdings, OptionalLong timeoutMs, long queryTimeoutMs) {
    this.timeoutMs = timeoutMs;
    this.ticket = ticket;
    this.queue = ticket.queue;
    this.holdings = holdings;
    this.queryTimeoutMs = queryTimeoutMs;
    this.start = queue.now();
    this.nextAsk = start;
    this.mayBlockHolder = holdings.mayHoldLock() || holdings.holdsSlot();
    boolean holding = mayBlockHolder || ticket.client.holdsConnection();
    this.nap = holding ? FIRST_NAP_HOLDING : FIRST_NAP_EMPTY_HANDED;
    this.maxNap = holding ? MAX_NAP_HOLDING : MAX_NAP_EMPTY_HANDED;
  }

  /**
   * Returns once a ticket that is in line has a slot.
   *
   * @param timeoutMs in place of the queue's own
   * @param queryTimeoutMs the statement's own timeout, or {@link Limits#NONE}
   */
  public static void forSlot(Permit ticket, OptionalLong timeoutMs, long queryTimeoutMs)
      throws Refusal {
    try (WaiterLocks holdings = ticket.client.beginWait(ticket.queue)) {
      SlotWaiter wait = new SlotWaiter(ticket, holdings, timeoutMs, queryTimeoutMs);
      wait.dozesFirst = !wait.mayBlockHolder && ticket.queue.stalledFor(wait.start) < MOVING;
      while (ticket.state == State.WAITING) {
        long pause = wait.look();
        if (ticket.state == State.WAITING) {
          LockSupport.parkNanos(ticket.queue, pause);
        }
      }
    } catch (RuntimeException | Error e) {
      ticket.release();
      throw e;
    }
    if (ticket.refusal != null) {
      throw ticket.refusal;
    }
  }

  /** Does what is due, and returns the nanoseconds until the next look. */
  long look() {
    long untilPermit = queue.keepPace(ticket);
    // Its pool's share counts those of other queues too, once waits are long enough to matter.
    if (queue.hasUnlistedHolders()
        || (nap > 2 * FIRST_NAP_HOLDING
            && ticket.client.pool() != null
            && ticket.client.holdsConnection())) {
      ticket.client.listHolders();
    }
    if (!dozesFirst) {
      borrowIfOwed();
    }
    if (!dozesFirst || queue.hasSeenLongWait()) {
      protectPool();
    }
    dozesFirst = false;
    if (Thread.currentThread().isInterrupted()) {
      queue.refuse(ticket, Refusal.Reason.INTERRUPTED, 0);
    }
    long now = queue.now();
    long pause = mayBlockHolder ? Math.min(nap, nextAsk - now) : nap;
    if (pause == nap) {
      nap = Math.min(nap * 2, maxNap);
    }
    pause = Math.min(pause, untilPermit);
    pause =
        Math.min(
            pause,
            timeLeft(
                timeoutMs.orElse(queue.limits().timeoutMs()), Refusal.Reason.QUEUE_TIMEOUT, now));
    return Math.min(pause, timeLeft(queryTimeoutMs, Refusal.Reason.QUERY_TIMEOUT, now));
  }

  private long timeLeft(long limitMs, Refusal.Reason reason, long now) {
    if (limitMs == Limits.NONE) {
      return Long.MAX_VALUE;
    }
    long left = TimeUnit.MILLISECONDS.toNanos(limitMs) - (now - start);
    if (left <= 0) {
      queue.refuse(ticket, reason, limitMs);
    }
    return left;
  }

  private void borrowIfOwed() {
    // Locks last until the transaction ends, so a holder once blocked by it is blocked still.
    Permit victim = holdings.knownVictim();
    if (victim != null && victim.queue == queue && queue.lend(victim, ticket, LoanReason.LOCK)) {
      return;
    }
    List<Permit> working = queue.lendSpareSlots(ticket, holdings.holdsSlot());
    long now = queue.now();
    if (ticket.state != State.WAITING || now - nextAsk < 0) {
      return;
    }
    if (!working.isEmpty()
        && (mayBlockHolder
            || working.stream().anyMatch(holder -> holder.longBlocked)
            || queue.claimStallCheck(now))) {
      LoanPolicy.seekFromBlocked(
          working,
          holdings,
          () -> queue.stalledFor(queue.now()),
          (holder, loan) -> queue.lend(holder, ticket, loan));
    }
    queue.plead(ticket, holdings);
    nextAsk = queue.now() + askPause;
    askPause = Math.min(askPause * 2, MAX_ASK_PAUSE);
  }

  private void protectPool() {
    PoolUsage pool = ticket.client.pool();
    if (pool != null
        && ticket.state == State.WAITING
        && ticket.client.holdsConnection()
        && pool.isProtectedUnder(queue.limits())) {
      queue.relieve(pool, pool.size());
    }
  }
}
