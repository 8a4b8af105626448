package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.fleet.SharedQueue;
import org.jspecify.annotations.Nullable;

/**
 * How one queue stands with its fleet. Each join and each fallback makes a new one.
 *
 * @param shared null until the fleet has first reported
 * @param members how many JVMs share each limit while this one is not joined
 */
record FleetStatus(FleetQueue member, @Nullable SharedQueue shared, boolean isJoined, int members) {
  static FleetStatus joining(FleetQueue member) {
    return new FleetStatus(member, null, false, 1);
  }

  /** The part of the limits that this JVM must keep by itself. */
  Limits ownPartOf(Limits limits) {
    if (!limits.countOverFleet()) {
      return limits;
    }
    return isJoined ? limits.withoutRate() : limits.sharedBy(members);
  }

  String describe(Limits limits) {
    return isJoined || !limits.countOverFleet()
        ? ""
        : "; cut off from the fleet, this JVM keeps to 1/" + members + " of each limit";
  }

  void close() {
    if (shared != null) {
      shared.close();
    }
  }
}
