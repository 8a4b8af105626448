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

/** What a member and an operator both do, on the connections that they have at present. */
abstract class RedisPeer implements Peers {
  private static final LuaScript MEMBER_LIST = LuaScript.of("member-list.lua");

  final String self = MemberName.create();
  final RedisKeys keys;
  final RedisFailures failures;
  final EventDispatcher events = new EventDispatcher();

  RedisPeer(FleetAddress address) {
    this.keys = new RedisKeys(address.prefix());
    this.failures = new RedisFailures(keys);
  }

  /** Throws a {@link RuntimeException} if there are no connections. */
  abstract RedisConnections connections();

  @Override
  public final String self() {
    return self;
  }

  @Override
  public final CompletableFuture<MemberList> memberList() {
    return run(MEMBER_LIST)
        .thenApply(
            reply ->
                new MemberList(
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

  final CompletableFuture<List<Object>> run(LuaScript script, String... arguments) {
    return call(connections -> connections.run(script, arguments));
  }

  /** The future fails with a message that is safe to show. */
  final <T> CompletableFuture<T> call(Function<RedisConnections, CompletionStage<T>> command) {
    CompletableFuture<T> reply;
    try {
      RedisConnections connections = connections();
      // The caller may be an application's thread, which must not enter Lettuce: see OwnThread.
      reply =
          CompletableFuture.completedFuture(connections)
              .thenComposeAsync(command, connections.ioThread());
    } catch (RuntimeException e) {
      reply = CompletableFuture.failedFuture(e);
    }
    return reply.exceptionally(
        failure -> {
          throw new CompletionException(new IOException(failures.describe(failure)));
        });
  }

  private CompletableFuture<Long> post(String channel, String topic, String message) {
    return call(
        connections ->
            connections.commands().publish(channel, EventDispatcher.message(topic, self, message)));
  }
}
