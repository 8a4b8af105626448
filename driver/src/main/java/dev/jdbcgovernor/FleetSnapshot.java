package dev.jdbcgovernor;

import java.util.List;

/**
 * This JVM's place in its fleet, at one instant.
 *
 * @param state whether limits count over the fleet
 * @param member this JVM's name in it; empty without a fleet
 * @param members all names, sorted; in fallback, those last known
 * @param fallbacks how often this JVM has had to go on without Redis
 */
public record FleetSnapshot(State state, String member, List<String> members, long fallbacks) {

  /** Whether limits count over the fleet. */
  public enum State {
    /** No fleet is set, or no connection uses it. */
    NONE,
    /** Limits count over all members. */
    JOINED,
    /** Redis is down or slow, and this JVM keeps to its share of each limit. */
    FALLBACK
  }

  /** Copies the list. */
  public FleetSnapshot {
    members = List.copyOf(members);
  }
}
