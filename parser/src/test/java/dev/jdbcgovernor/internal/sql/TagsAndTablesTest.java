package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TagsAndTablesTest {
  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      pg | ((select 1 from a)) union table b | SELECT | a b |
      pg | with update as (select 1 from a) delete from b using update | DELETE | a | b
      pg | with a as (select * from a) select * from a | SELECT | a |
      pg | with a as (select 1) insert into a select * from a | INSERT | | a
      pg | select (with a as (select 1) select * from a), (select 1 from a) | SELECT | a |
      pg | with "A" as (select 1) select * from a | SELECT | a |
      pg | update only a set x = (select y from b) where current of c | UPDATE | b | a
      pg | delete from a using b join c on b.x = c.x, d | DELETE | b c d | a
      pg | insert into a overriding system value table b on conflict on constraint k do nothing | INSERT | b | a
      pg | insert into a values (1), ((select 2 from b)), (3) | INSERT | b | a
      pg | merge into a using b on true when matched then do nothing | MERGE | b | a
      pg | select x into temp table a from b limit (select 1 from c) | SELECT | b c | a
      pg | select from a tablesample system (1) for no key update of a skip locked | SELECT | a |
      pg | select 1 from {oj a left outer join b on true} where x like ? {escape '!'} | SELECT | a b |
      pg | select 1 from "a.b", 订单 | SELECT | a.b 订单 |
      pg | select top, value, key from start | SELECT | start |
      pg | {? = call f(?)} | CALL | |
      pg | copy a (x) to stdout | COPY | a |
      pg | truncate table only a, b * restart identity | TRUNCATE TABLE | | a b
      pg | lock a, only b in share mode | LOCK TABLE | a b |
      pg | create unlogged table if not exists a (like b) | CREATE TABLE | b | a
      pg | create table a (x int generated always as (1) stored) | CREATE TABLE | | a
      pg | create table a (x) as with w as (table b) table w with no data | CREATE TABLE AS | b | a
      pg | create or replace view a as select * from b with local check option | CREATE VIEW | b | a
      pg | create unique index concurrently i on only a (x) | CREATE INDEX | | a
      pg | alter table if exists a rename to b | ALTER TABLE | | a b
      pg | drop materialized view if exists a, b cascade | DROP MATERIALIZED VIEW | | a b
      pg | refresh materialized view concurrently a | REFRESH MATERIALIZED VIEW | | a
      pg | vacuum (analyze) a (x, y), b | VACUUM | | a b
      pg | declare c cursor with hold for select * from a | DECLARE CURSOR | a |
      pg | prepare p (int) as delete from a where x = $1 | PREPARE | | a
      pg | create user u | CREATE ROLE | |
      mariadb | select sql_no_cache 5--1 as 'x' from a force index (i) lock in share mode | SELECT | a |
      mariadb | select x from 2fa where y in (select 1 from dual) into @x | SELECT | 2fa |
      mariadb | /*!50001 select x */ from a /*M! , b */ /* , c */ | SELECT | a b |
      mariadb | update ignore a x join b on x.i = b.i set x.v = b.v | UPDATE | b | a
      mariadb | delete from x using a x join b on x.i = b.i | DELETE | b | a
      mariadb | delete a.*, b from a, b, c | DELETE | c | a b
      mariadb | replace a select * from b | REPLACE | b | a
      mariadb | load data local infile 'f' replace into table a | LOAD DATA | | a
      mariadb | create definer=`u`@`h` view a as select * from b | CREATE VIEW | b | a
      mariadb | create table a (x int) select x from b | CREATE TABLE AS | b | a
      mariadb | rename table a to b, c to d | RENAME TABLE | | a b c d
      mariadb | set @x = (select 1 from a) | SET | a |
      mariadb | set statement max_statement_time = 1 for select * from a | SELECT | a |
      mariadb | describe a | EXPLAIN | a |
      h2 | merge into a key (x) select x from b // , c | MERGE | b | a
      h2 | select x from final table (insert into a values (?)) | SELECT | | a
      pg | with final as (select 1 from a), top as (table b) select * from final value, top | SELECT | a b |
      pg | with d as (with s as (table a) delete from b using s returning 1) table d | SELECT | a | b
      pg | with m as (merge into a using b on true when matched then delete returning *) table m | SELECT | b | a
      pg | with recursive r (n) as (select 1 from a union select n from r) search depth first by n, n set o cycle n set c using p table r | SELECT | a |
      pg | insert into a select 1 from b, f() g on conflict (x) where y do update set x = (select 1 from c) | INSERT | b c | a
      pg | insert into a select 1 from b join c on conflict = 1 on conflict do nothing | INSERT | b c | a
      pg | delete from a x using (select 1 from b) y, lateral (table c) z | DELETE | b c | a
      pg | select x[(select 1 from b)], json_array(select y from c) from a | SELECT | a b c |
      pg | select 1 from (select 1 from a), rows from (f((table b)), g()) with ordinality | SELECT | a b |
      pg | select 1 from a join b using (x) as j, f() as (y numeric(3, 1)) | SELECT | a b |
      pg | update a set x = 1 returning with (old as o, new as n) o.x, n.x | UPDATE | | a
      mariadb | insert a select 1 from b join c on true on duplicate key update x = (select 1 from d) | INSERT | b c d | a
      mariadb | select 1 from a offset, b for system_time as of now() as h, c partition (p) | SELECT | a b c |
      mariadb | select 1 from a, json_table(a.x, '$' columns (y varchar(9) path '$')) j, b | SELECT | a b |
      h2 | select 1 from a window w as (order by x) qualify x in (select y from b) | SELECT | a b |
      standard | delete top (100) from a | DELETE | | a
      standard | update top (@n) percent a set x = 1 output inserted.x, deleted.x where y = 1 | UPDATE | | a
      standard | delete from x from a x join b on x.i = b.i | DELETE | b | a
      standard | insert into shop..a values (1) | INSERT | | a
      standard | insert into a from b | INSERT | b | a
      standard | from a | SELECT | a |
      standard | from a join b using (x) select (from c) union all by name from d select y | SELECT | a b c d |
      standard | with x as (from a) from x | SELECT | a |
      standard | create table a as from b | CREATE TABLE AS | b | a
      standard | select x delete from a | SELECT | a |
      standard | select * from a (nolock) inner hash join b on 1 = 1 outer apply (select 1 from c) z option (recompile) | SELECT | a b c |
      standard | select * from a@link, b start with x = 1 connect by prior x = y order siblings by x | SELECT | a b |
      standard | merge into a using b on (1 = 1) when matched then update set x = 1 where y = 1 delete where z = 1 | MERGE | b | a
      standard | select top 5 [x] from [dbo].[a b] with (nolock), `c` | SELECT | a b c |
      """)
  void findsTagAndTables(String dialect, String sql, String tag, String reads, String writes) {
    StatementFacts facts = Facts.single(Facts.dialect(dialect), sql);

    assertThat(facts.parsed()).isTrue();
    assertThat(facts.commandTag()).isEqualTo(tag).isIn(CommandTags.all());
    assertThat(String.join(" ", Facts.names(facts.readTables())))
        .isEqualTo(Objects.toString(reads, ""));
    assertThat(String.join(" ", Facts.names(facts.writeTables())))
        .isEqualTo(Objects.toString(writes, ""));
  }

  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      pg | copy a from stdin | COPY,INSERT
      pg | copy a to stdout | COPY
      pg | explain delete from a | EXPLAIN
      pg | explain analyze verbose delete from a | DELETE,EXPLAIN
      pg | explain (analyze false) delete from a | EXPLAIN
      pg | explain (costs off, analyze) (select 1 from a) | EXPLAIN,SELECT
      pg | create table a as select 1 | CREATE TABLE,CREATE TABLE AS
      mariadb | analyze format=json select 1 from a | EXPLAIN,SELECT
      mariadb | analyze table a | ANALYZE
      mariadb | replace into a values (1) | INSERT,REPLACE
      mariadb | load data infile 'f' into table a | INSERT,LOAD DATA
      """)
  void matchesTheTagsOfWhatItRuns(String dialect, String sql, String tags) {
    assertThat(Facts.single(Facts.dialect(dialect), sql).matchingTags())
        .containsExactlyInAnyOrder(tags.split(","));
  }

  @Test
  void keepsNamesAsWritten() {
    assertThat(Facts.postgres("select 1 from Shop.\"Pub\"\"lic\".Orders").readTables())
        .containsExactly(
            new TableName(
                new Identifier("Shop", false),
                new Identifier("Pub\"lic", true),
                new Identifier("Orders", false)));
  }

  @Test
  void h2FoldsNamesInBackticks() {
    assertThat(Facts.single(Dialect.H2, "select 1 from `order`").readTables())
        .containsExactly(new TableName(null, null, new Identifier("order", false)));
  }

  @Test
  void followsTheSessionsQuotingRules() {
    Dialect ansi = new Dialect(Family.MARIADB, false, true);

    assertThat(Facts.names(Facts.single(ansi, "select '\\' from \"a\"").readTables()))
        .containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 1 from a\n\n\n, b",
        "select 1 from a where 4\n/\n(select 2 from b) = 2",
        "select 1 from a\ngo\n, b"
      })
  void readsPastWhatJSqlParserTakesForAnEnd(String sql) {
    assertThat(Facts.names(Facts.postgres(sql).readTables())).containsExactly("a", "b");
  }

  @Test
  void unknownStatementsDoNotLendTheirWordsToTheTag() {
    assertThat(Facts.postgres("frobnicate orders").commandTag()).isEqualTo("UNKNOWN");
    assertThat(Facts.postgres("create gadget g").commandTag()).isEqualTo("UNKNOWN");
  }

  @Test
  void identifiersCountAsTheTablesOfUnparsedSql() {
    StatementFacts facts = Facts.postgres("update s.a set x = 1 from b odd odder oddest");

    assertThat(facts.parsed()).isFalse();
    assertThat(facts.changesRows()).isTrue();
    assertThat(Facts.names(facts.readTables())).contains("b");
    assertThat(facts.writeTables()).map(TableName::toString).containsExactly("s.a");
  }

  @Test
  void everyIdentifierIsWrittenWhenTheTargetIsUnclear() {
    StatementFacts facts = Facts.single(Dialect.MARIADB, "delete x from a x odd odder oddest");

    assertThat(Facts.names(facts.writeTables())).contains("a");
  }

  @Test
  void aSubqueryThatTheWalkMissesMakesTheStatementUnparsed() {
    StatementFacts facts =
        Facts.postgres("select sum(x) over (order by x rows (select 1 from b) preceding) from a");

    assertThat(facts.parsed()).isFalse();
    assertThat(Facts.names(facts.readTables())).contains("a", "b");
  }
}
