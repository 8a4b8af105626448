package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.rules.FairBy;
import org.jspecify.annotations.Nullable;

/** What a permit is for. */
public interface PermitRequest {
  /** The classifier that chose the queue, or null where none matched. */
  @Nullable String classifier();

  /** The statement's digest, or null for a scope. */
  @Nullable String digest();

  /** The route or job that it runs for; null if it has no such tag. */
  default @Nullable String taggedCaller() {
    return null;
  }

  /**
   * Whose it is, in a queue that shares its slots fairly. Those without a key share the empty one.
   */
  default String fairKey(FairBy fairBy) {
    return "";
  }
}
