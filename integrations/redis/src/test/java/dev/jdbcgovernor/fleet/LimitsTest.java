package dev.jdbcgovernor.fleet;

import static dev.jdbcgovernor.FleetSnapshot.State.FALLBACK;
import static dev.jdbcgovernor.FleetSnapshot.State.JOINED;
import static dev.jdbcgovernor.fleet.Site.AT_GATE;
import static dev.jdbcgovernor.fleet.Site.QUICK;
import static dev.jdbcgovernor.testing.MemberJvm.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.fleet.Site.Member;
import dev.jdbcgovernor.testing.Poll;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
  private final List<CompletableFuture<?>> started = new ArrayList<>();
  private Site site;

  @BeforeEach
  void start(@TempDir Path directory) throws Exception {
    site = new Site(directory);
    site.closeGate();
  }

  @AfterEach
  void close() throws Exception {
    site.close();
  }

  static SQLException assertRefused(String state, ThrowingCallable statement) {
    SQLException refusal = catchThrowableOfType(SQLException.class, statement);
    assertThat(refusal.getSQLState()).as(refusal.getMessage()).isEqualTo(state);
    return refusal;
  }

  @Test
  void waitersGoInOrderOfArrival() throws Exception {
    List<Member> members =
        List.of(site.member("max_concurrency: 1"), site.member("max_concurrency: 1"));
    start(members.get(0), AT_GATE, 1, 0);
    int[] arrivals = {1, 1, 0, 1, 0, 0};
    for (int i = 1; i <= arrivals.length; i++) {
      start(members.get(arrivals[i - 1]), "UPDATE jobs SET n = n * 10 + " + i, 1, i);
    }

    finish();
    assertThat(site.query("SELECT n FROM jobs")).isEqualTo("123456");
  }

  @Test
  void aFullLineRefusesEveryMember() throws Exception {
    Member one = site.member("max_concurrency: 1, max_queue_size: 1");
    Member other = site.member("max_concurrency: 1, max_queue_size: 1");
    start(one, AT_GATE, 1, 0);
    start(one, QUICK, 1, 1);

    assertThat(assertRefused("53400", () -> other.run(QUICK)).getMessage())
        .endsWith("is full: running 0/1, waiting 0; in the fleet, running 1, waiting 1");
    finish();
  }

  @Test
  void aWaiterThatLeavesGivesUpItsPlace() throws Exception {
    Member one = site.member("max_concurrency: 1");
    Member other = site.member("max_concurrency: 1, queue_timeout_ms: 50");
    start(one, AT_GATE, 1, 0);
    assertRefused("HYT00", () -> other.run(QUICK));
    site.awaitCounts(1, 0);

    var cancelled = one.submit(QUICK);
    site.awaitCounts(1, 1);
    List<StatementSnapshot> activity = one.governor().getActivity();
    one.governor().cancel(activity.get(1).queryId());
    assertRefused("57014", () -> await(cancelled));
    site.awaitCounts(1, 0);
    finish();
  }

  @Test
  void theRateCountsOverAllMembers() throws Exception {
    List<Member> members =
        List.of(site.member("max_rate_per_second: 20"), site.member("max_rate_per_second: 20"));
    members.get(0).run("SELECT 1 + 1");
    members.get(1).run("SELECT 1 + 1");
    long start = System.nanoTime();
    for (int i = 0; i < 22; i++) {
      started.add(members.get(i % 2).submit(QUICK));
    }

    finish();
    // Two may start at once. At 20 for each member, it would take half as long.
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(1));
  }

  @Test
  void anUncontendedStatementNeitherWaitsNorCostsMoreThanTwoCalls() throws Exception {
    Member member = site.member("max_concurrency: 1");
    member.run(QUICK);
    site.redis.call("CONFIG", "RESETSTAT");
    for (int i = 0; i < 100; i++) {
      member.run(QUICK);
    }
    site.awaitIdle();

    assertThat(member.governor().getQueues()).allMatch(queue -> queue.waits() == 0);
    // Each renewal of the lease is a script call too, and has one ZRANGEBYSCORE.
    assertThat(calls("evalsha") - calls("zrangebyscore")).isBetween(90L, 200L);
    assertThat(calls("publish")).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "max_concurrency: -1",
        "max_concurrency: 1, scope: local",
        "max_concurrency: 1, mode: observe",
        "fair_by: user_name, max_concurrency_per_key: 1"
      })
  void someQueuesNeverTouchRedis(String properties) throws Exception {
    started.add(site.member(properties).submit(AT_GATE));
    started.add(site.member(properties).submit(AT_GATE));
    site.awaitBlocked(2);

    assertThat(site.redis.call("KEYS", "*queue*")).isEmpty();
    finish();
  }

  @Test
  void newLimitsCountWhatRunsAndKeepTheLine() throws Exception {
    Member one = site.member("max_concurrency: -1");
    Member other = site.member("max_concurrency: 1");
    started.add(one.submit(AT_GATE));
    site.awaitBlocked(1);
    one.set("max_concurrency", "1");
    site.awaitCounts(1, 0);
    start(other, AT_GATE, 1, 1);
    start(other, AT_GATE, 1, 2);

    other.set("max_concurrency", "2");
    site.awaitCounts(2, 1);
    other.set("scope", "local");
    site.awaitCounts(1, 0);
    other.awaitOwn(2, 0);
    other.set("scope", "fleet");
    site.awaitCounts(3, 0);
    one.governor().execute("CALL hg_drop_query_queue('work')");
    site.awaitCounts(2, 0);
    finish();
  }

  @Test
  void aWaiterAtItsKeysCapLeavesTheSlotToOthers() throws Exception {
    String properties = "max_concurrency: 2, fair_by: 'tag:tenant', max_concurrency_per_key: 1";
    Member one = site.member(properties);
    Member other = site.member(properties);
    start(other, AT_GATE + " /*tenant='b'*/", 1, 0);
    start(one, AT_GATE + " /*tenant='a'*/", 2, 0);
    for (int i = 0; i < 3; i++) {
      started.add(one.submit(QUICK + " /*tenant='a'*/"));
    }
    one.awaitOwn(1, 3);
    start(one, QUICK + " /*tenant='c'*/", 2, 1);

    finish();
  }

  @Test
  void aFullFairLineRefusesFromTheLongest() throws Exception {
    Member member = site.member("max_concurrency: 1, max_queue_size: 2, fair_by: 'tag:tenant'");
    start(member, AT_GATE, 1, 0);
    start(member, QUICK + " /*tenant='a'*/", 1, 1);
    var second = member.submit(QUICK + " /*tenant='a'*/");
    site.awaitCounts(1, 2);

    started.add(member.submit(QUICK + " /*tenant='b'*/"));
    assertRefused("53400", () -> await(second));
    finish();
  }

  @Test
  void anAutomaticLimitIsEachMembersOwnUnderACommonCeiling() throws Exception {
    String properties = "max_concurrency: auto, min_limit: 1, max_limit: 3";
    for (Member member :
        List.of(
            site.member(properties),
            site.member(properties),
            site.member(properties),
            site.member(properties))) {
      for (int i = 0; i < 4; i++) {
        started.add(member.submit(AT_GATE));
      }
      Poll.holds(
          () -> assertThat(member.queue().running() + member.queue().waiting()).isEqualTo(4));
    }
    site.awaitBlocked(3);
    finish();
  }

  @Test
  void withoutRedisEachKeepsToItsShareAndRejoinsWithWhatRuns() throws Exception {
    Member one = site.member("max_concurrency: 4, max_queue_size: 2");
    site.member("max_concurrency: 4, max_queue_size: 2");
    Poll.holds(() -> assertThat(one.governor().getFleet().members()).hasSize(2));
    start(one, AT_GATE, 1, 0);

    site.redis.freeze();
    started.add(one.submit(AT_GATE));
    site.awaitBlocked(2);
    one.awaitState(FALLBACK);
    started.add(one.submit(AT_GATE));
    one.awaitOwn(2, 1);
    assertThat(assertRefused("53400", () -> one.run(QUICK)).getMessage())
        .endsWith("this JVM keeps to 1/2 of each limit");

    site.redis.restart();
    one.awaitState(JOINED);
    site.awaitCounts(3, 0);
    site.awaitBlocked(3);
    finish();
  }

  @Test
  void aClosedQueueStaysClosed() throws Exception {
    Member member = site.member("max_concurrency: 0, max_queue_size: 0");
    assertRefused("53400", () -> member.run(QUICK));
    site.redis.freeze();
    assertRefused("53400", () -> member.run(QUICK));
    member.awaitState(FALLBACK);
    assertRefused("53400", () -> member.run(QUICK));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"FLUSHALL", "SCRIPT FLUSH", "CLIENT KILL TYPE pubsub", "CLIENT KILL TYPE normal"})
  void anOperatorsCommandLosesNoSlot(String command) throws Exception {
    Member member = site.member("max_concurrency: 1");
    start(member, AT_GATE, 1, 0);
    start(member, QUICK, 1, 1);

    site.redis.call(command.split(" "));
    Poll.holds(() -> assertThat(site.redis.call("HVALS", "jdbc-governor:v1:terms")).isNotEmpty());
    start(member, QUICK, 1, 2);
    site.awaitBlocked(1);
    finish();
  }

  @Test
  void aScopeHoldsOneOfTheFleetsSlots() throws Exception {
    Member one = site.member("max_concurrency: 1");
    Member other = site.member("max_concurrency: 1");
    Governor.Scope scope = one.pool().enterQueue("work");
    start(other, QUICK, 1, 1);
    one.run(QUICK);
    site.awaitCounts(1, 1);
    scope.close();
    finish();
  }

  @Test
  void anInterruptedThreadIsServedAsByTheBareDriver() throws Exception {
    Member member = site.member("max_concurrency: 1");
    try (var connection = member.pool().getConnection();
        var statement = connection.createStatement()) {
      statement.execute(QUICK);
      Thread.currentThread().interrupt();
      statement.execute(QUICK);
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  private void start(Member member, String sql, int running, int waiting) throws Exception {
    started.add(member.submit(sql));
    site.awaitCounts(running, waiting);
  }

  private void finish() throws Exception {
    site.openGate();
    for (CompletableFuture<?> statement : started) {
      await(statement);
    }
    site.awaitIdle();
  }

  private long calls(String command) throws Exception {
    return site.redis
        .call("INFO", "commandstats")
        .lines()
        .filter(line -> line.startsWith("cmdstat_" + command + ":"))
        .mapToLong(line -> Long.parseLong(line.split("[=,]", -1)[1]))
        .sum();
  }
}
