package dev.jdbcgovernor.internal.redis;

import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.internal.fleet.FleetProvider;
import java.lang.System.Logger.Level;
import java.util.function.BiConsumer;

/** How the driver finds this module. */
public final class RedisFleetProvider implements FleetProvider {

  @Override
  public Fleet create(FleetAddress address, BiConsumer<Level, String> log) {
    return new RedisFleet(address, log);
  }
}
