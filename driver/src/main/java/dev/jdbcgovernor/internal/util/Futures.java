package dev.jdbcgovernor.internal.util;

import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Waits for background work on an application's thread. */
public final class Futures {
  private Futures() {}

  /** An interrupt is kept for the application, whose statement a bare driver would still run. */
  public static <T extends @Nullable Object> T await(Future<T> future, Duration limit)
      throws SQLException, TimeoutException {
    long deadline = System.nanoTime() + limit.toNanos();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return future.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (ExecutionException e) {
          throw causeOf(e);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * For work that the application asked for: a timeout, cancel or interrupt fails its statement.
   */
  public static <T> T awaitOrFail(Future<T> future, Duration limit) throws SQLException {
    try {
      return future.get(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw causeOf(e);
    } catch (TimeoutException e) {
      throw new SQLTimeoutException("No answer within " + limit.toMillis() + " ms", "HYT00", e);
    } catch (CancellationException e) {
      throw new SQLException("The statement was cancelled", "57014", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("The statement's thread was interrupted", "57014", e);
    } finally {
      future.cancel(false);
    }
  }

  private static SQLException causeOf(ExecutionException e) {
    return e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getCause());
  }
}
