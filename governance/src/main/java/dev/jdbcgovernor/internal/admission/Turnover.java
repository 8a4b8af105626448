package dev.jdbcgovernor.internal.admission;

import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Tells when very short borrows alone keep a pool busy. Its {@link GateState} owns it.
 *
 * <p>To search for each caller, and to hand each connection to a sleeping thread, would then halve
 * the throughput. So the gate lets such borrows pass, to wait inside the pool if they must.
 */
final class Turnover {
  private static final long WINDOW = TimeUnit.MILLISECONDS.toNanos(25);

  /** That is 10,000 a second. */
  private static final int RETURNS_PER_WINDOW = 250;

  /** Together they are long enough for a slow borrow to grow old. */
  private static final int WINDOWS = 3;

  private long windowStart;
  private int returns;
  private int fastWindows;

  /**
   * Notes a return that leaves no more than the reserve free.
   *
   * @param isAllQuick says whether the pool has little other work; it is asked once in a window
   * @return whether the turnover is high now
   */
  boolean returned(long now, BooleanSupplier isAllQuick) {
    if (Math.abs(now - windowStart) >= WINDOW) {
      boolean fast =
          returns >= RETURNS_PER_WINDOW
              && now - windowStart < 2 * WINDOW
              && isAllQuick.getAsBoolean();
      fastWindows = fast ? Math.min(fastWindows + 1, WINDOWS) : 0;
      windowStart = now;
      returns = 0;
    }
    returns++;
    return isHigh(now);
  }

  /** Notes a borrow that may be slow. */
  void reset() {
    fastWindows = 0;
  }

  boolean isHigh(long now) {
    return fastWindows == WINDOWS && now - windowStart < 2 * WINDOW;
  }
}
