package dev.jdbcgovernor.internal.redis;

import dev.jdbcgovernor.internal.fleet.Fleet.Listener;
import dev.jdbcgovernor.internal.fleet.Peers.Subscriber;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Calls listeners and subscribers, in order, on a thread that nothing else depends on. */
final class Events implements AutoCloseable {
  private final SerialThread thread;
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final Map<String, List<Subscriber>> topics = new ConcurrentHashMap<>();

  Events(BiConsumer<Level, String> log) {
    this.thread = new SerialThread("events", log);
  }

  static String message(String topic, String sender, String body) {
    return topic + " " + sender + " " + body;
  }

  void add(Listener listener) {
    listeners.add(listener);
  }

  void subscribe(String topic, Subscriber subscriber) {
    topics.computeIfAbsent(topic, key -> new CopyOnWriteArrayList<>()).add(subscriber);
  }

  void tell(Consumer<Listener> event) {
    listeners.forEach(listener -> thread.execute(() -> event.accept(listener)));
  }

  void deliver(String message) {
    String[] parts = message.split(" ", 3);
    if (parts.length == 3) {
      for (Subscriber subscriber : topics.getOrDefault(parts[0], List.of())) {
        thread.execute(() -> subscriber.receive(parts[1], parts[2]));
      }
    }
  }

  @Override
  public void close() {
    thread.close();
  }
}
