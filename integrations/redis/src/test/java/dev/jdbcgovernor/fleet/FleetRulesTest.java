package dev.jdbcgovernor.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.FleetOperator;
import dev.jdbcgovernor.FleetSnapshot.State;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.GovernorListener;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.RulesDocument;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code governor.rules=fleet}. Pools that spell the URI differently are separate members. */
class FleetRulesTest {
  private static final String KEY = "jdbc-governor:v1:rules";
  private static final String RULES = "# Ours.\nqueues:\n  reports:\n    max_concurrency: 2\n";
  private static final String RAISE =
      "CALL hg_set_query_queue_property('reports', 'max_concurrency', 3)";

  private final List<GovernedDataSource> pools = new ArrayList<>();
  private RedisServer redis;

  @BeforeEach
  void startRedis() throws Exception {
    redis = RedisServer.start();
  }

  @AfterEach
  void stop() throws Exception {
    for (GovernedDataSource pool : pools) {
      pool.close();
    }
    redis.close();
  }

  @Test
  void aCommandReturnsOnceEveryMemberHasAppliedItAndSaysWhoHasNot(@TempDir Path folder)
      throws Exception {
    push(RULES);
    Governor first = join("fleet");
    Governor second = join("fleet");
    Governor apart = join(Files.writeString(folder.resolve("rules.yaml"), RULES).toString());

    List<String> said = first.execute(RAISE);

    assertThat(List.of(limitOf(first), limitOf(second), limitOf(apart))).containsExactly(3, 3, 2);
    assertThat(said)
        .containsExactly(
            "2 of 3 members applied version "
                + redis.call("HGET", KEY, "version")
                + " of the rules",
            "Not applied by " + apart.getFleet().member() + ": governor.rules is not fleet there");
    assertThat(redis.call("HGET", KEY, "text")).isEqualTo(RULES.replace('2', '3').strip());
    assertThat(apart.execute(RAISE)).singleElement().asString().contains("same rules file");
  }

  @Test
  void concurrentChangesToANewFleetLoseNothing() throws Exception {
    List<Governor> members = List.of(join("fleet"), join("fleet"), join("fleet"));
    List<Callable<List<String>>> changes = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      Governor member = members.get(i % 3);
      String command = "CALL hg_create_query_queue('q" + i + "', 1)";
      changes.add(() -> member.execute(command));
    }
    ExecutorService threads = Executors.newFixedThreadPool(6);
    try {
      for (Future<List<String>> change : threads.invokeAll(changes)) {
        change.get();
      }
    } finally {
      threads.shutdown();
    }

    Poll.holds(() -> assertThat(members).allMatch(member -> queues(member).size() == 31));
  }

  @Test
  void aRedisThatLostItsDataGetsTheRulesBackAndNobodyIsEverWithout() throws Exception {
    push(RULES);
    Governor member = join("fleet");
    member.execute(RAISE);
    String version = redis.call("HGET", KEY, "version");
    List<Rules> changes = new CopyOnWriteArrayList<>();
    member.addListener(
        new GovernorListener() {
          @Override
          public void rulesChanged(Rules rules) {
            changes.add(rules);
          }
        });

    redis.stop();
    Poll.holds(() -> assertThat(member.getFleet().state()).isEqualTo(State.FALLBACK));
    assertThatThrownBy(() -> member.execute("CALL hg_drop_query_queue('reports')"))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("58030"))
        .hasMessageContaining("have not changed");
    redis.restart();
    Governor latecomer = open("fleet");

    Poll.holds(() -> assertThat(redis.call("HGET", KEY, "version")).isEqualTo(version));
    assertThat(latecomer.rules()).isEqualTo(member.rules());
    assertThat(limitOf(member)).isEqualTo(3);
    assertThat(changes).isEmpty();
  }

  @Test
  void theLaterVersionWinsWhicheverSideHasIt() throws Exception {
    push(RULES);
    Governor member = join("fleet");
    long version = Long.parseLong(redis.call("HGET", KEY, "version"));

    // As after a failover to a replica that was behind.
    redis.call("HSET", KEY, "version", "" + (version - 1), "text", "queues: {}");
    Poll.holds(() -> assertThat(redis.call("HGET", KEY, "text")).isEqualTo(RULES.strip()));

    // As after a command whose author died before it could tell anyone.
    redis.call("HSET", KEY, "version", "" + (version + 1), "text", RULES.replace('2', '5'));
    Poll.holds(() -> assertThat(limitOf(member)).isEqualTo(5));

    redis.call("DEL", KEY);
    push(RULES.replace('2', '7'));
    assertThat(limitOf(member)).isEqualTo(7);
  }

  @Test
  void rulesThatAMemberCannotReadAreNeitherAppliedNorOverwritten() throws Exception {
    push(RULES);
    Governor member = join("fleet");
    long version = Long.parseLong(redis.call("HGET", KEY, "version"));
    String ofALaterRelease = "queues: {reports: {teleport: true}}";
    redis.call("HSET", KEY, "version", "" + (version + 1), "text", ofALaterRelease);

    assertThatThrownBy(() -> member.execute(RAISE)).hasMessageContaining("\"teleport\"");
    assertThat(limitOf(member)).isEqualTo(2);
    assertThat(redis.call("HGET", KEY, "text")).isEqualTo(ofALaterRelease);

    push(RULES);
    assertThat(member.execute(RAISE).get(0)).startsWith("1 of 1 members");
  }

  @Test
  void theSettingNeedsAFleet() {
    assertThatThrownBy(
            () -> DriverManager.getConnection("jdbc:governor:h2:mem:;governor.rules=fleet"))
        .hasMessageContaining("needs governor.fleet");
  }

  @Test
  void aCommandOnAnEmptiedRedisDoesNotReplaceTheRulesOfMembersThatAreLate() throws Exception {
    push(RULES);
    String version = redis.call("HGET", KEY, "version");
    redis.call("DEL", KEY);
    try (FleetOperator operator =
        FleetOperator.connect(redis.uri(), FleetOperator.DEFAULT_PREFIX)) {
      assertThatThrownBy(
              () -> operator.execute("CALL hg_create_query_queue('q')", Rules.DEFAULT_WAREHOUSE))
          .hasMessageContaining("keeps no rules in Redis");
    }
    Governor newcomer = join("fleet");
    newcomer.execute("CALL hg_create_query_queue('q')");

    assertThat(Long.parseLong(redis.call("HGET", KEY, "version")))
        .isLessThan(Long.parseLong(version));
  }

  private void push(String text) throws Exception {
    try (FleetOperator operator =
        FleetOperator.connect(redis.uri(), FleetOperator.DEFAULT_PREFIX)) {
      operator.push(RulesDocument.parse("rules.yaml", text.getBytes(UTF_8)));
    }
  }

  private Governor join(String rules) throws Exception {
    Governor member = open(rules);
    Poll.holds(() -> assertThat(member.getFleet().state()).isEqualTo(State.JOINED));
    return member;
  }

  private Governor open(String rules) throws SQLException {
    JdbcDataSource h2 = new JdbcDataSource();
    h2.setURL("jdbc:h2:mem:");
    String uri = redis.uri() + "?clientName=member" + pools.size();
    pools.add(GovernedDataSource.builder(h2).rules(rules).fleet(uri).build());
    return pools.get(pools.size() - 1).governor();
  }

  private static Map<String, QueueRules> queues(Governor member) {
    return member.rules().warehouses().get(Rules.DEFAULT_WAREHOUSE).queues();
  }

  private static int limitOf(Governor member) {
    return queues(member).get("reports").maxConcurrency();
  }
}
