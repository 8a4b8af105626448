package dev.jdbcgovernor.internal.redis;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;

/**
 * One connection for commands and one for messages. They never reconnect. Once either has failed,
 * something may have been lost, so the member joins again on a new pair.
 *
 * <p>Replies and messages arrive on the one I/O thread, which nothing may block.
 */
final class RedisConnections implements AutoCloseable {
  private final String[] root;
  private final StatefulRedisConnection<String, String> commands;
  private final StatefulRedisPubSubConnection<String, String> messages;
  private final ScheduledExecutorService io;

  RedisConnections(
      RedisKeys keys,
      StatefulRedisConnection<String, String> commands,
      StatefulRedisPubSubConnection<String, String> messages,
      ScheduledExecutorService io) {
    this.root = new String[] {keys.root()};
    this.commands = commands;
    this.messages = messages;
    this.io = io;
  }

  /** Commands have no timeout of their own: they fail when the connections are closed. */
  RedisAsyncCommands<String, String> commands() {
    return commands.async();
  }

  ScheduledExecutorService ioThread() {
    return io;
  }

  /** Runs a script that returns a list. Its one key is {@link RedisKeys#root}. */
  CompletableFuture<List<Object>> run(LuaScript script, String... arguments) {
    return commands()
        .<List<Object>>eval(script.text(), ScriptOutputType.MULTI, root, arguments)
        .toCompletableFuture();
  }

  CompletableFuture<String> load(LuaScript script) {
    return commands().scriptLoad(script.text()).toCompletableFuture();
  }

  /**
   * As {@link #run}, without sending the text of a script that has been {@linkplain #load loaded}.
   */
  CompletableFuture<List<Object>> runLoaded(LuaScript script, String... arguments) {
    return commands()
        .<List<Object>>evalsha(script.digest(), ScriptOutputType.MULTI, root, arguments)
        .toCompletableFuture();
  }

  CompletableFuture<Void> listen(Consumer<String> receiver, String... channels) {
    Set<String> own = Set.of(channels);
    messages.addListener(
        new RedisPubSubAdapter<>() {
          @Override
          public void message(String channel, String message) {
            if (own.contains(channel)) {
              receiver.accept(message);
            }
          }
        });
    return messages.async().subscribe(channels).toCompletableFuture();
  }

  /** Completes once the messages that were sent before it have arrived. */
  CompletableFuture<String> pingMessages() {
    return messages.async().ping().toCompletableFuture();
  }

  void onDisconnect(Runnable action) {
    RedisConnectionStateListener listener =
        new RedisConnectionStateListener() {
          @Override
          public void onRedisDisconnected(RedisChannelHandler<?, ?> connection) {
            action.run();
          }
        };
    commands.addListener(listener);
    messages.addListener(listener);
  }

  @Override
  public void close() {
    commands.close();
    messages.close();
  }
}
