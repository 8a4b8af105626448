package dev.jdbcgovernor.internal.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.EventLoopGroupProvider;
import io.lettuce.core.resource.NettyCustomizer;
import io.lettuce.core.sentinel.api.StatefulRedisSentinelConnection;
import io.netty.channel.Channel;
import io.netty.resolver.DefaultAddressResolverGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The Redis server that a URI names, and the Lettuce client that reaches it. Only threads of ours
 * may make, connect or close it: see {@link OwnThread}.
 */
final class RedisConnector implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);

  /** With a second {@code @}, or one further on, part of a password would be taken for the host. */
  private static final Pattern URI_FORM =
      Pattern.compile("rediss?(-sentinel|-socket)?://([^@/?#]*@)?[^@]+");

  private static final Pattern WITHOUT_USER = Pattern.compile("[^/]+//((default)?:[^@]*|[^:@]*)@");

  private final RedisURI uri;
  private final EventLoopGroupProvider ioThread;
  private final ClientResources resources;
  private final RedisClient client;
  private volatile @Nullable ScheduledExecutorService io;

  RedisConnector(String written) {
    uri = parse(written);
    ioThread = new DefaultEventLoopGroupProvider(1, RedisConnector::threads);
    resources =
        ClientResources.builder()
            .eventLoopGroupProvider(ioThread)
            .threadFactoryProvider(RedisConnector::threads)
            .computationThreadPoolSize(2)
            // Names resolve as they do for the rest of the application.
            .addressResolverGroup(DefaultAddressResolverGroup.INSTANCE)
            .nettyCustomizer(
                new NettyCustomizer() {
                  @Override
                  public void afterChannelInitialized(Channel channel) {
                    io = channel.eventLoop();
                    ClientLogging.hideCommandsOf(channel);
                  }
                })
            .build();
    client = RedisClient.create(resources, uri);
    // Lettuce would replay commands after reconnecting; instead, a member sends all its claims
    // again.
    client.setOptions(
        ClientOptions.builder()
            .autoReconnect(false)
            .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
            .timeoutOptions(TimeoutOptions.create())
            .socketOptions(SocketOptions.builder().connectTimeout(CONNECT_TIMEOUT).build())
            .build());
  }

  RedisConnections connect(RedisKeys keys) {
    RedisURI server = uri.getSentinels().isEmpty() ? uri : findMaster();
    StatefulRedisConnection<String, String> commands = client.connect(server);
    try {
      return new RedisConnections(keys, commands, client.connectPubSub(server), requireNonNull(io));
    } catch (RuntimeException e) {
      commands.close();
      throw e;
    }
  }

  /**
   * Lettuce's own lookup would start one of Reactor's global threads. Those never end, so they keep
   * an undeployed application's class loader alive.
   */
  private RedisURI findMaster() {
    try (StatefulRedisSentinelConnection<String, String> sentinel = client.connectSentinel()) {
      if (!(sentinel.sync().getMasterAddrByName(uri.getSentinelMasterId())
          instanceof InetSocketAddress address)) {
        throw new RedisFailures.Described("its Sentinel knows no master of that name");
      }
      // The builder copies the credentials, TLS and the database, but not the Sentinels.
      return RedisURI.builder(uri)
          .withHost(address.getHostString())
          .withPort(address.getPort())
          .build();
    }
  }

  /** Without the password. */
  @Override
  public String toString() {
    if (!uri.getSentinels().isEmpty()) {
      return "Redis master " + uri.getSentinelMasterId();
    }
    return "Redis at "
        + (uri.getSocket() != null ? uri.getSocket() : uri.getHost() + ":" + uri.getPort());
  }

  @Override
  public void close() {
    long limit = CONNECT_TIMEOUT.toMillis();
    client.shutdown(0, limit, MILLISECONDS);
    resources.shutdown(0, limit, MILLISECONDS).awaitUninterruptibly(limit);
    ioThread.shutdown(0, limit, MILLISECONDS).awaitUninterruptibly(limit);
  }

  private static ThreadFactory threads(String pool) {
    return new DefaultThreadFactory("jdbc-governor-" + pool, /* daemon= */ true);
  }

  private static RedisURI parse(String written) {
    RedisURI uri;
    try {
      uri = URI_FORM.matcher(written).matches() ? RedisURI.create(written) : null;
    } catch (RuntimeException repeatsThePassword) {
      uri = null;
    }
    if (uri == null || (uri.getHost() != null && uri.getHost().matches("[^\\[].*:.*|:.*"))) {
      throw new IllegalArgumentException(
          "is not a Redis URI such as redis://:password@host:6379, rediss://host or"
              + " redis-sentinel://host1,host2#master; percent-encode the punctuation in a password");
    }
    uri.setTimeout(CONNECT_TIMEOUT);
    for (RedisURI sentinel : uri.getSentinels()) {
      sentinel.setTimeout(CONNECT_TIMEOUT);
      // Sentinels often share the default user's password, and one that has none accepts any.
      if (WITHOUT_USER.matcher(written).lookingAt()) {
        sentinel.applyAuthentication(uri);
      }
    }
    return uri;
  }
}
