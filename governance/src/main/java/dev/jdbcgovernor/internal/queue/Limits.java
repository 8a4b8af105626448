package dev.jdbcgovernor.internal.queue;

/**
 * What one queue allows. Each number may be {@link #NONE}.
 *
 * @param observeOnly count what the limits would do, and admit everything
 */
public record Limits(int maxConcurrency, int maxQueueSize, long timeoutMs, boolean observeOnly) {
  public static final int NONE = -1;

  boolean hasRoomBehind(int waiting) {
    return maxQueueSize == NONE || waiting < maxQueueSize;
  }
}
