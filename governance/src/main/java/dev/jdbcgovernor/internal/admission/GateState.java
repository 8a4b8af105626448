package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.admission.Borrow.State;
import dev.jdbcgovernor.internal.admission.ReservePolicy.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a pool's connections and who waits, and every move between the two. It is not
 * thread-safe: its {@link PoolGate} guards it. After each move, nobody waits whom the {@link
 * ReservePolicy} would let pass.
 */
final class GateState {
  private static final int MAX_CALLERS = 1000;

  /** How long a caller that holds nothing may wait before the gate counts as unable to help. */
  private static final long STARVING = TimeUnit.MILLISECONDS.toNanos(250);

  /** A thread that borrows again this soon after a return is taken to run a loop. */
  private static final long SAME_LOOP = TimeUnit.MICROSECONDS.toNanos(100);

  private final LongSupplier nanoClock;
  private final Caller unnamed;
  private final Function<String, Caller> newCaller;
  private final Map<String, Caller> callers = new LruMap<>(MAX_CALLERS);
  private final List<Borrow> holders = new ArrayList<>();
  private final Set<Workload> expected = Collections.newSetFromMap(new LruMap<>(MAX_CALLERS));

  /** The one that was served longest ago comes first. */
  private final Set<Workload> withWaiters = new LinkedHashSet<>();

  private final List<Thread> toWake = new ArrayList<>();
  private final Turnover turnover = new Turnover();
  private final LastReturns lastReturns = new LastReturns();
  private final GateLog log = new GateLog();

  private GateLimits limits;
  private int waiting;

  private long lastTimeout;
  private long waits;
  private long waited;
  private long timeouts;
  private long timeoutsInPool;
  private long refusals;
  private long wouldHaveWaited;

  GateState(
      GateLimits limits,
      Caller unnamed,
      Function<String, Caller> newCaller,
      LongSupplier nanoClock) {
    this.limits = limits;
    this.unnamed = unnamed;
    this.newCaller = newCaller;
    this.nanoClock = nanoClock;
  }

  /**
   * As {@link #enter}, for a newcomer whose caller is not known. A job with one thread for each
   * connection is always in the reserve, and must not pay for a search at every borrow.
   *
   * @return false if its caller must be searched for
   */
  boolean enterUnnamed(Borrow newcomer) {
    if (hasRoom() || isPartOfHighTurnover(newcomer)) {
      hold(newcomer);
      return true;
    }
    String caller = lastReturns.callerSince(newcomer.thread, nanoClock.getAsLong() - SAME_LOOP);
    if (caller == null || !policy().hasOnlyQuickWork()) {
      return false;
    }
    newcomer.guessedCaller = true;
    enter(newcomer, caller);
    return true;
  }

  /** Admits a newcomer, or makes it a waiter. */
  void enter(Borrow newcomer, String caller) {
    Workload workload = callerNamed(caller).workloadOf(newcomer.digest);
    newcomer.workload = workload;
    if (!hasRoom() && !workload.mayHaveBeenQuick()) {
      turnover.reset();
    }
    if (hasRoom() || turnover.isHigh(newcomer.since)) {
      hold(newcomer);
      return;
    }
    for (Borrow holder : holders) {
      newcomer.nested |= holder.thread == newcomer.thread;
    }
    if (limits.observeOnly()) {
      ReservePolicy policy = policy();
      if (policy.free() > 0 && policy.decide(newcomer) == Verdict.WAIT) {
        wouldHaveWaited++;
        log.heldBack(workload.caller, policy);
      }
      hold(newcomer);
      return;
    }
    if (newcomer.nested) {
      workload.waiters.addFirst(newcomer);
    } else {
      workload.waiters.addLast(newcomer);
    }
    withWaiters.add(workload);
    workload.caller.waiting++;
    workload.caller.notePeaks();
    waiting++;
    newcomer.state = State.WAITING;
    admitWaiters();
    newcomer.parks = true;
  }

  /** See {@link Borrow#startWith}. */
  boolean startWith(Borrow holder, boolean canGiveBack) {
    if (holder.state != State.HOLDING) {
      return true;
    }
    Caller caller = holder.workload.caller;
    removeHolder(holder);
    holder.workload = caller.workloadOf(holder.digest);
    boolean mayStay = !holder.provisional || policy().decide(holder) != Verdict.WAIT;
    holder.provisional = false;
    if (!mayStay && !canGiveBack) {
      // If such borrows are long, the whole caller must count as heavy.
      holder.digest = null;
      holder.workload = caller.undivided;
    }
    hold(holder);
    admitWaiters();
    return mayStay || !canGiveBack;
  }

  /** Gives a name to a holder that was admitted without one, or with a guess. */
  void name(Borrow holder, String caller) {
    if (holder.state == State.HOLDING) {
      removeHolder(holder);
      holder.guessedCaller = false;
      holder.workload = callerNamed(caller).workloadOf(holder.digest);
      hold(holder);
    }
  }

  void release(Borrow borrow, boolean record, long now) {
    if (borrow.state == State.WAITING) {
      removeWaiter(borrow);
    } else if (borrow.state == State.HOLDING) {
      removeHolder(borrow);
      if (record) {
        learnFrom(borrow, now);
      }
    }
    borrow.state = State.DONE;

    if (record
        && !hasRoom()
        && turnover.returned(now, () -> policy().hasOnlyQuickWork())
        && waiting > 0) {
      waiters().forEach(this::admit);
    }
    admitWaiters();
  }

  /** Lets a waiter see what time has changed: borrows grow old, and quick callers go away. */
  void recheck(Borrow waiter, boolean overdue) {
    waiter.overdue = overdue;
    admitWaiters();
    ReservePolicy policy = policy();
    if (waiter.state == State.WAITING && policy.free() > 0 && waiter.isOld(policy.now())) {
      log.heldBack(waiter.workload.caller, policy);
    }
  }

  /**
   * Lets a waiter go on to a pool that is stuck, so that the pool itself can say why. A connection
   * that a quick caller is about to return must not go to it.
   */
  boolean admitIfPoolIsStuck(Borrow waiter) {
    long now = nanoClock.getAsLong();
    if (waiter.state == State.WAITING
        && holders.stream().filter(holder -> holder.isOld(now)).count() >= limits.size()) {
      admit(waiter);
    }
    return waiter.state == State.HOLDING;
  }

  /** Returns false for a borrow that has been admitted meanwhile. */
  boolean refuse(Borrow waiter, Refusal.Reason reason) {
    if (waiter.state != State.WAITING) {
      return false;
    }
    removeWaiter(waiter);
    countWait(waiter, nanoClock.getAsLong());
    if (reason == Refusal.Reason.QUEUE_TIMEOUT) {
      timeouts++;
      lastTimeout = nanoClock.getAsLong();
    } else if (reason == Refusal.Reason.SERVER_THREADS) {
      refusals++;
    }
    Caller caller = waiter.workload.caller;
    waiter.refusal =
        new Refusal(
            reason,
            "caller \"%s\" holds %s, in use %s/%s, waiting %s, %s reserved for quick callers"
                .formatted(
                    caller.name,
                    caller.held,
                    holders.size(),
                    limits.size(),
                    waiting,
                    limits.reserve()));
    waiter.state = State.DONE;
    wake(waiter);
    return true;
  }

  void countTimeoutInPool() {
    timeoutsInPool++;
  }

  void setLimits(GateLimits newLimits) {
    limits = newLimits;
    if (!limits.holdsBack()) {
      waiters().forEach(this::admit);
    }
    admitWaiters();
  }

  /** For how long its caller keeps a connection. It is 0 if the waiter may be quick. */
  long slowness(Borrow waiter) {
    ReservePolicy policy = policy();
    Caller caller = waiter.workload.caller;
    if (waiter.nested || policy.mayBeQuick(waiter.workload) || !policy.isHeavy(caller)) {
      return 0;
    }
    return holders.stream()
        .filter(holder -> holder.workload.caller == caller)
        .mapToLong(holder -> policy.now() - holder.since)
        .reduce(caller.lastLongTime, Math::max);
  }

  /** Whether the pool is full, and some caller has long been waiting for its first connection. */
  boolean isStarving() {
    long now = nanoClock.getAsLong();
    return holders.size() >= limits.size()
        && withWaiters.stream()
            .anyMatch(
                each -> each.caller.held == 0 && now - each.waiters.getFirst().since >= STARVING);
  }

  /** The longest timeout of the queues in which holders wait, or 0 if none waits. */
  long longestQueueTimeout() {
    return holders.stream().mapToLong(holder -> holder.queueTimeout).max().orElse(0);
  }

  List<String> takeLogLines() {
    return log.takeLines(limits, nanoClock.getAsLong());
  }

  @Nullable List<Thread> takeThreadsToWake() {
    if (toWake.isEmpty()) {
      return null;
    }
    List<Thread> threads = List.copyOf(toWake);
    toWake.clear();
    return threads;
  }

  GateLimits limits() {
    return limits;
  }

  List<Borrow> holders() {
    return List.copyOf(holders);
  }

  List<Borrow> waiters() {
    return withWaiters.stream().flatMap(workload -> workload.waiters.stream()).toList();
  }

  GateStatus status() {
    // Where the gate holds nobody back, those beyond the pool's size wait inside the pool.
    int inUse =
        limits.size() == PoolUsage.UNKNOWN_SIZE
            ? holders.size()
            : Math.min(holders.size(), limits.size());
    return new GateStatus(
        limits,
        inUse,
        waiting + holders.size() - inUse,
        waits,
        waited,
        timeouts + timeoutsInPool,
        refusals,
        wouldHaveWaited);
  }

  List<CallerStatus> callers() {
    ReservePolicy policy = policy();
    int size = limits.size() == PoolUsage.UNKNOWN_SIZE ? Integer.MAX_VALUE : limits.size();
    // As in status(), some of the holders may still wait inside the pool.
    Map<Caller, Integer> inPool = new HashMap<>();
    if (holders.size() > size) {
      holders.stream()
          .filter(holder -> holder.client() == null)
          .forEach(holder -> inPool.merge(holder.workload.caller, 1, Integer::sum));
    }
    return Stream.concat(callers.values().stream(), Stream.of(unnamed).filter(Caller::hasBorrowed))
        .map(
            caller ->
                caller.status(
                    caller != unnamed && policy.isHeavy(caller),
                    inPool.getOrDefault(caller, 0),
                    size))
        .toList();
  }

  private boolean hasRoom() {
    return limits.reserve() == 0 || limits.size() - holders.size() > limits.reserve();
  }

  /** A thread that has not been doing the quick work may be the first of a flood. */
  private boolean isPartOfHighTurnover(Borrow newcomer) {
    return turnover.isHigh(newcomer.since)
        && lastReturns.hasReturnedSince(newcomer.thread, newcomer.since - Workload.QUICK);
  }

  private void learnFrom(Borrow ended, long now) {
    Caller caller = ended.workload.caller;
    Workload workload = caller.record(ended, now);
    lastReturns.record(ended, now);
    if (workload.isExpected(now)) {
      expected.add(workload);
    }
    // One quick borrow must not hide the long ones that have the same first statement.
    if (ended.workload == caller.neverQuick && workload != caller.neverQuick) {
      for (Borrow holder : holders) {
        if (holder.workload == caller.neverQuick && Objects.equals(holder.digest, ended.digest)) {
          holder.workload = workload;
          caller.neverQuick.held--;
          workload.held++;
        }
      }
    }
  }

  /** A free connection goes to the workload that holds the fewest, and equal ones take turns. */
  private @Nullable Borrow nextToAdmit(ReservePolicy policy) {
    Borrow next = null;
    for (Workload workload : withWaiters) {
      Borrow first = workload.waiters.getFirst();
      if ((next == null || ReservePolicy.heldBy(workload) < ReservePolicy.heldBy(next.workload))
          && policy.decide(first) != Verdict.WAIT) {
        next = first;
      }
    }
    return next;
  }

  private void admitWaiters() {
    while (waiting > 0 && holders.size() < limits.size()) {
      ReservePolicy policy = policy();
      Borrow next = nextToAdmit(policy);
      if (next == null) {
        return;
      }
      next.provisional = next.digest == null && policy.decide(next) == Verdict.PASS_AS_QUICK;
      admit(next);
    }
  }

  private void admit(Borrow waiter) {
    removeWaiter(waiter);
    if (withWaiters.remove(waiter.workload)) {
      withWaiters.add(waiter.workload);
    }
    long now = nanoClock.getAsLong();
    // One that is admitted as it arrives has not waited.
    if (waiter.parks) {
      countWait(waiter, now);
    }
    // Its wait must not make it look like a borrow that has grown old.
    waiter.since = now;
    hold(waiter);
    wake(waiter);
  }

  private void countWait(Borrow waiter, long now) {
    waits++;
    waited += Math.max(0, now - waiter.since);
  }

  private void hold(Borrow borrow) {
    borrow.index = holders.size();
    holders.add(borrow);
    borrow.workload.held++;
    borrow.workload.caller.held++;
    borrow.workload.caller.notePeaks();
    borrow.state = State.HOLDING;
  }

  private void removeHolder(Borrow holder) {
    Borrow last = holders.remove(holders.size() - 1);
    if (last != holder) {
      last.index = holder.index;
      holders.set(last.index, last);
    }
    holder.workload.held--;
    holder.workload.caller.held--;
  }

  private void removeWaiter(Borrow waiter) {
    Workload workload = waiter.workload;
    workload.waiters.remove(waiter);
    if (workload.waiters.isEmpty()) {
      withWaiters.remove(workload);
    }
    workload.caller.waiting--;
    waiting--;
  }

  private void wake(Borrow waiter) {
    if (waiter.thread != Thread.currentThread()) {
      toWake.add(waiter.thread);
    }
  }

  private Caller callerNamed(String name) {
    return callers.computeIfAbsent(name, newCaller);
  }

  private ReservePolicy policy() {
    long now = nanoClock.getAsLong();
    boolean timedOutLately =
        timeouts > 0 && now - lastTimeout < TimeUnit.MILLISECONDS.toNanos(limits.timeoutMs());
    return new ReservePolicy(limits, holders, expected, withWaiters, timedOutLately, now);
  }
}
