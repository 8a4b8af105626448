package dev.jdbcgovernor.analyzing;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.EngineSource;
import dev.jdbcgovernor.testing.ServerVersions;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An ANALYZE of a small table makes the server scan it, also while the next load fills it. */
@ServerVersions
class SmallTablesTest extends AnalyzeFixture {
  private static final String PEOPLE =
      "CREATE TABLE people (a int PRIMARY KEY, b int, c int) WITH (autovacuum_enabled = false)";
  private static final String ORDERS =
      "CREATE TABLE orders (person int REFERENCES people) WITH (autovacuum_enabled = false)";

  @ParameterizedTest
  @CsvSource({"0, false", "60, false", "400, false", "0, true", "60, true"})
  void theForeignKeyChecksOfTheNextLoadUseTheIndex(int rows, boolean truncated)
      throws SQLException {
    create(POSTGRESQL, PEOPLE, ORDERS);
    open(WayIn.PREFIX, "");
    if (truncated) {
      run(load("people", 6000), join("people"), "TRUNCATE people, orders");
    }
    run(load("people", rows));

    assertThat(explain(join("people"))).isEmpty();
    assertThat(rowsScannedByALoad()).isZero();
  }

  @Test
  void soDoThoseInTheTransactionThatCreatedIt() throws SQLException {
    create(POSTGRESQL);
    open(WayIn.PREFIX, "");
    run("BEGIN", PEOPLE, ORDERS, load("people", 60), join("people"));

    assertThat(log()).isEmpty();
    assertThat(rowsScannedByALoad()).isZero();
  }

  @ParameterizedTest
  @EngineSource({POSTGRESQL, MARIADB, H2})
  void aTableIsAnalyzedOnceItHasAsManyRowsAsTheThreshold(Engine engine) throws Exception {
    create(engine, "CREATE TABLE t (a int)", "INSERT INTO t VALUES (1), (2), (3), (4)");
    open(WayIn.WRAPPED_POOL, "analyze_threshold: 5, mariadb_persistent: true");
    run("EXPLAIN " + join("t"));
    assertThat(log()).isEmpty();

    run("INSERT INTO t VALUES (5)");

    awaitLog("t() never_analyzed done");
  }

  @Test
  void aTableThatIsEmptiedKeepsItsStatistics() throws SQLException {
    create(POSTGRESQL, table("t"));
    open(WayIn.PREFIX, "");
    run(load("t", 6000), join("t"), "DELETE FROM t");

    assertThat(explain(join("t"))).isEmpty();
    assertThat(estimate("TABLE t")).isEqualTo(6000);
  }

  @Test
  void aJoinWaitsOnceASmallTableHasBeenFilled() throws SQLException {
    create(POSTGRESQL, PEOPLE, load("people", 300));
    open(WayIn.PREFIX, "");

    run(join("people"), "INSERT INTO people SELECT generate_series(301, 1500)", join("people"));

    assertThat(log()).containsExactly("people() never_analyzed done");
  }

  @ParameterizedTest
  @CsvSource({"10, 0", "6000, 1"})
  void rowsThatTheUserCannotSeeAreJudgedByTheirPages(int rows, int runs) throws SQLException {
    create(
        POSTGRESQL,
        table("t"),
        load("t", rows),
        "ALTER TABLE t ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY");
    open(WayIn.PREFIX, "");

    assertThat(explain(join("t"))).hasSize(runs);
  }

  private long rowsScannedByALoad() throws SQLException {
    String scanned = "SELECT pg_stat_get_xact_tuples_returned('people'::regclass)";
    run("BEGIN");
    long before = Long.parseLong(Sql.column(connection, scanned).get(0));
    for (int id = 10_000; id < 10_020; id++) {
      run("INSERT INTO people VALUES (" + id + ")", "INSERT INTO orders VALUES (" + id + ")");
    }
    return Long.parseLong(Sql.column(connection, scanned).get(0)) - before;
  }
}
