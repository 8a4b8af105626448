package dev.jdbcgovernor.internal.admission;

import org.jspecify.annotations.Nullable;

/**
 * A statement or a borrow was not admitted. It has no stack trace, since the driver rethrows it.
 */
public final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  /** Why it was not. */
  public enum Reason {
    QUEUE_FULL("is full"),
    POOL_TIED_UP(
        "refused the statement, because statements of limited queues tie up over 80% of a pool of"
            + " %d connections"),
    SERVER_THREADS(
        "refused the statement, because the web server is about to run out of request threads"),
    QUEUE_TIMEOUT("did not admit the statement within %d ms"),
    QUERY_TIMEOUT("did not admit the statement within its query timeout of %d ms"),
    CANCELLED("had not admitted the statement when it was cancelled"),
    CLEARED("was cleared before it admitted the statement"),
    /** Not a refusal that the application sees: the rules have changed. */
    RECLASSIFIED("is no longer the statement's queue"),
    INTERRUPTED("had not admitted the statement when its thread was interrupted");

    private final String template;

    Reason(String template) {
      this.template = template;
    }
  }

  private final Reason reason;
  long parkedNanos;

  Refusal(Permit permit, Reason reason, long figure, String counts) {
    super(message(permit, reason, figure, counts), null, false, false);
    this.reason = reason;
  }

  /** For a borrow at a pool gate, which says only how the pool stood. */
  Refusal(Reason reason, String counts) {
    super(counts, null, false, false);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }

  /** How long a borrow had waited at its pool gate. */
  public long parkedNanos() {
    return parkedNanos;
  }

  /** How every message about a statement's queue begins. */
  public static String describeQueue(String queue, @Nullable String classifier) {
    return "Queue \""
        + queue
        + (classifier == null ? "\" (no classifier)" : "\" (classifier \"" + classifier + "\")");
  }

  private static String message(Permit permit, Reason reason, long figure, String counts) {
    PoolUsage pool = permit.client.pool();
    return describeQueue(permit.queue.name(), permit.request.classifier())
        + " "
        + reason.template.replace("%d", Long.toString(figure))
        + ": "
        + counts
        + (reason == Reason.POOL_TIED_UP && pool != null ? ". " + pool.remedy() : "");
  }
}
