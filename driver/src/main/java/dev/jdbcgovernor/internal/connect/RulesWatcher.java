package dev.jdbcgovernor.internal.connect;

import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.monitor.Monitor;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * The thread of one rules source, from a first connection to the last one's close. It reloads the
 * rules, registers with JMX, and takes the monitor's samples.
 */
final class RulesWatcher {
  private static final Duration TICK = Duration.ofMillis(250);

  /** Starting JMX takes more processor time than an application's first statements should lose. */
  private static final Duration JMX_DELAY = Duration.ofSeconds(1);

  private final GovernorRuntime runtime;
  private final Monitor monitor;
  private final Worker worker = Worker.forApplicationCode("jdbc-governor-rules");
  private final AtomicReference<@Nullable ObjectName> registered = new AtomicReference<>();
  private volatile boolean over;

  private RulesWatcher(GovernorRuntime runtime, Monitor monitor) {
    this.runtime = runtime;
    this.monitor = monitor;
  }

  static RulesWatcher start(GovernorRuntime runtime, Monitor monitor) {
    RulesWatcher watch = new RulesWatcher(runtime, monitor);
    if (runtime.source().canChangeOutside()) {
      watch.worker.schedule(watch::reload, TICK);
    }
    // Later, because starting JMX takes longer than the rest of a first connection.
    watch.worker.schedule(watch::register, JMX_DELAY);
    watch.worker.schedule(watch::sample, Monitor.INTERVAL);
    return watch;
  }

  /** Returns the worker, for the caller to await once it holds no lock. */
  Worker stop() {
    over = true;
    worker.stop();
    monitor.stop();
    unregister();
    return worker;
  }

  private void reload() {
    worker.schedule(this::reload, TICK);
    runtime.pollRules();
  }

  private void sample() {
    worker.schedule(this::sample, Monitor.INTERVAL);
    monitor.sample();
  }

  private void register() {
    try {
      registered.set(ManagedGovernor.register(runtime.governor(), runtime.source().describe()));
    } catch (LinkageError noJmx) {
      Log.write(Level.DEBUG, "This runtime has no JMX");
    }
    if (over) {
      unregister();
    }
  }

  private void unregister() {
    ObjectName name = registered.getAndSet(null);
    if (name != null) {
      ManagedGovernor.unregister(name);
    }
  }
}
