package dev.jdbcgovernor.internal.redis;

import static java.util.stream.Collectors.joining;

import io.lettuce.core.RedisCommandExecutionException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Says why Redis cannot be used, and what to do about it. A failure's own text is never shown,
 * because it can repeat what was sent, including the password.
 */
final class RedisFailures {
  /** All that our scripts call. */
  static final List<String> SCRIPT_COMMANDS =
      List.of(
          ("TIME PUBLISH DEL EXISTS EXPIRE PERSIST GET SET HDEL HGET HGETALL HINCRBY HKEYS HMGET HSET"
                  + " SADD SCARD SMEMBERS SREM ZADD ZCARD ZPOPMIN ZRANGE ZRANGEBYSCORE ZREM ZSCORE")
              .split(" "));

  private static final LuaScript DENIED = LuaScript.of("denied.lua");

  private static final Pattern CLUSTER =
      Pattern.compile(
          "^(MOVED|ASK|CLUSTERDOWN|CROSSSLOT|TRYAGAIN) |in cluster mode|in a cluster node|cluster is down");

  /** The wording differs between Redis 6, 7.0 and 7.2, and between a script and a command. */
  private static final Pattern ACL =
      Pattern.compile("^NOPERM |ACL failure in script|The user executing the script can't");

  private static final Pattern COMMAND = Pattern.compile("to run the '([a-z|-]{1,40})' command");

  /** A failure whose message is one of this class's descriptions. */
  static final class Described extends RuntimeException {
    private static final long serialVersionUID = 1;

    Described(String description) {
      super(description);
    }
  }

  private final RedisKeys keys;
  private volatile List<String> deniedInScripts = List.of();

  RedisFailures(RedisKeys keys) {
    this.keys = keys;
  }

  /**
   * Asks which commands our scripts may not run, because the error of a script does not name the
   * command. The future never fails.
   */
  CompletableFuture<?> checkPermissions(RedisConnections connections) {
    return connections
        .run(DENIED, SCRIPT_COMMANDS.toArray(String[]::new))
        .handle(
            (denied, failure) ->
                deniedInScripts =
                    failure == null ? denied.stream().map(String.class::cast).toList() : List.of());
  }

  /** Describes what the last check found to be denied. */
  Optional<String> missingPermissions() {
    List<String> denied = deniedInScripts;
    return denied.isEmpty() ? Optional.empty() : Optional.of(refusedCommands(denied));
  }

  String describe(Throwable failure) {
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Described) {
        return String.valueOf(cause.getMessage());
      }
      if (cause instanceof RedisCommandExecutionException) {
        return describeReply(String.valueOf(cause.getMessage()));
      }
      root = cause;
    }
    return root.getClass().getSimpleName();
  }

  private String describeReply(String error) {
    if (CLUSTER.matcher(error).find()) {
      return "it runs in cluster mode; use a Redis with cluster-enabled no, alone or under Sentinel";
    }
    if (ACL.matcher(error).find()) {
      return describeAclError(error);
    }
    String code = error.split("[^A-Z]", 2)[0];
    return "it answered "
        + code
        + switch (code) {
          case "NOAUTH" -> "; put its password into the URI";
          case "WRONGPASS" -> "; check the user and the password in the URI";
          case "READONLY" -> "; it is a replica, so name the master or its Sentinels";
          case "OOM" -> "; it has reached its maxmemory";
          default -> "";
        };
  }

  private String describeAclError(String error) {
    Matcher command = COMMAND.matcher(error);
    if (command.find()) {
      return refusedCommands(List.of(command.group(1)));
    }
    if (error.contains("channel")) {
      return refused("the fleet's channels", "&" + keys.root() + "*");
    }
    if (error.contains(" key")) {
      return refused("the fleet's keys", "~" + keys.root() + "*");
    }
    return missingPermissions()
        .orElse(refused("a command in one of our scripts", grantsOf(SCRIPT_COMMANDS)));
  }

  private static String refusedCommands(List<String> commands) {
    String names = String.join(", ", commands).replace('|', ' ').toUpperCase(Locale.ROOT);
    return refused(
        (commands.size() == 1 ? "the command " : "the commands ") + names, grantsOf(commands));
  }

  private static String grantsOf(List<String> commands) {
    return commands.stream().map(name -> "+" + name.toLowerCase(Locale.ROOT)).collect(joining(" "));
  }

  private static String refused(String what, String grants) {
    return "it refused " + what + "; grant that with: ACL SETUSER <user> " + grants;
  }
}
