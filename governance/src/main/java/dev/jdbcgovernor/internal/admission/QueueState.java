package dev.jdbcgovernor.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.Permit.State;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a queue's slots and who waits, and every move between the two. The queue's lock guards
 * it. After each move:
 *
 * <ul>
 *   <li>Nobody waits while a slot is free, unless its key's cap or the rate holds it back. A freed
 *       slot passes straight to the next waiter, so newcomers cannot overtake.
 *   <li>While only the rate holds waiters back, one of them is the {@code pacer}.
 *   <li>Each slot in use belongs to one {@link Pass}, or to exactly one chain of holders (see
 *       {@link Permit}).
 * </ul>
 *
 * <p>While it has {@code claims}, only the fleet knows whether a slot is free.
 */
final class QueueState {
  final SlotCounter slots;
  WaiterQueue line = new FifoWaiterQueue();
  final PermitList holders = new PermitList();
  final WaitTrend trend = new WaitTrend();
  final QueueCounters tally = new QueueCounters();
  private final LongSupplier nanoClock;

  /** Null unless the slots come from a fleet at present. */
  @Nullable DistributedSlots claims;

  /** Null where there is no rate. */
  @Nullable RateGate pace;

  /**
   * The one waiter that wakes for the next permit, so that the others need not. Read without the
   * lock.
   */
  volatile @Nullable Permit pacer;

  /** Slots in use whose holders have no ticket. Read without the lock. */
  final AtomicInteger passes = new AtomicInteger();

  @Nullable Thread toWake;

  /** Holders that would be waiting, in a queue that only observes. */
  int pastLimit;

  /** False where the queue makes nobody wait, and so must not get other queues' waiters refused. */
  boolean tiesUpPool;

  /** When the line last formed or moved. Read without the lock. */
  volatile long lastProgress;

  QueueState(SlotCounter slots, LongSupplier nanoClock) {
    this.slots = slots;
    this.nanoClock = nanoClock;
  }

  /** Admits a newcomer, if nothing holds it back. */
  boolean takeFreeSlot(Permit ticket) {
    if (pacer != null) {
      admitWhileSlotsAreFree();
    }
    if (claims != null || line.hasCandidate() || !line.mayStart(ticket, null) || !slots.tryTake()) {
      return false;
    }
    if (!takePermit()) {
      slots.giveBack();
      return false;
    }
    hold(ticket);
    return true;
  }

  /**
   * Takes in the passes that were taken, or with a negative number given back, without the lock.
   */
  void countPasses(int more) {
    for (int i = 0; i < more; i++) {
      slots.takeRegardless();
    }
    for (int i = 0; i > more; i--) {
      slots.giveBack();
    }
    if (more != 0) {
      passes.addAndGet(more);
    }
  }

  /** Makes a holder of a pass one of the holders. */
  void list(Permit ticket) {
    passes.decrementAndGet();
    hold(ticket);
  }

  /** Gives a ticket a slot whatever the limits are. */
  void force(Permit ticket) {
    slots.takeRegardless();
    hold(ticket);
  }

  /** Admits a ticket that the limits would have held back. */
  void forceObserved(Permit ticket) {
    ticket.pastLimit = true;
    pastLimit++;
    force(ticket);
  }

  /** Moves everyone to a line that goes by other rules. */
  void reorder(WaiterQueue next) {
    List<Permit> waiters = new ArrayList<>(line.toList());
    waiters.sort((one, other) -> Long.signum(one.since - other.since));
    waiters.forEach(line::remove);
    line = next;
    holders.toList().forEach(next::started);
    waiters.forEach(next::add);
  }

  /** Lets all who wait go, when the queue begins to observe. */
  void admitAll() {
    for (Permit waiter : line.toList()) {
      slots.takeRegardless();
      admit(waiter);
    }
  }

  /** For a ticket that has been given a slot, or a place in a chain. */
  private void hold(Permit ticket) {
    holders.addLast(ticket);
    line.started(ticket);
    tally.noteRunning(slots.inUse());
    if (tiesUpPool) {
      tie(ticket);
    }
    if (claims != null) {
      claims.started(ticket);
    }
    ticket.state = State.HOLDING;
  }

  void lineUp(Permit ticket) {
    ticket.since = nanoClock.getAsLong();
    if (line.size() == 0) {
      lastProgress = ticket.since;
    }
    line.add(ticket);
    if (!ticket.connecting) {
      tie(ticket);
    }
    ticket.state = State.WAITING;
    if (pace != null) {
      admitWhileSlotsAreFree();
    }
  }

  void dismiss(Permit waiter, Supplier<Refusal> refusal) {
    line.remove(waiter);
    untie(waiter);
    waiter.refusal = refusal.get();
    waiter.state = State.DONE;
    wake(waiter);
    if (claims != null) {
      claims.withdraw(waiter);
      claims.recallOne();
    } else if (waiter == pacer) {
      pacer = null;
      admitWhileSlotsAreFree();
    }
  }

  void vacate(Permit holder) {
    Permit lender = holder.lender;
    Permit heir = holder.borrower;
    holders.remove(holder);
    line.ended(holder);
    pastLimit -= holder.pastLimit ? 1 : 0;
    holder.state = State.DONE;
    holder.lender = null;
    holder.borrower = null;
    if (lender != null) {
      lender.borrower = heir;
    } else if (claims != null) {
      claims.ended(holder, heir);
    }
    if (heir != null) {
      heir.lender = lender;
    } else if (lender == null) {
      slots.giveBack();
    } else if (line.size() > 0 && lender.isResting()) {
      lendIfIdle(lender, nanoClock.getAsLong());
    }
    // Also where no slot came free, since its key may have been at its cap.
    admitWhileSlotsAreFree();
    // Last, so that no newcomer takes the pool's room that the next holder needs.
    untie(holder);
  }

  void admitWhileSlotsAreFree() {
    if (claims != null) {
      claims.recallOne();
      return;
    }
    while (line.hasCandidate() && slots.tryTake()) {
      if (!takePermit()) {
        slots.giveBack();
        appointPacer();
        return;
      }
      admit(requireNonNull(line.choose()));
    }
    if (pacer != null) {
      pacer = null;
    }
  }

  private boolean takePermit() {
    return pace == null || pace.tryTake();
  }

  private void appointPacer() {
    Permit present = pacer;
    if (present == null || present.state != State.WAITING) {
      Permit last = requireNonNull(line.firstToGo(waiter -> true));
      pacer = last;
      wake(last);
    }
  }

  /** Admits a newcomer on a slot that its own thread or connection holds, if there is one. */
  boolean lendOwnSlot(Permit ticket) {
    Permit own = ownHolderOf(ticket);
    if (own == null || !takePermit()) {
      return false;
    }
    chain(own, ticket, LoanReason.SELF);
    hold(ticket);
    return true;
  }

  /** As {@link #lendOwnSlot}, for one that has lined up. */
  void offerOwnSlot(Permit waiter) {
    Permit own = ownHolderOf(waiter);
    if (own != null) {
      lend(own, waiter, LoanReason.SELF);
    }
  }

  @Nullable Permit ownHolderOf(Permit ticket) {
    return holders.firstThat(holder -> LoanPolicy.isOwn(holder, ticket) && !hasLent(holder));
  }

  boolean hasLent(Permit holder) {
    return holder.borrower != null || (claims != null && claims.behind(holder).lent);
  }

  /** Admits the waiter on the holder's slot, if one still holds it and the other still waits. */
  boolean lend(Permit holder, Permit waiter, LoanReason kind) {
    if (holder.state != State.HOLDING
        || hasLent(holder)
        || waiter.state != State.WAITING
        || !takePermit()) {
      return false;
    }
    if (claims != null && claims.limits.ratePerSecond() != Limits.NONE) {
      // Only the fleet knows whether the rate allows it, and its answer comes later.
      claims.offer(holder, claims.fleet.nameOf(claims.placeOf(waiter).number), kind);
      return false;
    }
    chain(holder, waiter, kind);
    admit(waiter);
    if (waiter == pacer) {
      admitWhileSlotsAreFree();
    }
    return true;
  }

  /** Makes the loans that need no word from the database, and returns the holders at work. */
  List<Permit> lendSpareSlots(Permit waiter, boolean waiterHoldsSlot) {
    List<Permit> working = new ArrayList<>();
    long now = nanoClock.getAsLong();
    for (Permit holder : holders.toList()) {
      if (LoanPolicy.isOwn(holder, waiter)) {
        lend(holder, waiter, LoanReason.SELF);
      } else if (holder.connecting && !holder.isResting()) {
        displaceIfStuck(holder, now);
      } else if (!holder.isResting()) {
        // Those that have lent are known to be blocked, so they come first when asking.
        working.add(hasLent(holder) ? 0 : working.size(), holder);
      } else if (waiterHoldsSlot && holder.client.threadIsWaiting()) {
        lend(holder, waiter, LoanReason.IDLE);
      } else {
        lendIfIdle(holder, now);
      }
    }
    return working;
  }

  private void lendIfIdle(Permit holder, long now) {
    if (hasLent(holder) || line.size() == 0 || !LoanPolicy.isIdle(holder, now)) {
      return;
    }
    // The fleet's line does not have the benched, for one of whom the holder may be waiting.
    if (claims != null && !claims.anyBenched()) {
      claims.offerIdle(holder);
      return;
    }
    Permit next = line.chooseInPlaceOf(holder);
    if (next != null && (lend(holder, next, LoanReason.IDLE) || hasLent(holder))) {
      holder.hasLentWhileResting = true;
    }
  }

  /**
   * The holder gives its slot up for good, so the two never overlap. It comes back at the front.
   */
  private void displaceIfStuck(Permit holder, long now) {
    if (LoanPolicy.isStuckAtPool(holder, now)) {
      Permit waiter =
          line.oldestThat(
              w -> w.tied && w.client.pool() == holder.client.pool() && line.mayStart(w, holder));
      if (waiter != null && lend(holder, waiter, LoanReason.POOL)) {
        vacate(holder);
      }
    }
  }

  private void chain(Permit lender, Permit borrower, LoanReason kind) {
    lender.borrower = borrower;
    borrower.lender = lender;
    tally.count(kind);
  }

  void admit(Permit waiter) {
    long now = nanoClock.getAsLong();
    trend.admitted(line.longestWait(now), now);
    lastProgress = now;
    line.remove(waiter);
    hold(waiter);
    wake(waiter);
  }

  /**
   * The lock's holder does it once it has let go, or the thread would wake only to wait for that.
   */
  void wake(Permit waiter) {
    if (waiter.thread != Thread.currentThread()) {
      LockSupport.unpark(toWake);
      toWake = waiter.thread;
    }
  }

  private static void tie(Permit ticket) {
    if (!ticket.tied) {
      ticket.tied = true;
      ticket.client.tie();
    }
  }

  private static void untie(Permit ticket) {
    if (ticket.tied) {
      ticket.tied = false;
      ticket.client.untie();
    }
  }
}
