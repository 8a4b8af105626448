package dev.jdbcgovernor.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.Permit.State;
import dev.jdbcgovernor.internal.fleet.SharedQueue;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What a queue has asked of its fleet, from one restart to the next. The queue's lock guards it.
 *
 * <ul>
 *   <li>The first ticket of each chain of holders has a granted claim.
 *   <li>Each waiter has a claim in the fleet's line, or is benched: a limit of this JVM's own holds
 *       it back, so that it could not use a slot.
 *   <li>The fleet says when this JVM's turn has come, and the {@link WaiterQueue} says whose it is.
 *       If that is not the claim's own waiter, the two trade claims.
 * </ul>
 */
final class DistributedSlots {
  /** Never repeated, so that a late answer cannot be taken for that of a newer claim. */
  private static final AtomicLong NUMBERS = new AtomicLong();

  /** Puts a ticket that has had its turn at the front. */
  private static final long RESUMED_SENIORITY = TimeUnit.DAYS.toNanos(1);

  static final class Claim {
    final long number = NUMBERS.incrementAndGet();
    Permit ticket;
    boolean answered;
    boolean granted;

    /** Its slot is lent through the fleet, or on offer. */
    boolean lent;

    long nextPlea;

    Claim(Permit ticket) {
      this.ticket = ticket;
      this.nextPlea = ticket.since;
    }
  }

  final SharedQueue fleet;
  final Limits limits;
  private final QueueState roster;
  private final Map<Permit, Claim> byTicket = new HashMap<>();
  private final Map<Long, Claim> byNumber = new HashMap<>();
  private final Set<Permit> benched = new LinkedHashSet<>();
  private int inLine;

  DistributedSlots(SharedQueue fleet, Limits limits, QueueState roster) {
    this.fleet = fleet;
    this.limits = limits;
    this.roster = roster;
  }

  boolean anyInLine() {
    return inLine > 0;
  }

  boolean anyBenched() {
    return !benched.isEmpty();
  }

  /** Whether the fleet has yet to say if the waiter must wait. */
  boolean isAsking(Permit waiter) {
    Claim claim = byTicket.get(waiter);
    return claim != null && !claim.answered;
  }

  @Nullable Claim numbered(long number) {
    return byNumber.get(number);
  }

  /** The claim that a holder's slot rests on. */
  Claim behind(Permit holder) {
    Permit first = holder;
    while (first.lender != null) {
      first = first.lender;
    }
    return requireNonNull(byTicket.get(first));
  }

  /** For a newcomer that has just lined up. */
  void ask(Permit waiter) {
    if (waiter.resumed) {
      placeOf(waiter);
    } else {
      inLine++;
      fleet.ask(create(waiter).number, waiter.urgent);
    }
  }

  /** The waiter's claim. One that has none gets the place that its wait has earned. */
  Claim placeOf(Permit waiter) {
    Claim claim = byTicket.get(waiter);
    if (claim == null) {
      benched.remove(waiter);
      claim = create(waiter);
      claim.answered = true;
      inLine++;
      long waited = waiter.resumed ? RESUMED_SENIORITY : waiter.queue.now() - waiter.since;
      fleet.lineUp(claim.number, waiter.urgent, waited);
    }
    return claim;
  }

  void bench(Permit waiter) {
    benched.add(waiter);
  }

  /** Call it whenever a benched waiter may have become free to go. */
  void recallOne() {
    if (!benched.isEmpty() && canUseSlot()) {
      placeOf(benched.iterator().next());
    }
  }

  /** A fixed limit is the fleet's to keep; one that this JVM has found is its own. */
  boolean canUseSlot() {
    return roster.line.hasCandidate()
        && (limits.minConcurrency() == Limits.NONE || roster.slots.inUse() < roster.slots.limit());
  }

  /** Admits that waiter on a claim that the fleet has granted. */
  void use(Claim claim, Permit waiter) {
    trade(claim, waiter);
    inLine--;
    claim.granted = true;
    claim.answered = true;
    roster.slots.takeRegardless();
    roster.admit(waiter);
    if (inLine == 0) {
      recallOne();
    }
  }

  /** Gives a claim to that waiter, and whatever the waiter had to the claim's former ticket. */
  void trade(Claim claim, Permit waiter) {
    Permit former = claim.ticket;
    if (former == waiter) {
      return;
    }
    Claim other = byTicket.get(waiter);
    assign(claim, waiter);
    if (other != null) {
      assign(other, former);
    } else {
      byTicket.remove(former);
      benched.remove(waiter);
      benched.add(former);
    }
    if (!claim.answered) {
      roster.wake(former);
    }
  }

  /** Offers a holder's slot through the fleet, unless it has ended or lent it. */
  boolean offer(Permit holder, String borrower, LoanReason kind) {
    if (holder.state != State.HOLDING || roster.hasLent(holder)) {
      return false;
    }
    Claim claim = behind(holder);
    claim.lent = true;
    fleet.lend(claim.number, borrower, kind.name());
    return true;
  }

  void offerIdle(Permit holder) {
    holder.hasLentWhileResting |= offer(holder, SharedQueue.NEXT, LoanReason.IDLE);
  }

  /** For a ticket that has begun to run, by whatever means. */
  void started(Permit holder) {
    Claim claim = byTicket.get(holder);
    if (claim != null && claim.granted) {
      return;
    }
    withdraw(holder);
    if (holder.lender == null) {
      claim = create(holder);
      claim.granted = true;
      claim.answered = true;
      fleet.hold(claim.number);
    }
  }

  /** For the first ticket of a chain, when it ends. */
  void ended(Permit holder, @Nullable Permit heir) {
    Claim claim = requireNonNull(byTicket.remove(holder));
    if (heir != null) {
      assign(claim, heir);
    } else {
      byNumber.remove(claim.number);
      fleet.drop(claim.number);
    }
  }

  /** For a ticket that no longer waits for a slot of the fleet's. */
  void withdraw(Permit waiter) {
    benched.remove(waiter);
    Claim claim = byTicket.get(waiter);
    if (claim != null) {
      forget(claim);
      fleet.drop(claim.number);
    }
  }

  /** For a claim that is no longer in the fleet's line. */
  void forget(Claim claim) {
    byTicket.remove(claim.ticket);
    byNumber.remove(claim.number);
    inLine--;
    if (!claim.answered && claim.ticket.state == State.WAITING) {
      roster.wake(claim.ticket);
    }
  }

  private Claim create(Permit ticket) {
    Claim claim = new Claim(ticket);
    byTicket.put(ticket, claim);
    byNumber.put(claim.number, claim);
    return claim;
  }

  private void assign(Claim claim, Permit ticket) {
    claim.ticket = ticket;
    byTicket.put(ticket, claim);
  }
}
