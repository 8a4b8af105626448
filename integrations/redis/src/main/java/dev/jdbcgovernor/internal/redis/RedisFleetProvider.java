package dev.jdbcgovernor.internal.redis;

import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.internal.fleet.FleetProvider;
import dev.jdbcgovernor.internal.fleet.Peers;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.function.BiConsumer;

/** How the driver finds this module. */
public final class RedisFleetProvider implements FleetProvider {
  static {
    // Each class of Lettuce's gets its logger when it is loaded.
    ClientLogging.silenceIfRenamed();
  }

  @Override
  public Fleet create(FleetAddress address, BiConsumer<Level, String> log) {
    return new RedisFleet(address, log);
  }

  @Override
  public Peers connectAsOperator(FleetAddress address, BiConsumer<Level, String> log)
      throws IOException {
    return new RedisOperator(address);
  }
}
