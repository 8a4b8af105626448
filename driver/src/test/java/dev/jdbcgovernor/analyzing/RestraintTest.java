package dev.jdbcgovernor.analyzing;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.support.CapturedLog;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.EngineSource;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.ServerVersions;
import dev.jdbcgovernor.testing.StaleStatistics;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ANALYZE stays out of everyone's way, and says when it did not run. */
@ServerVersions
class RestraintTest extends AnalyzeFixture {

  @ParameterizedTest
  @ValueSource(strings = {"low IN SHARE UPDATE EXCLUSIVE MODE", "high"})
  void aLockedTableOrPartitionIsSkippedAndAnalyzedLater(String lock) throws Exception {
    create(
        POSTGRESQL,
        "CREATE TABLE p (a int, b int, c int) PARTITION BY RANGE (a)",
        "CREATE TABLE low PARTITION OF p FOR VALUES FROM (0) TO (9000)",
        "CREATE TABLE high PARTITION OF p FOR VALUES FROM (9000) TO (MAXVALUE)");
    open(WayIn.PREFIX, "");
    String query = join("p") + " WHERE x.a = 1";
    try (Connection other = db.connect()) {
      Sql.run(other, "BEGIN", "LOCK " + lock);
      run(load("p", 6000), query, query);
      assertThat(log()).singleElement().asString().endsWith("() never_analyzed skipped");
    }

    Poll.holds(() -> assertThat(log()).contains("low() never_analyzed done"));
  }

  @Test
  void aMissingPermissionIsReportedOnceWithItsRemedy() throws SQLException {
    create(POSTGRESQL, table("t"));
    TestDatabase app = db.asNewUser();
    try (CapturedLog lines = new CapturedLog();
        Connection admin = db.connectAsAdmin()) {
      Sql.run(admin, "ALTER ROLE " + app.user() + " SET client_min_messages = error");
      open(WayIn.PREFIX, app, "statistics: {" + PATIENT + "}");
      run(load("t", 6000), join("t"), load("t", 6000), join("t"));

      assertThat(log()).containsExactly("t() never_analyzed not_permitted");
      assertThat(lines.lines()).filteredOn(line -> line.contains("analyze_function")).hasSize(1);
    }
  }

  @Test
  void theFunctionServesOneRoleAndTakesNothingButNames() throws SQLException {
    create(POSTGRESQL, table("t"));
    TestDatabase app = db.asNewUser();
    db.execute(table("secret"));
    StaleStatistics.installFunction(db, app.user());
    try (Connection granted = app.connect();
        Connection other = db.asNewUser().connect()) {
      Sql.run(granted, "SELECT governor_analyze('t', '{a}')", "SELECT governor_analyze('t', '{}')");

      assertThatThrownBy(
              () -> Sql.run(granted, "SELECT governor_analyze('t', ARRAY['a); DROP TABLE t; --'])"))
          .hasMessageContaining("does not exist");
      assertThatThrownBy(() -> Sql.run(granted, "SELECT governor_analyze('secret', '{}')"))
          .hasMessageContaining("insufficient_privilege");
      assertThatThrownBy(() -> Sql.run(other, "SELECT governor_analyze('t', '{}')"))
          .hasMessageContaining("permission denied");
    }
  }

  @Test
  void aTableIsLeftAloneWhileATransactionLoadsIt() throws Exception {
    create(POSTGRESQL, table("t"));
    open(WayIn.PREFIX, "");
    try (Connection loader = governed.connect()) {
      Sql.run(loader, "BEGIN", load("t", 100));
      db.execute(load("t", 50));
      assertThat(explain(join("t"))).isEmpty();
      Sql.run(loader, "COMMIT");
    }

    awaitLog("t() never_analyzed done");
    assertThat(ask("SELECT reltuples FROM pg_class WHERE relname = 't'")).isEqualTo("150");
  }

  @Test
  void manyQueriesShareOneRun() throws Exception {
    create(POSTGRESQL, table("t"));
    open(WayIn.PREFIX, "");
    List<Callable<Object>> queries = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      Connection own = keep(governed.connect());
      queries.add(() -> Sql.column(own, join("t")));
    }
    run(load("t", 20_000));
    ExecutorService threads = Executors.newFixedThreadPool(queries.size());
    for (Future<Object> count : threads.invokeAll(queries)) {
      assertThat(count.get()).isEqualTo(List.of("20000"));
    }
    threads.shutdown();

    awaitCounters("SELECT analyze_count FROM pg_stat_user_tables", "1");
  }

  @Test
  void aQueryWaitsNoLongerThanItsQueueAllows() throws Exception {
    createGated(POSTGRESQL);
    open(
        WayIn.PREFIX,
        db,
        "{statistics: {analyze_wait_ms: 600000}, queues: {default_queue: {analyze_wait_ms: 1500}}}");
    try (Connection gate = db.connect()) {
      Sql.run(gate, "SELECT pg_advisory_lock(1)");

      assertThat(Sql.column(connection, "EXPLAIN " + join("t")))
          .last()
          .asString()
          .contains("async");
      assertThat(Sql.explain(connection, "TABLE pg_proc"))
          .containsEntry("read_tables", db.name() + ".pg_catalog.pg_proc");
    }
    awaitDone("t() never_analyzed done");
  }

  @ParameterizedTest
  @EngineSource({POSTGRESQL, MARIADB, MYSQL_CONNECTOR, H2})
  void nothingOfOursEndsTheUsersTransactionAndOddNamesWork(Engine engine) throws Exception {
    String quote = engine.isMariaDb() ? "`" : "\"";
    String odd = quote + "订单 A.b'" + quote + quote + "?" + quote;
    String column = quote + "Owner {Id}" + quote;
    create(
        engine,
        "CREATE TABLE " + odd + " (" + column + " int, b int)",
        "CREATE TABLE notes (a int)");
    open(
        WayIn.WRAPPED_POOL,
        "analyze_predicate_column_threshold: 1, analyze_bulk_rows: 60, mariadb_persistent: true");
    String values =
        IntStream.range(0, 100).mapToObj(i -> "(" + i + ", 1)").collect(Collectors.joining(","));
    String query =
        "SELECT count(*) FROM " + odd + " x JOIN " + odd + " y ON x." + column + " = y." + column;
    connection.setAutoCommit(false);
    for (int round = 0; round < 2; round++) {
      run("INSERT INTO " + odd + " VALUES " + values);
      connection.commit();
      run("INSERT INTO notes VALUES (1)", query, "ANALYZE (PREDICATE) " + odd);
      connection.rollback();
    }

    assertThat(ask("SELECT count(*) FROM notes")).isEqualTo("0");
    assertThat(log())
        .allMatch(entry -> entry.endsWith(" done"))
        .anyMatch(entry -> entry.contains("bulk_change"))
        .anyMatch(entry -> entry.contains("manual"));
    assertThat(
            Sql.column(
                connection,
                "SELECT column_name FROM governor.predicate_columns WHERE table_name LIKE '%订单%'"))
        .contains("Owner {Id}");
  }

  @Test
  void mariaDbIsAnalyzedOnlyWhereTheRulesAskForIt() throws SQLException {
    create(MARIADB, "CREATE TABLE t (a int, b int, c int)");
    String statistics =
        "SELECT count(*) FROM mysql.column_stats WHERE db_name = '" + db.name() + "'";
    open(WayIn.PREFIX, "");
    run("INSERT INTO t SELECT seq, seq, seq FROM seq_1_to_6000", "EXPLAIN " + join("t"));
    assertThat(ask(statistics)).isEqualTo("0");

    open(WayIn.PREFIX, "mariadb_persistent: true, analyze_predicate_column_threshold: 1");
    try (Statement explain = connection.createStatement()) {
      explain.execute("EXPLAIN " + join("t"));
      assertThat(explain.getWarnings().getMessage()).contains(".t(a)\"");
    }
    assertThat(ask(statistics)).isIn("1", "3");
  }

  @Test
  void h2IsAnalyzedInTheBackgroundIfTheUserMay() throws Exception {
    create(H2, "CREATE TABLE t (a int, b int, c int)");
    String load = "INSERT INTO t SELECT x, 1, 1 FROM SYSTEM_RANGE(1, 100)";
    open(WayIn.PREFIX, db.asNewUser(), "queues: {}");
    run(load);
    awaitLog("t() never_analyzed not_permitted");

    open(WayIn.PREFIX, "");
    run(load);
    awaitLog("t() never_analyzed not_permitted", "t() never_analyzed done");
    assertThat(
            ask(
                "SELECT selectivity FROM information_schema.columns WHERE table_name = 'T' AND column_name = 'B'"))
        .isEqualTo("1");
  }
}
