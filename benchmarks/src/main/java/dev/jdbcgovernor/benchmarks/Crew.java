package dev.jdbcgovernor.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Threads that each repeat one step until time is up. A step that throws fails the run. */
public final class Crew {
  public interface Step {
    void run() throws Exception;
  }

  /** Longer than a queue's default timeout, so that only a hang exceeds it. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final long start = System.nanoTime();
  private final Duration length;
  private final BooleanSupplier enough;
  private final List<FutureTask<?>> tasks = new ArrayList<>();

  /** Starts the clock. */
  public Crew(Duration length) {
    this(length, () -> true);
  }

  /** Starts the clock, for threads that go on past their time until {@code enough} holds. */
  public Crew(Duration length, BooleanSupplier enough) {
    this.length = length;
    this.enough = enough;
  }

  public boolean isOlderThan(Duration age) {
    return System.nanoTime() - start >= age.toNanos();
  }

  public boolean isOver() {
    return isOlderThan(length) && enough.getAsBoolean();
  }

  public void add(int threads, Step step) {
    for (int i = 0; i < threads; i++) {
      FutureTask<?> task =
          new FutureTask<>(
              () -> {
                do {
                  step.run();
                } while (!isOver());
                return null;
              });
      Thread thread = new Thread(task, "crew-" + tasks.size());
      thread.setDaemon(true);
      thread.start();
      tasks.add(task);
    }
  }

  /** Steps under way are not interrupted: their waits and failures belong to the run. */
  public void await() throws InterruptedException, ExecutionException, TimeoutException {
    long deadline = start + length.plus(PATIENCE).toNanos();
    for (FutureTask<?> task : tasks) {
      task.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
  }
}
