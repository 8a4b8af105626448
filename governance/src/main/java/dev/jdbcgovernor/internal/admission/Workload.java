package dev.jdbcgovernor.internal.admission;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * The borrows of one caller that start with the same statement, and how long they have lately held
 * their connections. Its {@link GateState} owns it.
 */
final class Workload {
  /** A borrow that is returned within this time is quick. */
  static final long QUICK = TimeUnit.MILLISECONDS.toNanos(50);

  private static final int REMEMBERED_BORROWS = 8;

  /** Set-up code runs once, and must not keep connections from the job that follows it. */
  private static final int BORROWS_TO_BE_EXPECTED = 3;

  private static final long MIN_EXPECTED = TimeUnit.SECONDS.toNanos(5);
  private static final long MAX_EXPECTED = TimeUnit.SECONDS.toNanos(60);
  private static final long ROUTE_EXPECTED = TimeUnit.HOURS.toNanos(1);

  final Caller caller;

  /** Those whose thread already holds a connection come first, and then the oldest. */
  final Deque<Borrow> waiters = new ArrayDeque<>(0);

  int held;

  /** A bit for each of its last borrows, set for a long one. */
  private int history;

  private int remembered;
  private int quickBorrows;
  private long lastReturn;
  private long lastQuickReturn;
  private long longPause;

  Workload(Caller caller) {
    this.caller = caller;
  }

  void record(long heldFor, long now) {
    boolean quick = heldFor < QUICK;
    history = ((history << 1) | (quick ? 0 : 1)) & ((1 << REMEMBERED_BORROWS) - 1);
    remembered = Math.min(remembered + 1, REMEMBERED_BORROWS);
    lastReturn = now;
    if (quick) {
      long pause = quickBorrows == 0 ? 0 : Math.min(now - lastQuickReturn, MAX_EXPECTED);
      longPause = Math.max(pause, longPause - longPause / REMEMBERED_BORROWS);
      quickBorrows = Math.min(quickBorrows + 1, BORROWS_TO_BE_EXPECTED);
      lastQuickReturn = now;
    }
  }

  /** Whether most of its last borrows were long. */
  boolean wasHeavy() {
    return Integer.bitCount(history) * 2 > remembered;
  }

  boolean wasHeavyLately(long now) {
    return wasHeavy() && now - lastReturn < MAX_EXPECTED;
  }

  boolean wasQuick() {
    return remembered > 0 && !wasHeavy();
  }

  /** As {@link #wasQuick}, but before a first statement any workload of its caller counts. */
  boolean mayHaveBeenQuick() {
    return wasQuick()
        || (this == caller.undivided && caller.workloads().stream().anyMatch(Workload::wasQuick));
  }

  /** Whether it has had quick borrows, and another is likely to come soon. */
  boolean isExpected(long now) {
    if (caller.isRoute) {
      return quickBorrows > 0 && now - lastQuickReturn < ROUTE_EXPECTED;
    }
    return quickBorrows == BORROWS_TO_BE_EXPECTED
        && now - lastQuickReturn < Math.min(Math.max(4 * longPause, MIN_EXPECTED), MAX_EXPECTED);
  }
}
