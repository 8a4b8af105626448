package dev.jdbcgovernor.internal.redis;

import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.fleet.Fleet.Listener;
import dev.jdbcgovernor.internal.fleet.Peers.Subscriber;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * Calls listeners and subscribers in order. It has its own thread, so they cannot delay anything
 * else.
 */
final class EventDispatcher implements AutoCloseable {
  /** Beyond this many waiting calls, further calls are dropped. */
  private static final int MAX_BACKLOG = 10_000;

  private final Worker worker = Worker.forApplicationCode("jdbc-governor-fleet-events");
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final Map<String, List<Subscriber>> topics = new ConcurrentHashMap<>();

  static String message(String topic, String sender, String body) {
    return topic + " " + sender + " " + body;
  }

  void add(Listener listener) {
    listeners.add(listener);
  }

  void subscribe(String topic, Subscriber subscriber) {
    topics.computeIfAbsent(topic, key -> new CopyOnWriteArrayList<>()).add(subscriber);
  }

  void notifyListeners(Consumer<Listener> event) {
    listeners.forEach(listener -> worker.offer(() -> event.accept(listener), MAX_BACKLOG));
  }

  void deliver(String message) {
    String[] parts = message.split(" ", 3);
    if (parts.length == 3) {
      for (Subscriber subscriber : topics.getOrDefault(parts[0], List.of())) {
        worker.offer(() -> subscriber.receive(parts[1], parts[2]), MAX_BACKLOG);
      }
    }
  }

  @Override
  public void close() {
    worker.stop();
  }
}
