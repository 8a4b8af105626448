package dev.jdbcgovernor.internal.admission;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How many connections of one pool the limited queues tie up, and whether that is too many. */
public abstract class PoolUsage {
  public static final int UNKNOWN_SIZE = 0;

  /** For each client, its permits that run, or that wait while it holds a connection. */
  private final Map<QueueClient, Integer> permits = new ConcurrentHashMap<>();

  protected PoolUsage() {}

  /** The pool's maximum, or {@link #UNKNOWN_SIZE}. It may be slow, since no lock is held. */
  protected abstract int size();

  /** Whether a queue with these limits refuses waiters to protect the pool. */
  protected abstract boolean isProtectedUnder(Limits limits);

  /** A sentence that tells an operator how to stop the refusals. */
  protected abstract String remedy();

  protected final boolean isTooTiedUp(int size) {
    return tiedUp() > size * 8L / 10;
  }

  final int tiedUp() {
    return permits.size();
  }

  final void add(QueueClient client) {
    permits.merge(client, 1, Integer::sum);
  }

  final void remove(QueueClient client) {
    permits.computeIfPresent(client, (key, count) -> count == 1 ? null : count - 1);
  }
}
