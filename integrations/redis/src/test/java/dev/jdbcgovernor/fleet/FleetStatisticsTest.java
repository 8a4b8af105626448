package dev.jdbcgovernor.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.MemberJvm;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.RedisServer;
import dev.jdbcgovernor.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three JVMs on one database. */
class FleetStatisticsTest {
  private static final String COLUMNS =
      "SELECT column_name FROM governor.predicate_columns WHERE table_name LIKE '%.t' ORDER BY 1";
  private static final String RUNS =
      "SELECT reason, column_names, changes, member FROM governor.analyze_log"
          + " WHERE table_name LIKE '%.t' AND outcome = 'done' ORDER BY started_at";

  @TempDir Path folder;
  private final List<MemberJvm> members = new ArrayList<>();
  private TestDatabase database;
  private RedisServer redis;

  @AfterEach
  void stop() throws Exception {
    for (MemberJvm member : members) {
      member.close();
    }
    for (AutoCloseable each : new AutoCloseable[] {redis, database}) {
      if (each != null) {
        each.close();
      }
    }
  }

  @Test
  void aLoadIsAnalyzedOnceOnTheColumnsOfAllMembers() throws Exception {
    start(
        Engine.POSTGRESQL,
        "analyze_scale_factor: 0.1",
        "CREATE TABLE t (a int, b int, c int, d int, e int) WITH (autovacuum_enabled = false)",
        "INSERT INTO t SELECT i, i, i, i, i FROM generate_series(1, 40) i",
        "ANALYZE t");
    List<String> joins = new ArrayList<>();
    for (String column : List.of("a", "b", "c")) {
      joins.add("SELECT count(*) FROM t x JOIN t y USING (" + column + ")");
      members.get(joins.size() - 1).run("a", joins.get(joins.size() - 1));
    }
    awaitColumns("a", "b", "c");

    members.get(0).run("a", "INSERT INTO t SELECT i, i, i, i, i FROM generate_series(1, 50000) i");
    List<CompletableFuture<?>> queries = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      queries.add(members.get(i).submit("a", "EXPLAIN " + joins.get(i)));
    }
    for (CompletableFuture<?> query : queries) {
      MemberJvm.await(query);
    }

    // The server reports the load late. Then each member sees it, and must not count it again.
    String inserted = "SELECT n_tup_ins FROM pg_stat_user_tables WHERE relname = 't'";
    Poll.holds(
        () -> assertThat(members.get(0).run("a", inserted)).containsExactly(List.of("50040")));
    explainEverywhere();
    assertThat(runs())
        .singleElement()
        .satisfies(run -> assertThat(run).startsWith("bulk_change", "a,b,c"));

    redis.restart();
    members.add(MemberJvm.start(database, settings()));
    awaitColumns("a", "b", "c");
    members.get(3).run("a", "SELECT pg_stat_delete_predicate_columns('t'::regclass)");
    awaitColumns();
  }

  @Test
  void aJoinWaitsForTheRunOfAnotherMember() throws Exception {
    start(
        Engine.POSTGRESQL,
        "analyze_scale_factor: 0.1",
        """
        CREATE FUNCTION gate(a int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN
          WHILE current_query() LIKE '%ANALYZE%' AND NOT pg_try_advisory_xact_lock_shared(1) LOOP
            PERFORM pg_sleep(0.01);
          END LOOP;
          RETURN a;
        END $$""",
        "CREATE TABLE t (a int) WITH (autovacuum_enabled = false)",
        "CREATE INDEX ON t (gate(a))");
    MemberJvm loader = members.get(0);
    MemberJvm observer = members.get(2);
    observer.run("a", "SELECT pg_advisory_lock(1)");
    loader.run("a", "INSERT INTO t SELECT generate_series(1, 5000)");
    String analyzing = "SELECT pid FROM pg_stat_progress_analyze WHERE relid = 't'::regclass";
    Poll.holds(() -> assertThat(observer.run("a", analyzing)).hasSize(1));

    var join = members.get(1).submit("a", "SELECT count(*) FROM t x JOIN t y USING (a)");
    String held = "SELECT 1 FROM hg_stat_activity WHERE query LIKE '%JOIN%' AND duration > 1000";
    Poll.holds(() -> assertThat(observer.run("a", held)).hasSize(1));
    observer.run("a", "SELECT pg_advisory_unlock(1)");

    assertThat(MemberJvm.await(join)).containsExactly(List.of("5000"));
    assertThat(observer.run("a", "SELECT outcome, member FROM governor.analyze_log"))
        .containsExactly(List.of("done", loader.name()));
  }

  /** MariaDB keeps no count of changed rows, so only the fleet can add them up. */
  @Test
  void changesThatPassTheThresholdOnlyTogetherCauseOneRun() throws Exception {
    start(
        Engine.MARIADB,
        "mariadb_persistent: true",
        "CREATE TABLE t (a int, b int)",
        "INSERT INTO t SELECT seq, seq FROM seq_1_to_100");
    explainEverywhere();
    assertThat(runs()).extracting(run -> run.get(0)).containsExactly("never_analyzed");

    for (MemberJvm member : members) {
      member.run("a", "UPDATE t SET b = b + 1 WHERE a <= 25");
    }

    Poll.holds(() -> assertThat(runs()).hasSize(2));
    explainEverywhere();
    assertThat(runs())
        .hasSize(2)
        .last()
        .satisfies(run -> assertThat(run).startsWith("changes", "", "75"));
  }

  private void start(Engine engine, String setting, String... setUp) throws Exception {
    database = engine.create();
    database.execute(setUp);
    redis = RedisServer.start();
    Files.writeString(
        folder.resolve("rules.yaml"),
        "statistics: {analyze_predicate_column_threshold: 4, analyze_wait_ms: 60000, "
            + setting
            + "}");
    for (int i = 0; i < 3; i++) {
      members.add(MemberJvm.start(database, settings()));
    }
    for (MemberJvm member : members) {
      Poll.holds(() -> assertThat(member.members()).hasSize(3));
    }
  }

  private Map<String, String> settings() {
    return Map.of(
        "governor.fleet", redis.uri(), "governor.rules", folder.resolve("rules.yaml").toString());
  }

  /** An EXPLAIN runs at once whatever its JVM thinks is due. */
  private void explainEverywhere() throws SQLException {
    for (MemberJvm member : members) {
      member.run("a", "EXPLAIN SELECT * FROM t WHERE a = 1");
    }
  }

  private List<List<String>> runs() throws SQLException {
    return members.get(0).run("a", RUNS);
  }

  private void awaitColumns(String... columns) throws Exception {
    for (MemberJvm member : members) {
      Poll.holds(
          () -> assertThat(member.run("a", COLUMNS)).flatMap(row -> row).containsExactly(columns));
    }
  }
}
