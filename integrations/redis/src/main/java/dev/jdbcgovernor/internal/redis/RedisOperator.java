package dev.jdbcgovernor.internal.redis;

import dev.jdbcgovernor.internal.fleet.FleetAddress;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** An operator's connection to a fleet. It is not a member, and does not reconnect. */
final class RedisOperator extends RedisPeer {
  private static final int TIMEOUT_SECONDS = 5;

  private final RedisConnector connector;

  private final RedisConnections connections;

  RedisOperator(FleetAddress address) throws IOException {
    super(address);
    connector = OwnThread.get(() -> new RedisConnector(address.uri()));
    try {
      connections = OwnThread.get(this::connect);
    } catch (RuntimeException e) {
      OwnThread.run(connector::close);
      throw new IOException("Cannot use " + connector + " (" + failures.describe(e) + ")");
    }
  }

  @Override
  RedisConnections connections() {
    return connections;
  }

  @Override
  public void close() {
    OwnThread.run(
        () -> {
          connections.close();
          connector.close();
        });
    events.close();
  }

  private RedisConnections connect() {
    RedisConnections opened = connector.connect(keys);
    try {
      CompletableFuture.allOf(
              opened.listen(events::deliver, keys.channelOf(self)),
              failures.checkPermissions(opened))
          .get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
      return opened;
    } catch (ExecutionException | InterruptedException | TimeoutException e) {
      throw new IllegalStateException(e);
    }
  }
}
