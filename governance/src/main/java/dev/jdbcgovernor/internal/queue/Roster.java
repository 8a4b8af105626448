package dev.jdbcgovernor.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.queue.Ticket.State;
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
 *       {@link Ticket}).
 * </ul>
 *
 * <p>While it has {@code claims}, only the fleet knows whether a slot is free.
 */
final class Roster {
  final Slots slots;
  Line line = new ArrivalLine();
  final TicketList holders = new TicketList();
  final WaitTrend trend = new WaitTrend();
  final Tally tally = new Tally();
  private final LongSupplier nanoClock;

  /** Null unless the slots come from a fleet at present. */
  @Nullable Claims claims;

  /** Null where there is no rate. */
  @Nullable Pace pace;

  /**
   * The one waiter that wakes for the next permit, so that the others need not. Read without the
   * lock.
   */
  volatile @Nullable Ticket pacer;

  /** Slots in use whose holders have no ticket. Read without the lock. */
  final AtomicInteger passes = new AtomicInteger();

  @Nullable Thread toWake;

  /** Holders that would be waiting, in a queue that only observes. */
  int pastLimit;

  /** False where the queue makes nobody wait, and so must not get other queues' waiters refused. */
  boolean tiesUpPool;

  /** When the line last formed or moved. Read without the lock. */
  volatile long lastProgress;

  Roster(Slots slots, LongSupplier nanoClock) {
    this.slots = slots;
    this.nanoClock = nanoClock;
  }

  /** Admits a newcomer, if nothing holds it back. */
  boolean takeFreeSlot(Ticket ticket) {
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
  void list(Ticket ticket) {
    passes.decrementAndGet();
    hold(ticket);
  }

  /** Gives a ticket a slot whatever the limits are. */
  void force(Ticket ticket) {
    slots.takeRegardless();
    hold(ticket);
  }

  /** Admits a ticket that the limits would have held back. */
  void forceObserved(Ticket ticket) {
    ticket.pastLimit = true;
    pastLimit++;
    force(ticket);
  }

  /** Moves everyone to a line that goes by other rules. */
  void reorder(Line next) {
    List<Ticket> waiters = new ArrayList<>(line.toList());
    waiters.sort((one, other) -> Long.signum(one.since - other.since));
    waiters.forEach(line::remove);
    line = next;
    holders.toList().forEach(next::started);
    waiters.forEach(next::add);
  }

  /** Lets all who wait go, when the queue begins to observe. */
  void admitAll() {
    for (Ticket waiter : line.toList()) {
      slots.takeRegardless();
      admit(waiter);
    }
  }

  /** For a ticket that has been given a slot, or a place in a chain. */
  private void hold(Ticket ticket) {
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

  void lineUp(Ticket ticket) {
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

  void dismiss(Ticket waiter, Supplier<Refusal> refusal) {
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

  void vacate(Ticket holder) {
    Ticket lender = holder.lender;
    Ticket heir = holder.borrower;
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
    Ticket present = pacer;
    if (present == null || present.state != State.WAITING) {
      Ticket last = requireNonNull(line.firstToGo(waiter -> true));
      pacer = last;
      wake(last);
    }
  }

  /** Admits a newcomer on a slot that its own thread or connection holds, if there is one. */
  boolean lendOwnSlot(Ticket ticket) {
    Ticket own = ownHolderOf(ticket);
    if (own == null || !takePermit()) {
      return false;
    }
    chain(own, ticket, Loan.SELF);
    hold(ticket);
    return true;
  }

  /** As {@link #lendOwnSlot}, for one that has lined up. */
  void offerOwnSlot(Ticket waiter) {
    Ticket own = ownHolderOf(waiter);
    if (own != null) {
      lend(own, waiter, Loan.SELF);
    }
  }

  @Nullable Ticket ownHolderOf(Ticket ticket) {
    return holders.firstThat(holder -> Loans.isOwn(holder, ticket) && !hasLent(holder));
  }

  boolean hasLent(Ticket holder) {
    return holder.borrower != null || (claims != null && claims.behind(holder).lent);
  }

  /** Admits the waiter on the holder's slot, if one still holds it and the other still waits. */
  boolean lend(Ticket holder, Ticket waiter, Loan kind) {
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
  List<Ticket> lendSpareSlots(Ticket waiter, boolean waiterHoldsSlot) {
    List<Ticket> working = new ArrayList<>();
    long now = nanoClock.getAsLong();
    for (Ticket holder : holders.toList()) {
      if (Loans.isOwn(holder, waiter)) {
        lend(holder, waiter, Loan.SELF);
      } else if (holder.connecting && !holder.isResting()) {
        displaceIfStuck(holder, now);
      } else if (!holder.isResting()) {
        // Those that have lent are known to be blocked, so they come first when asking.
        working.add(hasLent(holder) ? 0 : working.size(), holder);
      } else if (waiterHoldsSlot && holder.client.threadIsWaiting()) {
        lend(holder, waiter, Loan.IDLE);
      } else {
        lendIfIdle(holder, now);
      }
    }
    return working;
  }

  private void lendIfIdle(Ticket holder, long now) {
    if (hasLent(holder) || line.size() == 0 || !Loans.isIdle(holder, now)) {
      return;
    }
    // The fleet's line does not have the benched, for one of whom the holder may be waiting.
    if (claims != null && !claims.anyBenched()) {
      claims.offerIdle(holder);
      return;
    }
    Ticket next = line.chooseInPlaceOf(holder);
    if (next != null && (lend(holder, next, Loan.IDLE) || hasLent(holder))) {
      holder.hasLentWhileResting = true;
    }
  }

  /**
   * The holder gives its slot up for good, so the two never overlap. It comes back at the front.
   */
  private void displaceIfStuck(Ticket holder, long now) {
    if (Loans.isStuckAtPool(holder, now)) {
      Ticket waiter =
          line.oldestThat(
              w -> w.tied && w.client.pool() == holder.client.pool() && line.mayStart(w, holder));
      if (waiter != null && lend(holder, waiter, Loan.POOL)) {
        vacate(holder);
      }
    }
  }

  private void chain(Ticket lender, Ticket borrower, Loan kind) {
    lender.borrower = borrower;
    borrower.lender = lender;
    tally.count(kind);
  }

  void admit(Ticket waiter) {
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
  void wake(Ticket waiter) {
    if (waiter.thread != Thread.currentThread()) {
      LockSupport.unpark(toWake);
      toWake = waiter.thread;
    }
  }

  private static void tie(Ticket ticket) {
    if (!ticket.tied) {
      ticket.tied = true;
      ticket.client.tie();
    }
  }

  private static void untie(Ticket ticket) {
    if (ticket.tied) {
      ticket.tied = false;
      ticket.client.untie();
    }
  }
}
