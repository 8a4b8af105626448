package dev.jdbcgovernor.micrometer;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.Governor;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.util.NamedThreadFactory;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Keeps one registry's meters in step with the governors and queues that exist.
 *
 * <p>It polls. A listener would miss a warehouse that appears with a connection, and would have
 * every logged statement described for it.
 */
final class RegistryBinding {
  static final System.Logger LOG = System.getLogger("dev.jdbcgovernor");

  private final ScheduledExecutorService poller =
      Executors.newSingleThreadScheduledExecutor(new NamedThreadFactory("jdbc-governor-metrics"));
  private final Supplier<Map<Tags, Governor>> governors;
  private final MeterRegistry registry;

  @GuardedBy("this")
  private final Map<Map.Entry<Tags, Governor>, GovernorMeters> measured = new HashMap<>();

  @GuardedBy("this")
  private boolean failing;

  private RegistryBinding(Supplier<Map<Tags, Governor>> governors, MeterRegistry registry) {
    this.governors = governors;
    this.registry = registry;
  }

  static RegistryBinding start(Supplier<Map<Tags, Governor>> governors, MeterRegistry registry) {
    RegistryBinding binding = new RegistryBinding(governors, registry);
    binding.update();
    Future<?> unused = binding.poller.scheduleWithFixedDelay(binding::poll, 1, 1, TimeUnit.SECONDS);
    return binding;
  }

  synchronized void close() {
    poller.shutdown();
    measured.values().forEach(GovernorMeters::remove);
    measured.clear();
  }

  private synchronized void poll() {
    if (poller.isShutdown() || registry.isClosed()) {
      poller.shutdown();
      return;
    }
    try {
      update();
      failing = false;
    } catch (RuntimeException e) {
      // An application's meter filter can throw, and that would end the polling unseen.
      if (!failing) {
        LOG.log(Level.WARNING, "Could not update the governor's meters", e);
      }
      failing = true;
    }
  }

  private synchronized void update() {
    Set<Map.Entry<Tags, Governor>> current = Map.copyOf(governors.get()).entrySet();
    measured.forEach(
        (governor, meters) -> {
          if (!current.contains(governor)) {
            meters.remove();
          }
        });
    measured.keySet().retainAll(current);
    for (Map.Entry<Tags, Governor> governor : current) {
      measured
          .computeIfAbsent(
              governor, key -> new GovernorMeters(key.getValue(), registry, key.getKey()))
          .update();
    }
  }
}
