package dev.jdbcgovernor.fleet;

import static dev.jdbcgovernor.fleet.Site.AT_GATE;
import static dev.jdbcgovernor.testing.MemberJvm.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.testing.MemberJvm;
import dev.jdbcgovernor.testing.Poll;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Three processes under load. The server itself records when each statement ran. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FaultsTest {
  private static final int LIMIT = 2;
  private static final int THREADS = 3;
  private static final String WORK = "SELECT work() FROM jobs WHERE id = 1";

  private static final String MOST_AT_ONCE =
      """
      SELECT max(running) FROM (
        SELECT sum(step) OVER (ORDER BY at, step) AS running
        FROM runs, LATERAL (VALUES (began, 1), (ended, -1)) AS edges (at, step)
        WHERE began > '%s') AS counts""";

  private static Site site;
  private static List<MemberJvm> members;

  private String began;

  @BeforeAll
  static void start(@TempDir Path directory) throws Exception {
    site = new Site(directory);
    site.database.execute(
        "CREATE UNLOGGED TABLE runs (began timestamptz, ended timestamptz)",
        """
        CREATE FUNCTION work() RETURNS void LANGUAGE plpgsql AS $$
        BEGIN
          PERFORM pg_sleep(0.02);
          INSERT INTO runs VALUES (statement_timestamp(), clock_timestamp());
        END $$""");
    members = site.processes(3, "max_concurrency: " + LIMIT + ", queue_timeout_ms: -1");
  }

  @BeforeEach
  void startLoad() throws Exception {
    began = now();
    for (MemberJvm member : members) {
      member.startLoad(THREADS, WORK);
    }
    awaitProgress(members, 3);
  }

  @AfterAll
  static void close() throws Exception {
    site.close();
  }

  @Test
  void theServerSeesTheLimitAndEveryProcessGetsItsTurns() throws Exception {
    long[] before = completed(members);
    awaitProgress(members.subList(0, 1), 50);
    long[] after = completed(members);
    for (int i = 1; i < members.size(); i++) {
      assertThat((after[i] - before[i]) / (double) (after[0] - before[0])).isBetween(0.7, 1.4);
    }
    assertThat(mostAtOnceSince(began)).isEqualTo(LIMIT);
    assertExactAgain(members);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aKilledMembersSlotsAndPlacesReturn() throws Exception {
    MemberJvm victim = holdEverySlot();
    victim.kill();
    site.openGate();

    List<MemberJvm> others = members.subList(1, 3);
    awaitProgress(others, 3);
    site.awaitJoined(others);
    assertExactAgain(others);
  }

  @Test
  void aFrozenMembersSlotsReturnAndItJoinsAgain() throws Exception {
    MemberJvm victim = holdEverySlot();
    victim.freeze();
    site.openGate();

    List<MemberJvm> others = members.subList(1, 3);
    awaitProgress(others, 3);
    site.awaitJoined(others);
    String thawed = now();
    victim.thaw();

    site.awaitJoined(members);
    awaitProgress(members, 5);
    assertThat(mostAtOnceSince(thawed)).isEqualTo(LIMIT);
    assertExactAgain(members);
  }

  @Test
  void redisStopsAndComesBackEmpty() throws Exception {
    site.redis.stop();
    assertEachKeepsToItsShare();
    site.redis.restart();

    site.awaitJoined(members);
    assertExactAgain(members);
  }

  @Test
  void redisFreezes() throws Exception {
    site.redis.freeze();
    assertEachKeepsToItsShare();
    site.redis.thaw();

    site.awaitJoined(members);
    assertExactAgain(members);
  }

  private void assertEachKeepsToItsShare() throws Exception {
    for (MemberJvm member : members) {
      Poll.holds(() -> assertThat(member.state()).isEqualTo("FALLBACK"));
      Poll.holds(() -> assertThat(member.log()).contains("keeps to 1/3 of each limit"));
    }
    awaitProgress(members, THREADS);
    String since = now();
    awaitProgress(members, 20);
    assertThat(mostAtOnceSince(since)).isEqualTo(members.size());
  }

  /** Leaves the first member with all the slots, and its load in line. */
  private MemberJvm holdEverySlot() throws Exception {
    site.closeGate();
    for (int i = 0; i < LIMIT; i++) {
      var unused = members.get(0).submit("holder" + i, AT_GATE);
    }
    site.awaitBlocked(LIMIT);
    site.awaitCounts(LIMIT, THREADS * members.size());
    return members.get(0);
  }

  /** Under load the limit is reached and not passed; after it, exactly that many slots are free. */
  private void assertExactAgain(List<MemberJvm> living) throws Exception {
    awaitProgress(living, THREADS);
    String since = now();
    awaitProgress(living, 15);
    for (MemberJvm member : living) {
      assertThat(member.stopLoad()).isEmpty();
    }
    assertThat(mostAtOnceSince(since)).isEqualTo(LIMIT);
    site.awaitIdle();

    site.closeGate();
    List<CompletableFuture<?>> last = new ArrayList<>();
    for (MemberJvm member : living) {
      last.addAll(List.of(member.submit("one", AT_GATE), member.submit("other", AT_GATE)));
    }
    site.awaitCounts(LIMIT, last.size() - LIMIT);
    site.awaitBlocked(LIMIT);
    site.openGate();
    for (CompletableFuture<?> statement : last) {
      await(statement);
    }
    site.awaitIdle();
  }

  private static void awaitProgress(List<MemberJvm> members, int rounds) throws Exception {
    long[] before = completed(members);
    for (int i = 0; i < before.length; i++) {
      MemberJvm member = members.get(i);
      long wanted = before[i] + rounds;
      Poll.holds(() -> assertThat(member.completed()).isGreaterThanOrEqualTo(wanted));
    }
  }

  private static long[] completed(List<MemberJvm> members) throws Exception {
    long[] counts = new long[members.size()];
    for (int i = 0; i < counts.length; i++) {
      counts[i] = members.get(i).completed();
    }
    return counts;
  }

  private String now() throws Exception {
    return site.query("SELECT clock_timestamp()");
  }

  private int mostAtOnceSince(String time) throws Exception {
    return Integer.parseInt(site.query(MOST_AT_ONCE.formatted(time)));
  }
}
