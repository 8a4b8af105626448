package dev.jdbcgovernor.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.FleetSnapshot;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.MemberJvm;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.RedisServer;
import dev.jdbcgovernor.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JoiningTest {

  @Test
  void aClosedPoolLeavesItsFleetAndNoThread() throws Exception {
    RedisServer redis = RedisServer.shared();
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    JdbcDataSource h2 = new JdbcDataSource();
    h2.setURL("jdbc:h2:mem:");
    Governor governor;
    try (GovernedDataSource pool =
        GovernedDataSource.builder(h2).fleet(redis.uri()).fleetPrefix("closing").build()) {
      governor = pool.governor();
      Poll.holds(
          () -> assertThat(governor.getFleet().state()).isEqualTo(FleetSnapshot.State.JOINED));
      assertThat(governor.getFleet().members()).containsExactly(governor.getFleet().member());
    }

    assertThat(governor.getFleet().state()).isEqualTo(FleetSnapshot.State.NONE);
    assertThat(redis.call("ZCARD", "closing:v1:members")).isEqualTo("0");
    Poll.holds(
        () ->
            assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> !before.contains(thread))
                .noneMatch(thread -> thread.getName().matches(".*(governor|lettuce).*")));
  }

  @Test
  void connectionsWithoutAPoolStayOneMember() throws Exception {
    String url =
        "jdbc:governor:h2:mem:;governor.fleet_prefix=unpooled;governor.fleet="
            + RedisServer.shared().uri();
    String first;
    try (Connection connection = DriverManager.getConnection(url)) {
      first = Governor.of(connection).getFleet().member();
    }
    try (Connection connection = DriverManager.getConnection(url)) {
      assertThat(Governor.of(connection).getFleet().member()).isNotEmpty().isEqualTo(first);
    }
  }

  @Test
  void anApplicationStartsWhileItsSentinelIsDownAndLogsNoPassword() throws Exception {
    try (RedisServer sentinel = RedisServer.shared().startSentinel("main");
        TestDatabase database = Engine.POSTGRESQL.create()) {
      sentinel.stop();
      String uri = "redis-sentinel://:s3cret@" + sentinel.address() + "#main";
      try (MemberJvm member = MemberJvm.start(database, Map.of("governor.fleet", uri))) {
        assertThat(member.run("a", "SELECT 1 + 1")).containsExactly(List.of("2"));
        Poll.holds(() -> assertThat(member.log()).contains("Cannot use fleet"));

        sentinel.restart();
        Poll.holds(() -> assertThat(member.state()).isEqualTo("JOINED"));
        assertThat(member.log()).doesNotContain("s3cret");
      }
    }
  }

  @Test
  void thePasswordIsInNoLogAtAnyLevel(@TempDir Path folder) throws Exception {
    Path logging =
        Files.writeString(
            folder.resolve("logging.properties"),
            """
            handlers=java.util.logging.ConsoleHandler
            java.util.logging.ConsoleHandler.level=ALL
            io.lettuce.level=ALL
            dev.jdbcgovernor.level=ALL
            """);
    try (RedisServer redis = RedisServer.startWithPassword("s3cret");
        TestDatabase database = Engine.POSTGRESQL.create();
        MemberJvm member =
            MemberJvm.start(
                database,
                Map.of("governor.fleet", "redis://:s3cret@" + redis.address()),
                "-Djava.util.logging.config.file=" + logging)) {
      Poll.holds(() -> assertThat(member.state()).isEqualTo("JOINED"));

      assertThat(member.log()).contains("FINEST", "io.lettuce");
      assertThat(member.log().lines()).noneMatch(line -> line.contains("s3cret"));
    }
  }

  @Test
  void overTlsOnlyATrustedServerIsJoined() throws Exception {
    try (RedisServer redis = RedisServer.startWithTls();
        TestDatabase database = Engine.POSTGRESQL.create()) {
      Map<String, String> settings = Map.of("governor.fleet", "rediss://" + redis.address());
      try (MemberJvm trusting = MemberJvm.start(database, settings, redis.trustOptions());
          MemberJvm wary = MemberJvm.start(database, settings)) {
        Poll.holds(() -> assertThat(trusting.state()).as(trusting.log()).isEqualTo("JOINED"));
        assertThat(trusting.members()).containsExactly(trusting.name());

        assertThat(wary.run("a", "SELECT 1 + 1")).containsExactly(List.of("2"));
        Poll.holds(() -> assertThat(wary.log()).contains("CertPath"));
        assertThat(wary.state()).isEqualTo("FALLBACK");
      }
    }
  }
}
