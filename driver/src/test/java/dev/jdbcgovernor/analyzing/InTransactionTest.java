package dev.jdbcgovernor.analyzing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.CapturedLog;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.ServerVersions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only the application's own PostgreSQL session can see. */
@ServerVersions
class InTransactionTest extends AnalyzeFixture {
  private static final String ROWS = "SELECT reltuples FROM pg_class WHERE relname = 't'";

  @ParameterizedTest
  @CsvSource({
    "POSTGRESQL, CREATE TABLE t (a int; b int; c int)",
    "PGBOUNCER, TRUNCATE t",
    "POSTGRESQL, CREATE TEMP TABLE t (a int; b int; c int)"
  })
  void aTableOfTheTransactionsOwnIsAnalyzedWithoutATrace(Engine engine, String renew)
      throws SQLException {
    create(engine, table(renew.startsWith("TRUNCATE") ? "t" : "other"));
    open(WayIn.WRAPPED_POOL, "analyze_predicate_column_threshold: 1");
    String settings = "SELECT string_agg(setting, ',' ORDER BY name) FROM pg_settings";
    connection.setAutoCommit(false);
    run("SET LOCAL lock_timeout = '7s'", renew.replace(';', ','), load("t", 2000));
    List<String> before = Sql.column(connection, settings);

    try (Statement query = connection.createStatement()) {
      query.execute(join("t"));
      assertThat((Throwable) query.getWarnings()).isNull();
    }

    assertThat(log()).singleElement().asString().endsWith("t(a) never_analyzed done");
    assertThat(Sql.column(connection, ROWS)).containsExactly("2000");
    assertThat(Sql.column(connection, settings)).isEqualTo(before);
    assertThat(explain(join("t"))).isEmpty();
    assertThat(explain("SELECT * FROM t WHERE c = 1"))
        .singleElement()
        .asString()
        .endsWith(".t(a,c)");
    connection.rollback();
    assertThat(ask("SELECT count(*) FROM pg_stats WHERE tablename = 't'")).isEqualTo("0");
  }

  @Test
  void aLoadIntoAnExistingTableNeedsTheSettingAndTheLogSaysSoOnce() throws SQLException {
    create(Engine.POSTGRESQL, table("t"));
    open(WayIn.PREFIX, "");
    try (CapturedLog lines = new CapturedLog()) {
      run("BEGIN", load("t", 6000), join("t"), join("t"));

      assertThat(log()).isEmpty();
      assertThat(lines.lines())
          .filteredOn(line -> line.contains("analyze_in_transaction"))
          .hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"CREATE TEMP TABLE t (a int, b int, c int)", "TRUNCATE t", "SELECT 1"})
  void theApplicationsOwnAnalyzeIsNotRepeated(String first) throws SQLException {
    create(Engine.POSTGRESQL, table("t"));
    open(WayIn.PREFIX, "analyze_in_transaction: true");

    run("BEGIN", first, load("t", 6000), "ANALYZE t", join("t"), "COMMIT", join("t"));

    assertThat(log()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE IF NOT EXISTS p (a int)",
        "CREATE TABLE high PARTITION OF p FOR VALUES FROM (9000) TO (MAXVALUE)"
      })
  void aTableThatWasThereBeforeIsNotTheTransactionsOwn(String create) throws SQLException {
    createPartitioned();
    open(WayIn.PREFIX, "");

    run("BEGIN", create, load("p", 6000), join("p"));

    assertThat(log()).isEmpty();
  }

  @Test
  void aTableThatIsDroppedAndCreatedAgainIsTheTransactionsOwn() throws SQLException {
    create(Engine.POSTGRESQL, table("t"));
    open(WayIn.PREFIX, "");

    run("BEGIN", "DROP TABLE t", table("IF NOT EXISTS t"), load("t", 100), join("t"));

    assertThat(log()).containsExactly("t() never_analyzed done");
  }

  @Test
  void onlyTheTablesThatAStatementScansAreAnalyzed() throws SQLException {
    createPartitioned();
    open(WayIn.PREFIX, "analyze_in_transaction: true");
    run("BEGIN", "CREATE TEMP TABLE t (a int, b int, c int) ON COMMIT DROP");

    run(load("t", 100), load("low", 6000), "INSERT INTO t (a) " + join("low"));
    assertThat(log()).containsExactly("low() bulk_change done");

    run("UPDATE t SET b = 0 FROM low WHERE low.a = t.a");
    assertThat(log()).endsWith("pg_temp.t() never_analyzed done");
  }

  @Test
  void aRollbackHasTheRowEstimateRepairedAndACommitNeedsNoSecondRun() throws Exception {
    create(
        Engine.POSTGRESQL,
        table("t"),
        load("t", 100),
        "SELECT pg_stat_force_next_flush()",
        "ANALYZE t");
    open(WayIn.PREFIX, "analyze_in_transaction: true");
    run("BEGIN", load("t", 6000));
    assertThat(Sql.column(connection, "EXPLAIN " + join("t")))
        .last()
        .asString()
        .contains("6000 in this transaction");
    run("ROLLBACK");
    awaitLog("t() bulk_change done", "t() rollback done");
    assertThat(ask(ROWS)).isEqualTo("100");

    run("BEGIN", load("t", 6000), join("t"), "COMMIT");
    assertThat(explain(join("t"))).isEmpty();
    assertThat(log()).hasSize(3);
  }

  @Test
  void twoTransactionsInOppositeOrderDoNotDeadlock() throws SQLException {
    create(Engine.POSTGRESQL, table("t"), table("u"));
    open(WayIn.PREFIX, "analyze_in_transaction: true");
    Connection other = keep(governed.connect());

    run("BEGIN", load("t", 6000), join("t"));
    Sql.run(other, "BEGIN", load("u", 6000), join("u"));
    run(load("u", 6000), join("u"), "COMMIT");
    Sql.run(other, load("t", 6000), join("t"), "COMMIT");

    assertThat(log()).anyMatch(entry -> entry.startsWith("u() ") && entry.endsWith(" skipped"));
    assertThat(ask("SELECT count(*) FROM t UNION ALL SELECT count(*) FROM u"))
        .isEqualTo("12000,12000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"5", "-1"})
  void anAnalyzeThatTakesTooLongLeavesTheTransactionUsable(String prepareThreshold)
      throws SQLException {
    create(
        Engine.POSTGRESQL,
        "CREATE FUNCTION slow(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(current_setting('t.pause')::int); RETURN $1; END $$");
    Properties driver = new Properties();
    driver.setProperty("prepareThreshold", prepareThreshold);
    governed =
        keep(WayIn.PREFIX.open(db, "statistics: {analyze_wait_ms: 1500}", driver, pool -> {}));
    connection = keep(governed.connect());
    run(
        "BEGIN",
        "SET t.pause = 0",
        table("t"),
        load("t", 1000),
        "CREATE INDEX ON t (slow(a))",
        "SET t.pause = 600");

    assertThat(Sql.column(connection, join("t"))).containsExactly("1000");
    run("SET t.pause = 0", "COMMIT");
    assertThat(log()).contains("t() never_analyzed failed");
    assertThat(ask("SELECT count(*) FROM t")).isEqualTo("1000");
  }

  private void createPartitioned() throws SQLException {
    create(
        Engine.POSTGRESQL,
        "CREATE TABLE p (a int, b int, c int) PARTITION BY RANGE (a)",
        "CREATE TABLE low PARTITION OF p FOR VALUES FROM (0) TO (9000)",
        load("p", 10),
        "ANALYZE p");
  }
}
