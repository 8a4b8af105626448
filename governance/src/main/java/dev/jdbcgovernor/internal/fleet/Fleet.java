package dev.jdbcgovernor.internal.fleet;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * This JVM as one member of a fleet. It is either joined, or on its own and trying to join.
 *
 * <p>Listeners and subscribers are called on one thread of the fleet's, in order. They may block
 * it, at the cost of later events; they cannot hold up an admission or a lease.
 */
public interface Fleet extends AutoCloseable {

  /** Hears of changes in this member's standing. */
  interface Listener {
    /** It has joined, or joined again. Messages may have been missed, and the store be empty. */
    default void joined() {}

    /** The store is down or slow. */
    default void fellBack() {}

    default void membersChanged(List<String> members) {}
  }

  /** Gets the messages of one topic. */
  interface Subscriber {
    void receive(String sender, String message);
  }

  /** Begins to join, and waits until that has succeeded or failed once, or the time is up. */
  void start(Duration patience);

  /** This member's name: unique, and made of letters, digits and {@code ._-}. */
  String self();

  boolean isJoined();

  /** Sorted, and with this one. While it is not joined, those that it last knew of. */
  List<String> members();

  /** How often it has had to go on alone. */
  long fallbacks();

  void addListener(Listener listener);

  /** Tells the owner, before it returns, whether the member is joined. Nothing is sent yet. */
  void share(String warehouse, String queue, SharedQueue.Owner owner);

  /**
   * Listens to a topic, whether its messages are sent to all or to this member.
   *
   * @param topic a word without spaces
   */
  void subscribe(String topic, Subscriber subscriber);

  /**
   * Sends a message to every joined member, this one included, at most once.
   *
   * @return how many it went to; fails if this member is not joined or the store does not answer
   */
  CompletableFuture<Long> publish(String topic, String message);

  /** As {@link #publish}, to one member. */
  CompletableFuture<Long> send(String member, String topic, String message);

  /** Leaves the fleet, and ends its threads. */
  @Override
  void close();
}
