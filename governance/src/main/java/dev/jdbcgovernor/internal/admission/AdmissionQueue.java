package dev.jdbcgovernor.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.Permit.State;
import dev.jdbcgovernor.internal.fleet.Fleet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One queue. Every operation is atomic under its one lock, so a waiter is admitted or refused,
 * never both; and none blocks, since {@link SlotWaiter} does the waiting. Only in a fleet does
 * {@link #enter} wait, for an answer.
 */
public final class AdmissionQueue {
  private final String name;
  private final LongSupplier nanoClock;

  private final FastPath lock;
  private final Pass pass = new Pass(this);
  private final QueueState roster;
  private final Policies policies;
  private final QueueTimings timings = new QueueTimings();
  private volatile Limits limits = new Limits(Limits.NONE, Limits.NONE, Limits.NONE, false);
  private volatile boolean needsTickets;

  private boolean retired;
  private volatile @Nullable FleetQueue seat;

  private final AtomicLong lastStallCheck;

  public AdmissionQueue(String name, Limits limits, LongSupplier nanoClock) {
    this(name, limits, nanoClock, rate -> RateGate.of(name, rate));
  }

  AdmissionQueue(
      String name, Limits limits, LongSupplier nanoClock, DoubleFunction<RateGate> paces) {
    this.name = name;

    this.nanoClock = nanoClock;
    this.roster = new QueueState(new SlotCounter(name, Limits.NONE), nanoClock);
    this.lock = new FastPath(roster);
    this.policies = new Policies(roster, paces);
    this.lastStallCheck = new AtomicLong(nanoClock.getAsLong());
    setLimits(limits);
  }

  public String name() {
    return name;
  }

  /** False where no policy looks at the statements, which then pass the queue by. */
  public boolean needsTickets() {
    return needsTickets;
  }

  public Limits limits() {
    return limits;
  }

  public QueueTimings timings() {
    return timings;
  }

  /** What became of a ticket as it arrived. */
  public enum Entry {
    ADMITTED,
    /** Admitted past the limit, because the queue only observes. */
    OBSERVED,
    WAITING
  }

  /** Takes a slot without the lock. Null says only that a ticket must be tried. */
  public @Nullable Pass tryPass() {
    return lock.tryPass() ? pass : null;
  }

  /** Whether somebody waits. Read without the lock, so only a hint. */
  public boolean seemsBusy() {
    return roster.line.size() > 0;
  }

  /** Exact only while somebody waits. */
  public boolean hasUnlistedHolders() {
    return roster.passes.get() > 0;
  }

  /**
   * Gives the holder of a pass a ticket for the same slot.
   *
   * @param exchange takes the pass from its holder, and says whether that one still had it
   */
  public void list(Permit ticket, Thread thread, BooleanSupplier exchange) {
    locked(
        () -> {
          if (exchange.getAsBoolean()) {
            ticket.thread = thread;
            // Only now: a holder that connects after this look finds its ticket, and says so.
            ticket.connecting = !ticket.client.holdsConnection();
            roster.list(ticket);
          }
        });
  }

  void leave() {
    if (!lock.tryLeave()) {
      locked(
          () -> {
            roster.countPasses(-1);
            roster.admitWhileSlotsAreFree();
          });
    }
  }

  /** Gives the ticket a slot if one is free, and otherwise leaves it as it was. */
  public boolean tryEnter(Permit ticket) {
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
  public Entry enter(Permit ticket) throws Refusal {
    FleetQueue asked;
    lock.lock();
    try {
      if (ticket.state != State.NEW) {
        throw newRefusal(ticket, Refusal.Reason.CANCELLED, 0);
      }
      if (roster.claims == null) {
        return takeFreeSlot(ticket) ? Entry.ADMITTED : enterBusy(ticket);
      }
      asked = requireNonNull(seat);
      asked.ask(ticket);
    } finally {
      lock.unlock();
    }
    return asked.awaitAnswer(ticket);
  }

  private boolean takeFreeSlot(Permit ticket) {
    return ticket.state == State.NEW && !retired && roster.takeFreeSlot(ticket);
  }

  private Entry enterBusy(Permit ticket) throws Refusal {
    if (retired) {
      ticket.state = State.DONE;
      throw newRefusal(ticket, Refusal.Reason.RECLASSIFIED, 0);
    }
    if (roster.lendOwnSlot(ticket)) {
      return Entry.ADMITTED;
    }
    if (limits.observeOnly()) {
      roster.tally.countObserved(limits.hasRoomBehind(roster.pastLimit));
      roster.forceObserved(ticket);
      return Entry.OBSERVED;
    }
    if (!ticket.resumed && !policies.limits().hasRoomBehind(roster.line.size())) {
      Permit displaced = roster.line.displacedBy(ticket);
      if (displaced == null) {
        ticket.state = State.DONE;
        throw newRefusal(ticket, Refusal.Reason.QUEUE_FULL, 0);
      }
      dismiss(displaced, Refusal.Reason.QUEUE_FULL, 0);
    }
    roster.lineUp(ticket);
    return Entry.WAITING;
  }

  /**
   * Notes that a holder has got its connection from the pool.
   *
   * @return null if it still has its slot; otherwise a new ticket, which enters at the front
   */
  public @Nullable Permit connected(Permit holder) {
    lock.lock();
    try {
      holder.connecting = false;
      if (holder.state == State.HOLDING) {
        return null;
      }
      Permit again = new Permit(this, holder.client, holder.request).within(holder.enclosing);
      again.resumed = true;
      return again;
    } finally {
      lock.unlock();
    }
  }

  /** Notes that a holder will not ask the pool for a connection. */
  public void needsNoConnection(Permit holder) {
    locked(() -> holder.connecting = false);
  }

  /** Takes effect at once. Holders above a lowered limit run to their end. */
  public void setLimits(Limits newLimits) {
    locked(
        () -> {
          limits = newLimits;
          needsTickets = newLimits.needTickets();
          roster.tiesUpPool = newLimits.holdsBack();
          enforce();
        });
  }

  /** From now on its limits count over that fleet, unless their scope is local. */
  public void join(Fleet fleet, String warehouse, RemoteWaiters remote) {
    FleetQueue next = new FleetQueue(this, roster, remote);
    locked(() -> changeSeat(next));
    fleet.share(warehouse, name, next);
  }

  private void changeSeat(@Nullable FleetQueue next) {
    if (seat != null) {
      seat.close();
    }
    seat = next;
    lock.mayOpen = false;
  }

  void enforce() {
    policies.change(seat == null ? limits : seat.ownPartOf(limits), now());
    lock.mayOpen = seat == null && !retired && !policies.mustSeeEveryStatement();
    if (seat != null) {
      seat.align();
    }
    if (policies.limits().observeOnly()) {
      roster.admitAll();
    }
    roster.admitWhileSlotsAreFree();
  }

  /** Tells an adaptive limit how long a statement took, before that one gives up its slot. */
  public void learn(String digest, long took, long now) {
    if (policies.learns()) {
      locked(() -> policies.learn(digest, took, now));
    }
  }

  /** If the waiter is the pacer, admits whom the rate allows, and says when to come back. */
  long keepPace(Permit waiter) {
    if (roster.pacer != waiter) {
      return Long.MAX_VALUE;
    }
    lock.lock();
    try {
      roster.admitWhileSlotsAreFree();
      return roster.pacer == waiter
          ? requireNonNull(roster.pace).nanosToNextPermit()
          : Long.MAX_VALUE;
    } finally {
      lock.unlock();
    }
  }

  /**
   * For a queue that the rules no longer have: its waiters, and latecomers, are classified again.
   */
  public void retire() {
    locked(
        () -> {
          retired = true;
          roster.pacer = null;
          roster.line.toList().forEach(waiter -> dismiss(waiter, Refusal.Reason.RECLASSIFIED, 0));
          changeSeat(null);
        });
  }

  /** Counts a statement that began on that thread while the queue had no limit. */
  public void adopt(Permit ticket, Thread thread) {
    locked(
        () -> {
          ticket.thread = thread;
          roster.force(ticket);
        });
  }

  /** Its holders, then its waiters. */
  public List<Permit> tickets() {
    return read(
        () ->
            Stream.concat(roster.holders.toList().stream(), roster.line.toList().stream())
                .toList());
  }

  public QueueStatus status() {
    return read(
        () -> roster.tally.status(roster.slots.limit(), roster.slots.inUse(), roster.line.size()));
  }

  void release(Permit ticket) {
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
  boolean refuse(Permit ticket, Refusal.Reason reason, long figure) {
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

  boolean lend(Permit holder, Permit waiter, LoanReason kind) {
    return read(() -> roster.lend(holder, waiter, kind));
  }

  List<Permit> lendSpareSlots(Permit waiter, boolean waiterHoldsSlot) {
    return read(() -> roster.lendSpareSlots(waiter, waiterHoldsSlot));
  }

  /** Refuses the newest waiters that hold the pool's connections, until it is in bounds. */
  void relieve(PoolUsage pool, int size) {
    locked(
        () -> {
          long now = nanoClock.getAsLong();
          if (!roster.trend.waitsAreLong(roster.line.longestWait(now), now)) {
            return;
          }
          while (size != PoolUsage.UNKNOWN_SIZE && pool.isOverdrawnAt(size)) {
            Permit newest =
                roster.line.firstToGo(w -> w.tied && !w.resumed && w.client.pool() == pool);
            if (newest == null) {
              return;
            }
            dismiss(newest, Refusal.Reason.POOL_TIED_UP, size);
          }
        });
  }

  /** Asks the other JVMs that have slots for a loan. */
  void plead(Permit waiter, WaiterLocks holdings) {
    FleetQueue present = seat;
    if (present != null && limits.countOverFleet()) {
      present.loans.plead(waiter, holdings);
    }
  }

  /** For a newcomer that lined up before it was known that this JVM's own limits hold it back. */
  void turnAwayIfFull(Permit newcomer) {
    roster.offerOwnSlot(newcomer);
    if (newcomer.state == State.WAITING
        && !policies.limits().hasRoomBehind(roster.line.size() - 1)) {
      Permit weakest = roster.line.firstToGo(waiter -> !waiter.resumed);
      if (weakest != null) {
        dismiss(weakest, Refusal.Reason.QUEUE_FULL, 0);
      }
    }
  }

  void locked(Runnable step) {
    lock.lock();
    try {
      step.run();
    } finally {
      lock.unlock();
    }
  }

  <T> T read(Supplier<T> step) {
    lock.lock();
    try {
      return step.get();
    } finally {
      lock.unlock();
    }
  }

  long now() {
    return nanoClock.getAsLong();
  }

  /** Read without the lock, so only a hint. */
  boolean hasSeenLongWait() {
    return roster.trend.hasSeenLongWait();
  }

  long stalledFor(long now) {
    return now - roster.lastProgress;
  }

  /** Lets one waiter now and then ask the database why the line has long stood still. */
  boolean claimStallCheck(long now) {
    long last = lastStallCheck.get();
    return stalledFor(now) >= LoanPolicy.PATIENCE
        && now - last >= LoanPolicy.UNKNOWN_BLOCKER_PATIENCE
        && lastStallCheck.compareAndSet(last, now);
  }

  private void dismiss(Permit waiter, Refusal.Reason reason, long figure) {
    roster.dismiss(waiter, () -> newRefusal(waiter, reason, figure));
  }

  private Refusal newRefusal(Permit ticket, Refusal.Reason reason, long figure) {
    roster.tally.count(reason);
    int limit = roster.slots.limit();
    String counts =
        "running "
            + roster.slots.inUse()
            + (limit == Limits.NONE ? "" : "/" + limit)
            + ", waiting "
            + roster.line.size()
            + limits.describePolicies()
            + (seat == null ? "" : seat.describe());
    return new Refusal(ticket, reason, figure, counts);
  }
}
