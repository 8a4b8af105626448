package dev.jdbcgovernor.analyzing;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.ServerVersions;
import dev.jdbcgovernor.testing.StaleStatistics;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changes that spoil a plan, and that neither one commit's size nor autovacuum would show. */
@ServerVersions
class MissedLoadsTest extends AnalyzeFixture {
  private static final String NEW_TENANT = "SELECT * FROM t WHERE c = 99";

  private void createTenants(String... more) throws SQLException {
    create(
        POSTGRESQL,
        table("t"),
        "INSERT INTO t SELECT g, g % 10, g % 10 FROM generate_series(1, 70000) g",
        "SELECT pg_stat_force_next_flush()",
        "ANALYZE t");
    db.execute(more);
  }

  private static String newTenant(int rows) {
    return "INSERT INTO t SELECT -g, 99, 99 FROM generate_series(1, " + rows + ") g";
  }

  @ParameterizedTest
  @CsvSource({"1000, 1", "100, 1", "20, 0"})
  void theCommitsOfAnImportAddUpAndThoseOfOrdinaryTransactionsDoNot(int rowsPerCommit, int runs)
      throws SQLException {
    createTenants();
    open(WayIn.WRAPPED_POOL, "");
    for (int rows = 0; rows < 5000; rows += rowsPerCommit) {
      run(newTenant(rowsPerCommit));
    }

    run(join("t"));

    assertThat(log()).hasSize(runs).allMatch("t() bulk_change done"::equals);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CREATE INDEX ON t ((b + c))            | b + c = 2       | true  | false
          CREATE INDEX ON t ((b + c))            | b + c = 2       | false | true
          CREATE STATISTICS s ON b, c FROM t     | b = 1 AND c = 1 | false | false
          """)
  void aNewIndexOrStatisticsObjectMakesItsTableDue(
      String ddl, String filter, boolean throughGovernor, boolean asAnotherRole) throws Exception {
    createTenants();
    TestDatabase user = asAnotherRole ? db.asNewUser() : db;
    StaleStatistics.installFunction(db, user.user());
    open(WayIn.PREFIX, user, "statistics: {analyze_function: governor_analyze, " + PATIENT + "}");

    if (throughGovernor) {
      run(ddl);
    } else {
      assertThat(explain(join("t"))).isEmpty();
      db.execute(ddl);
    }

    awaitDone("t() no_statistics done");
    assertThat(estimate("SELECT * FROM t WHERE " + filter)).isGreaterThan(5000);
    assertThat(explain(join("t"))).isEmpty();
  }

  @Test
  void soDoesOneFromBeforeTheApplicationStarted() throws SQLException {
    createTenants("CREATE STATISTICS s ON b, c FROM t");
    assumePostgres(15);
    open(WayIn.PREFIX, "analyze_predicate_column_threshold: 1");

    run(join("t"));

    assertThat(log()).containsExactly("t(a,b,c) no_statistics done");
  }

  @Test
  void aQueryThatTurnsSlowHasItsChangedTablesAnalyzed() throws Exception {
    createTenants(
        table("unchanged"),
        load("unchanged", 100),
        "SELECT pg_stat_force_next_flush()",
        "ANALYZE unchanged",
        "CREATE INDEX ON t (a)");
    open(WayIn.PREFIX, "");
    String query =
        "SELECT pg_sleep(%s) FROM t JOIN unchanged u ON u.a = t.a WHERE t.a = 1 AND t.c = 1";
    for (int i = 0; i < 20; i++) {
      run(query.formatted(0));
    }
    run(newTenant(4000));

    run(query.formatted(1), query.formatted(0));

    assertThat(log()).containsExactly("t() slow_query done");
    assertThat(estimate(NEW_TENANT)).isGreaterThan(2000);
  }

  @Test
  void aVirtualColumnIsAnalyzedThroughItsBaseColumns() throws SQLException {
    create(POSTGRESQL);
    assumePostgres(18);
    db.execute(
        table("t"),
        "ALTER TABLE t ADD tenant int GENERATED ALWAYS AS (c) VIRTUAL",
        "INSERT INTO t SELECT g, 1, 1 FROM generate_series(1, 1000) g",
        "ANALYZE t");
    open(WayIn.PREFIX, "analyze_predicate_column_threshold: 1");

    run(newTenant(6000), join("t") + " WHERE x.tenant = 99");

    assertThat(log()).containsExactly("t(a,c) bulk_change done");
    assertThat(estimate("SELECT * FROM t WHERE tenant = 99")).isEqualTo(6000);
  }

  @Test
  void rowsThatH2ShowsBeforeTheirCommitCountOnce() throws SQLException {
    create(H2, "CREATE TABLE t (a int)");
    open(WayIn.PREFIX, "");
    run("EXPLAIN " + join("t"));
    connection.setAutoCommit(false);

    // An EXPLAIN reads the counters.
    run("INSERT INTO t SELECT x FROM system_range(1, 6000)", "EXPLAIN " + join("t"));
    connection.commit();
    run("EXPLAIN " + join("t"));

    assertThat(
            Sql.column(
                connection,
                "SELECT changes FROM governor.analyze_log WHERE lower(table_name) LIKE '"
                    + db.name()
                    + ".%'"))
        .containsExactly("6000");
  }
}
