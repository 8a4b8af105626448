package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      pg | ;; begin; select ';' from a; end; | BEGIN,SELECT,COMMIT
      pg | create function f() returns int as $x$ begin; $$; end $x$ language sql; table a | CREATE FUNCTION,SELECT
      pg | create procedure p() begin atomic select case when true then 1 end; delete from a; end; commit | CREATE PROCEDURE,COMMIT
      pg | create rule r as on insert to a do (delete from b; delete from c); commit | CREATE RULE,COMMIT
      pg | create trigger t before update on a for each row execute function f(); begin; end | CREATE TRIGGER,BEGIN,COMMIT
      mariadb | create procedure p() begin if x then begin do 1; end; end if; case when x then do 2; end case; end; commit | CREATE PROCEDURE,COMMIT
      mariadb | create trigger t before insert on a for each row if x then set y = 1; elseif z then set y = 2; end if; commit | CREATE TRIGGER,COMMIT
      mariadb | create function if not exists f() returns int return if(x, 1, 2); commit | CREATE FUNCTION,COMMIT
      mariadb | begin not atomic l: loop leave l; end loop; end; begin; commit | DO,BEGIN,COMMIT
      standard | begin delete from a; commit; end; | DO
      """)
  void splitsOutsideRoutineBodies(String dialect, String sql, String tags) {
    assertThat(Facts.of(Facts.dialect(dialect), sql).statements())
        .map(StatementFacts::commandTag)
        .containsExactly(tags.split(","));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \n", ";", "-- nothing", "/* never closed"})
  void blankTextHasNoStatement(String sql) {
    assertThat(Facts.of(Dialect.POSTGRESQL, sql).statements()).isEmpty();
  }

  @Test
  void aGovernorCommandIsOneStatement() {
    StatementFacts facts = Facts.postgres("/* why */ governor explain select 1 from a; select 2");

    assertThat(facts.commandTag()).isEqualTo("GOVERNOR").isNotIn(CommandTags.all());
    assertThat(facts.neverQueues()).isTrue();
    assertThat(facts.readTables()).isEmpty();
  }

  @Test
  void governorExplainGivesTheRestOfTheText() {
    assertThat(GovernorCommand.explained("-- why\nGovernor\tEXPLAIN /* c */ select 1", Dialect.H2))
        .isEqualTo("/* c */ select 1");
    assertThat(GovernorCommand.explained("governor explained", Dialect.H2)).isNull();
    assertThat(GovernorCommand.explained("explain select 1", Dialect.H2)).isNull();
  }
}
