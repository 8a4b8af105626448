package dev.jdbcgovernor.internal.analyze;

import java.util.concurrent.CompletableFuture;

/** Work on a connection of ours that queries may wait for, and since when. */
record PendingWork<T>(CompletableFuture<T> result, long since) {
  static <T> PendingWork<T> fromNow() {
    return new PendingWork<>(new CompletableFuture<>(), System.nanoTime());
  }

  /**
   * Whether the work has already taken longer than a query would wait. Then it is slow or has no
   * connection, and waiting would only delay every query by the whole limit.
   */
  boolean isOverdue(long waitNanos) {
    return !result.isDone() && System.nanoTime() - since >= waitNanos;
  }
}
