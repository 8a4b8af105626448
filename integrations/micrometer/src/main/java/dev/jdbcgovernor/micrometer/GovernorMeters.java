package dev.jdbcgovernor.micrometer;

import dev.jdbcgovernor.CountersSnapshot;
import dev.jdbcgovernor.FleetSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.QueueSnapshot;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/** One governor's meters in one registry. Its owner guards it. */
final class GovernorMeters {
  private static final int MAX_QUEUES = 200;

  private record Name(String warehouse, String queue) {}

  private final MeterRegistry registry;
  private final Tags tags;
  private final Recent<Map<Name, QueueSnapshot>> queues;
  private final Map<Name, Meters<QueueSnapshot>> measured = new HashMap<>();
  private final Meters<CountersSnapshot> counters;
  private final Meters<FleetSnapshot> fleet;
  private final Governor governor;
  private boolean inFleet;
  private boolean warned;

  GovernorMeters(Governor governor, MeterRegistry registry, Tags tags) {
    this.registry = registry;
    this.tags = tags;
    this.queues = new Recent<>(() -> byName(governor));
    this.governor = governor;
    this.fleet = new Meters<>(registry, tags, governor::getFleet);
    Recent<CountersSnapshot> counts = new Recent<>(governor::getCounters);
    this.counters = new Meters<>(registry, tags, counts);
    Definitions.ofCounters(counters);
    counts.forget();
  }

  void follow() {
    followQueues();
    if (!inFleet && governor.getFleet().state() != FleetSnapshot.State.NONE) {
      inFleet = true;
      Definitions.ofFleet(fleet);
    }
  }

  /** Removes the meters of queues that are gone, and adds those of new ones. */
  private void followQueues() {
    Map<Name, QueueSnapshot> current = queues.get();
    measured.forEach(
        (name, meters) -> {
          if (!current.containsKey(name)) {
            meters.remove();
          }
        });
    measured.keySet().retainAll(current.keySet());
    current.forEach(
        (name, queue) -> {
          if (measured.size() < MAX_QUEUES && !measured.containsKey(name)) {
            measured.put(name, measure(name, queue));
          }
        });
    queues.forget();
    if (current.size() > MAX_QUEUES && !warned) {
      warned = true;
      Binding.LOG.log(
          Level.WARNING, "Only " + MAX_QUEUES + " of " + current.size() + " queues have meters");
    }
  }

  void remove() {
    measured.values().forEach(Meters::remove);
    counters.remove();
    fleet.remove();
  }

  /** Until its meters are removed, a dropped queue keeps its last values. */
  private Meters<QueueSnapshot> measure(Name name, QueueSnapshot first) {
    AtomicReference<QueueSnapshot> last = new AtomicReference<>(first);
    Meters<QueueSnapshot> meters =
        new Meters<>(
            registry,
            tags.and("warehouse", name.warehouse(), "queue", name.queue()),
            () -> last.updateAndGet(before -> queues.get().getOrDefault(name, before)));
    Definitions.ofQueue(meters);
    return meters;
  }

  private static Map<Name, QueueSnapshot> byName(Governor governor) {
    Map<Name, QueueSnapshot> byName = new LinkedHashMap<>();
    for (QueueSnapshot queue : governor.getQueues()) {
      byName.put(new Name(queue.warehouse(), queue.name()), queue);
    }
    return byName;
  }
}
