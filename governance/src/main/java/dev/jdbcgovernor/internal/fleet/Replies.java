package dev.jdbcgovernor.internal.fleet;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Waits for the store's replies, with a timeout. */
public final class Replies {
  /**
   * An operator needs this timeout. A member's heartbeat notices an outage sooner, and fails its
   * calls.
   */
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private Replies() {}

  /** An interrupt is kept for the caller. The failure's message is safe to show. */
  public static <T> T await(CompletableFuture<T> reply) throws IOException {
    // Not with orTimeout: the JDK's timer thread would keep our class loader alive for good.
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return reply.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } catch (ExecutionException | TimeoutException e) {
      throw new IOException(
          "Redis cannot be used ("
              + (e.getCause() instanceof IOException safe ? safe.getMessage() : "no answer")
              + ")");
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
