package dev.jdbcgovernor.internal.admission;

import java.util.OptionalInt;

/**
 * What a {@link PoolGate} knows of its pool and its rules.
 *
 * @param size the pool's maximum, or {@link PoolUsage#UNKNOWN_SIZE}
 * @param reserve how many connections are kept for quick callers; with 0, nobody waits at the gate
 * @param timeoutMs the pool's own timeout, or {@link Limits#NONE}
 * @param observeOnly count who would wait, and let everyone pass
 */
public record GateLimits(int size, int reserve, long timeoutMs, boolean observeOnly) {
  private static final int SMALL_POOL = 5;

  /**
   * Fits the reserve to the pool.
   *
   * @param wantedReserve empty for {@code auto}
   */
  public static GateLimits of(
      int size, OptionalInt wantedReserve, long timeoutMs, boolean observeOnly) {
    // Half of a pool of two is too much to keep back unasked.
    int reserve = wantedReserve.orElse(size <= 2 ? 0 : Math.max(2, size / 5));
    int most = Math.max(0, Math.min(size - 1, size < SMALL_POOL ? 1 : size));
    return new GateLimits(size, Math.min(reserve, most), timeoutMs, observeOnly);
  }

  /** Whether anyone can be made to wait. */
  public boolean holdsBack() {
    return reserve > 0 && !observeOnly;
  }
}
