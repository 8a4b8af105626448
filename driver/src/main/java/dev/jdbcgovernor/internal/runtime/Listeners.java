package dev.jdbcgovernor.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.GovernorListener;
import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells listeners on a thread of their own, so that one which hangs cannot stop a reload. */
public final class Listeners {
  private static final Duration TICK = Duration.ofMillis(100);
  private static final int MAX_PENDING_EVENTS = 1000;

  private final History history;
  private final List<GovernorListener> listeners = new CopyOnWriteArrayList<>();
  private final BlockingQueue<Consumer<GovernorListener>> events =
      new LinkedBlockingQueue<>(MAX_PENDING_EVENTS);
  private volatile long logPosition;

  // Guarded by this.
  private @Nullable Worker worker;
  private boolean ticking;

  Listeners(History history) {
    this.history = history;
  }

  public synchronized void add(GovernorListener listener) {
    if (listeners.isEmpty()) {
      events.clear();
      logPosition = history.logAfter(Long.MAX_VALUE).position();
    }
    listeners.add(listener);
    keepTicking();
  }

  public void remove(GovernorListener listener) {
    listeners.remove(listener);
  }

  void tell(Consumer<GovernorListener> event) {
    if (!listeners.isEmpty() && !events.offer(event)) {
      Log.sometimes(Level.WARNING, this, () -> "A listener is too slow, and misses events");
    }
  }

  public synchronized void start() {
    worker = Worker.forApplicationCode("jdbc-governor-listeners");
    ticking = false;
    keepTicking();
  }

  /** Returns the worker, which first delivers what is left. */
  public synchronized Worker stop() {
    Worker ending = requireNonNull(worker);
    worker = null;
    if (!listeners.isEmpty()) {
      ending.schedule(this::deliver, Duration.ZERO);
    }
    ending.stop();
    return ending;
  }

  private synchronized void keepTicking() {
    if (worker != null && !ticking && !listeners.isEmpty()) {
      ticking = worker.schedule(this::tick, TICK);
    }
  }

  private void tick() {
    synchronized (this) {
      ticking = false;
      keepTicking();
    }
    deliver();
  }

  private void deliver() {
    List<Consumer<GovernorListener>> due = new ArrayList<>();
    events.drainTo(due);
    History.Tail tail = history.logAfter(logPosition);
    logPosition = tail.position();
    ExecutionRecord.snapshots(tail.entries())
        .forEach(statement -> due.add(listener -> listener.statementLogged(statement)));
    for (Consumer<GovernorListener> event : due) {
      for (GovernorListener listener : listeners) {
        try {
          event.accept(listener);
        } catch (Throwable e) {
          // Errors too, and the checked exceptions of other JVM languages.
          Log.sometimes(
              Level.WARNING,
              listener.getClass(),
              () -> listener.getClass().getName() + " threw " + Log.codeOf(e));
        }
      }
    }
  }
}
