package dev.jdbcgovernor.analyzing;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.EngineSource;
import dev.jdbcgovernor.testing.ServerVersions;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** The statements, functions and views that show and steer what is recorded. */
@ServerVersions
class ByHandTest extends AnalyzeFixture {
  private static final String RECORDED = "pg_stat_get_predicate_columns('t'::regclass)";

  private void record(Engine engine, WayIn way) throws SQLException {
    create(engine, "CREATE TABLE t (a int, b int, c int)");
    open(way, "");
    run("SELECT count(*) FROM t WHERE a = 1 GROUP BY c, a");
  }

  private List<String> recorded() throws SQLException {
    return Sql.column(
        connection,
        "SELECT lower(column_name) FROM governor.predicate_columns WHERE lower(table_name) LIKE '"
            + db.name().toLowerCase(Locale.ROOT)
            + ".%' ORDER BY 1");
  }

  @ParameterizedTest
  @EngineSource({POSTGRESQL, PGBOUNCER, MARIADB, MYSQL, MYSQL_CONNECTOR, H2})
  void theViewsTakeAnySelectOnThePoolsOnlyConnection(Engine engine) throws SQLException {
    record(engine, WayIn.WRAPPED_POOL);
    String sql =
        """
        /* recorded */ WITH wanted AS (SELECT 1 AS one)
        SELECT p.uses AS kinds, last_use, (SELECT count(*) FROM GOVERNOR.ANALYZE_LOG WHERE changes < ?) AS runs
        FROM wanted, governor.predicate_columns p LEFT JOIN t ON t.a = 5
        WHERE lower(column_name) = ? AND lower(table_name) LIKE ?;""";
    try (PreparedStatement query = connection.prepareStatement(sql)) {
      query.setInt(1, 0);
      query.setString(2, "a");
      query.setString(3, db.name().toLowerCase(Locale.ROOT) + ".%");
      ResultSet row = query.executeQuery();

      assertThat(row.next()).isTrue();
      assertThat(row.getString("kinds")).isEqualTo("filter,group");
      assertThat(row.getObject("last_use", Instant.class))
          .isBetween(Instant.now().minusSeconds(600), Instant.now());
      assertThat(row.getLong("runs")).isZero();
      assertThat(row.next()).isFalse();
    }
  }

  @ParameterizedTest
  @EngineSource({POSTGRESQL, MARIADB, MYSQL, H2})
  void droppedAndRenamedTablesAndColumnsAreForgotten(Engine engine) throws SQLException {
    record(engine, WayIn.PREFIX);
    assertThat(recorded()).containsExactly("a", "c");
    run("ALTER TABLE t RENAME COLUMN c TO d");
    assertThat(recorded()).containsExactly("a");
    run("DROP TABLE t", "CREATE TABLE t (a int)");
    assertThat(recorded()).isEmpty();
    run("SELECT 1 FROM t ORDER BY a");
    assertThat(recorded()).containsExactly("a");
    db.execute("ALTER TABLE t RENAME TO u");
    assertThat(recorded()).isEmpty();
  }

  @Test
  void theFunctionsListAndClearAttributeNumbers() throws SQLException {
    record(POSTGRESQL, WayIn.PREFIX);

    assertThat(Sql.column(connection, "SELECT " + RECORDED)).containsExactly("1", "3");
    assertThat(Sql.column(connection, "SELECT attnum FROM " + RECORDED + " ORDER BY 1 DESC"))
        .containsExactly("3", "1");
    assertThat(
            Sql.column(
                connection,
                "select pa.attname, pr.attnum from pg_catalog."
                    + RECORDED
                    + " pr left join pg_attribute pa on pa.attrelid='t'::regclass and pa.attnum=pr.attnum order by 2"))
        .containsExactly("a", "c");
    run("SELECT * FROM pg_catalog.pg_stat_delete_predicate_columns('public.t'::regclass)");
    assertThat(Sql.column(connection, "SELECT * FROM " + RECORDED)).isEmpty();
    run("SELECT count(*) FROM t WHERE a = 1 GROUP BY c, a");
    assertThat(recorded()).containsExactly("a", "c");
  }

  @Test
  void theListHasTheIndexedColumnsToo() throws SQLException {
    record(POSTGRESQL, WayIn.PREFIX);
    db.execute("CREATE INDEX ON t (b, a, (c + 1))", "CREATE TABLE unused (a int, b int UNIQUE)");

    assertThat(Sql.column(connection, "SELECT " + RECORDED)).containsExactly("1", "2", "3");
    assertThat(Sql.column(connection, "SELECT * FROM pg_stat_get_predicate_columns('unused')"))
        .containsExactly("2");
  }

  @Test
  void analyzePredicateTakesTheRecordedColumnsOrAll() throws SQLException {
    record(POSTGRESQL, WayIn.WRAPPED_POOL);
    run("ANALYZE (PREDICATE) t", "SELECT pg_stat_delete_predicate_columns('t')");
    try (PreparedStatement analyze = connection.prepareStatement("analyze(predicate) public.t")) {
      assertThat(analyze.executeUpdate()).isZero();
    }

    assertThat(log()).containsSubsequence("t(a,c) manual done", "t() manual done");
    assertThatThrownBy(() -> run("ANALYZE (PREDICATE) nothing")).hasMessageContaining("no table");
    run("CREATE VIEW v AS TABLE t");
    assertThatThrownBy(() -> run("ANALYZE (PREDICATE) v")).hasMessageContaining("no table");
  }

  @Test
  void aViewQueryHasNoMoreRightsThanItsAsker() throws SQLException {
    create(POSTGRESQL, table("open"), "CREATE SEQUENCE numbers");
    String guest = db.asNewUser().user();
    db.execute(
        table("secret"),
        "ALTER TABLE open ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY p ON open USING (current_setting('app.tenant', true) IS NULL)");
    Sql.run(keep(db.connectAsAdmin()), "GRANT " + guest + " TO " + db.user());
    open(WayIn.PREFIX, "");
    assertThatThrownBy(() -> run("SELECT nextval('numbers'), count(*) FROM governor.analyze_log"))
        .hasMessageContaining("read-only");
    assertThatThrownBy(() -> run("INSERT INTO open SELECT changes FROM governor.analyze_log"))
        .hasMessageContaining("can only be read");

    run("DO $$ BEGIN SET ROLE " + guest + "; END $$");

    assertThatThrownBy(() -> run("SELECT * FROM secret, governor.analyze_log"))
        .hasMessageContaining("permission denied");
    assertThatThrownBy(() -> run("SELECT * FROM open, governor.analyze_log"))
        .hasMessageContaining("row-level security");
  }

  @Test
  void theServersOwnObjectsOfThoseNamesWin() throws SQLException {
    record(POSTGRESQL, WayIn.PREFIX);
    run(
        "CREATE SCHEMA governor",
        "CREATE VIEW governor.analyze_log AS SELECT 'theirs'",
        "CREATE FUNCTION pg_stat_get_predicate_columns(regclass) RETURNS int LANGUAGE sql AS 'SELECT 42'");

    assertThat(Sql.column(connection, "SELECT * FROM governor.analyze_log"))
        .containsExactly("theirs");
    assertThat(Sql.column(connection, "SELECT " + RECORDED)).containsExactly("42");
  }
}
