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

/**
 * One governor's meters in one registry. It is used only under the lock of its {@link
 * RegistryBinding}.
 */
final class GovernorMeters {
  private static final int MAX_QUEUES = 200;

  private record Name(String warehouse, String queue) {}

  private final MeterRegistry registry;
  private final Tags tags;
  private final CachedSnapshot<Map<Name, QueueSnapshot>> queues;
  private final Map<Name, MeterGroup<QueueSnapshot>> measured = new HashMap<>();
  private final MeterGroup<CountersSnapshot> counters;
  private final MeterGroup<Governor> rules;
  private final MeterGroup<FleetSnapshot> fleet;
  private final Governor governor;
  private boolean inFleet;
  private boolean warned;

  GovernorMeters(Governor governor, MeterRegistry registry, Tags tags) {
    this.registry = registry;
    this.tags = tags;
    this.queues = new CachedSnapshot<>(() -> byName(governor));
    this.governor = governor;
    this.fleet = new MeterGroup<>(registry, tags, governor::getFleet);
    CachedSnapshot<CountersSnapshot> counts = new CachedSnapshot<>(governor::getCounters);
    this.counters = new MeterGroup<>(registry, tags, counts);
    MeterDefinitions.ofCounters(counters);
    counts.invalidate();
    this.rules = new MeterGroup<>(registry, tags, () -> governor);
    MeterDefinitions.ofRules(rules);
  }

  void update() {
    updateQueues();
    if (!inFleet && governor.getFleet().state() != FleetSnapshot.State.NONE) {
      inFleet = true;
      MeterDefinitions.ofFleet(fleet);
    }
  }

  /** Removes the meters of queues that are gone, and adds those of new ones. */
  private void updateQueues() {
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
    queues.invalidate();
    if (current.size() > MAX_QUEUES && !warned) {
      warned = true;
      RegistryBinding.LOG.log(
          Level.WARNING, "Only " + MAX_QUEUES + " of " + current.size() + " queues have meters");
    }
  }

  void remove() {
    measured.values().forEach(MeterGroup::remove);
    counters.remove();
    rules.remove();
    fleet.remove();
  }

  /** Until its meters are removed, a dropped queue keeps its last values. */
  private MeterGroup<QueueSnapshot> measure(Name name, QueueSnapshot first) {
    AtomicReference<QueueSnapshot> last = new AtomicReference<>(first);
    MeterGroup<QueueSnapshot> meters =
        new MeterGroup<>(
            registry,
            tags.and("warehouse", name.warehouse(), "queue", name.queue()),
            () -> last.updateAndGet(before -> queues.get().getOrDefault(name, before)));
    MeterDefinitions.ofQueue(meters);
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
