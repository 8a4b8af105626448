package dev.jdbcgovernor.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.fleet.SharedQueue.Owner;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A member's queues. Each queue's owner is told of every join and fallback, in order. */
final class RedisQueues implements AutoCloseable {
  private final String self;
  private final PendingLoanRequests loanRequests;
  private final Map<String, RedisQueue> queues = new ConcurrentHashMap<>();

  /** Taken before an owner's lock, never after. */
  private final ReentrantLock lock = new ReentrantLock();

  private volatile @Nullable Generation generation;

  @GuardedBy("lock")
  private int members = 1;

  RedisQueues(String self, PendingLoanRequests loanRequests) {
    this.self = self;
    this.loanRequests = loanRequests;
  }

  /** Tells the owner whether the member is joined, and gives it its queue. */
  void open(String warehouse, String name, Owner owner) {
    RedisQueue queue = new RedisQueue(keyOf(warehouse) + "/" + keyOf(name), self, owner, this);
    lock.lock();
    try {
      queues.put(queue.name(), queue);
      notifyOwner(queue);
    } finally {
      lock.unlock();
    }
  }

  void joined(Generation started) {
    change(started, 1);
  }

  void fellBack(int memberCount) {
    change(null, memberCount);
  }

  /**
   * The first waiter's member runs the timer for the rate. This keeps the queue moving if that
   * member has stopped.
   */
  void refreshQueuesWithWaiters() {
    queues.values().stream()
        .filter(queue -> queue.owner().hasWaitingClaims())
        .forEach(RedisQueue::refresh);
  }

  /** A notification is a queue's name and an event. */
  void receive(String notification) {
    int space = notification.indexOf(' ');
    RedisQueue queue = space < 0 ? null : queues.get(notification.substring(0, space));
    if (queue != null) {
      queue.receive(notification.substring(space + 1));
    }
  }

  @Nullable Generation generation() {
    return generation;
  }

  PendingLoanRequests loanRequests() {
    return loanRequests;
  }

  void remove(RedisQueue queue) {
    queues.remove(queue.name(), queue);
  }

  @Override
  public void close() {
    loanRequests.close();
  }

  private void change(@Nullable Generation next, int memberCount) {
    lock.lock();
    try {
      generation = next;
      members = memberCount;
      queues.values().forEach(this::notifyOwner);
    } finally {
      lock.unlock();
    }
  }

  @GuardedBy("lock")
  private void notifyOwner(RedisQueue queue) {
    if (generation != null) {
      queue.owner().joined(queue);
    } else {
      queue.owner().fellBack(queue, members);
    }
  }

  private static String keyOf(String name) {
    return URLEncoder.encode(name.toLowerCase(Locale.ROOT), UTF_8);
  }
}
