package dev.jdbcgovernor.fleet;

import static dev.jdbcgovernor.testing.MemberJvm.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.FleetSnapshot;
import dev.jdbcgovernor.fleet.Site.Member;
import dev.jdbcgovernor.testing.Poll;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Locks, cursors and tenants at random, while Redis and the rules are disturbed. */
class ChaosTest {
  private static final int DISTURBANCES = Integer.getInteger("chaos.disturbances", 8);
  private static final String UPDATE = "UPDATE jobs SET n = n + 1 WHERE id = 1";
  private static final Set<String> FULL_OR_CLEARED = Set.of("53400", "57014");

  private final AtomicInteger done = new AtomicInteger();
  private volatile boolean over;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "max_concurrency: 2, max_queue_size: 5",
        "max_concurrency: 2, max_rate_per_second: 500",
        "max_concurrency: 3, max_queue_size: 5, fair_by: 'tag:t', max_concurrency_per_key: 1",
        "max_concurrency: auto, max_limit: 3"
      })
  void nothingHangsAndNothingIsLeft(String properties, @TempDir Path directory) throws Exception {
    try (Site site = new Site(directory)) {
      List<Member> members = new ArrayList<>();
      List<CompletableFuture<?>> threads = new ArrayList<>();
      for (int i = 0; i < 3; i++) {
        members.add(site.member(properties + ", queue_timeout_ms: -1"));
      }
      for (int i = 0; i < 9; i++) {
        Member member = members.get(i % 3);
        Random random = new Random(i);
        threads.add(
            CompletableFuture.runAsync(
                () -> work(member, random), task -> new Thread(task).start()));
      }

      Random random = new Random(properties.hashCode());
      try {
        for (int i = 0; i < DISTURBANCES; i++) {
          disturb(site, members.get(random.nextInt(3)), i % 8);
          int wanted = done.get() + 30;
          Poll.holds(() -> assertThat(done.get()).isGreaterThan(wanted));
        }
      } finally {
        over = true;
      }
      for (CompletableFuture<?> thread : threads) {
        await(thread);
      }

      for (Member member : members) {
        member.awaitState(FleetSnapshot.State.JOINED);
        member.awaitOwn(0, 0);
      }
      site.awaitIdle();
    }
  }

  private static void disturb(Site site, Member member, int kind) throws Exception {
    switch (kind) {
      case 0 -> site.redis.call("FLUSHALL");
      case 1 -> member.set("scope", "local");
      case 2 -> site.redis.call("CLIENT", "KILL", "TYPE", "pubsub");
      case 3 -> member.governor().execute("CALL hg_clear_query_queue('work')");
      case 4 -> site.redis.restart();
      case 5 -> member.set("mode", "observe");
      case 6 -> member.set("mode", "enforce");
      default -> member.set("scope", "fleet");
    }
  }

  private void work(Member member, Random random) {
    while (!over) {
      String tag = " /*t='" + random.nextInt(2) + "'*/";
      try (Connection connection = member.pool().getConnection();
          Statement statement = connection.createStatement();
          Statement cursor = connection.createStatement()) {
        int kind = random.nextInt(3);
        connection.setAutoCommit(kind == 0);
        if (kind == 1) {
          cursor.setFetchSize(1);
          ResultSet rows = cursor.executeQuery("SELECT * FROM jobs" + tag);
          assertThat(rows.next()).isTrue();
        }
        statement.execute(UPDATE + tag);
        statement.execute(Site.QUICK + tag);
        done.incrementAndGet();
      } catch (SQLException e) {
        assertThat(e.getSQLState()).as(e.getMessage()).isIn(FULL_OR_CLEARED);
      }
    }
  }
}
