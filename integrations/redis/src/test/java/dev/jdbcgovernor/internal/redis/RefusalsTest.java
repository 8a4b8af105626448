package dev.jdbcgovernor.internal.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.FleetOperator;
import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.internal.fleet.Replies;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.RedisServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What we say when Redis refuses us. The user begins with the grants that the manual gives. */
class RefusalsTest {
  private static RedisServer redis;

  private final List<String> log = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void start() throws IOException {
    redis = RedisServer.start();
  }

  @AfterAll
  static void stop() throws IOException {
    redis.close();
  }

  @Test
  void theGrantsOfTheManualAreEnough() throws Exception {
    try (Fleet fleet = started(uriOfUserWith(""))) {
      Poll.holds(() -> assertThat(fleet.isJoined()).as("%s", log).isTrue());
      assertThat(fleet.publish("news", "").get()).isEqualTo(1);
      assertThat(log).noneMatch(line -> line.contains("ACL"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "-time, the command TIME, +time",
    "-time -zadd, 'the commands TIME, ZADD', +time +zadd",
    "-script|load, the command SCRIPT LOAD, +script|load",
    "-evalsha, the command EVALSHA, +evalsha",
    "resetkeys, the fleet's keys, ~jdbc-governor:v1:*",
    "resetchannels, the fleet's channels, &jdbc-governor:v1:*"
  })
  void aMemberSaysWhatWasRefusedAndTheGrantLetsItJoin(String taken, String refused, String grant)
      throws Exception {
    String advice = "it refused " + refused + "; grant that with: ACL SETUSER <user> " + grant;
    try (Fleet fleet = started(uriOfUserWith(taken))) {
      Poll.holds(() -> assertThat(log).anyMatch(line -> line.contains(advice)));
      Poll.holds(
          () ->
              assertThatThrownBy(() -> Replies.await(fleet.rules().read(0)))
                  .hasMessageContaining(advice));

      redis.call(("ACL SETUSER governor " + grant).split(" "));
      Poll.holds(() -> assertThat(fleet.isJoined()).as("%s", log).isTrue());
    }
    assertThat(log).noneMatch(line -> line.contains("s3cret"));
  }

  @Test
  void aMemberThatCanJoinStillSaysWhatItWillMiss() throws Exception {
    try (Fleet fleet = started(uriOfUserWith("-expire"))) {
      Poll.holds(() -> assertThat(fleet.isJoined()).isTrue());
      assertThat(log).anyMatch(line -> line.matches("WARNING .*ACL SETUSER <user> \\+expire.*"));
    }
  }

  @Test
  void anOperatorIsToldToo() throws Exception {
    try (FleetOperator operator =
        FleetOperator.connect(uriOfUserWith("-time"), FleetOperator.DEFAULT_PREFIX)) {
      assertThatThrownBy(operator::members).hasMessageContaining("ACL SETUSER <user> +time");
    }
  }

  @Test
  void clusterModeIsNamed() throws Exception {
    int busPort;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      busPort = free.getLocalPort();
    }
    try (RedisServer node = RedisServer.start("cluster-enabled yes", "cluster-port " + busPort)) {
      for (String uri : List.of(node.uri(), node.uri() + "/1")) {
        log.clear();
        try (Fleet fleet = started(uri)) {
          Poll.holds(() -> assertThat(log).anyMatch(line -> line.contains("cluster-enabled no")));
          assertThat(fleet.isJoined()).isFalse();
        }
      }
    }
  }

  @Test
  void theListOfCommandsIsThatOfTheScripts() throws Exception {
    List<String> called = new ArrayList<>();
    try (Stream<Path> scripts =
        Files.list(Path.of("src/main/resources/dev/jdbcgovernor/internal/redis"))) {
      for (Path script : scripts.toList()) {
        Pattern.compile("call\\('([A-Z]+)'")
            .matcher(Files.readString(script))
            .results()
            .forEach(call -> called.add(call.group(1)));
      }
    }
    assertThat(RedisFailures.SCRIPT_COMMANDS).hasSameElementsAs(called);
  }

  private static String uriOfUserWith(String change) throws IOException {
    String documented =
        Files.readAllLines(Path.of("../../docs/fleet.md")).stream()
            .filter(line -> line.startsWith("ACL SETUSER governor "))
            .findFirst()
            .orElseThrow();
    redis.call("ACL", "SETUSER", "governor", "reset");
    assertThat(redis.call((documented + " >s3cret " + change).strip().split(" "))).isEqualTo("OK");
    return "redis://governor:s3cret@" + redis.address();
  }

  private Fleet started(String uri) {
    Fleet fleet =
        new RedisFleet(
            new FleetAddress(uri, FleetAddress.DEFAULT_PREFIX),
            (level, line) -> log.add(level + " " + line));
    fleet.start(Duration.ofSeconds(30));
    return fleet;
  }
}
