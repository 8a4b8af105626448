package dev.jdbcgovernor.internal.fleet;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * What both a member and an operator can do: send messages to members, and read or change the
 * rules.
 */
public interface Peers extends AutoCloseable {

  /** Gets the messages of one topic. */
  interface Subscriber {
    void receive(String sender, String message);
  }

  /** The members, sorted, at a time on the store's clock. */
  record MemberList(long nowMs, List<String> members) {}

  /** The name that others reply to: unique, and made of letters, digits and {@code ._-}. */
  String self();

  /** Reads the members from the store. */
  CompletableFuture<MemberList> memberList();

  /**
   * Listens to a topic, whether its messages are sent to all or to this one.
   *
   * @param topic a word without spaces
   */
  void subscribe(String topic, Subscriber subscriber);

  /**
   * Sends a message to every joined member, a sender that is one included, at most once.
   *
   * @return how many it went to; fails if the store cannot be reached
   */
  CompletableFuture<Long> publish(String topic, String message);

  /** As {@link #publish}, to one member or operator. */
  CompletableFuture<Long> send(String member, String topic, String message);

  /** Returns the codec for the records inside messages. */
  MessageCodec codec();

  SharedRules rules();

  /** Leaves the fleet, and ends its threads. */
  @Override
  void close();
}
