package dev.jdbcgovernor.benchmarks.overhead;

import java.util.Locale;

/** What is timed. */
public enum Workload {
  PREPARED("prepared", "Prepare, bind, execute, close"),
  POOLED("pooled", "The same with borrow and return"),
  LITERALS("literals", "New literals each time"),
  READ("read", "Reading 1,000 rows of 5 columns"),
  BATCH("batch", "A batch of 1,000"),
  LOOKUPS("lookups", "Key lookups"),
  HAND_OFFS("handOffs", "64 threads through a queue of 4"),
  CLASSIFIERS("prepared", "1,000 classifiers against 10"),
  FIRST("", "First statement in a new JVM");

  static final int HAND_OFF_SLOTS = 4;

  /** The method of {@link Statements} that does it; empty for what JMH does not run. */
  final String method;

  final String label;

  Workload(String method, String label) {
    this.method = method;
    this.label = label;
  }

  /** As {@code --only} takes it. */
  String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
