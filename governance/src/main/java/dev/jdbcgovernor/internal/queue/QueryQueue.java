package dev.jdbcgovernor.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.queue.Ticket.State;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of one queue. Every operation is atomic and none blocks; {@link Wait} does the waiting.
 *
 * <p>Invariants, all kept under the one lock:
 *
 * <ul>
 *   <li>Nobody waits while a slot is free. A freed slot passes straight to the next waiter, so
 *       newcomers cannot overtake.
 *   <li>A waiter is admitted or refused, never both.
 *   <li>Each slot in use belongs to exactly one chain of holders (see {@link Ticket}).
 * </ul>
 */
public final class QueryQueue {
  private final String name;
  private final LongSupplier nanoClock;

  // Not synchronized, which pins virtual threads before Java 24.
  private final ReentrantLock lock = new ReentrantLock();
  private final Slots slots;
  private final Line line = new Line();
  private final TicketList holders = new TicketList();
  private final WaitTrend trend = new WaitTrend();
  private final Tally tally = new Tally();
  private volatile Limits limits;
  private boolean retired;

  /** When the line last formed or moved. */
  private volatile long lastProgress;

  private final AtomicLong lastStallCheck;

  public QueryQueue(String name, Limits limits, LongSupplier nanoClock) {
    this.name = name;
    this.limits = limits;
    this.nanoClock = nanoClock;
    this.slots = new Slots(name, limits.maxConcurrency());
    this.lastStallCheck = new AtomicLong(nanoClock.getAsLong());
  }

  public String name() {
    return name;
  }

  /** Statements of a queue that is not limited need no ticket. */
  public boolean isLimited() {
    return limits.maxConcurrency() != Limits.NONE;
  }

  /** What became of a ticket as it arrived. */
  public enum Entry {
    ADMITTED,
    /** Admitted past the limit, because the queue only observes. */
    OBSERVED,
    WAITING
  }

  /** Gives the ticket a slot if one is free, and otherwise leaves it as it was. */
  public boolean tryEnter(Ticket ticket) {
    lock.lock();
    try {
      return takeFreeSlot(ticket);
    } finally {
      lock.unlock();
    }
  }

  /**
   * Gives the ticket a slot or a place in line.
   *
   * @throws Refusal if there is neither
   */
  public Entry enter(Ticket ticket) throws Refusal {
    lock.lock();
    try {
      if (ticket.state != State.NEW) {
        throw newRefusal(ticket, Refusal.Reason.CANCELLED, 0);
      }
      return takeFreeSlot(ticket) ? Entry.ADMITTED : enterBusy(ticket);
    } finally {
      lock.unlock();
    }
  }

  private boolean takeFreeSlot(Ticket ticket) {
    if (ticket.state == State.NEW && !retired && slots.tryTake()) {
      hold(ticket);
      return true;
    }
    return false;
  }

  private Entry enterBusy(Ticket ticket) throws Refusal {
    if (retired) {
      ticket.state = State.DONE;
      throw newRefusal(ticket, Refusal.Reason.RECLASSIFIED, 0);
    }
    Ticket own = holders.firstThat(holder -> Loans.isOwn(holder, ticket));
    if (own != null) {
      chain(own, ticket, Loan.SELF);
      hold(ticket);
      return Entry.ADMITTED;
    }
    if (limits.observeOnly()) {
      tally.countObserved(limits.hasRoomBehind(slots.excess()));
      slots.takeRegardless();
      hold(ticket);
      return Entry.OBSERVED;
    }
    if (!ticket.resumed && !limits.hasRoomBehind(line.size())) {
      ticket.state = State.DONE;
      throw newRefusal(ticket, Refusal.Reason.QUEUE_FULL, 0);
    }
    ticket.since = nanoClock.getAsLong();
    if (line.size() == 0) {
      lastProgress = ticket.since;
    }
    line.add(ticket);
    if (!ticket.connecting) {
      tie(ticket);
    }
    ticket.state = State.WAITING;
    return Entry.WAITING;
  }

  /**
   * Notes that a holder has got its connection from the pool.
   *
   * @return null if it still has its slot; otherwise a new ticket, which enters at the front
   */
  public @Nullable Ticket connected(Ticket holder) {
    lock.lock();
    try {
      holder.connecting = false;
      if (holder.state == State.HOLDING) {
        return null;
      }
      Ticket again = new Ticket(this, holder.client, holder.request);
      again.resumed = true;
      return again;
    } finally {
      lock.unlock();
    }
  }

  /** Takes effect at once. Holders above a lowered limit run to their end. */
  public void setLimits(Limits newLimits) {
    lock.lock();
    try {
      Limits before = limits;
      limits = newLimits;
      if (newLimits.maxConcurrency() != before.maxConcurrency()) {
        slots.changeLimit(newLimits.maxConcurrency());
        admitWhileSlotsAreFree();
      }
    } finally {
      lock.unlock();
    }
  }

  /**
   * For a queue that the rules no longer have: its waiters, and latecomers, are classified again.
   */
  public void retire() {
    lock.lock();
    try {
      retired = true;
      line.toList().forEach(waiter -> dismiss(waiter, Refusal.Reason.RECLASSIFIED, 0));
    } finally {
      lock.unlock();
    }
  }

  /** Counts a statement that began on that thread while the queue had no limit. */
  public void adopt(Ticket ticket, Thread thread) {
    lock.lock();
    try {
      ticket.thread = thread;
      slots.takeRegardless();
      hold(ticket);
    } finally {
      lock.unlock();
    }
  }

  /** Its holders, then its waiters. */
  public List<Ticket> tickets() {
    lock.lock();
    try {
      return Stream.concat(holders.toList().stream(), line.toList().stream()).toList();
    } finally {
      lock.unlock();
    }
  }

  public QueueStatus status() {
    lock.lock();
    try {
      return tally.status(slots.inUse(), line.size());
    } finally {
      lock.unlock();
    }
  }

  void release(Ticket ticket) {
    lock.lock();
    try {
      switch (ticket.state) {
        case HOLDING -> vacate(ticket);
        case WAITING -> dismiss(ticket, Refusal.Reason.CANCELLED, 0);
        case NEW, DONE -> ticket.state = State.DONE;
      }
    } finally {
      lock.unlock();
    }
  }

  /** Refuses a ticket unless it has been admitted meanwhile. */
  boolean refuse(Ticket ticket, Refusal.Reason reason, long figure) {
    lock.lock();
    try {
      if (ticket.state != State.WAITING) {
        return false;
      }
      dismiss(ticket, reason, figure);
      return true;
    } finally {
      lock.unlock();
    }
  }

  /** Admits the waiter on the holder's slot, if one still holds it and the other still waits. */
  boolean lend(Ticket holder, Ticket waiter, Loan kind) {
    lock.lock();
    try {
      if (holder.state != State.HOLDING
          || holder.borrower != null
          || waiter.state != State.WAITING) {
        return false;
      }
      chain(holder, waiter, kind);
      admit(waiter);
      return true;
    } finally {
      lock.unlock();
    }
  }

  /** Makes the loans that need no word from the database, and returns the holders at work. */
  List<Ticket> lendSpareSlots(Ticket waiter, boolean waiterHoldsSlot) {
    List<Ticket> working = new ArrayList<>();
    lock.lock();
    try {
      long now = nanoClock.getAsLong();
      for (Ticket holder : holders.toList()) {
        if (Loans.isOwn(holder, waiter)) {
          lend(holder, waiter, Loan.SELF);
        } else if (holder.connecting && !holder.isResting()) {
          displaceIfStuck(holder, now);
        } else if (!holder.isResting()) {
          // Those that have lent are known to be blocked, so they come first when asking.
          working.add(holder.borrower == null ? working.size() : 0, holder);
        } else if (waiterHoldsSlot && holder.client.threadIsWaiting()) {
          lend(holder, waiter, Loan.IDLE);
        } else {
          lendIfIdle(holder, now);
        }
      }
    } finally {
      lock.unlock();
    }
    return working;
  }

  /** Refuses the newest waiters that hold the pool's connections, until it is in bounds. */
  void relieve(PoolShare pool, int size) {
    lock.lock();
    try {
      long now = nanoClock.getAsLong();
      if (!trend.waitsAreLong(line.longestWait(now), now)) {
        return;
      }
      while (size != PoolShare.UNKNOWN_SIZE && pool.isOverdrawnAt(size)) {
        Ticket newest = line.newestThat(w -> w.tied && !w.resumed && w.client.pool() == pool);
        if (newest == null) {
          return;
        }
        dismiss(newest, Refusal.Reason.POOL_TIED_UP, size);
      }
    } finally {
      lock.unlock();
    }
  }

  Limits limits() {
    return limits;
  }

  long now() {
    return nanoClock.getAsLong();
  }

  long stalledFor(long now) {
    return now - lastProgress;
  }

  /** Lets one waiter now and then ask the database why the line has long stood still. */
  boolean claimStallCheck(long now) {
    long last = lastStallCheck.get();
    return stalledFor(now) >= Loans.PATIENCE
        && now - last >= Loans.UNKNOWN_BLOCKER_PATIENCE
        && lastStallCheck.compareAndSet(last, now);
  }

  private void vacate(Ticket holder) {
    Ticket lender = holder.lender;
    Ticket heir = holder.borrower;
    holders.remove(holder);
    holder.state = State.DONE;
    holder.lender = null;
    holder.borrower = null;
    if (lender != null) {
      lender.borrower = heir;
    }
    if (heir != null) {
      heir.lender = lender;
    } else if (lender == null) {
      slots.giveBack();
      admitWhileSlotsAreFree();
    } else if (line.size() > 0 && lender.isResting()) {
      lendIfIdle(lender, nanoClock.getAsLong());
    }
    // Last, so that no newcomer takes the pool's room that the next holder needs.
    untie(holder);
  }

  private void admitWhileSlotsAreFree() {
    while (line.size() > 0 && slots.tryTake()) {
      admit(requireNonNull(line.choose()));
    }
  }

  private void lendIfIdle(Ticket holder, long now) {
    if (holder.borrower == null && line.size() > 0 && Loans.isIdle(holder, now)) {
      holder.hasLentWhileResting = true;
      lend(holder, requireNonNull(line.choose()), Loan.IDLE);
    }
  }

  /** The holder gives its slot up for good, so the two never overlap; see {@link #connected}. */
  private void displaceIfStuck(Ticket holder, long now) {
    if (Loans.isStuckAtPool(holder, now)) {
      Ticket waiter = line.oldestThat(w -> w.tied && w.client.pool() == holder.client.pool());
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

  private void admit(Ticket waiter) {
    long now = nanoClock.getAsLong();
    trend.admitted(line.longestWait(now), now);
    lastProgress = now;
    line.remove(waiter);
    hold(waiter);
    wake(waiter);
  }

  private void hold(Ticket ticket) {
    holders.addLast(ticket);
    tie(ticket);
    ticket.state = State.HOLDING;
  }

  private void dismiss(Ticket waiter, Refusal.Reason reason, long figure) {
    line.remove(waiter);
    untie(waiter);
    waiter.refusal = newRefusal(waiter, reason, figure);
    waiter.state = State.DONE;
    wake(waiter);
  }

  private Refusal newRefusal(Ticket ticket, Refusal.Reason reason, long figure) {
    tally.count(reason);
    String counts =
        "running " + slots.inUse() + "/" + limits.maxConcurrency() + ", waiting " + line.size();
    return new Refusal(ticket, reason, figure, counts);
  }

  private static void wake(Ticket waiter) {
    if (waiter.thread != Thread.currentThread()) {
      LockSupport.unpark(waiter.thread);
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
