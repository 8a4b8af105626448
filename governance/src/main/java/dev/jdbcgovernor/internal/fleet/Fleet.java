package dev.jdbcgovernor.internal.fleet;

import java.time.Duration;
import java.util.List;

/**
 * This JVM as one member of a fleet. It is either joined, or on its own and trying to join.
 *
 * <p>Listeners and subscribers are called on one thread of the fleet's, in order. They may block
 * it, which delays later events but never an admission or a lease.
 */
public interface Fleet extends Peers {

  /** Is told when this member joins or falls back, and when the members change. */
  interface Listener {
    /** It has joined, or joined again. Messages may have been missed, and the store be empty. */
    default void joined() {}

    /** The store is down or slow. */
    default void fellBack() {}

    default void membersChanged(List<String> members) {}
  }

  /** Begins to join, and waits until that has succeeded or failed once, or the time is up. */
  void start(Duration timeout);

  boolean isJoined();

  /**
   * The members' names, sorted, with this member's. While it is not joined, these are the last
   * known names.
   */
  List<String> members();

  /** How often this member has had to go on without the store. */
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
