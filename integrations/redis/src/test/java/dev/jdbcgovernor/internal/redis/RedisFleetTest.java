package dev.jdbcgovernor.internal.redis;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisFleetTest {
  private final List<AutoCloseable> opened = new ArrayList<>();
  private final List<String> log = new CopyOnWriteArrayList<>();

  @AfterEach
  void closeAll() throws Exception {
    for (int i = opened.size() - 1; i >= 0; i--) {
      opened.get(i).close();
    }
  }

  @Test
  void membersSeeEachOtherComeAndGo() throws Exception {
    RedisServer redis = own(RedisServer.start());
    Fleet one = joined(redis.uri(), "shop");
    Fleet other = joined(redis.uri(), "shop");
    Fleet stranger = joined(redis.uri(), "bank");

    Poll.holds(() -> assertThat(one.members()).containsExactlyInAnyOrder(one.self(), other.self()));
    assertThat(stranger.members()).containsExactly(stranger.self());
    assertThat(redis.call("KEYS", "*").lines()).allMatch(key -> key.matches("(shop|bank):v1:.+"));

    other.close();
    assertThat(redis.call("ZRANGE", "shop:v1:members", "0", "-1")).isEqualTo(one.self());
    Poll.holds(() -> assertThat(one.members()).containsExactly(one.self()));
  }

  @Test
  void messagesReachAllOrOne() throws Exception {
    RedisServer redis = own(RedisServer.start());
    Fleet one = joined(redis.uri(), "shop");
    Fleet other = joined(redis.uri(), "shop");
    BlockingQueue<String> received = new LinkedBlockingQueue<>();
    other.subscribe("news", (sender, message) -> received.add(sender + ": " + message));

    assertThat(one.publish("weather", "rain").get()).isEqualTo(2);
    assertThat(one.send(one.self(), "news", "to myself").get()).isEqualTo(1);
    assertThat(one.publish("news", "für alle\n").get()).isEqualTo(2);
    assertThat(one.send(other.self(), "news", "").get()).isEqualTo(1);

    assertThat(received.poll(30, SECONDS)).isEqualTo(one.self() + ": für alle\n");
    assertThat(received.poll(30, SECONDS)).isEqualTo(one.self() + ": ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"stopped", "frozen"})
  void fallsBackAndRejoins(String fault) throws Exception {
    RedisServer redis = own(RedisServer.start());
    Fleet fleet = joined(redis.uri(), "shop");
    long before = fleet.fallbacks();

    if (fault.equals("stopped")) {
      redis.stop();
    } else {
      redis.freeze();
    }
    Poll.holds(() -> assertThat(fleet.isJoined()).isFalse());
    assertThat(fleet.publish("news", "lost")).isCompletedExceptionally();
    assertThat(fleet.fallbacks()).isEqualTo(before + 1);

    if (fault.equals("stopped")) {
      redis.restart();
    } else {
      redis.thaw();
    }
    Poll.holds(() -> assertThat(fleet.isJoined()).isTrue());
    assertThat(redis.call("ZRANGE", "shop:v1:members", "0", "-1")).isEqualTo(fleet.self());
    assertThat(log).anyMatch(line -> line.startsWith("WARNING Cannot use fleet shop on Redis at"));
  }

  @Test
  void joinsAgainWhenItsDataIsGone() throws Exception {
    RedisServer redis = own(RedisServer.start());
    Fleet fleet = joined(redis.uri(), "shop");
    BlockingQueue<String> received = new LinkedBlockingQueue<>();
    fleet.addListener(
        new Fleet.Listener() {
          @Override
          public void joined() {
            received.add("joined");
          }
        });

    redis.call("FLUSHALL");

    assertThat(received.poll(30, SECONDS)).isEqualTo("joined");
    assertThat(redis.call("ZRANGE", "shop:v1:members", "0", "-1")).isEqualTo(fleet.self());
  }

  @Test
  void usesAPasswordAndNeverLogsOne() throws Exception {
    RedisServer redis = own(RedisServer.startWithPassword("s3cr@t/word"));
    joined("redis://:s3cr%40t%2Fword@" + redis.address(), "shop");
    Fleet wrong = started("redis://:s3cr-guess@" + redis.address(), "shop");

    Poll.holds(() -> assertThat(log).anyMatch(line -> line.contains("WRONGPASS")));
    assertThat(wrong.isJoined()).isFalse();
    assertThat(log).noneMatch(line -> line.contains("s3cr"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "s3cret"})
  void findsAMasterWithAPasswordThroughASentinel(String sentinelsPassword) throws Exception {
    RedisServer master = own(RedisServer.startWithPassword("s3cret"));
    RedisServer sentinel = own(master.startSentinel("main"));
    sentinel.call("SENTINEL", "SET", "main", "auth-pass", "s3cret");
    if (!sentinelsPassword.isEmpty()) {
      sentinel.call("ACL", "SETUSER", "default", ">" + sentinelsPassword);
      assertThat(sentinel.call("PING")).startsWith("NOAUTH");
    }

    joined("redis-sentinel://:s3cret@" + sentinel.address() + "#main", "shop");
    assertThat(log).noneMatch(line -> line.contains("s3cret"));
  }

  @Test
  void needsOnlyTheKeysAndChannelsOfItsPrefix() throws Exception {
    RedisServer redis = own(RedisServer.start());
    redis.call("ACL SETUSER shop on >s3cret ~shop:v1:* &shop:v1:* +@all -@dangerous".split(" "));
    redis.call("ACL", "SETUSER", "default", "off");

    Fleet fleet = joined("redis://shop:s3cret@" + redis.address(), "shop");
    assertThat(fleet.publish("news", "").get()).isEqualTo(1);
  }

  @Test
  void followsASentinelToTheNewMaster() throws Exception {
    RedisServer master = own(RedisServer.start());
    RedisServer replica = own(master.startReplica());
    Poll.holds(() -> assertThat(master.call("INFO", "replication")).contains("state=online"));
    RedisServer sentinel = own(master.startSentinel("main"));
    Fleet fleet = joined("redis-sentinel://" + sentinel.address() + "#main", "shop");
    Poll.holds(
        () ->
            assertThat(sentinel.call("SENTINEL", "REPLICAS", "main"))
                .contains("master-link-status\nok"));

    master.stop();

    Poll.holds(() -> assertThat(replica.call("ROLE")).startsWith("master"));
    Poll.holds(
        () ->
            assertThat(replica.call("PUBSUB", "CHANNELS")).contains("shop:v1:to:" + fleet.self()));
    Poll.holds(() -> assertThat(fleet.isJoined()).isTrue());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "s3cret",
        "http://:s3cret@127.0.0.1",
        "redis://",
        "redis://:s3cret",
        "redis://:s3cret@x@127.0.0.1",
        "redis://:s3cret#x@127.0.0.1",
        "redis://:s3cret/x@127.0.0.1",
        "redis://:s3cret x@127.0.0.1",
        "redis://:s3cret%@127.0.0.1",
        "redis://127.0.0.1:s3cret",
        "redis://127.0.0.1/s3cret",
        "redis-sentinel://:s3cret@127.0.0.1"
      })
  void refusesABadUriWithoutRepeatingIt(String uri) {
    assertThatThrownBy(() -> new RedisConnector(uri))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("is not a Redis URI")
        .hasMessageNotContaining("s3cret")
        .hasNoCause();
  }

  private Fleet joined(String uri, String prefix) throws Exception {
    Fleet fleet = started(uri, prefix);
    Poll.holds(() -> assertThat(fleet.isJoined()).as("%s", log).isTrue());
    return fleet;
  }

  private Fleet started(String uri, String prefix) {
    Fleet fleet =
        own(
            new RedisFleet(
                new FleetAddress(uri, prefix), (level, line) -> log.add(level + " " + line)));
    fleet.start(Duration.ofSeconds(30));
    return fleet;
  }

  private <T extends AutoCloseable> T own(T resource) {
    opened.add(resource);
    return resource;
  }
}
