package dev.jdbcgovernor.analyzing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.ServerVersions;
import java.io.StringReader;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** What makes a PostgreSQL table due, and which columns it then gets. */
@ServerVersions
class WhenDueTest extends AnalyzeFixture {
  private static final String ALWAYS_A_LIST = "analyze_predicate_column_threshold: 1";

  private void openOnAnalyzedTable(String settings) throws SQLException {
    create(
        Engine.POSTGRESQL,
        table("t"),
        load("t", 1000),
        "SELECT pg_stat_force_next_flush()",
        "ANALYZE t");
    open(WayIn.PREFIX, settings);
  }

  @ParameterizedTest
  @CsvSource({"POSTGRESQL, PREFIX", "POSTGRESQL, WRAPPED_POOL", "PGBOUNCER, PREFIX"})
  void explainAnalyzesWhatIsDueAndSaysSo(Engine engine, WayIn way) throws SQLException {
    create(
        engine,
        table("t1"),
        table("t2"),
        load("t1", 50),
        load("t2", 50),
        "SELECT pg_stat_force_next_flush()");
    open(way, ALWAYS_A_LIST);

    assertThat(explain("SELECT * FROM t1, t2")).containsExactly("public.t1", "public.t2");
    run(load("t1", 100));
    assertThat(explain("SELECT * FROM t1 WHERE a = b")).containsExactly("public.t1(a,b)");
    run(load("t1", 100), load("t2", 100));
    assertThat(explain("SELECT * FROM t1 JOIN t2 ON t1.b = t2.c WHERE t1.a = t2.a"))
        .containsExactly("public.t1(a,b)", "public.t2(a,c)");
    run("ALTER TABLE t1 ADD d int");
    assertThat(explain("SELECT * FROM t1 WHERE d = 1")).containsExactly("public.t1(a,b,d)");
    assertThat(explain("SELECT * FROM t1 WHERE d = 1")).isEmpty();
  }

  @Test
  void otherPlanFormatsKeepTheirRowsAndGetAWarning() throws SQLException {
    openOnAnalyzedTable("");
    for (String format : List.of("json", "YAML")) {
      run(load("t", 1000));
      try (PreparedStatement explain =
          connection.prepareStatement("EXPLAIN (COSTS off, FORMAT " + format + ") TABLE t")) {
        assertThat(explain.execute()).isTrue();
        ResultSet plan = explain.getResultSet();
        assertThat(plan.next()).isTrue();
        assertThat(plan.next()).isFalse();
        assertThat(explain.getWarnings().getMessage())
            .matches(
                "RunTime Analyze Information\n  \"public.t\" time: [\\d.]+ ms, sync, changes: 1000 \\(0 in this transaction\\), live rows: \\d000, threshold: \\d50");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "transaction",
        "batch",
        "plain batch",
        "returning",
        "unread returning",
        "script",
        "copy"
      })
  void aJoinWaitsAfterABulkChangeHoweverItCame(String way) throws Exception {
    openOnAnalyzedTable("analyze_bulk_rows: 100");
    switch (way) {
      case "transaction" ->
          run("BEGIN", load("t", 50), "UPDATE t SET c = 0 WHERE a BETWEEN 101 AND 150", "COMMIT");
      case "returning" ->
          assertThat(Sql.column(connection, load("t", 100) + " RETURNING a")).hasSize(100);
      case "unread returning" -> run(load("t", 100) + " RETURNING a");
      case "script" -> run("SELECT 1; " + load("t", 100));
      case "copy" ->
          connection
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyIn("COPY t (a) FROM STDIN", new StringReader("1\n".repeat(100)));
      default -> {
        try (PreparedStatement prepared = connection.prepareStatement("INSERT INTO t VALUES (1)");
            Statement plain = connection.createStatement()) {
          for (int i = 0; i < 100; i++) {
            prepared.addBatch();
            plain.addBatch("INSERT INTO t VALUES (" + i + ")");
          }
          (way.equals("batch") ? prepared : plain).executeBatch();
        }
      }
    }

    run(join("t"));

    assertThat(Sql.column(connection, "SELECT reason || changes FROM governor.analyze_log"))
        .containsExactly("bulk_change100");
  }

  @Test
  void rolledBackChangesDoNotCount() throws SQLException {
    openOnAnalyzedTable("");
    run("BEGIN", load("t", 6000), "ROLLBACK");
    run("BEGIN", load("t", 10), "SAVEPOINT s", load("t", 6000), "ROLLBACK TO s", "COMMIT");
    run("BEGIN", load("t", 6000));
    assertThatThrownBy(() -> run("SELECT 1 / 0")).isInstanceOf(SQLException.class);
    run("COMMIT");

    assertThat(explain(join("t"))).isEmpty();
  }

  @Test
  void ordinaryChangesAreAnalyzedInTheBackgroundAndOnlyOnce() throws Exception {
    openOnAnalyzedTable(ALWAYS_A_LIST);
    run(load("t", 200), join("t"));

    awaitLog("t(a) changes done");
    assertThat(Sql.column(connection, "SELECT mode FROM governor.analyze_log"))
        .containsExactly("async");
    run("SELECT pg_stat_force_next_flush()");
    awaitCounters("SELECT n_mod_since_analyze FROM pg_stat_user_tables", "200");
    assertThat(explain(join("t"))).isEmpty();
  }

  @Test
  void otherApplicationsWritesCount() throws Exception {
    openOnAnalyzedTable("");
    run(join("t"));
    db.execute(load("t", 200));

    awaitLog("t() changes done");
  }

  @Test
  void whatSomeoneElseHasJustAnalyzedIsNotRepeated() throws SQLException {
    openOnAnalyzedTable("");
    assumePostgres(15);
    run(load("t", 6000), "ANALYZE t");

    assertThat(explain(join("t"))).isEmpty();
  }

  @Test
  void createTableAsAndTruncateCount() throws Exception {
    openOnAnalyzedTable("");
    run("CREATE TABLE copied AS TABLE t", "TRUNCATE t");

    awaitLog("copied() never_analyzed done");
    run(load("t", 50));
    awaitLog("copied() never_analyzed done", "t() truncate done");
  }

  @Test
  void keysJoinTheListAndAnExpressionIndexNeedsEveryColumn() throws SQLException {
    create(
        Engine.POSTGRESQL,
        "CREATE TABLE p (a int, b int, c int, d int, e int, f int, g int) PARTITION BY HASH (c)",
        "CREATE TABLE p0 PARTITION OF p FOR VALUES WITH (MODULUS 1, REMAINDER 0)",
        "CREATE INDEX ON p (d)",
        "CREATE STATISTICS ef ON e, f FROM p",
        table("t"),
        "CREATE INDEX ON t ((b + c))",
        "CREATE VIEW v AS " + join("t"),
        load("p", 100),
        load("t", 100),
        "ANALYZE p, t");
    open(WayIn.PREFIX, ALWAYS_A_LIST);
    run(load("p", 6000), load("t", 6000), join("p"), "TABLE v");

    assertThat(log()).contains("p0(a,c,d,e,f) bulk_change done", "t() bulk_change done");
  }

  @Test
  void aNewWideTableGetsTheRestOfItsColumnsLater() throws Exception {
    create(Engine.POSTGRESQL, table("t"));
    open(WayIn.WRAPPED_POOL, ALWAYS_A_LIST);
    run(load("t", 6000), join("t"));

    awaitLog("t(a) never_analyzed done", "t() remaining_columns done");
  }

  @Test
  void statisticsThatRowSecurityHidesAreNotMissing() throws SQLException {
    openOnAnalyzedTable("");
    db.execute("ALTER TABLE t ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY");

    assertThat(explain(join("t"))).isEmpty();
  }

  @Test
  void aLoaderThatExitsLeavesStatisticsBehind() throws SQLException {
    openOnAnalyzedTable("");
    run(load("t", 500));
    connection.close();

    assertThat(ask("SELECT reltuples FROM pg_class WHERE relname = 't'")).isEqualTo("1500");
  }

  @Test
  void aThresholdOfZeroTurnsItAllOff() throws SQLException {
    openOnAnalyzedTable("analyze_predicate_column_threshold: 0");
    run(load("t", 6000));

    assertThat(explain(join("t"))).isEmpty();
    assertThat(Sql.rows(connection, "SELECT * FROM governor.predicate_columns")).isEmpty();
  }
}
