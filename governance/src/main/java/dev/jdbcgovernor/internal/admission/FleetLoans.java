package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.admission.DistributedSlots.Claim;
import dev.jdbcgovernor.internal.admission.Permit.State;
import dev.jdbcgovernor.internal.fleet.LoanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Loans between JVMs. Only a holder's own JVM knows whether it is at work, so a waiter pleads, and
 * that JVM applies the same {@link LoanPolicy} as to its own waiters. The fleet then makes the
 * loan, if the waiter is still in line, and sees that a slot has one borrower at a time.
 */
final class FleetLoans {
  /** Waiters that hold nothing may be thousands, and one plea serves them all. */
  private static final long EMPTY_HANDED_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);

  /** Before this, the last plea is likely still on its way. */
  private static final long ANSWER_TIME = TimeUnit.MILLISECONDS.toNanos(1);

  private final AdmissionQueue queue;
  private final QueueState roster;
  private final RemoteWaiters remote;
  private long lastEmptyHanded;

  FleetLoans(AdmissionQueue queue, QueueState roster, RemoteWaiters remote) {
    this.queue = queue;
    this.roster = roster;
    this.remote = remote;
    this.lastEmptyHanded = queue.now();
  }

  void plead(Permit waiter, WaiterLocks holdings) {
    long stalled = queue.stalledFor(queue.now());
    LoanRequest plea =
        new LoanRequest(stalled, holdings.holdsSlot(), holdings.mayHoldLock(), holdings.lockers());
    queue.locked(() -> send(waiter, plea));
  }

  private void send(Permit waiter, LoanRequest plea) {
    DistributedSlots claims = roster.claims;
    if (claims == null || waiter.state != State.WAITING || !roster.line.mayStart(waiter, null)) {
      return;
    }
    long now = queue.now();
    if (!plea.mayBlockHolder()) {
      if (!claims.canUseSlot()
          || now - waiter.since < EMPTY_HANDED_PAUSE
          || now - lastEmptyHanded < EMPTY_HANDED_PAUSE) {
        return;
      }
      lastEmptyHanded = now;
    }
    Claim claim = claims.placeOf(waiter);
    if (now - claim.nextPlea >= 0) {
      claim.nextPlea = now + ANSWER_TIME;
      claims.fleet.plead(claim.number, plea);
    }
  }

  /**
   * Call it under the queue's lock. A slot that is still idle goes straight to the next in line.
   */
  void returned(long number, boolean used) {
    DistributedSlots claims = roster.claims;
    Claim claim = claims == null ? null : claims.numbered(number);
    if (claims == null || claim == null) {
      return;
    }
    claim.lent = false;
    Permit last = claim.ticket;
    while (last.borrower != null) {
      last = last.borrower;
    }
    if (used && LoanPolicy.isIdle(last, queue.now())) {
      claims.offerIdle(last);
    }
  }

  /** Asks the database without the lock. */
  void consider(Map<String, LoanRequest> pleas) {
    List<WaiterLocks> holdings = remote.of(List.copyOf(pleas.values()));
    int index = 0;
    for (Map.Entry<String, LoanRequest> entry : pleas.entrySet()) {
      String borrower = entry.getKey();
      LoanRequest plea = entry.getValue();
      WaiterLocks waiter = holdings.get(index++);
      List<Permit> working = queue.read(() -> lendSpareSlot(borrower, plea));
      if (!working.isEmpty()
          && (plea.mayBlockHolder()
              || plea.stalledNanos() >= LoanPolicy.PATIENCE
              || working.stream().anyMatch(holder -> holder.longBlocked))) {
        LoanPolicy.seekFromBlocked(
            working, waiter, plea::stalledNanos, (holder, loan) -> offer(holder, borrower, loan));
      }
    }
  }

  /** Returns the holders at work, unless there is a loan that needs no word from the database. */
  private List<Permit> lendSpareSlot(String borrower, LoanRequest plea) {
    DistributedSlots claims = roster.claims;
    if (claims == null) {
      return List.of();
    }
    List<Permit> working = new ArrayList<>();
    boolean anyCanLend = false;
    long now = queue.now();
    for (Permit holder : roster.holders.toList()) {
      if (holder.isResting()) {
        if (plea.holdsSlot()
            && holder.client.threadIsWaiting()
            && claims.offer(holder, borrower, LoanReason.IDLE)) {
          return List.of();
        }
        if (LoanPolicy.isIdle(holder, now)) {
          claims.offerIdle(holder);
        }
      } else if (holder.connecting) {
        // Its pool may be full of statements that wait for this waiter's lock.
        if (plea.mayBlockHolder()
            && LoanPolicy.isStuckAtPool(holder, now)
            && claims.offer(holder, borrower, LoanReason.POOL)) {
          roster.vacate(holder);
          return List.of();
        }
      } else {
        boolean hasLent = roster.hasLent(holder);
        working.add(hasLent ? 0 : working.size(), holder);
        anyCanLend |= !hasLent;
      }
    }
    return anyCanLend ? working : List.of();
  }

  private boolean offer(Permit holder, String borrower, LoanReason loan) {
    return queue.read(() -> roster.claims != null && roster.claims.offer(holder, borrower, loan));
  }
}
