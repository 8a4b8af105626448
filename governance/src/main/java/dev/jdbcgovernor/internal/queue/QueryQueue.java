package dev.jdbcgovernor.internal.queue;

import dev.jdbcgovernor.internal.queue.Ticket.State;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One queue. Every operation is atomic under its one lock, so a waiter is admitted or refused,
 * never both; and none blocks, since {@link Wait} does the waiting.
 */
public final class QueryQueue {
  private final String name;
  private final LongSupplier nanoClock;

  // Not synchronized, which pins virtual threads before Java 24.
  private final ReentrantLock lock = new ReentrantLock();
  private final Roster roster;
  private volatile Limits limits;
  private boolean retired;

  private final AtomicLong lastStallCheck;

  public QueryQueue(String name, Limits limits, LongSupplier nanoClock) {
    this.name = name;
    this.limits = limits;
    this.nanoClock = nanoClock;
    this.roster = new Roster(new Slots(name, limits.maxConcurrency()), nanoClock);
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
    if (ticket.state == State.NEW && !retired && roster.slots.tryTake()) {
      roster.hold(ticket);
      return true;
    }
    return false;
  }

  private Entry enterBusy(Ticket ticket) throws Refusal {
    if (retired) {
      ticket.state = State.DONE;
      throw newRefusal(ticket, Refusal.Reason.RECLASSIFIED, 0);
    }
    if (roster.lendOwnSlot(ticket)) {
      return Entry.ADMITTED;
    }
    if (limits.observeOnly()) {
      roster.tally.countObserved(limits.hasRoomBehind(roster.slots.excess()));
      roster.slots.takeRegardless();
      roster.hold(ticket);
      return Entry.OBSERVED;
    }
    if (!ticket.resumed && !limits.hasRoomBehind(roster.line.size())) {
      ticket.state = State.DONE;
      throw newRefusal(ticket, Refusal.Reason.QUEUE_FULL, 0);
    }
    roster.lineUp(ticket);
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
        roster.slots.changeLimit(newLimits.maxConcurrency());
        roster.admitWhileSlotsAreFree();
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
      roster.line.toList().forEach(waiter -> dismiss(waiter, Refusal.Reason.RECLASSIFIED, 0));
    } finally {
      lock.unlock();
    }
  }

  /** Counts a statement that began on that thread while the queue had no limit. */
  public void adopt(Ticket ticket, Thread thread) {
    lock.lock();
    try {
      ticket.thread = thread;
      roster.slots.takeRegardless();
      roster.hold(ticket);
    } finally {
      lock.unlock();
    }
  }

  /** Its holders, then its waiters. */
  public List<Ticket> tickets() {
    lock.lock();
    try {
      return Stream.concat(roster.holders.toList().stream(), roster.line.toList().stream())
          .toList();
    } finally {
      lock.unlock();
    }
  }

  public QueueStatus status() {
    lock.lock();
    try {
      return roster.tally.status(roster.slots.inUse(), roster.line.size());
    } finally {
      lock.unlock();
    }
  }

  void release(Ticket ticket) {
    lock.lock();
    try {
      switch (ticket.state) {
        case HOLDING -> roster.vacate(ticket);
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

  boolean lend(Ticket holder, Ticket waiter, Loan kind) {
    lock.lock();
    try {
      return roster.lend(holder, waiter, kind);
    } finally {
      lock.unlock();
    }
  }

  List<Ticket> lendSpareSlots(Ticket waiter, boolean waiterHoldsSlot) {
    lock.lock();
    try {
      return roster.lendSpareSlots(waiter, waiterHoldsSlot);
    } finally {
      lock.unlock();
    }
  }

  /** Refuses the newest waiters that hold the pool's connections, until it is in bounds. */
  void relieve(PoolShare pool, int size) {
    lock.lock();
    try {
      long now = nanoClock.getAsLong();
      if (!roster.trend.waitsAreLong(roster.line.longestWait(now), now)) {
        return;
      }
      while (size != PoolShare.UNKNOWN_SIZE && pool.isOverdrawnAt(size)) {
        Ticket newest =
            roster.line.newestThat(w -> w.tied && !w.resumed && w.client.pool() == pool);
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
    return now - roster.lastProgress;
  }

  /** Lets one waiter now and then ask the database why the line has long stood still. */
  boolean claimStallCheck(long now) {
    long last = lastStallCheck.get();
    return stalledFor(now) >= Loans.PATIENCE
        && now - last >= Loans.UNKNOWN_BLOCKER_PATIENCE
        && lastStallCheck.compareAndSet(last, now);
  }

  private void dismiss(Ticket waiter, Refusal.Reason reason, long figure) {
    roster.dismiss(waiter, () -> newRefusal(waiter, reason, figure));
  }

  private Refusal newRefusal(Ticket ticket, Refusal.Reason reason, long figure) {
    roster.tally.count(reason);
    String counts =
        "running "
            + roster.slots.inUse()
            + "/"
            + limits.maxConcurrency()
            + ", waiting "
            + roster.line.size();
    return new Refusal(ticket, reason, figure, counts);
  }
}
