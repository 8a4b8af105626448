package dev.jdbcgovernor.fleet;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static dev.jdbcgovernor.testing.MemberJvm.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.fleet.Site.Member;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.EngineSource;
import dev.jdbcgovernor.testing.MemberJvm;
import dev.jdbcgovernor.testing.Poll;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Cycles that run through two members. The timeout is short of the 10 s at which any loan is made.
 */
class LocksTest {
  private static final String ONE_SLOT = "max_concurrency: 1, queue_timeout_ms: 9000";
  private static final String UPDATE = "UPDATE jobs SET n = n + 1 WHERE id = 1";

  @TempDir Path directory;

  @Test
  void threeProcessesOnOneRowNeverHang() throws Exception {
    try (Site site = new Site(directory)) {
      List<MemberJvm> members = site.processes(3, ONE_SLOT);
      MemberJvm locker = members.get(0);
      locker.run("a", "BEGIN");
      locker.run("a", UPDATE);
      var blocked = members.get(1).submit("a", UPDATE);
      site.awaitBlocked(1);
      var bystander = members.get(2).submit("a", Site.QUICK);
      site.awaitCounts(1, 1);

      locker.run("a", UPDATE);
      locker.run("a", UPDATE);
      assertThat(bystander).isNotDone();
      locker.run("a", "COMMIT");
      await(blocked);
      await(bystander);

      for (MemberJvm member : members) {
        member.startLoad(3, "BEGIN", UPDATE, Site.QUICK, UPDATE, "COMMIT");
      }
      long transactions = 0;
      for (MemberJvm member : members) {
        Poll.holds(() -> assertThat(member.completed()).isGreaterThan(50));
      }
      for (MemberJvm member : members) {
        assertThat(member.stopLoad()).isEmpty();
        transactions += member.completed();
      }
      assertThat(site.query("SELECT n FROM jobs WHERE id = 1"))
          .isEqualTo("" + (4 + 2 * transactions));
      site.awaitIdle();
    }
  }

  @ParameterizedTest
  @EngineSource({POSTGRESQL, PGBOUNCER, MARIADB, H2})
  void aBlockedHolderLendsToItsBlocker(Engine engine) throws Exception {
    try (Site site = new Site(directory, engine)) {
      Member one = site.member(ONE_SLOT);
      Member other = site.member(ONE_SLOT);
      try (Connection connection = one.pool().getConnection();
          Statement locker = connection.createStatement()) {
        connection.setAutoCommit(false);
        locker.execute(UPDATE);
        var blocked = other.submit(engine == H2 ? "SET LOCK_TIMEOUT 60000; " + UPDATE : UPDATE);
        other.awaitOwn(1, 0);

        locker.execute(UPDATE);
        connection.commit();
        await(blocked);
      }
      assertThat(one.queue().loans()).isEqualTo(1);
      assertThat(site.query("SELECT n FROM jobs WHERE id = 1")).isEqualTo("3");
      site.awaitIdle();
    }
  }

  /** Each transaction waits in the queue whose holder the other one blocks. */
  @ParameterizedTest
  @ValueSource(strings = {"fleet", "local"})
  void aCycleThroughTwoQueuesEnds(String scope) throws Exception {
    try (Site site = new Site(directory)) {
      List<MemberJvm> members = site.processes(2, ONE_SLOT + ", scope: " + scope);
      MemberJvm one = members.get(0);
      MemberJvm other = members.get(1);
      one.run("locker", "BEGIN");
      one.run("locker", "UPDATE jobs SET n = 1 WHERE id = 1");
      other.run("locker", "BEGIN");
      other.run("locker", "UPDATE jobs SET n = 1 WHERE id = 2");
      var update = one.submit("holder", "UPDATE jobs SET n = 2 WHERE id = 2");
      var delete = other.submit("holder", "DELETE FROM jobs WHERE id = 1");
      site.awaitBlocked(2);

      var first = one.submit("locker", Site.QUICK);
      var second = other.submit("locker", "DELETE FROM jobs WHERE id = 3");
      var commits = List.of(one.submit("locker", "COMMIT"), other.submit("locker", "COMMIT"));
      for (var statement : List.of(first, second, commits.get(0), commits.get(1), update, delete)) {
        await(statement);
      }
      site.awaitIdle();
    }
  }

  @Test
  void aHolderThatWaitsForItsPoolLendsToALockHolder() throws Exception {
    try (Site site = new Site(directory)) {
      Member one = site.member(ONE_SLOT);
      Member other = site.member(ONE_SLOT);
      other.pool().unwrap(HikariDataSource.class).setMaximumPoolSize(1);
      try (Connection connection = one.pool().getConnection();
          Statement locker = connection.createStatement()) {
        connection.setAutoCommit(false);
        locker.execute(UPDATE);
        other.set("max_concurrency", "0");
        var hasSlot = other.submit(Site.QUICK);
        site.awaitCounts(0, 1);
        var hasConnection = other.submit("DELETE FROM jobs WHERE id = 1");
        site.awaitBlocked(1);
        other.set("max_concurrency", "1");
        site.awaitCounts(1, 0);

        locker.execute(UPDATE);
        connection.commit();
        await(hasConnection);
        await(hasSlot);
      }
      assertThat(one.queue().loans()).isEqualTo(1);
      site.awaitIdle();
    }
  }

  @Test
  void aHolderThatAnotherBlocksLendsOnceTheQueueStandsStill() throws Exception {
    try (Site site = new Site(directory)) {
      Member one = site.member(ONE_SLOT);
      Member other = site.member(ONE_SLOT);
      try (Connection connection = one.pool().getConnection();
          Statement statement = connection.createStatement()) {
        connection.setAutoCommit(false);
        statement.execute(UPDATE);
        site.closeGate();
        var holder = other.submit("SELECT pg_advisory_xact_lock_shared(1) FROM jobs WHERE id = 1");
        site.awaitBlocked(1);

        assertThat(statement.executeUpdate(UPDATE)).isOne();
        assertThat(holder).isNotDone();
        assertThat(one.queue().loans()).isOne();
        site.openGate();
        await(holder);
      }
      site.awaitIdle();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"max_queue_size: -1", "max_queue_size: 0", "max_rate_per_second: 50"})
  void aThreadDoesNotWaitForItsOwnCursor(String property) throws Exception {
    try (Site site = new Site(directory)) {
      Member member = site.member(ONE_SLOT + ", " + property);
      try (Connection connection = member.pool().getConnection();
          Statement outer = connection.createStatement();
          Statement inner = connection.createStatement()) {
        ResultSet rows = openCursor(outer);
        for (int i = 0; i < 5; i++) {
          inner.execute(Site.QUICK);
        }
        assertThat(rows.next()).isTrue();
        assertThat(member.queue().loans()).isEqualTo(5);
      }
      site.awaitIdle();
    }
  }

  @Test
  void anIdleCursorLendsToAnotherMember() throws Exception {
    try (Site site = new Site(directory)) {
      Member one = site.member("max_concurrency: 1");
      Member other = site.member("max_concurrency: 1");
      try (Connection connection = one.pool().getConnection();
          Statement statement = connection.createStatement()) {
        ResultSet rows = openCursor(statement);
        // At once while the cursor's thread waits; otherwise after its 10 s without a call.
        other.run(Site.QUICK);
        await(other.submit(Site.QUICK));
        await(other.submit(Site.QUICK));
        assertThat(other.queue().loans()).isEqualTo(3);
        assertThat(rows.next()).isTrue();
      }
      site.awaitIdle();
    }
  }

  private static ResultSet openCursor(Statement statement) throws Exception {
    statement.getConnection().setAutoCommit(false);
    statement.setFetchSize(1);
    return statement.executeQuery("SELECT * FROM jobs");
  }
}
