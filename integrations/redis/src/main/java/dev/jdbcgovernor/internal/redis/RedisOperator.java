package dev.jdbcgovernor.internal.redis;

import dev.jdbcgovernor.internal.fleet.FleetAddress;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** An operator's connection to a fleet. It is not a member, and does not reconnect. */
final class RedisOperator extends RedisPeer {
  private static final int TIMEOUT_SECONDS = 5;

  private final RedisConnector connector;

  private final RedisConnections connections;

  RedisOperator(FleetAddress address) throws IOException {
    super(address);
    connector = new RedisConnector(address.uri());
    try {
      connections = connector.connect(keys);
      connections
          .listen(events::deliver, keys.channelOf(self))
          .orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
          .join();
    } catch (RuntimeException e) {
      connector.close();
      throw new IOException("Cannot use " + connector + " (" + RedisConnector.causeOf(e) + ")");
    }
  }

  @Override
  RedisConnections connections() {
    return connections;
  }

  @Override
  public void close() {
    connections.close();
    connector.close();
    events.close();
  }
}
