package dev.jdbcgovernor.micrometer;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The meters of things that come and go, such as queues. Each has its own tags and snapshot. */
final class MeterFamily<T> {
  private static final int MAX_MEMBERS = 200;

  private final MeterRegistry registry;
  private final String plural;
  private final CachedSnapshot<Map<Tags, T>> members;
  private final Consumer<MeterGroup<T>> definitions;
  private final Map<Tags, MeterGroup<T>> measured = new HashMap<>();
  private boolean warned;

  MeterFamily(
      MeterRegistry registry,
      String plural,
      Supplier<Map<Tags, T>> members,
      Consumer<MeterGroup<T>> definitions) {
    this.registry = registry;
    this.plural = plural;
    this.members = new CachedSnapshot<>(members);
    this.definitions = definitions;
  }

  /** Removes the meters of members that are gone, and adds those of new ones. */
  void update() {
    Map<Tags, T> current = members.get();
    measured.forEach(
        (tags, meters) -> {
          if (!current.containsKey(tags)) {
            meters.remove();
          }
        });
    measured.keySet().retainAll(current.keySet());
    current.forEach(
        (tags, member) -> {
          if (measured.size() < MAX_MEMBERS && !measured.containsKey(tags)) {
            measured.put(tags, measure(tags, member));
          }
        });
    members.invalidate();
    if (current.size() > MAX_MEMBERS && !warned) {
      warned = true;
      RegistryBinding.LOG.log(
          Level.WARNING,
          "Only " + MAX_MEMBERS + " of " + current.size() + " " + plural + " have meters");
    }
  }

  void remove() {
    measured.values().forEach(MeterGroup::remove);
  }

  /** Until its meters are removed, a member that is gone keeps its last values. */
  private MeterGroup<T> measure(Tags tags, T first) {
    AtomicReference<T> last = new AtomicReference<>(first);
    MeterGroup<T> meters =
        new MeterGroup<>(
            registry,
            tags,
            () -> last.updateAndGet(before -> members.get().getOrDefault(tags, before)));
    definitions.accept(meters);
    return meters;
  }
}
