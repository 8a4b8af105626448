package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HasWhereTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      pg | delete from a | false
      pg | DELETE FROM a WHERE id = 1 | true
      pg | update a set x = 1 | false
      pg | update only a set x = 'where' returning * | false
      pg | update a set x = 1 -- where id = 1 | false
      pg | update a set x = (select max(x) from b where b.id = a.id) | false
      pg | update a set x = (select 1) where id in (select id from b) | true
      pg | update a set x = b.where from b | false
      pg | update a set "where" = 1 | false
      pg | delete from a where current of c | true
      pg | update a set x = 1 returning id as where | false
      pg | delete from a using b | false
      pg | with old as (select id from b where x < 1) delete from a | false
      pg | with gone as (delete from a returning *) select * from gone where x = 1 | false
      pg | with gone as (delete from a where x = 1 returning *) update b set x = 1 | false
      pg | with gone as (delete from a where x = 1 returning *) select * from gone | true
      pg | explain analyze delete from a | false
      pg | explain delete from a |
      pg | select * from a for update |
      pg | select * from a for no key update nowait |
      pg | insert into a values (1) on conflict (id) do update set x = 1 |
      pg | merge into a using b on a.id = b.id when matched then delete returning * |
      pg | merge into a using b on a.id = b.id when matched then update set x = 1 |
      pg | create table c (id int references a on delete cascade on update cascade) |
      pg | create trigger t after update of x or delete on a execute function f() |
      pg | grant update, delete on a to ann |
      pg | truncate a |
      mariadb | delete from a limit 10 | false
      mariadb | delete a from a join b on a.id = b.id | false
      mariadb | update a set x = 1 /*! where id = 1 */ | true
      mariadb | insert into a values (1) on duplicate key update x = 1 |
      h2 | select * from old table (delete from a) | false
      h2 | update a set set set | false
      """)
  void isTheStatementsOwn(String dialect, String sql, Boolean expected) {
    assertThat(Facts.single(Facts.dialect(dialect), sql).hasWhere()).isEqualTo(expected);
  }
}
