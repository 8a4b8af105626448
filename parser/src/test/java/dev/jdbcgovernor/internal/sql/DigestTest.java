package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DigestTest {
  /** Users keep digests in their rules. If this fails, mend the code and not the value. */
  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      pg | SELECT id FROM orders WHERE status = 'paid' | 66d72fbef2ed1648ce49e4f05dbd8d58
      pg | select "A".x from "A" where y in (-1, 2) and z is not null order by 2 limit 5 | 9de395443f2ed9dcf3c000e66b183844
      mariadb | insert into `t` values (1, now()), (null, 2) /*!50001 returning x */ | 6df2acad64e79cc4d16bda5053972932
      pg | begin; commit | 6290b14c89c14a67be34b5de0240c7a2
      """)
  void neverChanges(String dialect, String sql, String digest) {
    assertThat(digest(dialect, sql)).isEqualTo(digest);
  }

  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      pg | select x from t where a=-1.5e3 | SELECT x /* c */ FROM T WHERE a = $1;
      pg | select f(true, null, date '2020-01-01', E'\\'', $$x$$, 'a' 'b') | select f(?, ?, {d '2020-01-01'}, ?, ?, ?)
      pg | select 1 from t where a in (1, null, -3) | select 1 from t where a in (?)
      pg | select 1 from t where (a, b) in ((1, 2::int), (3, 4::INT)) | select 1 from t where (a, b) in ((1, 2::int))
      pg | select 1 from t where a = any(array[1, 2]) | select 1 from t where a = any(array[3])
      pg | insert into t values (1, 2), (default, now()) returning a, b | insert into t values (3, 4) returning a, b
      pg | select a from t order by 7 = a, f(1) limit 1 | select a from t order by 8 = a, f(2) limit 2
      pg | set search_path = 'a' | set search_path = 'b'
      mariadb | select a from t order by a limit 1, 2 | select a from t order by a limit 3, 4
      mariadb | select "a", _utf8'b', x'0F', 0xFF | select ?, ?, ?, ?
      """)
  void ignoresValuesAndSpelling(String dialect, String one, String other) {
    assertThat(digest(dialect, one)).isEqualTo(digest(dialect, other));
  }

  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      pg | select a, b from t order by 1 | select a, b from t order by 2
      pg | select a, b from t group by a, 1 | select a, b from t group by a, 2
      pg | select distinct on (1) a, b from t | select distinct on (2) a, b from t
      pg | select "a" from t | select "A" from t
      pg | select 1 from t where a is null | select 1 from t where a is true
      pg | select 1 from t where a in (b, c) | select 1 from t where a in (b)
      pg | select 1 from t where a - 1 = 0 | select 1 from t where a + 1 = 0
      pg | select password, a from t | select password, b from t
      pg | insert into t values (1, 2) | insert into t values (1)
      mariadb | select a from t /*! where b */ | select a from t
      """)
  void tellsStructureApart(String dialect, String one, String other) {
    assertThat(digest(dialect, one)).isNotEqualTo(digest(dialect, other));
  }

  @Test
  void explainAnalyzeAlsoMatchesTheDigestOfItsStatement() {
    String inner = digest("pg", "select a from t");
    StatementFacts analyzed = Facts.postgres("explain analyze select a from t");

    assertThat(analyzed.matchingDigests()).containsExactlyInAnyOrder(analyzed.digest(), inner);
    assertThat(Facts.postgres("explain select a from t").matchingDigests()).doesNotContain(inner);
  }

  @Test
  void normalizedTextReadsAsSql() {
    assertThat(
            Facts.of(
                    Dialect.POSTGRESQL,
                    "SELECT count( * ),o.\"A\" FROM o -- c\nWHERE x IN (1,2) AND y='a'::text;COMMIT")
                .normalized())
        .isEqualTo("SELECT count(*), o.\"A\" FROM o WHERE x IN (?) AND y = ?::text; COMMIT");
  }

  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      pg | alter role u encrypted password 'hunter2'
      pg | select /* hunter2 */ $a$hunter2$a$, U&'hunter2', 'hunter2
      pg | select "hunter2
      pg | set application_name = 'hunter2'
      pg | set app.key = hunter2
      pg | select set_config('hunter2', 'hunter2', true)
      pg | governor explain create user u password "hunter2"
      h2 | create user u password "hunter2" admin
      h2 | set password hunter2
      mariadb | set password for u = password("hunter2")
      mariadb | grant all on a to u identified by 'it\\'s hunter2'
      standard | create user u identified by hunter2
      standard | create database link l connect to u identified by "hunter2"
      standard | frobnicate with password hunter2
      standard | select q'[it's hunter2]', array [x, 'hunter2'] from t
      """)
  void showsNoSecret(String dialect, String sql) {
    SqlFacts facts = Facts.of(Facts.dialect(dialect), sql);

    assertThat(facts.normalized()).doesNotContain("hunter2");
    assertThat(Facts.names(facts.statements().get(0).readTables())).doesNotContain("hunter2");
    assertThat(facts.digest()).isEqualTo(digest(dialect, sql.replace("hunter2", "other")));
  }

  private static String digest(String dialect, String sql) {
    return Facts.of(Facts.dialect(dialect), sql).digest();
  }
}
