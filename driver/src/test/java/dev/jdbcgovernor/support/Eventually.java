package dev.jdbcgovernor.support;

import java.time.Duration;

/** Waits for work in the background, for which a test has no latch. */
public final class Eventually {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  /** Assertions that may fail at first. */
  public interface Check {
    void run() throws Exception;
  }

  private Eventually() {}

  public static void holds(Check check) throws Exception {
    long deadline = System.nanoTime() + LIMIT.toNanos();
    while (true) {
      try {
        check.run();
        return;
      } catch (AssertionError notYet) {
        if (System.nanoTime() - deadline > 0) {
          throw notYet;
        }
        Thread.sleep(20);
      }
    }
  }
}
