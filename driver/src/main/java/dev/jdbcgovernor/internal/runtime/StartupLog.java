package dev.jdbcgovernor.internal.runtime;

import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;

/** The log lines that say what is active. */
public final class StartupLog {
  private static final AtomicBoolean OFF_ANNOUNCED = new AtomicBoolean();

  private StartupLog() {}

  public static void off() {
    if (OFF_ANNOUNCED.compareAndSet(false, true)) {
      Log.write(Level.INFO, "JDBC Governor is in mode off: connections are not governed");
    }
  }

  static void inForce(Warehouse warehouse, RulesSource source) {
    Warehouse.Ruleset ruleset = warehouse.ruleset();
    long limited =
        ruleset.queues().values().stream().filter(queue -> queue.limits().isLimited()).count();
    boolean analyzes =
        !warehouse.observesOnly()
            && ruleset.rules().statistics().analyzePredicateColumnThreshold() > 0;
    Log.write(
        Level.INFO,
        String.format(
            Locale.ROOT,
            "JDBC Governor is in mode %s with %s: warehouse %s, %d of %d queues limited, automatic ANALYZE %s",
            warehouse.observesOnly() ? "observe" : "enforce",
            source.describe(),
            warehouse.name(),
            limited,
            ruleset.queues().size(),
            analyzes ? "on" : "off"));
    Instant now = Instant.now();
    ruleset
        .rules()
        .blocks()
        .forEach(
            (digest, until) -> {
              if (until.isAfter(now) && !warehouse.observesOnly()) {
                Log.write(
                    Level.INFO,
                    "In warehouse "
                        + warehouse.name()
                        + ", digest "
                        + digest
                        + " is blocked until "
                        + until);
              }
            });
  }
}
