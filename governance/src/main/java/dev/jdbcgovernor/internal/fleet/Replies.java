package dev.jdbcgovernor.internal.fleet;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Waits for the store. */
public final class Replies {
  /** A member notices a silent store sooner, and its calls then fail. A visitor needs this. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private Replies() {}

  /** An interrupt is kept for the caller. The failure's message is safe to show. */
  public static <T> T await(CompletableFuture<T> reply) throws IOException {
    try {
      return reply.orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS).join();
    } catch (CompletionException e) {
      throw new IOException(
          "Redis cannot be used ("
              + (e.getCause() instanceof IOException safe ? safe.getMessage() : "no answer")
              + ")");
    }
  }
}
