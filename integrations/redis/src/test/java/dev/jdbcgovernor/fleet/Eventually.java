package dev.jdbcgovernor.fleet;

import java.time.Duration;

/** Waits for a state that another process is about to reach. */
public final class Eventually {
  private static final Duration LIMIT = Duration.ofSeconds(60);

  /** Assertions that may fail at first. */
  public interface Check {
    void run() throws Exception;
  }

  private Eventually() {}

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
}
