package dev.jdbcgovernor.internal.redis;

import dev.jdbcgovernor.internal.fleet.Peers;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Runs scripts on whichever link a member or a visitor has at present. */
interface Scripts {
  Script ROLL = Script.of("roll.lua");

  CompletableFuture<List<Object>> run(Script script, String... arguments);

  default CompletableFuture<Peers.Roll> roll() {
    return run(ROLL)
        .thenApply(
            reply ->
                new Peers.Roll(
                    (Long) reply.get(0),
                    reply.stream().skip(1).map(String.class::cast).sorted().toList()));
  }

  /** Gives a failure a message that is safe to show. */
  static <T> CompletableFuture<T> described(CompletableFuture<T> reply) {
    return reply.exceptionally(
        failure -> {
          throw new CompletionException(new IOException(Server.causeOf(failure)));
        });
  }
}
