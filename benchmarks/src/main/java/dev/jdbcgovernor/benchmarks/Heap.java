package dev.jdbcgovernor.benchmarks;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.List;

/** The heap of this JVM. */
public final class Heap {
  /** For a JVM whose memory is on trial. With this collector, a full collection is exact. */
  public static final List<String> SMALL =
      List.of("-Xmx256m", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError");

  private Heap() {}

  /** What is reachable, without what other threads have allocated since the collection. */
  public static double liveMegabytes() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .mapToLong(pool -> pool.getCollectionUsage().getUsed())
            .sum()
        / (double) (1 << 20);
  }
}
