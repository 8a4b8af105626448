package dev.jdbcgovernor.internal.queue;

/** What a statement has of a queue. */
public sealed interface Claim permits Ticket, Pass {
  QueryQueue queue();

  void release();
}
