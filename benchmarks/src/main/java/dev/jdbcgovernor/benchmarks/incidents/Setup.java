package dev.jdbcgovernor.benchmarks.incidents;

import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;

/** A way to share ten connections between quick and heavy work. */
enum Setup {
  HIKARI("HikariCP alone"),
  TWO_POOLS("Two pools, 8 and 2"),
  GOVERNOR("Governor, no rules");

  static final int POOL_SIZE = 10;

  /** The pools of the quick and of the heavy work, which may be the same. */
  record Pools(Route.Pool quick, Route.Pool heavy) implements AutoCloseable {
    @Override
    public void close() {
      quick.close();
      heavy.close();
    }
  }

  final String label;

  Setup(String label) {
    this.label = label;
  }

  Pools open(TestDatabase db) throws IOException {
    if (this == TWO_POOLS) {
      return new Pools(
          Route.UNGOVERNED.openWithDefaults(db, 2),
          Route.UNGOVERNED.openWithDefaults(db, POOL_SIZE - 2));
    }
    Route.Pool shared =
        (this == GOVERNOR ? Route.WRAPPED_POOL : Route.UNGOVERNED).openWithDefaults(db, POOL_SIZE);
    return new Pools(shared, shared);
  }
}
