package dev.jdbcgovernor.internal.admission;

import java.util.concurrent.atomic.AtomicInteger;

/** How much of one connection pool the limited queues tie up, and whether that is too much. */
public abstract class PoolUsage {
  public static final int UNKNOWN_SIZE = 0;

  final AtomicInteger tiedUp = new AtomicInteger();

  protected PoolUsage() {}

  /** The pool's maximum, or {@link #UNKNOWN_SIZE}. May be slow: no lock is held. */
  protected abstract int size();

  /** Whether a queue with these limits refuses waiters to protect the pool. */
  protected abstract boolean isProtectedUnder(Limits limits);

  /** A sentence that tells an operator how to stop the refusals. */
  protected abstract String remedy();

  protected final boolean isOverdrawnAt(int size) {
    return tiedUp.get() > size * 8L / 10;
  }
}
