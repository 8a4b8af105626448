package dev.jdbcgovernor.internal.util;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One daemon thread that exists only while it has work. It is never interrupted: that breaks H2.
 */
public final class Worker {
  private final ScheduledThreadPoolExecutor executor;
  private volatile @Nullable Thread thread;

  private static final class OwnThread extends Thread {
    final boolean opensOwnConnections;

    OwnThread(Runnable work, String name, boolean opensOwnConnections) {
      super(null, work, name, 0, /* inheritThreadLocals= */ false);
      this.opensOwnConnections = opensOwnConnections;
      setDaemon(true);
    }
  }

  private Worker(String name, boolean opensOwnConnections) {
    executor =
        new ScheduledThreadPoolExecutor(
            1, work -> thread = new OwnThread(work, name, opensOwnConnections));
    executor.setKeepAliveTime(5, TimeUnit.SECONDS);
    executor.allowCoreThreadTimeOut(true);
    executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  public static Worker forOwnConnections(String name) {
    return new Worker(name, true);
  }

  public static Worker forApplicationCode(String name) {
    return new Worker(name, false);
  }

  /** Whether a connection that this thread opens is one of ours. */
  public static boolean opensOwnConnections() {
    return Thread.currentThread() instanceof OwnThread own && own.opensOwnConnections;
  }

  /** Returns false if the worker has stopped. */
  public boolean schedule(Runnable task, Duration delay) {
    try {
      Future<?> unused = executor.schedule(() -> run(task), delay.toNanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (RejectedExecutionException stopped) {
      return false;
    }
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

  private static void run(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException e) {
      Log.sometimes(
          Level.WARNING,
          e.getClass(),
          () ->
              "Background work failed: "
                  + Log.codeOf(e)
                  + " at "
                  + Arrays.toString(e.getStackTrace()));
    }
  }
}
