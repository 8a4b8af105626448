package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.admission.Permit.State;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One thread's wait for a slot.
 *
 * <p>There is no background thread. A waiter is woken when it is admitted or refused. Otherwise it
 * wakes by itself, ever more rarely, to look for a loan, to protect its pool and to check its
 * timeouts.
 */
final class SlotWaiter implements LoanPolicy.Borrower, ServerThreads.Waiter {
  private static final long FIRST_ASK_PAUSE = TimeUnit.MICROSECONDS.toNanos(100);
  private static final long MAX_ASK_PAUSE = TimeUnit.MILLISECONDS.toNanos(500);

  // Waiters that hold a connection, a lock or a slot are few. The others may be thousands.
  private static final long FIRST_SLEEP_HOLDING = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long MAX_SLEEP_HOLDING = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long FIRST_SLEEP = TimeUnit.MILLISECONDS.toNanos(50);
  private static final long MAX_SLEEP = TimeUnit.SECONDS.toNanos(1);

  /** A healthy fleet answers much sooner, so that giving the connection back would cost more. */
  private static final long SLOW_ANSWER = TimeUnit.MILLISECONDS.toNanos(10);

  private final Permit permit;
  private final AdmissionQueue queue;
  private final WaiterLocks locks;
  private final OptionalLong queueTimeoutMs;
  private final long queryTimeoutMs;
  private final long start;
  private final boolean mayBlockHolder;
  private final long maxSleep;
  private long sleep;
  private long askPause = FIRST_ASK_PAUSE;
  private long nextAsk;

  /** The borrow whose gate has been told of this wait. */
  private @Nullable Borrow reported;

  SlotWaiter(Permit permit, WaiterLocks locks, OptionalLong queueTimeoutMs, long queryTimeoutMs) {
    this.permit = permit;
    this.queue = permit.queue;
    this.locks = locks;
    this.queueTimeoutMs = queueTimeoutMs;
    this.queryTimeoutMs = queryTimeoutMs;
    this.start = queue.now();
    this.nextAsk = start;
    this.mayBlockHolder = locks.mayBlockHolder();
    boolean holding = mayBlockHolder || permit.client.holdsConnection();
    this.sleep = holding ? FIRST_SLEEP_HOLDING : FIRST_SLEEP;
    this.maxSleep = holding ? MAX_SLEEP_HOLDING : MAX_SLEEP;
  }

  /** See {@link AdmissionQueue#acquire}. */
  static void acquire(Permit permit, OptionalLong queueTimeoutMs, long queryTimeoutMs)
      throws Refusal {
    QueueClient client = permit.client;
    // A resumed permit keeps its connection, or it could lose its slot to the pool again and again.
    permit.withoutConnection =
        !client.holdsConnection() || (!permit.resumed && client.canGiveBackConnection());
    if (permit.queue.enter(permit)) {
      return;
    }
    try {
      awaitAnswerOfFleet(permit);
      if (permit.state == State.WAITING) {
        long began = permit.queue.now();
        giveBackConnection(permit);
        try (WaiterLocks locks = client.beginWait(permit.queue)) {
          new SlotWaiter(permit, locks, queueTimeoutMs, queryTimeoutMs).awaitSlot();
        }
        permit.waitedNanos = Math.max(1, permit.queue.now() - began);
      }
    } catch (RuntimeException | Error e) {
      permit.release();
      throw e;
    }
    if (permit.refusal != null) {
      throw permit.refusal;
    }
  }

  private void awaitSlot() {
    try (ServerThreads.Wait wait = ServerThreads.beginWait(this)) {
      while (permit.state == State.WAITING) {
        wait.protectThreads();
        long pause = check();
        if (permit.state == State.WAITING) {
          LockSupport.parkNanos(queue, pause);
        }
      }
    } finally {
      if (reported != null) {
        reported.gate.waitsInQueue(reported, 0);
      }
    }
  }

  /** Does what is due, and returns the nanoseconds until the next check. */
  long check() {
    boolean mayAsk = queue.now() - nextAsk >= 0;
    LoanPolicy.seekLoan(queue, this, mayAsk);
    if (!isWaiting()) {
      return 0;
    }
    protectPool();
    if (Thread.currentThread().isInterrupted()) {
      queue.refuse(permit, Refusal.Reason.INTERRUPTED, 0);
    }
    long now = queue.now();
    if (mayAsk) {
      nextAsk = now + askPause;
      askPause = Math.min(askPause * 2, MAX_ASK_PAUSE);
    }
    long pause = mayBlockHolder ? Math.min(sleep, nextAsk - now) : sleep;
    if (pause == sleep) {
      sleep = Math.min(sleep * 2, maxSleep);
    }
    pause = Math.min(pause, timeLeft(timeoutMs(), Refusal.Reason.QUEUE_TIMEOUT, now));
    pause = Math.min(pause, timeLeft(queryTimeoutMs, Refusal.Reason.QUERY_TIMEOUT, now));
    // This must come last. Waiting for a lock or for the database can use up a wake-up call, and
    // the thread would then not learn that it has become the one to wait for the rate's next token.
    return queue.needsPolling()
        ? Math.min(pause, queue.compute(state -> pollSource(state.source(), mayAsk)))
        : pause;
  }

  private long pollSource(SlotSource source, boolean mayAsk) {
    if (mayAsk && isWaiting()) {
      source.requestLoan(permit, locks);
    }
    return source.poll(permit);
  }

  @Override
  public WaiterLocks locks() {
    return locks;
  }

  @Override
  public boolean isWaiting() {
    return permit.state == State.WAITING;
  }

  @Override
  public long stalledFor(QueueState state) {
    return state.stalledFor();
  }

  @Override
  public @Nullable String digest() {
    return permit.request.digest();
  }

  @Override
  public boolean borrowOwn(QueueState state) {
    return LoanPolicy.lendOwnSlot(state, permit);
  }

  @Override
  public boolean borrow(QueueState state, Permit holder, LoanReason reason) {
    return state.lend(holder, permit, reason);
  }

  /** Waiters that hold the pool's connections may be what the holder is waiting for. */
  @Override
  public boolean lendToWaiterWithConnection(QueueState state, Permit holder) {
    PoolUsage pool = holder.client.pool();
    WaiterQueue waiters = state.waiters();
    Permit oldest =
        waiters.oldestThat(
            waiter ->
                pool != null
                    && waiter.tiesUp == pool
                    && !(waiter.isScope() && holder.sharesSlotWithScope())
                    && waiters.mayStart(waiter, holder));
    return oldest != null && state.lend(holder, oldest, LoanReason.POOL);
  }

  @Override
  public String caller() {
    return Objects.requireNonNullElse(permit.request.taggedCaller(), queue.name());
  }

  @Override
  public long slowness() {
    return queue.compute(QueueState::timeForEachWaiter);
  }

  @Override
  public boolean refuse() {
    return queue.refuse(permit, Refusal.Reason.SERVER_THREADS, 0);
  }

  private long timeoutMs() {
    return queueTimeoutMs.orElse(queue.limits().timeoutMs());
  }

  private void protectPool() {
    // Short waits refuse nobody, and so need not disturb the gate or the other queues.
    boolean isLong = queue.now() - start >= FIRST_SLEEP_HOLDING;
    if (!(isLong || permit.behindLongWaits) || !permit.client.holdsConnection()) {
      return;
    }
    Borrow borrow = permit.client.borrow();
    if (borrow != null && reported == null) {
      reported = borrow;
      long timeoutMs = timeoutMs();
      borrow.gate.waitsInQueue(
          borrow,
          timeoutMs == Limits.NONE ? Long.MAX_VALUE : TimeUnit.MILLISECONDS.toNanos(timeoutMs));
    }
    PoolUsage pool = permit.client.pool();
    if (pool != null && pool.isProtectedUnder(queue.limits())) {
      if (isLong) {
        queue.countHoldersOfSiblings();
      }
      int size = pool.size();
      queue.update(state -> state.protectPool(pool, size));
    }
  }

  private long timeLeft(long limitMs, Refusal.Reason reason, long now) {
    if (limitMs == Limits.NONE) {
      return Long.MAX_VALUE;
    }
    long left = TimeUnit.MILLISECONDS.toNanos(limitMs) - (now - start);
    if (left <= 0) {
      queue.refuse(permit, reason, limitMs);
    }
    return left;
  }

  /**
   * The answer, or else the fallback to local slots, comes within a second. No timeout or interrupt
   * ends this wait, because a slow Redis must not fail a statement for which a slot is free.
   */
  private static void awaitAnswerOfFleet(Permit permit) {
    long start = permit.queue.now();
    boolean interrupted = false;
    while (permit.state == State.WAITING
        && permit.queue.needsPolling()
        && permit.queue.compute(state -> state.source().owesAnswer(permit))) {
      interrupted |= Thread.interrupted();
      if (permit.queue.now() - start >= SLOW_ANSWER) {
        giveBackConnection(permit);
      }
      LockSupport.parkNanos(permit.queue, SLOW_ANSWER);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static void giveBackConnection(Permit permit) {
    QueueClient client = permit.client;
    if (permit.withoutConnection && client.holdsConnection() && !client.giveBackConnection()) {
      permit.queue.update(state -> state.keepsConnection(permit));
    }
  }
}
