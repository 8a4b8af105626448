package dev.jdbcgovernor;

import java.util.List;

/**
 * What the pools and queues did in one interval. Those that did nothing are left out.
 *
 * @param epochMs the end of the interval
 * @param durationMs its length: about one second, or ten once it is five minutes old
 * @param loads up to 50, those with waiters or refusals first
 */
public record LoadSnapshot(long epochMs, long durationMs, List<Load> loads) {

  /**
   * One pool or queue.
   *
   * @param warehouse a queue's warehouse; empty for a pool
   * @param name its name
   * @param limit a pool's size, or the concurrency in force; -1 for none
   * @param running the most connections or slots that were seen in use, looking once a second
   * @param waiting the most threads that were seen waiting
   * @param waits how many waits ended
   * @param waitMs their total time
   * @param refusals how many were refused or timed out
   * @param executions how many statements of a queue ended; 0 for a pool
   * @param executionMs their total time
   */
  public record Load(
      String warehouse,
      String name,
      int limit,
      int running,
      int waiting,
      long waits,
      double waitMs,
      long refusals,
      long executions,
      double executionMs) {}
}
