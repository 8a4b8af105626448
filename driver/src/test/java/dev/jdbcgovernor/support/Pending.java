package dev.jdbcgovernor.support;

import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** A call that another thread is making. */
public final class Pending<T> {
  private static final int LIMIT_SECONDS = 25;

  private final Future<T> future;

  public Pending(Future<T> future) {
    this.future = future;
  }

  public static <T> Pending<T> onNewThread(Callable<T> call) {
    return on(Pending::daemon, call);
  }

  public static <T> Pending<T> on(ThreadFactory threads, Callable<T> call) {
    FutureTask<T> task = new FutureTask<>(call);
    threads.newThread(task).start();
    return new Pending<>(task);
  }

  public static Thread daemon(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    return thread;
  }

  /** Waits for the result, and throws what the call threw. */
  public T get() throws SQLException {
    try {
      return future.get(LIMIT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof SQLException thrown) {
        throw thrown;
      }
      throw new AssertionError(e.getCause());
    } catch (InterruptedException | TimeoutException e) {
      throw new AssertionError("The call hangs\n" + allStacks(), e);
    }
  }

  /** Waits for the call to fail. */
  public SQLException failure() {
    T result;
    try {
      result = get();
    } catch (SQLException e) {
      return e;
    }
    throw new AssertionError("The call should have failed, but returned " + result);
  }

  public boolean isDone() {
    return future.isDone();
  }

  private static String allStacks() {
    StringBuilder text = new StringBuilder();
    Thread.getAllStackTraces()
        .forEach(
            (thread, frames) -> {
              text.append(thread.getName()).append('\n');
              Stream.of(frames)
                  .limit(30)
                  .forEach(frame -> text.append("  ").append(frame).append('\n'));
            });
    return text.toString();
  }
}
