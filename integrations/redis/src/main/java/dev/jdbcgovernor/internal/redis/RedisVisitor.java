package dev.jdbcgovernor.internal.redis;

import dev.jdbcgovernor.internal.fleet.FleetAddress;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** An operator's connection to a fleet. It is no member, and is not repaired when it breaks. */
final class RedisVisitor extends RedisPeer {
  private static final int PATIENCE_SECONDS = 5;

  private final Server server;

  private final Link link;

  RedisVisitor(FleetAddress address) throws IOException {
    super(address);
    server = new Server(address.uri());
    try {
      link = server.connect(keys);
      link.listen(events::deliver, keys.channelOf(self))
          .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
          .join();
    } catch (RuntimeException e) {
      server.close();
      throw new IOException("Cannot use " + server + " (" + Server.causeOf(e) + ")");
    }
  }

  @Override
  Link link() {
    return link;
  }

  @Override
  public void close() {
    link.close();
    server.close();
    events.close();
  }
}
