package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionUseTest {
  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      pg | select currval, identity, row_count, 'lastval()' from a where tags @> ? and t @@ ? |
      pg | select pg_catalog.current_setting('a.b') | READS_STATE
      pg | select * from "pg_stat_activity" | READS_STATE
      pg | select * from pg_temp.a | READS_STATE
      pg | select "lastval"() | READS_LAST_VALUE
      pg | insert into a values (nextval('s')), (3) | DRAWS_VALUE
      pg | select set_config('a.b', 'c', false) | SETS_STATE
      pg | explain analyze select setseed(0.5) | SETS_STATE
      mariadb | select * from a where x = @x | READS_STATE
      mariadb | select @@session.time_zone | READS_STATE
      mariadb | select x from a into outfile 'f' | READS_STATE
      mariadb | select @x := 1 | SETS_STATE
      mariadb | select @`x y` := 1 | SETS_STATE
      mariadb | select x into @x from a | SETS_STATE
      mariadb | select last_insert_id() | READS_LAST_VALUE
      mariadb | select found_rows() | READS_LAST_COUNT
      mariadb | select @@identity | READS_LAST_VALUE
      mariadb | select previous value for s | READS_LAST_VALUE
      h2 | select next value for s | DRAWS_VALUE
      h2 | select s.currval | READS_LAST_VALUE
      h2 | select * from a where x = @x | READS_STATE
      h2 | select set(@x, 1) | SETS_STATE
      """)
  void isFoundInTheText(String dialect, String sql, SessionUse use) {
    assertThat(Facts.single(Facts.dialect(dialect), sql).sessionUses())
        .containsExactly(use == null ? new SessionUse[0] : new SessionUse[] {use});
  }
}
