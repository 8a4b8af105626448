package dev.jdbcgovernor.internal.redis;

import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** The time from one join until the member loses its lease or its link. */
final class Term {
  private final Link link;
  private final long number;
  private final Runnable onEnd;
  private volatile long renewedAt = System.nanoTime();
  private volatile boolean over;
  private volatile @Nullable Throwable failure;

  Term(Link link, long number, Runnable onEnd) {
    this.link = link;
    this.number = number;
    this.onEnd = onEnd;
  }

  Link link() {
    return link;
  }

  long number() {
    return number;
  }

  /**
   * @param sent when the renewal left this JVM, which is before Redis began to count
   */
  void renewedAt(long sent) {
    renewedAt = sent;
  }

  /** Also true in a JVM that wakes from a long pause, before Redis has told it so. */
  boolean isOver() {
    return over || System.nanoTime() - renewedAt >= Membership.LEASE.toNanos();
  }

  /** Has the member fall back, and join again on a new link. */
  void fail(Throwable cause) {
    if (!over) {
      failure = cause;
      end();
    }
  }

  void throwIfFailed() throws ExecutionException {
    if (failure != null) {
      throw new ExecutionException(failure);
    }
  }

  /** Has the member join again. */
  void end() {
    if (!over) {
      over = true;
      onEnd.run();
    }
  }
}
