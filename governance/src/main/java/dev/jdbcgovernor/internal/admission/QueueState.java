package dev.jdbcgovernor.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.Permit.State;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a queue's slots and who waits, and every move between the two. It is not thread-safe:
 * its {@link AdmissionQueue} guards it. After each move:
 *
 * <ul>
 *   <li>Nobody waits while a slot is free, unless the rate or the cap for its key holds it back. A
 *       freed slot passes straight to the next waiter, so newcomers cannot overtake.
 *   <li>Each slot in use belongs to exactly one chain of holders (see {@link Permit}).
 * </ul>
 */
final class QueueState {
  private final LongSupplier nanoClock;
  private final SlotCounter slots;
  private final LocalSlots localSlots;
  private final PermitList holders = new PermitList();
  private final WaitTrend trend = new WaitTrend();
  private final QueueCounters counters = new QueueCounters();

  private WaiterQueue waiters = new FifoWaiterQueue();
  private SlotSource source;
  private @Nullable FleetStatus fleet;
  private @Nullable AdaptiveLimit adaptiveLimit;
  private Limits limits = Limits.UNLIMITED;

  /** The part of the limits that this JVM keeps by itself. Without a fleet, that is all of them. */
  private Limits ownLimits = Limits.UNLIMITED;

  private boolean retired;

  /** The holders that run on the slot of another holder in this JVM. */
  private int borrowers;

  /** The holders that would be waiting, in a queue that only observes. */
  private int pastLimit;

  /** When the first of the present waiters arrived, or a waiter was last admitted. */
  private long lastProgress;

  private long lastStallCheck;
  private @Nullable Thread toWake;

  QueueState(String name, LongSupplier nanoClock, DoubleFunction<RateGate> rateGates) {
    this.nanoClock = nanoClock;
    this.slots = new SlotCounter(name, Limits.NONE);
    this.localSlots = new LocalSlots(this, slots, rateGates);
    this.source = localSlots;
    this.lastStallCheck = nanoClock.getAsLong();
  }

  /** Admits a newcomer, if nothing holds it back. */
  boolean tryAdmit(Permit newcomer) {
    if (newcomer.state != State.NEW || retired || !source.tryTake(newcomer)) {
      return false;
    }
    hold(newcomer);
    return true;
  }

  /** Admits a newcomer, or makes it a waiter, or returns why it can be neither. */
  @Nullable Refusal enter(Permit newcomer) {
    if (newcomer.state != State.NEW) {
      return newcomer.refusal != null
          ? newcomer.refusal
          : newRefusal(newcomer, Refusal.Reason.CANCELLED, 0);
    }
    if (retired) {
      refuse(newcomer, Refusal.Reason.RECLASSIFIED, 0);
    } else if (!tryAdmit(newcomer)) {
      source.request(newcomer);
    }
    return newcomer.refusal;
  }

  void addWaiter(Permit newcomer) {
    newcomer.since = now();
    newcomer.behindLongWaits = trend.hasSeenLongWait();
    if (waiters.size() == 0) {
      lastProgress = newcomer.since;
    }
    waiters.add(newcomer);
    if (!newcomer.withoutConnection) {
      tieUpPool(newcomer);
    }
    newcomer.state = State.WAITING;
  }

  /** For a newcomer that became a waiter before it was known that this JVM holds it back. */
  void checkRoomFor(Permit newcomer) {
    if (!LoanPolicy.lendOwnSlot(this, newcomer) && !ownLimits.hasRoomBehind(waiters.size() - 1)) {
      Permit newest = waiters.firstToRefuse(waiter -> !waiter.resumed);
      if (newest != null) {
        refuse(newest, Refusal.Reason.QUEUE_FULL, 0);
      }
    }
  }

  /** Makes a holder of a waiter for which the caller has taken a slot. */
  void admit(Permit waiter) {
    long now = now();
    trend.admitted(waiters.longestWait(now), now);
    lastProgress = now;
    waiters.remove(waiter);
    hold(waiter);
    wake(waiter);
  }

  void admitRegardless(Permit newcomer) {
    slots.takeRegardless();
    hold(newcomer);
  }

  /** Admits a newcomer that the limits would have held back. */
  void admitObserved(Permit newcomer) {
    counters.countObserved(limits.hasRoomBehind(pastLimit));
    newcomer.pastLimit = true;
    pastLimit++;
    admitRegardless(newcomer);
  }

  /** Returns false for a permit that has been admitted, or has ended. */
  boolean refuse(Permit permit, Refusal.Reason reason, long figure) {
    boolean waiting = permit.state == State.WAITING;
    if (!waiting && permit.state != State.NEW) {
      return false;
    }
    if (waiting) {
      waiters.remove(permit);
      untiePool(permit);
    }
    permit.refusal = newRefusal(permit, reason, figure);
    permit.state = State.DONE;
    if (waiting) {
      wake(permit);
      source.withdrawn(permit);
    }
    return true;
  }

  void release(Permit permit) {
    switch (permit.state) {
      case HOLDING -> removeHolder(permit);
      case WAITING -> refuse(permit, Refusal.Reason.CANCELLED, 0);
      case NEW, DONE -> permit.state = State.DONE;
    }
  }

  /**
   * Admits a waiter or a newcomer on the holder's slot. {@link LoanPolicy} decides when.
   *
   * @return false if either has moved on, the slot is lent already, or the rate forbids it
   */
  boolean lend(Permit holder, Permit borrower, LoanReason reason) {
    boolean waiting = borrower.state == State.WAITING;
    if (!canLend(holder)
        || (!waiting && borrower.state != State.NEW)
        || !source.approveLoan(holder, borrower, reason)) {
      return false;
    }
    holder.borrower = borrower;
    holder.noteLoan(reason);
    borrower.lender = holder;
    borrowers++;
    counters.count(reason);
    if (waiting) {
      admit(borrower);
    } else {
      hold(borrower);
    }
    source.admitWaiters();
    return true;
  }

  /** See {@link AdmissionQueue#changeThread}. */
  @Nullable Permit changeThread(Permit holder, Thread thread) {
    holder.thread = thread;
    if (holder.state != State.HOLDING || LoanPolicy.mayChangeThread(this, holder)) {
      return null;
    }
    removeHolder(holder);
    return resumed(holder);
  }

  boolean canLend(Permit holder) {
    return holder.state == State.HOLDING && holder.borrower == null && !source.hasOffered(holder);
  }

  /** See {@link AdmissionQueue#connected}. */
  @Nullable Permit connected(Permit holder) {
    holder.withoutConnection = false;
    return holder.state == State.HOLDING ? null : resumed(holder);
  }

  /** For a waiter that could not give its connection back after all. */
  void keepsConnection(Permit waiter) {
    if (waiter.state == State.WAITING) {
      waiter.withoutConnection = false;
      tieUpPool(waiter);
    }
  }

  /** About how long a slot is held, judged by the waits. It is 0 while they are short. */
  long timeForEachWaiter() {
    return waitsAreLong()
        ? Math.max(
            1, waiters.longestWait(now()) / Math.max(1, waiters.size()) * Math.max(1, running()))
        : 0;
  }

  private boolean waitsAreLong() {
    long now = now();
    return trend.waitsAreLong(waiters.longestWait(now), now);
  }

  /** Refuses the newest waiters that hold the pool's connections, while waits are long. */
  void protectPool(PoolUsage pool, int size) {
    if (!waitsAreLong() || size == PoolUsage.UNKNOWN_SIZE) {
      return;
    }
    while (pool.isTooTiedUp(size)) {
      Permit newest = waiters.firstToRefuse(waiter -> waiter.tiesUp == pool && !waiter.resumed);
      if (newest == null) {
        return;
      }
      refuse(newest, Refusal.Reason.POOL_TIED_UP, size);
    }
  }

  void setLimits(Limits newLimits) {
    limits = newLimits;
    applyLimits();
  }

  /** Null for a queue that leaves its fleet. */
  void setFleet(@Nullable FleetStatus status) {
    FleetStatus before = fleet;
    fleet = status;
    applyLimits();
    if (before != null && (status == null || status.member() != before.member())) {
      before.close();
    }
  }

  void retire() {
    retired = true;

    waiters.toList().forEach(waiter -> refuse(waiter, Refusal.Reason.RECLASSIFIED, 0));
    setFleet(null);
  }

  void recordLatency(String digest, long took, long now) {
    if (adaptiveLimit != null) {
      adaptiveLimit.record(digest, took, slots.inUse() + waiters.size(), now);
      if (adaptiveLimit.limit() != slots.limit()) {
        slots.changeLimit(adaptiveLimit.limit());
        source.admitWaiters();
      }
    }
  }

  /** Takes a slot that no waiter or policy has a say in, and whose use would be no new peak. */
  boolean tryReserve() {
    return source == localSlots
        && waiters.size() == 0
        && !retired
        && ownLimits.onlyCountSlots()
        && running() < counters.peak()
        && slots.tryTake();
  }

  /** Takes a reserved slot back, with the permit that is using it. */
  void endReservation(@Nullable Permit holder) {
    if (holder == null) {
      slots.release();
    } else {
      hold(holder);
    }
  }

  /** How long no waiter has been admitted. */
  long stalledFor() {
    return now() - lastProgress;
  }

  void noteProgress() {
    lastProgress = now();
  }

  /** Returns true at most once in each interval. */
  boolean isStallCheckDue(long interval) {
    boolean due = now() - lastStallCheck >= interval;
    if (due) {
      lastStallCheck = now();
    }
    return due;
  }

  /** The last thread to be woken waits for the queue to release its lock. */
  void wake(Permit waiter) {
    if (waiter.thread != Thread.currentThread()) {
      LockSupport.unpark(toWake);
      toWake = waiter.thread;
    }
  }

  @Nullable Thread takeThreadToWake() {
    Thread thread = toWake;
    toWake = null;
    return thread;
  }

  QueueStatus status() {
    return counters.status(slots.limit(), running(), waiters.size());
  }

  /** Reserved slots count as running, but they were reserved below the peak. */
  void notePeak() {
    counters.noteRunning(running());
  }

  List<Permit> holders() {
    return holders.toList();
  }

  WaiterQueue waiters() {
    return waiters;
  }

  SlotSource source() {
    return source;
  }

  QueueCounters counters() {
    return counters;
  }

  Limits ownLimits() {
    return ownLimits;
  }

  @Nullable FleetStatus fleet() {
    return fleet;
  }

  long now() {
    return nanoClock.getAsLong();
  }

  private int running() {
    return slots.inUse() + borrowers;
  }

  private static Permit resumed(Permit former) {
    Permit again = new Permit(former.queue, former.client, former.request);
    again.resumed = true;
    return again;
  }

  private void hold(Permit permit) {
    holders.addLast(permit);
    waiters.started(permit);

    // A queue that makes nobody wait must not get the waiters of other queues refused.
    if (limits.holdsBack()) {
      tieUpPool(permit);
    }
    source.started(permit);
    permit.state = State.HOLDING;
  }

  private void removeHolder(Permit holder) {
    Permit lender = holder.lender;
    Permit successor = holder.borrower;
    holders.remove(holder);
    waiters.ended(holder);
    pastLimit -= holder.pastLimit ? 1 : 0;
    borrowers -= lender != null || successor != null ? 1 : 0;
    holder.state = State.DONE;
    holder.lender = null;
    holder.borrower = null;
    if (successor != null) {
      successor.lender = lender;
    }
    if (lender != null) {
      lender.borrower = successor;
    } else {
      source.ended(holder, successor);
    }
    if (successor == null && lender == null) {
      slots.release();
    } else if (successor == null && waiters.size() > 0) {
      LoanPolicy.lendIfLongIdle(this, requireNonNull(lender));
    }
    // Even if no slot came free, the holder's key may have been at its cap.
    source.admitWaiters();
    // This comes last, so that no newcomer takes the room in the pool that the next holder needs.
    untiePool(holder);
  }

  /** A policy whose properties are unchanged keeps what it has learnt. */
  private void applyLimits() {
    Limits before = ownLimits;
    ownLimits = fleet == null ? limits : fleet.ownPartOf(limits);
    if (ownLimits.maxConcurrency() != before.maxConcurrency()
        || ownLimits.minConcurrency() != before.minConcurrency()) {
      adaptiveLimit =
          ownLimits.isAdaptive()
              ? new AdaptiveLimit(ownLimits.minConcurrency(), ownLimits.maxConcurrency(), now())
              : null;
      slots.changeLimit(adaptiveLimit == null ? ownLimits.maxConcurrency() : adaptiveLimit.limit());
    }
    if (!Objects.equals(ownLimits.fairBy(), before.fairBy())
        || ownLimits.maxPerKey() != before.maxPerKey()) {
      waiters = waiters.moveTo(WaiterQueue.of(ownLimits), holders());
    }
    if (ownLimits.ratePerSecond() != before.ratePerSecond()) {
      localSlots.setRate(ownLimits.ratePerSecond());
    }
    if (limits.holdsBack()) {
      holders().forEach(QueueState::tieUpPool);
    }
    chooseSource();
    if (limits.observeOnly()) {
      for (Permit waiter : waiters.toList()) {
        slots.takeRegardless();
        admit(waiter);
      }
    }
    source.admitWaiters();
  }

  private void chooseSource() {
    SlotSource before = source;
    if (fleet == null || !fleet.isJoined() || !limits.countOverFleet()) {
      source = localSlots;
    } else if (!(before instanceof DistributedSlots current && current.isFor(fleet, limits))) {
      source = new DistributedSlots(this, slots, fleet, limits);
    }
    if (source != before) {
      List<Permit> unanswered = waiters.toList().stream().filter(before::owesAnswer).toList();
      if (source == localSlots && before instanceof DistributedSlots left) {
        left.leave();
      }
      source.takeOver(unanswered);
    }
  }

  private Refusal newRefusal(Permit permit, Refusal.Reason reason, long figure) {
    counters.count(reason);
    String counts =
        "running "
            + running()
            + (slots.limit() == Limits.NONE ? "" : "/" + slots.limit())
            + ", waiting "
            + waiters.size()
            + limits.describePolicies()
            + (fleet == null ? "" : fleet.describe(limits))
            + source.describe();
    return new Refusal(permit, reason, figure, counts);
  }

  private static void tieUpPool(Permit permit) {
    PoolUsage pool = permit.client.pool();
    if (permit.tiesUp == null && pool != null) {
      permit.tiesUp = pool;
      pool.add(permit.client);
    }
  }

  private static void untiePool(Permit permit) {
    if (permit.tiesUp != null) {
      permit.tiesUp.remove(permit.client);
      permit.tiesUp = null;
    }
  }
}
