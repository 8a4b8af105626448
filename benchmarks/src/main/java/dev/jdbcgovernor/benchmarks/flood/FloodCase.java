package dev.jdbcgovernor.benchmarks.flood;

import static dev.jdbcgovernor.benchmarks.Route.PREFIX;
import static dev.jdbcgovernor.benchmarks.Route.UNGOVERNED;
import static dev.jdbcgovernor.benchmarks.Route.WRAPPED_POOL;

import dev.jdbcgovernor.benchmarks.Route;
import java.time.Duration;
import java.util.List;

/** One row of the flood's table. */
record FloodCase(
    String name, Route route, Prelude prelude, int minimumPool, int maximumPool, int reporters) {

  /** What a report's transaction does first, and so makes it wait with a connection in hand. */
  enum Prelude {
    NONE,
    SET,
    LOOKUP,
    /** Waiters with a connection and slot holders without one can then block each other. */
    LOOKUP_IN_HALF
  }

  static final List<FloodCase> ALL =
      List.of(
          usual(UNGOVERNED, "", Prelude.NONE),
          usual(WRAPPED_POOL, "", Prelude.NONE),
          usual(WRAPPED_POOL, ", after SET", Prelude.SET),
          usual(WRAPPED_POOL, ", after a lookup", Prelude.LOOKUP),
          usual(WRAPPED_POOL, ", half after a lookup", Prelude.LOOKUP_IN_HALF),
          usual(PREFIX, "", Prelude.NONE),
          usual(PREFIX, ", after SET", Prelude.SET),
          usual(PREFIX, ", after a lookup", Prelude.LOOKUP),
          new FloodCase(PREFIX + ", pool of 5", PREFIX, Prelude.NONE, 5, 5, 40),
          new FloodCase(PREFIX + ", pool of 1 to 20, 5 threads", PREFIX, Prelude.NONE, 1, 20, 5));

  private static FloodCase usual(Route route, String variant, Prelude prelude) {
    return new FloodCase(route + variant, route, prelude, 10, 10, 40);
  }

  /** Lookups that end sooner into the flood than this are not counted. */
  Duration settlingTime() {
    return prelude == Prelude.NONE ? Duration.ZERO : Duration.ofSeconds(1);
  }

  Prelude preludeOf(int reporter) {
    if (prelude == Prelude.LOOKUP_IN_HALF) {
      return reporter % 2 == 0 ? Prelude.LOOKUP : Prelude.NONE;
    }
    return prelude;
  }
}
