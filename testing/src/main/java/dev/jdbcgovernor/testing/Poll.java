package dev.jdbcgovernor.testing;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** Polls for a state that another thread or process is about to reach. */
public final class Poll {
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(2);

  private Poll() {}

  /** Reads the state. */
  public interface Look<T> {
    T get() throws SQLException;
  }

  /** Assertions that may fail at first. */
  public interface Check {
    void run() throws Exception;
  }

  /** Repeats them until they pass, or fails as they last did. */
  public static void holds(Check check) throws Exception {
    long start = System.nanoTime();
    while (true) {
      try {
        check.run();
        return;
      } catch (AssertionError notYet) {
        if (System.nanoTime() - start > LIMIT.toNanos()) {
          throw notYet;
        }
        Thread.sleep(10);
      }
    }
  }

  /** Returns the first value that passes, or fails with the last one seen. */
  public static <T> T until(String expected, Look<T> look, Predicate<T> passes)
      throws SQLException {
    return within(LIMIT, expected, look, passes);
  }

  /** For a state that something else, such as an idle timer, would bring about later anyway. */
  public static <T> T within(Duration limit, String expected, Look<T> look, Predicate<T> passes)
      throws SQLException {
    long start = System.nanoTime();
    while (true) {
      T seen = look.get();
      if (passes.test(seen)) {
        return seen;
      }
      if (System.nanoTime() - start > limit.toNanos()) {
        throw new AssertionError("Expected " + expected + ", but last saw " + seen);
      }
      LockSupport.parkNanos(PAUSE);
    }
  }
}
