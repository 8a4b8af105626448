package dev.jdbcgovernor.internal.redis;

import dev.jdbcgovernor.internal.fleet.SharedRules;
import java.util.concurrent.CompletableFuture;

/** The rules in one hash, which {@code rules.lua} reads and changes. */
record RedisRules(RedisPeer redis) implements SharedRules {
  private static final LuaScript SCRIPT = LuaScript.of("rules.lua");

  @Override
  public CompletableFuture<Stored> read(long known) {
    return call("read", known, "");
  }

  @Override
  public CompletableFuture<Long> replace(long expected, String text) {
    return call("replace", expected, text).thenApply(Stored::version);
  }

  @Override
  public CompletableFuture<?> restore(Stored rules) {
    return call("restore", rules.version(), rules.text());
  }

  private CompletableFuture<Stored> call(String action, long version, String text) {
    return redis
        .run(SCRIPT, action, "" + version, text)
        .thenApply(reply -> new Stored((Long) reply.get(0), (String) reply.get(1)));
  }
}
