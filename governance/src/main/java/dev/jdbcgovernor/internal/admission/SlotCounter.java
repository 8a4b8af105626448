package dev.jdbcgovernor.internal.admission;

import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import java.time.Duration;

/**
 * Counts the slots of one queue. Its {@link QueueState} owns it.
 *
 * <p>The bulkhead never waits and is never resized, because shrinking one blocks. Slots in use
 * above the limit are {@code excess}, and are paid off before the bulkhead gets a permit back.
 */
final class SlotCounter {
  private final String name;
  private Bulkhead bulkhead;
  private int limit;
  private int excess;

  SlotCounter(String name, int limit) {
    this.name = name;
    this.limit = permits(limit);
    this.bulkhead = newBulkhead(name, this.limit);
  }

  boolean tryTake() {
    // The bulkhead refuses an interrupted thread, which a bare driver would serve.
    boolean interrupted = Thread.interrupted();
    boolean taken = bulkhead.tryAcquirePermission();
    while (!taken && Thread.interrupted()) {
      interrupted = true;
      taken = bulkhead.tryAcquirePermission();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return taken;
  }

  void takeRegardless() {
    if (!tryTake()) {
      excess++;
    }
  }

  void release() {
    if (excess > 0) {
      excess--;
    } else {
      bulkhead.releasePermission();
    }
  }

  int inUse() {
    return limit - bulkhead.getMetrics().getAvailableConcurrentCalls() + excess;
  }

  int limit() {
    return limit == Integer.MAX_VALUE ? Limits.NONE : limit;
  }

  void changeLimit(int newLimit) {
    int carriedOver = inUse();
    limit = permits(newLimit);
    bulkhead = newBulkhead(name, limit);
    excess = 0;
    for (int i = 0; i < carriedOver; i++) {
      takeRegardless();
    }
  }

  private static int permits(int limit) {
    return limit == Limits.NONE ? Integer.MAX_VALUE : limit;
  }

  private static Bulkhead newBulkhead(String name, int permits) {
    return Bulkhead.of(
        name,
        BulkheadConfig.custom()
            .maxConcurrentCalls(permits)
            .maxWaitDuration(Duration.ZERO)
            .fairCallHandlingStrategyEnabled(false)
            .build());
  }
}
