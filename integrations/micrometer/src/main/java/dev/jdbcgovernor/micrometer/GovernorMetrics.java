package dev.jdbcgovernor.micrometer;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.Governor;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The meters of a governor: its queues, its cache and its {@code ANALYZE} runs.
 *
 * <pre>{@code
 * GovernorMetrics metrics = new GovernorMetrics(dataSource.governor());
 * metrics.bindTo(registry);
 * }</pre>
 *
 * <p>Meters read the governor's own counts when they are asked, so they add nothing to a statement.
 * They follow queues that are created or dropped within a second, on a daemon thread that ends when
 * this or the registry is closed.
 */
public final class GovernorMetrics implements MeterBinder, AutoCloseable {
  private final Supplier<Map<Tags, Governor>> governors;

  @GuardedBy("this")
  private final Map<MeterRegistry, RegistryBinding> bindings = new HashMap<>();

  /**
   * Measures a governor. Pools that share their rules share one, so bind it once.
   *
   * @param governor from a pool or a connection
   */
  public GovernorMetrics(Governor governor) {
    this(governor, Tags.empty());
  }

  /**
   * Measures one of several governors that report to the same registry.
   *
   * @param governor from a pool or a connection
   * @param tags added to every meter, to tell the governors apart
   */
  public GovernorMetrics(Governor governor, Iterable<Tag> tags) {
    Map<Tags, Governor> one = Map.of(Tags.of(tags), requireNonNull(governor, "governor"));
    this.governors = () -> one;
  }

  /**
   * Measures governors that come and go, as in a container that creates its pools on demand.
   *
   * @param governors asked every second for those that exist, each under the tags of its meters
   */
  public GovernorMetrics(Supplier<Map<Tags, Governor>> governors) {
    this.governors = requireNonNull(governors, "governors");
  }

  @Override
  public synchronized void bindTo(MeterRegistry registry) {
    bindings.computeIfAbsent(registry, key -> RegistryBinding.start(governors, key));
  }

  /** Removes the meters from every registry. */
  @Override
  public synchronized void close() {
    bindings.values().forEach(RegistryBinding::close);
    bindings.clear();
  }
}
