package dev.jdbcgovernor.internal.analyze;

import java.util.concurrent.CompletableFuture;

/** Work on a connection of ours that queries may wait for, and since when. */
record Pending<T>(CompletableFuture<T> result, long since) {
  static <T> Pending<T> fromNow() {
    return new Pending<>(new CompletableFuture<>(), System.nanoTime());
  }

  /**
   * Whether it has outlasted such a wait already. Then it is slow, or has no connection, and to
   * wait would only add the whole limit to every query meanwhile.
   */
  boolean hasOutlasted(long waitNanos) {
    return !result.isDone() && System.nanoTime() - since >= waitNanos;
  }
}
