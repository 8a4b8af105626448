package dev.jdbcgovernor.analyzing;

import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.EngineSource;
import dev.jdbcgovernor.testing.ServerVersions;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where MySQL differs from MariaDB: histograms, roles and collations. */
@ServerVersions
class MySqlTest extends AnalyzeFixture {
  private static final String TABLE =
      "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, a int, `b``` int, c int, doc json, place point)";
  private static final String LOAD =
      "INSERT INTO t (a, `b```, c) WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 80)"
          + " SELECT x.i, y.i, 0 FROM n x, n y";
  private static final String JOIN =
      "SELECT count(*) FROM t x JOIN t y ON x.id = y.id WHERE x.a = 1";

  private String histograms() throws SQLException {
    return ask(
        "SELECT column_name FROM information_schema.column_statistics WHERE schema_name = DATABASE() ORDER BY 1");
  }

  private List<Map<String, String>> binaryLogs() throws SQLException {
    return Sql.rows(keep(db.connectAsAdmin()), "SHOW BINARY LOGS");
  }

  @Test
  void aLoadGetsHistogramsOnEveryColumnThatCanHaveOne() throws Exception {
    create(MYSQL, TABLE);
    open(WayIn.WRAPPED_POOL, "mysql_histograms: true");

    run(LOAD, JOIN);

    assertThat(histograms()).isEqualTo("a,b`,c");
    assertThat(log()).singleElement().asString().endsWith(" done");
    run("EXPLAIN " + JOIN);
    assertThat(log()).hasSize(1);
  }

  @Test
  void nothingRunsUnlessItIsTurnedOn() throws SQLException {
    create(MYSQL, TABLE);
    open(WayIn.WRAPPED_POOL, "mariadb_persistent: true");

    run(LOAD, JOIN, "EXPLAIN " + JOIN);

    assertThat(log()).isEmpty();
    assertThat(histograms()).isEmpty();
  }

  @Test
  void predicateColumnsGetHistogramsThatStayOutOfTheBinaryLog() throws SQLException {
    create(MYSQL, TABLE, LOAD);
    open(WayIn.PREFIX, "");
    List<Map<String, String>> before = binaryLogs();

    run("SELECT c FROM t WHERE a = 1 AND `b``` = 2", "ANALYZE (PREDICATE) t");

    assertThat(log()).containsExactly("t(id,a,b`) manual done");
    assertThat(histograms()).isEqualTo("a,b`");
    assertThat(binaryLogs()).isEqualTo(before);
    db.execute("ANALYZE TABLE t UPDATE HISTOGRAM ON c");
    assertThat(binaryLogs()).isNotEqualTo(before);
  }

  @Test
  void aTableOfOnlyAKeyIsAnalyzedWithoutHistograms() throws SQLException {
    create(MYSQL, "CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
    open(WayIn.PREFIX, "");

    run("ANALYZE (PREDICATE) t");

    assertThat(log()).containsExactly("t() manual done");
  }

  @Test
  void aLockedTableIsSkipped() throws SQLException {
    create(MYSQL, TABLE, LOAD);
    open(WayIn.PREFIX, "");
    Connection locker = keep(db.connect());
    Sql.run(locker, "LOCK TABLES t WRITE");

    run("ANALYZE (PREDICATE) t");

    assertThat(log()).containsExactly("t() manual skipped");
  }

  @Test
  void aUserWhoMayOnlyReadIsNotPermitted() throws SQLException {
    create(MYSQL, TABLE, LOAD);
    TestDatabase reader = db.asNewUser();
    runAsAdmin("REVOKE INSERT ON t FROM " + reader.user());
    open(WayIn.PREFIX, reader, "queues: {}");

    run("ANALYZE (PREDICATE) t");

    assertThat(log()).containsExactly("t() manual not_permitted");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sql_mode = ''", "sql_mode = 'ANSI_QUOTES'", "sql_quote_show_create = 0"})
  void aViewQueryHasTheRightsOfTheSessionsRoles(String quoting) throws SQLException {
    create(MYSQL);
    TestDatabase guest = db.asNewUser();
    String first = db.name() + "_first";
    String second = "`" + db.name() + ",@``\"`";
    runAsAdmin(
        "CREATE TABLE one AS SELECT 1 AS a",
        "CREATE TABLE two AS SELECT 2 AS b",
        "CREATE ROLE " + first + ", " + second,
        "GRANT SELECT ON one TO " + first,
        "GRANT SELECT ON two TO " + second,
        "GRANT " + first + ", " + second + " TO " + guest.user());
    open(WayIn.PREFIX, guest, "queues: {}");
    String query =
        "SELECT a + b + (SELECT count(*) FROM governor.analyze_log WHERE changes < 0) FROM one, two";

    run("SET " + quoting, "SET ROLE ALL");
    assertThat(Sql.column(connection, query)).containsExactly("3");

    run("SET ROLE " + first);
    assertThatThrownBy(() -> run(query)).hasMessageContaining("denied").hasMessageContaining("two");
  }

  @ParameterizedTest
  @EngineSource({MARIADB, MYSQL})
  void aViewJoinsATableOfAnyCollation(Engine engine) throws SQLException {
    create(engine, "CREATE TABLE t (a int)");
    open(WayIn.PREFIX, "");
    run("SELECT 1 FROM t WHERE a = 1");

    for (String collation :
        List.of(
            "utf8mb4_unicode_ci",
            "utf8mb4_general_ci",
            "utf8mb4_bin",
            "utf8mb3_general_ci",
            "latin1_swedish_ci")) {
      db.execute(
          "CREATE TABLE %1$s (name varchar(20) COLLATE %1$s)".formatted(collation),
          "INSERT INTO " + collation + " VALUES ('a')");
      String query =
          "SELECT DISTINCT column_name FROM governor.predicate_columns JOIN %s ON name = column_name";
      assertThat(Sql.column(connection, query.formatted(collation)))
          .as(collation)
          .containsExactly("a");
    }
  }
}
