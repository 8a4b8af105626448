package dev.jdbcgovernor.internal.rules.store;

import org.jspecify.annotations.Nullable;

/** Edits that were refused. Neither the rules nor their file have changed. */
public final class InvalidEditException extends Exception {
  private static final long serialVersionUID = 1L;

  /** Why the edits were refused. */
  public enum Kind {
    /** The queue or classifier to create exists. */
    DUPLICATE,
    /** There is no such queue, classifier, value of a condition, or block. */
    UNKNOWN_NAME,
    /** A key, condition, name or value is not valid, or not allowed for the default queue. */
    BAD_VALUE,
    /** The file stayed busy, or the thread was interrupted. Another attempt may succeed. */
    STORE
  }

  private final Kind kind;

  InvalidEditException(Kind kind, @Nullable String message) {
    super(message);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
