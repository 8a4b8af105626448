package dev.jdbcgovernor.micrometer;

import dev.jdbcgovernor.CountersSnapshot;
import dev.jdbcgovernor.FleetSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.PoolSnapshot;
import dev.jdbcgovernor.QueueSnapshot;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One governor's meters in one registry. It is used only under the lock of its {@link
 * RegistryBinding}.
 */
final class GovernorMeters {
  private final MeterFamily<QueueSnapshot> queues;
  private final MeterFamily<PoolSnapshot> pools;
  private final MeterGroup<CountersSnapshot> counters;
  private final MeterGroup<Governor> rules;
  private final MeterGroup<FleetSnapshot> fleet;
  private final Governor governor;
  private boolean inFleet;

  GovernorMeters(Governor governor, MeterRegistry registry, Tags tags) {
    this.governor = governor;
    this.queues =
        new MeterFamily<>(
            registry, "queues", () -> queuesOf(governor, tags), MeterDefinitions::ofQueue);
    this.pools =
        new MeterFamily<>(
            registry, "pools", () -> poolsOf(governor, tags), MeterDefinitions::ofPool);
    this.fleet = new MeterGroup<>(registry, tags, governor::getFleet);
    CachedSnapshot<CountersSnapshot> counts = new CachedSnapshot<>(governor::getCounters);
    this.counters = new MeterGroup<>(registry, tags, counts);
    MeterDefinitions.ofCounters(counters);
    counts.invalidate();
    this.rules = new MeterGroup<>(registry, tags, () -> governor);
    MeterDefinitions.ofRules(rules);
  }

  void update() {
    queues.update();
    pools.update();
    if (!inFleet && governor.getFleet().state() != FleetSnapshot.State.NONE) {
      inFleet = true;
      MeterDefinitions.ofFleet(fleet);
    }
  }

  void remove() {
    queues.remove();
    pools.remove();
    counters.remove();
    rules.remove();
    fleet.remove();
  }

  private static Map<Tags, QueueSnapshot> queuesOf(Governor governor, Tags tags) {
    Map<Tags, QueueSnapshot> queues = new LinkedHashMap<>();
    for (QueueSnapshot queue : governor.getQueues()) {
      queues.put(tags.and("warehouse", queue.warehouse(), "queue", queue.name()), queue);
    }
    return queues;
  }

  /** Pools that have no name of their own are named after their class, so a name may repeat. */
  private static Map<Tags, PoolSnapshot> poolsOf(Governor governor, Tags tags) {
    Map<Tags, PoolSnapshot> pools = new LinkedHashMap<>();
    Map<String, Integer> uses = new HashMap<>();
    for (PoolSnapshot pool : governor.getPools()) {
      int use = uses.merge(pool.name(), 1, Integer::sum);
      pools.put(tags.and("name", use == 1 ? pool.name() : pool.name() + "#" + use), pool);
    }
    return pools;
  }
}
