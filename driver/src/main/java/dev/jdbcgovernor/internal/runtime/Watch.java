package dev.jdbcgovernor.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.GovernorListener;
import dev.jdbcgovernor.GovernorMXBean;
import dev.jdbcgovernor.internal.history.History;
import dev.jdbcgovernor.internal.history.Trace;
import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.side.Worker;
import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.jspecify.annotations.Nullable;

/** The thread of one rules source: it reloads the file, tells listeners, and registers with JMX. */
public final class Watch {
  private static final Duration TICK = Duration.ofMillis(250);
  private static final int MAX_PENDING_EVENTS = 1000;

  private final Governance governance;
  private final List<GovernorListener> listeners = new CopyOnWriteArrayList<>();
  private final BlockingQueue<Consumer<GovernorListener>> events =
      new LinkedBlockingQueue<>(MAX_PENDING_EVENTS);
  private volatile long logPosition;
  private volatile @Nullable Shift shift;

  /** From a first connection to the last one's close. */
  private final class Shift {
    final Worker worker = Worker.forApplicationCode("jdbc-governor-rules");
    final AtomicBoolean scheduled = new AtomicBoolean();
    volatile @Nullable ObjectName registered;
    volatile boolean over;
    boolean registrationTried;

    void keepGoing() {
      if (scheduled.compareAndSet(false, true)) {
        worker.schedule(this::tick, TICK);
      }
    }

    private void tick() {
      scheduled.set(false);
      if (governance.hasFile() || !listeners.isEmpty()) {
        keepGoing();
      }
      // Here, because starting JMX takes longer than the rest of a first connection.
      if (!registrationTried) {
        registrationTried = true;
        registered = register();
        if (over) {
          unregister(registered);
        }
      }
      reload();
      deliver();
    }
  }

  Watch(Governance governance) {
    this.governance = governance;
  }

  public void add(GovernorListener listener) {
    if (listeners.isEmpty()) {
      logPosition = governance.history().logAfter(Long.MAX_VALUE).position();
    }
    listeners.add(listener);
    Shift current = shift;
    if (current != null) {
      current.keepGoing();
    }
  }

  public void remove(GovernorListener listener) {
    listeners.remove(listener);
  }

  void tell(Consumer<GovernorListener> event) {
    if (!listeners.isEmpty() && !events.offer(event)) {
      Log.sometimes(Level.WARNING, this, () -> "A listener is too slow, and misses events");
    }
  }

  void start() {
    Shift started = new Shift();
    shift = started;
    started.keepGoing();
  }

  /** Returns what waits for the thread to end, which the caller runs once it holds no lock. */
  Runnable stop() {
    Shift ending = requireNonNull(shift);
    shift = null;
    ending.over = true;
    ending.worker.stop();
    unregister(ending.registered);
    return () -> ending.worker.awaitEnd(Duration.ofSeconds(1));
  }

  private void reload() {
    try {
      governance.pollFile();
    } catch (InvalidRulesException e) {
      Log.write(Level.WARNING, "The last good rules stay in force. " + e.getMessage());
      tell(listener -> listener.rulesRejected(String.valueOf(e.getMessage())));
    }
  }

  private void deliver() {
    List<Consumer<GovernorListener>> due = new ArrayList<>();
    events.drainTo(due);
    if (!listeners.isEmpty()) {
      History.Tail tail = governance.history().logAfter(logPosition);
      logPosition = tail.position();
      Trace.snapshots(tail.entries())
          .forEach(statement -> due.add(listener -> listener.statementLogged(statement)));
    }
    for (Consumer<GovernorListener> event : due) {
      for (GovernorListener listener : listeners) {
        try {
          event.accept(listener);
        } catch (RuntimeException | AssertionError e) {
          Log.sometimes(
              Level.WARNING,
              listener.getClass(),
              () -> listener.getClass().getName() + " threw " + Log.codeOf(e));
        }
      }
    }
  }

  /** Two sources can have one description, as have rules in code or copies in two class loaders. */
  private @Nullable ObjectName register() {
    try {
      String name =
          "dev.jdbcgovernor:type=Governor,rules=" + ObjectName.quote(governance.describe());
      ObjectName free = new ObjectName(name);
      for (int copy = 2; ManagementFactory.getPlatformMBeanServer().isRegistered(free); copy++) {
        free = new ObjectName(name + ",copy=" + copy);
      }
      ManagementFactory.getPlatformMBeanServer()
          .registerMBean(
              new StandardMBean(governance.operations(), GovernorMXBean.class, true), free);
      return free;
    } catch (JMException | LinkageError | SecurityException e) {
      Log.sometimes(
          Level.WARNING, Watch.class, () -> "Could not register with JMX: " + Log.codeOf(e));
      return null;
    }
  }

  private static void unregister(@Nullable ObjectName name) {
    if (name != null) {
      try {
        ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
      } catch (JMException gone) {
        Log.write(Level.DEBUG, name + " was no longer registered");
      }
    }
  }
}
