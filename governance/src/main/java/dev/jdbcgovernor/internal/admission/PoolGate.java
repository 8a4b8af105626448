package dev.jdbcgovernor.internal.admission;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.admission.Borrow.State;
import dev.jdbcgovernor.rules.Rules;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides who may take a connection from one pool, so that quick callers find one whatever the
 * others do. It needs no rules: it measures how long each caller keeps its connections.
 *
 * <p>It is thread-safe, because its {@link GateState} can be reached only under its lock. Nothing
 * blocks under that lock, and the pool itself is never called there. It has no thread. Those who
 * pass or wait do its periodic work.
 */
public final class PoolGate {
  private static final long UPKEEP_INTERVAL = TimeUnit.MILLISECONDS.toNanos(250);

  /** What the gate needs of its pool. */
  public interface Pool {
    String name();

    default String warehouse() {
      return Rules.DEFAULT_WAREHOUSE;
    }

    /** As they are now. It may be slow. */
    GateLimits limits();

    /** Whether a borrower can tell the pool how much of its timeout is left. */
    boolean takesTimeout();

    /** Names the code that the calling thread runs. */
    String findCaller();

    /** Whether that caller serves a web server's requests. It is asked under the gate's lock. */
    boolean isRoute(String caller);

    /**
     * Finds the holders whose connections the pool has taken back, with no close that we saw. It
     * frees their slots in queues, and returns them.
     */
    List<Borrow> endReclaimed(List<Borrow> holders);

    void log(String line);
  }

  private final Pool pool;
  private final LongSupplier nanoClock;
  private final LongSupplier coarseClock;
  private final Caller unnamed = new Caller(null, false);
  private final AtomicLong lastUpkeep;

  /** While the pool has room, only a sample of the borrows needs a caller. */
  private final Sampler sampler;

  // A monitor would pin virtual threads before Java 24.
  private final ReentrantLock lock = new ReentrantLock();

  @GuardedBy("lock")
  private final GateState state;

  /** The state's limits, for readers that take no lock. */
  private volatile GateLimits limits;

  /**
   * @param coarseClock a cheaper form of the clock, which may lag by a few milliseconds
   */
  public PoolGate(Pool pool, LongSupplier nanoClock, LongSupplier coarseClock) {
    this.pool = pool;
    this.nanoClock = nanoClock;
    this.coarseClock = coarseClock;
    this.limits = pool.limits();
    this.state =
        new GateState(limits, unnamed, name -> new Caller(name, pool.isRoute(name)), nanoClock);
    this.sampler = new Sampler(nanoClock.getAsLong());
    this.lastUpkeep = new AtomicLong(nanoClock.getAsLong());
  }

  /**
   * Waits until the calling thread may borrow from the pool.
   *
   * @param caller null unless it is known without a search
   */
  public Borrow enter(@Nullable String caller) throws Refusal {
    long now = coarseClock.getAsLong();
    keepUp(now);
    return enter(
        new Borrow(this, unnamed.undivided, now), caller, caller == null && sampler.takes(now));
  }

  /** As {@link #enter}, for a statement that has given the connection of this borrow back. */
  public Borrow enterAgain(Borrow former) throws Refusal {
    Borrow borrow = new Borrow(this, unnamed.undivided, coarseClock.getAsLong());
    borrow.digest = former.digest;
    borrow.statements = former.statements;
    return enter(borrow, former.caller(), former.guessedCaller);
  }

  private Borrow enter(Borrow borrow, @Nullable String known, boolean mustSearch) throws Refusal {
    if (known != null || mustSearch || !compute(locked -> locked.enterUnnamed(borrow))) {
      String caller = known != null ? known : pool.findCaller();
      update(locked -> locked.enter(borrow, caller));
    }
    if (borrow.state != State.HOLDING) {
      new GateWaiter(borrow, pool.takesTimeout()).await();
    }
    return borrow;
  }

  void release(Borrow borrow, boolean record) {
    long now = nowFor(borrow);
    // Every long borrow counts for its caller, and the search is cheap beside it.
    if (record && borrow.isOld(now)) {
      name(borrow);
    }
    update(locked -> locked.release(borrow, record, now));
  }

  /**
   * Notes that the calling thread has long been waiting in a queue with this connection.
   *
   * @param timeout how long it may wait there, in nanoseconds; 0 once the wait is over
   */
  void waitsInQueue(Borrow holder, long timeout) {
    name(holder);
    update(locked -> holder.queueTimeout = timeout);
  }

  /** Reads the pool's size and the rules again. */
  public void refresh() {
    GateLimits latest = pool.limits();
    update(
        locked -> {
          limits = latest;
          locked.setLimits(latest);
        });
  }

  /** Whether waiters in queues must be refused after all, for others to get a connection. */
  public boolean needsRefusals() {
    return !limits.holdsBack() || compute(GateState::isStarving);
  }

  public String name() {
    return pool.name();
  }

  /** The name of the warehouse that has its pool's queues. */
  public String warehouse() {
    return pool.warehouse();
  }

  public GateLimits limits() {
    return limits;
  }

  public GateStatus status() {
    keepUp(now());
    return lastKnownStatus();
  }

  /** As {@link #status}, without a call to the pool. */
  public GateStatus lastKnownStatus() {
    return compute(GateState::status);
  }

  public List<CallerStatus> callers() {
    return compute(GateState::callers);
  }

  /** Its holders, then its waiters. */
  public List<Borrow> borrows() {
    return compute(
        locked -> Stream.concat(locked.holders().stream(), locked.waiters().stream()).toList());
  }

  /** Does the periodic work, if it is due. */
  void keepUp(long now) {
    long last = lastUpkeep.get();
    if (now - last >= UPKEEP_INTERVAL && lastUpkeep.compareAndSet(last, now)) {
      refresh();
      List<Borrow> old =
          compute(GateState::holders).stream().filter(holder -> holder.isOld(now)).toList();
      if (!old.isEmpty()) {
        pool.endReclaimed(old).forEach(Borrow::discard);
      }
      compute(GateState::takeLogLines).forEach(pool::log);
    }
  }

  long now() {
    return nanoClock.getAsLong();
  }

  /** Only the times of a known caller are shown, so only they must be exact. */
  long nowFor(Borrow borrow) {
    return (borrow.assumedCaller() == null ? coarseClock : nanoClock).getAsLong();
  }

  /**
   * Searches for the caller of a holder that has none for certain, if it is the calling thread's.
   */
  private void name(Borrow borrow) {
    if (borrow.caller() == null && borrow.thread == Thread.currentThread()) {
      String caller = pool.findCaller();
      update(locked -> locked.name(borrow, caller));
    }
  }

  void update(Consumer<GateState> step) {
    compute(
        locked -> {
          step.accept(locked);
          return true;
        });
  }

  /** Runs a step under the lock. The step must not block, and must not keep the state. */
  <T extends @Nullable Object> T compute(Function<GateState, T> step) {
    List<Thread> toWake = null;
    lock.lock();
    try {
      try {
        return step.apply(state);
      } finally {
        toWake = state.takeThreadsToWake();
      }
    } finally {
      lock.unlock();
      if (toWake != null) {
        toWake.forEach(LockSupport::unpark);
      }
    }
  }
}
