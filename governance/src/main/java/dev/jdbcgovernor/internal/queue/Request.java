package dev.jdbcgovernor.internal.queue;

import org.jspecify.annotations.Nullable;

/** What a ticket is for. */
public interface Request {
  /** The classifier that chose the queue, or null where none matched. */
  @Nullable String classifier();
}
