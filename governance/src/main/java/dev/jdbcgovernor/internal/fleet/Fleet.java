package dev.jdbcgovernor.internal.fleet;

import java.time.Duration;
import java.util.List;

/**
 * This JVM as one member of a fleet. It is either joined, or on its own and trying to join.
 *
 * <p>Listeners and subscribers are called on one thread of the fleet's, in order. They may block
 * it, at the cost of later events; they cannot hold up an admission or a lease.
 */
public interface Fleet extends Peers {

  /** Hears of changes in this member's standing. */
  interface Listener {
    /** It has joined, or joined again. Messages may have been missed, and the store be empty. */
    default void joined() {}

    /** The store is down or slow. */
    default void fellBack() {}

    default void membersChanged(List<String> members) {}
  }

  /** Begins to join, and waits until that has succeeded or failed once, or the time is up. */
  void start(Duration patience);

  boolean isJoined();

  /** Sorted, and with this one. While it is not joined, those that it last knew of. */
  List<String> members();

  /** How often it has had to go on alone. */
  long fallbacks();

  void addListener(Listener listener);

  /** Tells the owner, before it returns, whether the member is joined. Nothing is sent yet. */
  void share(String warehouse, String queue, SharedQueue.Owner owner);

  /**
   * Returns what the members know of one database.
   *
   * @param database its name among them, of letters and digits
   */
  SharedStatistics statistics(String database);
}
