package dev.jdbcgovernor.internal.redis;

import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.internal.fleet.Peers;
import dev.jdbcgovernor.internal.fleet.SharedRules;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** An operator's connection to a fleet. It is no member, and is not repaired when it breaks. */
final class RedisVisitor implements Peers {
  private static final int PATIENCE_SECONDS = 5;

  private final String self = MemberName.create();
  private final Server server;
  private final Keys keys;
  private final Events events;
  private final Link link;
  private final Scripts scripts;

  RedisVisitor(FleetAddress address, BiConsumer<Level, String> log) throws IOException {
    server = new Server(address.uri());
    keys = new Keys(address.prefix());
    events = new Events(log);
    try {
      link = server.connect(keys);
      link.listen(events::deliver, keys.channelOf(self))
          .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
          .join();
    } catch (RuntimeException e) {
      server.close();
      throw new IOException("Cannot use " + server + " (" + Server.causeOf(e) + ")");
    }
    scripts = (script, arguments) -> Scripts.described(link.run(script, arguments));
  }

  @Override
  public String self() {
    return self;
  }

  @Override
  public CompletableFuture<Roll> roll() {
    return scripts.roll();
  }

  @Override
  public void subscribe(String topic, Subscriber subscriber) {
    events.subscribe(topic, subscriber);
  }

  @Override
  public CompletableFuture<Long> publish(String topic, String message) {
    return post(keys.channelOfAll(), topic, message);
  }

  @Override
  public CompletableFuture<Long> send(String member, String topic, String message) {
    return post(keys.channelOf(member), topic, message);
  }

  @Override
  public SharedRules rules() {
    return new RedisRules(scripts);
  }

  @Override
  public void close() {
    link.close();
    server.close();
    events.close();
  }

  private CompletableFuture<Long> post(String channel, String topic, String message) {
    String whole = Events.message(topic, self, message);
    return Scripts.described(link.commands().publish(channel, whole).toCompletableFuture());
  }
}
