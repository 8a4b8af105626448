package dev.jdbcgovernor.internal.redis;

import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.internal.fleet.MessageCodec;
import dev.jdbcgovernor.internal.fleet.Peers;
import dev.jdbcgovernor.internal.fleet.SharedRules;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** What a member and a visitor both do, on whichever link they have at present. */
abstract class RedisPeer implements Peers {
  private static final Script ROLL = Script.of("roll.lua");

  final String self = MemberName.create();
  final Keys keys;
  final Events events = new Events();

  RedisPeer(FleetAddress address) {
    this.keys = new Keys(address.prefix());
  }

  /** Throws a {@link RuntimeException} where there is none. */
  abstract Link link();

  @Override
  public final String self() {
    return self;
  }

  @Override
  public final CompletableFuture<Roll> roll() {
    return run(ROLL)
        .thenApply(
            reply ->
                new Roll(
                    (Long) reply.get(0),
                    reply.stream().skip(1).map(String.class::cast).sorted().toList()));
  }

  @Override
  public final void subscribe(String topic, Subscriber subscriber) {
    events.subscribe(topic, subscriber);
  }

  @Override
  public final CompletableFuture<Long> publish(String topic, String message) {
    return post(keys.channelOfAll(), topic, message);
  }

  @Override
  public final CompletableFuture<Long> send(String member, String topic, String message) {
    return post(keys.channelOf(member), topic, message);
  }

  @Override
  public final MessageCodec codec() {
    return JsonCodec.INSTANCE;
  }

  @Override
  public final SharedRules rules() {
    return new RedisRules(this);
  }

  final CompletableFuture<List<Object>> run(Script script, String... arguments) {
    return call(link -> link.run(script, arguments));
  }

  /** It fails with a message that is safe to show. */
  final <T> CompletableFuture<T> call(Function<Link, CompletionStage<T>> command) {
    CompletableFuture<T> reply;
    try {
      reply = command.apply(link()).toCompletableFuture();
    } catch (RuntimeException e) {
      reply = CompletableFuture.failedFuture(e);
    }
    return reply.exceptionally(
        failure -> {
          throw new CompletionException(new IOException(Server.causeOf(failure)));
        });
  }

  private CompletableFuture<Long> post(String channel, String topic, String message) {
    return call(link -> link.commands().publish(channel, Events.message(topic, self, message)));
  }
}
