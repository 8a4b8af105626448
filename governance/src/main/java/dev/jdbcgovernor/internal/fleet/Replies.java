package dev.jdbcgovernor.internal.fleet;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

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
    try {
      return reply.orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).join();
    } catch (CompletionException e) {
      throw new IOException(
          "Redis cannot be used ("
              + (e.getCause() instanceof IOException safe ? safe.getMessage() : "no answer")
              + ")");
    }
  }
}
