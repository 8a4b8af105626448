package dev.jdbcgovernor.micrometer;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * Meters that read one kind of snapshot, and are removed together. The registry holds this object
 * weakly.
 */
final class MeterGroup<T> {
  private final MeterRegistry registry;
  private final Tags tags;
  private final Supplier<T> snapshot;
  private final List<Meter> meters = new ArrayList<>();

  MeterGroup(MeterRegistry registry, Tags tags, Supplier<T> snapshot) {
    this.registry = registry;
    this.tags = tags;
    this.snapshot = snapshot;
  }

  void gauge(String name, String description, ToDoubleFunction<T> value) {
    meters.add(
        Gauge.builder(name, this, self -> value.applyAsDouble(self.snapshot.get()))
            .description(description)
            .tags(tags)
            .register(registry));
  }

  void counter(String name, String description, Tags more, ToLongFunction<T> count) {
    meters.add(
        FunctionCounter.builder(name, this, self -> (double) count.applyAsLong(self.snapshot.get()))
            .description(description)
            .tags(tags.and(more))
            .register(registry));
  }

  /** One for each key. They exist while still zero, or a rate would miss their first event. */
  void counters(
      String name,
      String description,
      String tag,
      List<String> keys,
      Function<T, Map<String, Long>> counts) {
    for (String key : keys) {
      counter(name, description, Tags.of(tag, key), now -> counts.apply(now).getOrDefault(key, 0L));
    }
  }

  void timer(String name, String description, ToLongFunction<T> count, ToDoubleFunction<T> millis) {
    meters.add(
        FunctionTimer.builder(
                name,
                this,
                self -> count.applyAsLong(self.snapshot.get()),
                self -> millis.applyAsDouble(self.snapshot.get()),
                TimeUnit.MILLISECONDS)
            .description(description)
            .tags(tags)
            .register(registry));
  }

  void remove() {
    meters.forEach(registry::remove);
  }
}
