package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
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
      pg | select id, read, update, delete from a |
      pg | select delete from a |
      pg | select id from a where delete and id = 1 |
      pg | select id from a order by delete desc |
      pg | select count(*) delete from a |
      pg | select case when x then delete else update end from a |
      pg | select * from update u join delete d using (id) |
      pg | select * from f() as (update int, delete bool) |
      pg | insert into a (x) select delete from b returning update as u |
      pg | update a set read = true where id = 1 and delete is null | true
      pg | update a set x = delete from b where a.id = b.id | true
      pg | delete from a where (update or delete) | true
      pg | update a set delete = update | false
      pg | with delete as (select update from b where x) delete from a | false
      pg | with d as not materialized (with s as (select 1) delete from a) select 1 | false
      pg | with recursive r as (select 1 update) search depth first by update set o delete from a | false
      pg | with s as (select 1) merge into a using s on true when matched then delete returning * |
      pg | copy (delete from a returning *) to stdout | false
      h2 | select update, delete from a order by delete desc |
      h2 | select * from final table (update a set x = delete) | false
      mariadb | begin not atomic if x then delete from a; end if; end | false
      standard | select id, update, delete from a where delete and x order by update desc |
      standard | select case when x then delete else update end from a |
      standard | update a set x = delete from b where (delete is null) | true
      standard | select a delete from t |
      standard | select id, lower(t.name) delete from t |
      standard | select count(*) delete from t |
      standard | select 1 update from t |
      standard | select * from t fetch first 1 rows only for update with rs use and keep update locks |
      standard | delete top (100) from a | false
      standard | begin select 1 delete from b; end | false
      """)
  void isTheStatementsOwn(String dialect, String sql, Boolean expected) {
    assertThat(Facts.single(Facts.dialect(dialect), sql).hasWhere()).isEqualTo(expected);
  }

  @Test
  void columnsNamedLikeVerbsAreParsedAsColumns() {
    StatementFacts facts =
        Facts.postgres("select update, delete from a where insert order by delete desc");

    assertThat(facts.parsed()).isTrue();
    assertThat(Facts.names(facts.readTables())).containsExactly("a");
    assertThat(facts.writeTables()).isEmpty();
  }
}
