package dev.jdbcgovernor.internal.advice;

/** Decides whether a caller's code keeps its connections for longer than it must. */
final class CallerPolicy {
  private static final int MANY_STATEMENTS = 50;
  private static final int MIN_LOOP_MS = 10;
  private static final int LONG_HOLD_MS = 250;

  private CallerPolicy() {}

  static boolean repeatsStatements(long borrows, long statements, double p50Ms) {
    return borrows >= QueuePolicy.MIN_RUNS
        && statements >= borrows * MANY_STATEMENTS
        && p50Ms > MIN_LOOP_MS;
  }

  /**
   * @param mostMsInStatements an upper bound for the part of {@code heldMs} that statements took
   */
  static boolean idles(long borrows, double p50Ms, double heldMs, double mostMsInStatements) {
    return borrows >= QueuePolicy.MIN_RUNS
        && p50Ms >= LONG_HOLD_MS
        && mostMsInStatements <= heldMs / 2;
  }
}
