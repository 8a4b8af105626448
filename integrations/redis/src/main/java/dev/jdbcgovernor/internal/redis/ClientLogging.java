package dev.jdbcgovernor.internal.redis;

import io.lettuce.core.protocol.CommandEncoder;
import io.lettuce.core.protocol.RedisCommand;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.Slf4JLoggerFactory;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Future;

/** Keeps the password out of Lettuce's log, which at TRACE has every byte that is sent. */
final class ClientLogging {
  private ClientLogging() {}

  /**
   * In {@code governor.jar}, Lettuce and Netty are renamed into our package, so their loggers are
   * below ours. Netty avoids that jar's SLF4J, which discards everything, unless it is told to use
   * it. The application's own copy of Netty is left alone.
   */
  static void silenceIfRenamed() {
    if (InternalLoggerFactory.class.getName().startsWith("dev.jdbcgovernor.")) {
      InternalLoggerFactory.setDefaultFactory(Slf4JLoggerFactory.INSTANCE);
    }
  }

  static void hideCommandsOf(Channel channel) {
    channel.pipeline().replace(CommandEncoder.class, "encoder", new SilentEncoder());
  }

  private static final class SilentEncoder extends CommandEncoder {
    @Override
    protected void encode(ChannelHandlerContext context, Object message, ByteBuf out) {
      try {
        for (Object each : message instanceof Collection<?> batch ? batch : List.of(message)) {
          if (each instanceof RedisCommand<?, ?, ?> command) {
            command.encode(out);
          }
        }
      } catch (RuntimeException e) {
        // As in Lettuce's encoder: later replies would be matched with the wrong commands.
        Future<?> unused = context.close();
        throw e;
      }
    }
  }
}
