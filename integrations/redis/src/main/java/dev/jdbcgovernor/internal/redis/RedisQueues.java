package dev.jdbcgovernor.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jdbcgovernor.internal.fleet.SharedQueue.Owner;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A member's queues. Each owner hears of every join and fallback, in order. */
final class RedisQueues implements AutoCloseable {
  private final String self;
  private final Pleas pleas;
  private final Map<String, RedisQueue> queues = new ConcurrentHashMap<>();

  /** Taken before an owner's lock, never after. */
  private final ReentrantLock lock = new ReentrantLock();

  private volatile @Nullable Term term;
  private int members = 1;

  RedisQueues(String self, Pleas pleas) {
    this.self = self;
    this.pleas = pleas;
  }

  /** The owner is told how things stand once it has its queue. */
  void open(String warehouse, String name, Owner owner) {
    RedisQueue queue = new RedisQueue(keyOf(warehouse) + "/" + keyOf(name), self, owner, this);
    lock.lock();
    try {
      queues.put(queue.name(), queue);
      tell(queue);
    } finally {
      lock.unlock();
    }
  }

  void joined(Term begun) {
    change(begun, 1);
  }

  void fellBack(int sharers) {
    change(null, sharers);
  }

  /** Keeps a line moving whose first waiter's member has stopped keeping the time for the rate. */
  void lookWhereWaiting() {
    queues.values().stream()
        .filter(queue -> queue.owner().hasClaimsInLine())
        .forEach(RedisQueue::look);
  }

  /** A notification is a queue's name and its news. */
  void hear(String notification) {
    int space = notification.indexOf(' ');
    RedisQueue queue = space < 0 ? null : queues.get(notification.substring(0, space));
    if (queue != null) {
      queue.hear(notification.substring(space + 1));
    }
  }

  @Nullable Term term() {
    return term;
  }

  Pleas pleas() {
    return pleas;
  }

  void remove(RedisQueue queue) {
    queues.remove(queue.name(), queue);
  }

  @Override
  public void close() {
    pleas.close();
  }

  private void change(@Nullable Term next, int sharers) {
    lock.lock();
    try {
      term = next;
      members = sharers;
      queues.values().forEach(this::tell);
    } finally {
      lock.unlock();
    }
  }

  private void tell(RedisQueue queue) {
    if (term != null) {
      queue.owner().joined(queue);
    } else {
      queue.owner().fellBack(queue, members);
    }
  }

  private static String keyOf(String name) {
    return URLEncoder.encode(name.toLowerCase(Locale.ROOT), UTF_8);
  }
}
