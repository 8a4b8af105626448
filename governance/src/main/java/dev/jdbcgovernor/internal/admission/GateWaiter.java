package dev.jdbcgovernor.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.Borrow.State;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * One thread's wait at a {@link PoolGate}. It is woken when it is admitted or refused. Otherwise it
 * wakes by itself, ever more rarely, to see what time has changed.
 */
final class GateWaiter implements ServerThreads.Waiter {
  private static final long MAX_SLEEP = TimeUnit.MILLISECONDS.toNanos(500);

  /** When a waiter is overdue in a pool that has no timeout. */
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(30);

  private static final long MAX_LEAD = TimeUnit.SECONDS.toNanos(1);

  private final Borrow borrow;
  private final PoolGate gate;
  private final boolean poolTakesTimeout;
  private final long start;
  private long sleep = Workload.QUICK;
  private long lastCheck;

  /** The time in which it stood behind our queues, and not behind the pool's own work. */
  private long behindQueues;

  GateWaiter(Borrow borrow, boolean poolTakesTimeout) {
    this.borrow = borrow;
    this.gate = borrow.gate;
    this.poolTakesTimeout = poolTakesTimeout;
    this.start = gate.now();
    this.lastCheck = start;
  }

  void await() throws Refusal {
    try (ServerThreads.Wait wait = ServerThreads.beginWait(this)) {
      // Most waits are short, and need no check at all.
      long pause = Math.min(sleep, timeout() / 2);
      while (borrow.state == State.WAITING) {
        wait.protectThreads();
        if (borrow.state == State.WAITING) {
          LockSupport.parkNanos(gate, pause);
        }
        pause = borrow.state == State.WAITING ? check() : 0;
      }
    } catch (RuntimeException | Error e) {
      borrow.discard();
      throw e;
    }
    borrow.parkedNanos = gate.now() - start;
    borrow.waitedNanos = borrow.parkedNanos - behindQueues;
    if (borrow.refusal != null) {
      borrow.refusal.parkedNanos = borrow.parkedNanos;
      throw borrow.refusal;
    }
  }

  /** Does what is due, and returns the nanoseconds until the next check. */
  long check() {
    long now = gate.now();
    gate.keepUp(now);
    // Without our queues the pool would have served it, so their timeout applies to this time.
    long queueTimeout = gate.compute(GateState::longestQueueTimeout);
    behindQueues = Math.max(behindQueues, Math.min(behindQueues + now - lastCheck, queueTimeout));
    lastCheck = now;

    long timeout = timeout();
    long left = timeout - (now - start - behindQueues);
    // An overdue waiter needs time to find a connection free, and the pool needs time to open it.
    long untilOverdue = left - Math.min(timeout / 5, MAX_LEAD);
    boolean expired = left <= 0 && gate.limits().timeoutMs() != Limits.NONE;
    boolean interrupted = Thread.currentThread().isInterrupted();
    gate.update(
        state -> {
          state.recheck(borrow, untilOverdue <= 0);
          if (interrupted) {
            state.refuse(borrow, Refusal.Reason.INTERRUPTED);
          } else if (expired && !(poolTakesTimeout && state.admitIfPoolIsStuck(borrow))) {
            state.refuse(borrow, Refusal.Reason.QUEUE_TIMEOUT);
          }
        });
    sleep = Math.min(sleep * 2, MAX_SLEEP);
    return Math.min(sleep, untilOverdue > 0 ? untilOverdue : left > 0 ? left : sleep);
  }

  private long timeout() {
    long millis = gate.limits().timeoutMs();
    return millis == Limits.NONE ? PATIENCE : TimeUnit.MILLISECONDS.toNanos(millis);
  }

  @Override
  public String caller() {
    return requireNonNull(borrow.assumedCaller());
  }

  @Override
  public long slowness() {
    return gate.compute(state -> state.slowness(borrow));
  }

  @Override
  public boolean refuse() {
    return gate.compute(state -> state.refuse(borrow, Refusal.Reason.SERVER_THREADS));
  }
}
