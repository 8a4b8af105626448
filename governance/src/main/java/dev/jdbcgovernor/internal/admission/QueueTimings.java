package dev.jdbcgovernor.internal.admission;

import java.util.concurrent.atomic.LongAdder;

/** How long a queue's statements have waited and run, in nanoseconds. Thread-safe. */
public final class QueueTimings {
  private final LongAdder waits = new LongAdder();
  private final LongAdder waited = new LongAdder();
  private final LongAdder executions = new LongAdder();
  private final LongAdder executed = new LongAdder();
  private final LongAdder overruns = new LongAdder();

  QueueTimings() {}

  public void addWait(long nanos) {
    waits.increment();
    waited.add(nanos);
  }

  public void addExecutions(long count, long nanos) {
    executions.add(count);
    executed.add(nanos);
  }

  /** Counts a breach of a limit on time or rows. */
  public void addOverrun() {
    overruns.increment();
  }

  public long waits() {
    return waits.sum();
  }

  public long waited() {
    return waited.sum();
  }

  public long executions() {
    return executions.sum();
  }

  public long executed() {
    return executed.sum();
  }

  public long overruns() {
    return overruns.sum();
  }
}
