package dev.jdbcgovernor.analyzing;

import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.WayIn;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the rules say under {@code tables}, and where ANALYZE runs only if they ask for it. */
class TableSettingsTest extends AnalyzeFixture {
  private void openWith(String tables) throws SQLException {
    open(WayIn.PREFIX, db, "{statistics: {" + PATIENT + "}, tables: {" + tables + "}}");
  }

  @Test
  void aTableThatIsTurnedOffIsAnalyzedOnlyOnRequest() throws SQLException {
    create(POSTGRESQL, table("t"), table("u"));
    openWith("'*': {analyze: false}, u: {analyze: true}");
    run("CREATE TEMP TABLE scratch (a int, b int, c int)", load("scratch", 6000));
    run(load("t", 6000), load("u", 6000));

    assertThat(explain("SELECT * FROM t, u, scratch")).isSubsetOf("public.u");
    run("ANALYZE (PREDICATE) t");

    assertThat(log()).containsExactly("u() never_analyzed done", "t() manual done");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          analyze_bulk_rows: 30                          | bulk_change
          analyze_threshold: 10, analyze_scale_factor: 0 | changes
          """)
  void aTableHasThresholdsOfItsOwn(String settings, String reason) throws SQLException {
    create(
        POSTGRESQL,
        table("t"),
        table("u"),
        load("t", 1000),
        load("u", 1000),
        "SELECT pg_stat_force_next_flush()",
        "ANALYZE t, u");
    openWith("t: {" + settings + "}");

    run(load("t", 30), load("u", 30), "EXPLAIN SELECT * FROM t, u");

    assertThat(log()).containsExactly("t() " + reason + " done");
  }

  /** The test's own database is made to answer as the relative does. */
  @ParameterizedTest
  @CsvSource({
    "version, PostgreSQL 15.2-YB-2025.1.0.0-b0 on x86_64-pc-linux-gnu",
    "version, CockroachDB CCL v24.3.0 (x86_64-pc-linux-gnu)",
    "hg_version, Hologres 3.0.1"
  })
  void aRelativeOfPostgresGetsNoRunUnlessAsked(String function, String answer) throws SQLException {
    create(POSTGRESQL, table("t"), table("asked"));
    runAsAdmin(
        "ALTER FUNCTION pg_catalog.version() RENAME TO real_version",
        "CREATE FUNCTION pg_catalog.version() RETURNS text LANGUAGE sql AS 'SELECT real_version()'",
        "CREATE OR REPLACE FUNCTION pg_catalog.%s() RETURNS text LANGUAGE sql AS $$ SELECT '%s' $$"
            .formatted(function, answer));
    openWith("asked: {analyze: true}");

    run(load("t", 6000), load("asked", 6000), "EXPLAIN SELECT * FROM t, asked");

    assertThat(log()).containsExactly("asked() never_analyzed done");
  }
}
