package dev.jdbcgovernor.internal.concurrent;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks in order on one daemon thread, which exists only while there is work. The thread is
 * never interrupted, because an interrupt breaks H2.
 */
public final class Worker {
  private static final Duration KEEP_ALIVE = Duration.ofSeconds(5);
  private static final Duration SHORT_KEEP_ALIVE = Duration.ofMillis(40);
  private static final Duration WARNING_INTERVAL = Duration.ofMinutes(1);

  private final ScheduledThreadPoolExecutor executor;
  private volatile @Nullable Thread thread;
  private volatile long nextWarningAt = System.nanoTime();

  private static final class OwnThread extends Thread {
    final boolean opensOwnConnections;

    OwnThread(Runnable work, String name, boolean opensOwnConnections) {
      super(null, work, name, 0, /* inheritThreadLocals= */ false);
      this.opensOwnConnections = opensOwnConnections;
      setDaemon(true);
    }
  }

  private Worker(String name, boolean opensOwnConnections, Duration keepAlive) {
    executor =
        new ScheduledThreadPoolExecutor(
            1, work -> thread = new OwnThread(work, name, opensOwnConnections));
    executor.setKeepAliveTime(keepAlive.toMillis(), TimeUnit.MILLISECONDS);
    executor.setRemoveOnCancelPolicy(true);
    executor.allowCoreThreadTimeOut(true);
    executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  public static Worker forOwnConnections(String name) {
    return new Worker(name, true, KEEP_ALIVE);
  }

  public static Worker forApplicationCode(String name) {
    return new Worker(name, false, KEEP_ALIVE);
  }

  /**
   * For a worker that nobody stops. Its thread ends soon after the last task, so that it does not
   * keep an undeployed application in memory.
   */
  public static Worker shortLived(String name) {
    return new Worker(name, false, SHORT_KEEP_ALIVE);
  }

  /** Whether a connection that this thread opens is one of ours. */
  public static boolean opensOwnConnections() {
    return Thread.currentThread() instanceof OwnThread own && own.opensOwnConnections;
  }

  /** Returns false if the worker has stopped. */
  public boolean schedule(Runnable task, Duration delay) {
    try {
      Future<?> unused = scheduleCancellable(task, delay);
      return true;
    } catch (RejectedExecutionException stopped) {
      return false;
    }
  }

  /**
   * Throws {@link RejectedExecutionException} if the worker has stopped. Cancel the task without an
   * interrupt.
   */
  public Future<?> scheduleCancellable(Runnable task, Duration delay) {
    return executor.schedule(() -> run(task), delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  /**
   * Drops the task and returns false if {@code maxBacklog} tasks are waiting, or the worker has
   * stopped.
   */
  public boolean offer(Runnable task, int maxBacklog) {
    return executor.getQueue().size() < maxBacklog && schedule(task, Duration.ZERO);
  }

  /** Lets the tasks that are due finish, and drops the rest. */
  public void stop() {
    executor.shutdown();
  }

  /** Waits for a stopped worker's thread to end, and says whether it has. */
  public boolean awaitEnd(Duration limit) {
    if (thread == Thread.currentThread()) {
      return false;
    }
    try {
      if (!executor.awaitTermination(limit.toNanos(), TimeUnit.NANOSECONDS)) {
        return false;
      }
      Thread last = thread;
      if (last != null) {
        last.join(limit.toMillis());
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void run(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException e) {
      warnOf(e);
    }
  }

  /** Leaves out the exception's message, because it can hold the application's values. */
  private void warnOf(RuntimeException failure) {
    long now = System.nanoTime();
    if (now - nextWarningAt >= 0) {
      nextWarningAt = now + WARNING_INTERVAL.toNanos();
      System.getLogger("dev.jdbcgovernor")
          .log(
              Level.WARNING,
              "Background work failed: "
                  + failure.getClass().getName()
                  + " at "
                  + Arrays.toString(failure.getStackTrace()));
    }
  }
}
