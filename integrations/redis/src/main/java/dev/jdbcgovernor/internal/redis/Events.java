package dev.jdbcgovernor.internal.redis;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.jdbcgovernor.internal.fleet.Fleet.Listener;
import dev.jdbcgovernor.internal.fleet.Fleet.Subscriber;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Calls listeners and subscribers, in order, on a thread that nothing else depends on. */
final class Events implements AutoCloseable {
  /** Past this many, events are dropped. */
  private static final int MAX_BACKLOG = 10_000;

  private final BiConsumer<Level, String> log;
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final Map<String, List<Subscriber>> topics = new ConcurrentHashMap<>();
  private final ThreadPoolExecutor thread =
      new ThreadPoolExecutor(
          0,
          1,
          5,
          SECONDS,
          new LinkedBlockingQueue<>(MAX_BACKLOG),
          new DefaultThreadFactory("jdbc-governor-fleet-events", /* daemon= */ true),
          new ThreadPoolExecutor.DiscardPolicy());

  Events(BiConsumer<Level, String> log) {
    this.log = log;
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
    listeners.forEach(listener -> later(() -> event.accept(listener)));
  }

  void deliver(String message) {
    String[] parts = message.split(" ", 3);
    if (parts.length == 3) {
      for (Subscriber subscriber : topics.getOrDefault(parts[0], List.of())) {
        later(() -> subscriber.receive(parts[1], parts[2]));
      }
    }
  }

  @Override
  public void close() {
    thread.shutdown();
  }

  private void later(Runnable call) {
    thread.execute(
        () -> {
          try {
            call.run();
          } catch (RuntimeException e) {
            log.accept(Level.WARNING, "A fleet event failed: " + e.getClass().getName());
          }
        });
  }
}
