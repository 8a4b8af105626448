package dev.jdbcgovernor.analyzing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.ServerVersions;
import dev.jdbcgovernor.testing.StaleStatistics;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The many ways in which applications load tables and set their pools up. */
@ServerVersions
class EverydayLoadsTest extends AnalyzeFixture {
  private static final String KEYED = "CREATE TABLE t (a int PRIMARY KEY, b int, c int)";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          POSTGRESQL | INSERT INTO t SELECT g, g, g FROM generate_series(1, 6000) g ON CONFLICT (a) DO UPDATE SET b = 0
          POSTGRESQL | MERGE INTO t USING generate_series(1, 6000) g ON a = g WHEN MATCHED THEN UPDATE SET b = 0 WHEN NOT MATCHED THEN INSERT VALUES (g, g, g)
          MARIADB    | REPLACE INTO t SELECT seq, seq, seq FROM seq_1_to_6000
          H2         | MERGE INTO t KEY (a) SELECT x, x, x FROM system_range(1, 6000)
          """)
  void anUpsertCountsInAPoolOfOneThatDoesNotAutoCommit(Engine engine, String upsert)
      throws SQLException {
    create(engine, KEYED);
    if (engine.isPostgres() && upsert.startsWith("MERGE")) {
      assumePostgres(15);
    }
    String rules = "statistics: {mariadb_persistent: true, " + PATIENT + "}";
    governed =
        keep(
            WayIn.WRAPPED_POOL.open(
                db,
                rules,
                new Properties(),
                pool -> {
                  pool.setMaximumPoolSize(1);
                  pool.setAutoCommit(false);
                }));
    connection = keep(governed.connect());
    for (int round = 0; round < 2; round++) {
      run(upsert);
      connection.commit();
      run(join("t"));
    }

    assertThat(log()).last().isEqualTo("t() bulk_change done");
  }

  @ParameterizedTest
  @EnumSource(StaleStatistics.class)
  void aScriptsSetUpAndLoadMayComeAsOneString(StaleStatistics script) throws SQLException {
    create(Engine.POSTGRESQL);
    open(WayIn.PREFIX, db, script.rules(false).replace("{", "{" + PATIENT + ", "));
    String query = script.section("query").get(0);

    run(
        String.join("\n", script.section("setup")),
        String.join("\n", script.section("load")),
        query);

    assertThat(Sql.column(connection, "EXPLAIN " + query))
        .noneMatch(line -> line.contains("Nested Loop") || line.contains("RunTime Analyze"));
  }

  @Test
  void aRefreshOfAMaterializedViewIsABulkChange() throws SQLException {
    create(Engine.POSTGRESQL, table("t"), "CREATE MATERIALIZED VIEW m AS TABLE t", "ANALYZE m");
    db.execute(load("t", 2000));
    open(WayIn.PREFIX, "");

    run("REFRESH MATERIALIZED VIEW m", join("m"));

    assertThat(log()).first().isEqualTo("m() bulk_change done");
  }

  @Test
  void aWorkQueueThatIsAlwaysEmptyIsNeverAnalyzed() throws SQLException {
    create(Engine.POSTGRESQL, table("t"));
    open(WayIn.PREFIX, "");
    for (int i = 0; i < 20; i++) {
      run("BEGIN", load("t", 30), "DELETE FROM t", "COMMIT", join("t"));
    }

    assertThat(log()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWarningFromAnIndexExpressionIsNoRefusal(boolean throughFunction) throws SQLException {
    create(
        Engine.POSTGRESQL,
        table("t"),
        "CREATE FUNCTION noisy(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RAISE WARNING ''noise''; RETURN $1; END'",
        load("t", 1000),
        "CREATE INDEX ON t (noisy(a))");
    TestDatabase user = throughFunction ? db.asNewUser() : db;
    StaleStatistics.installFunction(db, user.user());
    open(WayIn.PREFIX, user, "statistics: {analyze_function: governor_analyze, " + PATIENT + "}");

    run(join("t"));

    assertThat(log()).containsExactly("t() never_analyzed done");
  }

  @Test
  void aReadOnlyUserGetsItsAnswersAndOneReport() throws SQLException {
    create(Engine.POSTGRESQL, table("t"), load("t", 100));
    TestDatabase reader = db.asNewUser();
    try (Connection admin = db.connectAsAdmin()) {
      Sql.run(admin, "ALTER ROLE " + reader.user() + " SET default_transaction_read_only = on");
    }
    open(WayIn.WRAPPED_POOL, reader, "statistics: {" + PATIENT + "}");
    connection.setAutoCommit(false);

    for (int i = 0; i < 3; i++) {
      assertThat(Sql.column(connection, join("t"))).containsExactly("100");
    }
    assertThat(log()).containsExactly("t() never_analyzed not_permitted");
  }
}
