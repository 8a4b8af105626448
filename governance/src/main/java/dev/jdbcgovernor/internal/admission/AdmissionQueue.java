package dev.jdbcgovernor.internal.admission;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.admission.Permit.State;
import dev.jdbcgovernor.internal.fleet.Fleet;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One queue. It is thread-safe, because its {@link QueueState} can be reached only under its lock.
 * So a waiter is admitted or refused, never both. Nothing blocks under that lock.
 */
public final class AdmissionQueue {
  private final String name;
  private final LongSupplier nanoClock;
  private final Supplier<Collection<AdmissionQueue>> siblings;
  private final QueueTimings timings = new QueueTimings();
  private final FastPath fastPath = new FastPath();

  // A monitor would pin virtual threads before Java 24.
  private final ReentrantLock lock = new ReentrantLock();

  @GuardedBy("lock")
  private final QueueState state;

  /** The state's limits, for readers that take no lock. */
  private volatile Limits limits;

  private volatile boolean inFleet;

  public AdmissionQueue(String name, Limits limits, LongSupplier nanoClock) {
    this(name, limits, nanoClock, List::of, rate -> RateGate.of(name, rate));
  }

  /**
   * @param siblings the queues whose statements may use the same connection pools
   */
  AdmissionQueue(
      String name,
      Limits limits,
      LongSupplier nanoClock,
      Supplier<Collection<AdmissionQueue>> siblings,
      DoubleFunction<RateGate> rateGates) {
    this.name = name;
    this.nanoClock = nanoClock;
    this.siblings = siblings;
    this.limits = limits;
    this.state = new QueueState(name, nanoClock, rateGates);
    state.setLimits(limits);
  }

  /** Gives the permit a slot if one is free now, and otherwise leaves the permit as it was. */
  public boolean tryAcquire(Permit permit) {
    return fastPath.tryTake(permit) || withLock(locked -> tryAcquire(permit, locked));
  }

  private boolean tryAcquire(Permit permit, QueueState locked) {
    // With more statements at once than the fast path has cells, it must not be closed for each.
    if (permit.state == State.NEW && locked.tryReserve()) {
      locked.endReservation(permit);
      return true;
    }
    fastPath.close(locked);
    return locked.tryAdmit(permit);
  }

  /**
   * Waits until the permit has a slot. The client may give its connection back meanwhile, and then
   * calls {@link #connected} when it has one again.
   *
   * @param queueTimeoutMs in place of the queue's own
   * @param queryTimeoutMs the statement's own timeout, or {@link Limits#NONE}
   */
  public void acquire(Permit permit, OptionalLong queueTimeoutMs, long queryTimeoutMs)
      throws Refusal {
    SlotWaiter.acquire(permit, queueTimeoutMs, queryTimeoutMs);
  }

  /**
   * Notes that an admitted statement has its connection, or needs none.
   *
   * @return null if it still has its slot. Otherwise the slot went to a waiter while the pool was
   *     exhausted, and the caller must acquire the new permit, which goes first.
   */
  public @Nullable Permit connected(Permit holder) {
    return holder.withoutConnection ? compute(locked -> locked.connected(holder)) : null;
  }

  /** Frees the slot, which passes straight to the next waiter. */
  void release(Permit permit) {
    if (permit.state == State.DONE || fastPath.tryRelease(permit)) {
      return;
    }
    // The fast path stays open. Closing it would send its holders through the lock as well.
    withLock(
        locked -> {
          locked.release(permit);
          return true;
        });
  }

  /**
   * Notes that the calling thread goes on with the cursor of a holder.
   *
   * @return null if it keeps its slot. Otherwise too many threads would share that slot, and the
   *     caller must acquire the new permit, which goes first.
   */
  public @Nullable Permit changeThread(Permit holder) {
    Thread thread = Thread.currentThread();
    return holder.thread == thread ? null : compute(locked -> locked.changeThread(holder, thread));
  }

  /** Takes effect at once. Holders above a lowered limit run to their end. */
  public void setLimits(Limits newLimits) {
    update(
        locked -> {
          limits = newLimits;
          locked.setLimits(newLimits);
        });
  }

  /** Tells an adaptive limit how long a statement took, before that statement frees its slot. */
  public void recordLatency(String digest, long took, long now) {
    if (limits.isAdaptive()) {
      update(locked -> locked.recordLatency(digest, took, now));
    }
  }

  public String name() {
    return name;
  }

  public Limits limits() {
    return limits;
  }

  public QueueTimings timings() {
    return timings;
  }

  public QueueStatus status() {
    return compute(QueueState::status);
  }

  /** Its holders, then its waiters. */
  public List<Permit> permits() {
    return compute(
        locked ->
            Stream.concat(locked.holders().stream(), locked.waiters().toList().stream()).toList());
  }

  /** From now on its limits count over that fleet, unless their scope is local. */
  void join(Fleet fleet, String warehouse, RemoteWaiters remoteWaiters) {
    FleetQueue member = new FleetQueue(this, remoteWaiters);
    inFleet = true;
    update(locked -> locked.setFleet(FleetStatus.joining(member)));
    fleet.share(warehouse, name, member);
  }

  /** For a queue that the rules no longer have. Its waiters and latecomers are classified again. */
  void retire() {
    update(QueueState::retire);
  }

  /**
   * Gives the permit a slot or a place among the waiters.
   *
   * @return whether it has a slot
   * @throws Refusal if there is neither
   */
  boolean enter(Permit permit) throws Refusal {
    Refusal refusal = compute(locked -> locked.enter(permit));
    if (refusal != null) {
      throw refusal;
    }
    return permit.state == State.HOLDING;
  }

  /** Refuses a permit unless it has been admitted meanwhile. */
  boolean refuse(Permit permit, Refusal.Reason reason, long figure) {
    return compute(locked -> locked.refuse(permit, reason, figure));
  }

  /** Makes the pools' usage exact. A holder on a fast path is not counted there. */
  void countHoldersOfSiblings() {
    siblings.get().forEach(sibling -> sibling.update(locked -> {}));
  }

  /** Whether a waiter may have work to do for the {@link SlotSource}. It takes no lock. */
  boolean needsPolling() {
    return inFleet || limits.ratePerSecond() != Limits.NONE;
  }

  long now() {
    return nanoClock.getAsLong();
  }

  /** Runs a step under the lock. The step must not block, and must not keep the state. */
  <T extends @Nullable Object> T compute(Function<QueueState, T> step) {
    return withLock(
        locked -> {
          fastPath.close(locked);
          return step.apply(locked);
        });
  }

  void update(Consumer<QueueState> step) {
    compute(
        locked -> {
          step.accept(locked);
          return true;
        });
  }

  private <T extends @Nullable Object> T withLock(Function<QueueState, T> step) {
    Thread toWake = null;
    lock.lock();
    try {
      try {
        return step.apply(state);
      } finally {
        toWake = state.takeThreadToWake();
        state.notePeak();
        fastPath.open(state);
      }
    } finally {
      lock.unlock();
      // A waiter that was woken earlier would wake just to wait for the lock.
      LockSupport.unpark(toWake);
    }
  }
}
