package dev.jdbcgovernor.internal.admission;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One request for a pooled connection, from its arrival at the {@link PoolGate} until the
 * connection is back in the pool. It is used once.
 */
public final class Borrow {
  enum State {
    NEW,
    WAITING,
    HOLDING,
    DONE
  }

  final PoolGate gate;
  final Thread thread = Thread.currentThread();

  // The gate's state owns these, and changes them under the gate's lock. Reports read them without.
  volatile State state = State.NEW;
  Workload workload;
  @Nullable Refusal refusal;

  /** Its place among the holders. */
  int index;

  /** Its thread holds another connection of the pool. */
  boolean nested;

  /** Its caller is that of its thread's last borrow, and may be wrong. */
  boolean guessedCaller;

  /** It was not admitted as it arrived. */
  boolean parks;

  /** It has waited so long that it is about to time out. */
  boolean overdue;

  /**
   * It has a reserved connection because its caller is often quick. Its first statement decides.
   */
  boolean provisional;

  /** How long it may wait in the queue in which it waits with its connection, or 0. */
  long queueTimeout;

  // Only the thread that uses the connection writes these. Others may read an old value.

  /** When it arrived, and later when the pool served it. */
  long since;

  long waitedNanos;
  long parkedNanos;
  int statements;

  /** That of its first statement. It is null until then, or if it must not count. */
  @Nullable String digest;

  private @Nullable QueueClient client;
  private long id;

  Borrow(PoolGate gate, Workload workload, long now) {
    this.gate = gate;
    this.workload = workload;
    this.since = now;
  }

  /** Notes that the pool has handed out the connection. The time held starts here. */
  public void served(QueueClient holder) {
    since = gate.nowFor(this);
    client = holder;
  }

  /** Counts a statement, and says whether it is the first. */
  public boolean countStatement() {
    return statements++ == 0;
  }

  /**
   * Tells the gate the digest of the first statement.
   *
   * @return false if the connection should go back to the pool, for {@link PoolGate#enterAgain}
   */
  public boolean startWith(String firstDigest, boolean canGiveBack) {
    digest = firstDigest;
    return assumedCaller() == null || gate.compute(state -> state.startWith(this, canGiveBack));
  }

  /** Whether {@link #startWith} may ask for the connection back. */
  public boolean isProvisional() {
    return provisional;
  }

  /** Call it when the connection is back in the pool. Any thread may call it, also twice. */
  public void release() {
    gate.release(this, true);
  }

  /** As {@link #release}, where the time held says nothing of the caller. */
  public void discard() {
    gate.release(this, false);
  }

  /** As {@link #discard}, where the pool has thrown. Near its timeout, that counts as one. */
  public void fail() {
    long timeoutMs = gate.limits().timeoutMs();
    if (timeoutMs != Limits.NONE && (waitedNanos + age()) / 1e6 >= timeoutMs * 0.9) {
      gate.update(GateState::countTimeoutInPool);
    }
    discard();
  }

  /** Ends its wait at the gate, and says whether there was one. */
  public boolean cancelWait() {
    return gate.compute(state -> state.refuse(this, Refusal.Reason.CANCELLED));
  }

  /** Null if nobody has looked. */
  public @Nullable String caller() {
    return guessedCaller ? null : assumedCaller();
  }

  /** The caller that the gate goes by, or null. */
  @Nullable String assumedCaller() {
    return workload.caller.name;
  }

  public String poolName() {
    return gate.name();
  }

  public Thread thread() {
    return thread;
  }

  /** Null until the pool has served it. */
  public @Nullable QueueClient client() {
    return client;
  }

  /** For how long it has held its connection, or has waited for one. */
  public long age() {
    return Math.max(0, gate.now() - since);
  }

  /** The part of its wait at the gate that counts toward the pool's timeout. */
  public long waitedNanos() {
    return waitedNanos;
  }

  /** Its whole wait at the gate. It is zero if it was admitted as it arrived. */
  public long parkedNanos() {
    return parkedNanos;
  }

  /** Most borrows never need an id, so each gets one when it is first asked. */
  public synchronized long id(LongSupplier ids) {
    if (id == 0) {
      id = ids.getAsLong();
    }
    return id;
  }

  boolean isOld(long now) {
    return now - since >= Workload.QUICK;
  }
}
