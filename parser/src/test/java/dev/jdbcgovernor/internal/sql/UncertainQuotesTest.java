package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Text is shown only as far as the lexer is sure where its strings and comments end. */
class UncertainQuotesTest {
  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      standard | select a from t where x = 1 and n = 'O\\'Brien' and p = 'hunter2' | select a from t where x = ? and n = ? ...
      standard | select 'a', b, 'O\\' hunter2 -- ' | select ?, b, ? ...
      standard | select a, "O\\" hunter2 -- " | select a, ...
      standard | select E'a\\', ' hunter2 -- ' | select ? ...
      standard | select a /* b /* c */ hunter2 */ from t | select a ...
      standard | /* b /* c */ hunter2 */ select 1 | ...
      standard | insert into t values (1, 'a'), (2, 'O\\'), hunter2 -- ') | insert into t values (?, ?), ...
      mariadb | select a /* b /* c */ hunter2 */ from t | select a ...
      mariadb | select a from t where n = "O"Brien" and p = "hunter2" | select a from t where n = ? ...
      pg | select "a" from t where n = 'open and p = ' hunter2 ' | select "a" from t where n = ? ...
      pg | select a from t where n = 'O'Brien and D'Arcy' | select a from t where n = ? ...
      pg | select 'the dogs' hunter2 cats' toys' | select ? ...
      pg | select 'a\\' hunter2 \\' b' | select ? ...
      pg | select a from t where p = hunter2' | select a from t where p = ...
      pg | select a, "b from t where p = 'hunter2' and "c" = 1 | select a, ...
      pg | select $$a$$ hunter2 $$ | select ? ...
      h2 | commit; select 'a; select ' hunter2 '; commit | commit; select ? ...
      h2 | select 'a'; hunter2 ' | select ? ...
      """)
  void textEndsWhereTheDoubtBegins(String dialect, String sql, String shown) {
    assertThat(Facts.of(Facts.dialect(dialect), sql).normalized()).isEqualTo(shown);
  }

  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      standard | select 'it''s', 'a\\b', 'c\\\\', q'[d\\']' /* e */ from t
      pg | select 'a\\', E'b\\'c', date'2020-01-01', x'0F' /* d /* e */ f */ from t
      pg | select 'a', U&'b', "c"d, count(*)/2 from t
      mariadb | /* route='/api/*' */ select 'O\\'Brien', _utf8'a' /*! , 1 */ from t
      """)
  void certainTextIsShownWhole(String dialect, String sql) {
    assertThat(Facts.of(Facts.dialect(dialect), sql).normalized()).endsWith("from t");
  }

  @Test
  void theDigestAndTheTablesComeFromTheWholeText() {
    FactsCache cache = new FactsCache(Dialect.STANDARD);
    String sql = "select a from t where b like ? escape '%s' and c in (select c from u)";
    SqlFacts certain = cache.of(sql.formatted("!"));
    SqlFacts uncertain = cache.of(sql.formatted("\\"));

    assertThat(certain.normalized()).endsWith("from u)");
    assertThat(uncertain.normalized()).endsWith("escape ? ...");
    assertThat(uncertain.digest()).isEqualTo(certain.digest());
    assertThat(Facts.names(uncertain.statements().get(0).readTables())).containsExactly("t", "u");
  }
}
