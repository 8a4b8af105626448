package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.plan.TimingSampler;

/**
 * The times of one execution, in nanoseconds. Its own thread writes them, and other threads may
 * read a value that is a moment old.
 */
final class ExecutionTimer {
  private long arrivedAt = TimingSampler.now();
  private long waited;
  private long analyzed;
  private boolean started;
  private long startedAt;
  private long stoppedAt;

  /** The {@link TimingSampler} has chosen not to time it. */
  private boolean skipped;

  long arrivedAt() {
    return arrivedAt;
  }

  void addWait(long nanos) {
    waited += nanos;
  }

  void addAnalysis(long nanos) {
    analyzed += nanos;
  }

  /** The database begins to work. */
  void start(Plan plan) {
    skipped = waited == 0 && analyzed == 0 && plan.skipsTiming();
    startedAt = skipped ? TimingSampler.now() : System.nanoTime();
    started = true;
  }

  void cancelStart() {
    started = false;
  }

  /**
   * @param notable whether it must be timed, however quick it was
   */
  void stop(boolean notable) {
    skipped = skipped && !notable && TimingSampler.isRecent(startedAt);
    if (!skipped) {
      stoppedAt = System.nanoTime();
    }
  }

  boolean isSkipped() {
    return skipped;
  }

  long stoppedAt() {
    return stoppedAt;
  }

  /** Its time in a queue, and in waiting for a connection after it gave its own back. */
  long waited() {
    return waited;
  }

  /** Its time in the database, or -1 if it never got there. */
  long took() {
    return started ? runningFor(stoppedAt) : -1;
  }

  long runningFor(long now) {
    return Math.max(0, now - startedAt);
  }

  /** Its time in waiting, behind an ANALYZE and in the database. */
  long duration() {
    return waited + analyzed + Math.max(took(), 0);
  }

  long age() {
    return System.nanoTime() - arrivedAt;
  }
}
