package dev.jdbcgovernor.internal.advice;

import java.util.Optional;

/** Decides whether some work needs a queue, and how large that queue should be. */
final class QueuePolicy {
  /** The pool gate draws the line between quick and heavy work at the same time. */
  static final int QUICK_MS = 50;

  /** Fewer borrows or executions may be an accident, such as a cold start. */
  static final int MIN_RUNS = 10;

  private static final int MIN_PEAK = 3;

  /** A route also answers a few requests at once, for example with "not found". */
  private static final double MAX_QUICK_SHARE = 0.05;

  private static final int MAX_QUEUE_SIZE = 100;
  private static final long MAX_WAIT_MS = 30_000;

  /**
   * What a caller's borrows, or a digest's executions, have done to a pool.
   *
   * @param quickRuns how many of the runs took at most {@link #QUICK_MS}
   * @param peak the most connections that it has held at once
   * @param peakDemand the most that it has held and waited for at once
   * @param quickRunsOfOthers the work that a queue would protect
   */
  record Load(
      long runs,
      long quickRuns,
      double p50Ms,
      double p99Ms,
      int peak,
      int peakDemand,
      int poolSize,
      long quickRunsOfOthers) {}

  record Limits(int maxConcurrency, int maxQueueSize, long queueTimeoutMs) {}

  private QueuePolicy() {}

  static boolean tiesUp(int peak, int poolSize) {
    return peak >= MIN_PEAK && 2 * peak >= poolSize;
  }

  static Optional<Limits> limitsFor(Load load) {
    if (load.runs() < MIN_RUNS
        || load.quickRuns() > load.runs() * MAX_QUICK_SHARE
        || load.p50Ms() <= QUICK_MS
        || !tiesUp(load.peak(), load.poolSize())
        || load.quickRunsOfOthers() < MIN_RUNS) {
      return Optional.empty();
    }
    int limit = load.peak() / 2;
    // The largest burst so far fits into the queue, unless its last waiter would time out.
    long servedInTime = (long) (limit * MAX_WAIT_MS / load.p50Ms());
    long burst = Math.min(load.peakDemand() - limit, Math.min(servedInTime, MAX_QUEUE_SIZE));
    int size = (int) Math.max(limit, burst);
    double lastWaitMs = Math.ceil((double) size / limit) * load.p99Ms();
    double timeoutMs = Math.min(lastWaitMs, Math.max(MAX_WAIT_MS, load.p99Ms()));
    return Optional.of(new Limits(limit, size, (long) Math.ceil(timeoutMs / 1000) * 1000));
  }
}
