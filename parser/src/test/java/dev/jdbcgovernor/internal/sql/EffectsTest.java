package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EffectsTest {
  private static final Map<String, Predicate<StatementFacts>> EFFECTS =
      Map.of(
          "unqueued", StatementFacts::neverQueues,
          "rows", StatementFacts::changesRows,
          "catalog", StatementFacts::changesCatalog,
          "temporary", StatementFacts::createsTemporary,
          "locks", StatementFacts::locksRows,
          "named", StatementFacts::takesNamedLock,
          "session", StatementFacts::takesSessionLock,
          "releases", StatementFacts::releasesLock,
          "complex", StatementFacts::hasJoinOrSubquery);

  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      pg | /* ping */ SELECT 1 | unqueued
      pg | select 'x'::text as ok | unqueued
      mariadb | SELECT 1 FROM DUAL | unqueued
      h2 | VALUES 1 | unqueued
      pg | show all | unqueued
      pg | set statement_timeout = 5 | unqueued
      pg | commit | unqueued
      pg | rollback to s | unqueued releases
      pg | discard all | unqueued releases
      pg | select pg_sleep(1) |
      pg | values (1), (pg_sleep(1)) |
      pg | select 1 from a |
      h2 | select next value for s |
      mariadb | set @x = (select 1 from a) |
      mariadb | set statement x = 1 for select 1 from a |
      mariadb | select replace(x, 'a', 'b'), insert(x, 1, 1, 'c') from a |
      pg | select 1 from a, b | complex
      pg | select 1 from a where x in (select 1) | complex
      pg | insert into a select * from b | rows
      pg | update a set x = 1 from b | rows complex
      pg | with d as (delete from a returning x) select * from d | rows complex
      pg | with w as (select 1) update a set x = 1 | rows complex
      pg | explain update a set x = 1 |
      pg | explain analyze update a set x = 1 | rows
      pg | prepare p as update a set x = 1 |
      pg | truncate a | rows
      pg | copy a from stdin | rows
      pg | select x into a from b | rows catalog
      pg | select x into temp a from b | rows catalog temporary
      pg | create temp table a as select 1 | rows catalog temporary
      pg | create table pg_temp.a (x int references b on delete cascade) | catalog temporary
      pg | create table temp (x int) | catalog
      pg | create view v as select pg_advisory_lock(1) | catalog
      pg | do $$ begin null; end $$ | catalog
      pg | grant select, update on a to u | catalog
      h2 | runscript from 'f' | catalog
      pg | select * from a for key share | locks
      pg | select * from a for update nowait | locks
      pg | lock table a | locks
      mariadb | select * from a lock in share mode | locks
      mariadb | lock tables a write | locks session
      mariadb | flush tables with read lock | locks session
      mariadb | unlock tables | unqueued releases
      pg | select pg_catalog.pg_advisory_lock(1) | named session
      pg | select pg_try_advisory_xact_lock_shared(1) | named
      pg | select pg_advisory_unlock_all() | unqueued releases
      mariadb | do get_lock('a', 1) | named session
      mariadb | select release_lock('a') | unqueued releases
      pg | select pg_catalog.pg_advisory_unlock_shared(?, 2) as released | unqueued releases
      pg | select "pg_catalog"."pg_advisory_unlock"(cast(? as bigint)) | unqueued releases
      pg | select pg_advisory_unlock(hashtext(current_database())) | unqueued releases
      pg | select pg_advisory_unlock(concat('x', substr(md5(?), 1, 16))::bit(64)::bigint) | unqueued releases
      pg | select * from pg_advisory_unlock(1) | unqueued releases
      pg | select pg_advisory_unlock(k) from unnest(?) k | unqueued releases
      pg | {? = call pg_advisory_unlock(?)} | unqueued releases
      mariadb | do release_lock(concat(database(), '.job')), release_all_locks() | unqueued releases
      mariadb | select release_lock('a') into @released | unqueued releases
      mariadb | backup unlock | unqueued
      pg | select pg_advisory_unlock(id) from jobs | releases
      pg | select pg_advisory_unlock(1), pg_sleep(1) | releases
      pg | select pg_advisory_unlock(1), pg_advisory_lock(2) | releases named session
      pg | select pg_advisory_unlock(next_job()) | releases
      pg | select pg_advisory_unlock((select max(id) from jobs)) | releases complex
      pg | explain analyze select pg_advisory_unlock(1) | releases
      pg | select release_lock('a') | releases
      mariadb | do release_lock('a'), sleep(1) | releases
      pg | select version() | unqueued
      pg | select pg_catalog.now(), current_timestamp(3), current_schema() | unqueued
      pg | select case when (pg_is_in_recovery()) then 0 else extract(epoch from now()) end | unqueued
      pg | select current_setting('server_version') | unqueued
      mariadb | select now(6), version(), @@session.read_only from dual | unqueued
      h2 | call h2version() | unqueued
      standard | select current_timestamp from sysibm.sysdummy1 | unqueued
      pg | select now() from a |
      pg | select app.now() |
      pg | select app.pg_catalog.now() |
      pg | select version(?) |
      pg | select database() |
      pg | select count(*) from unnest(?) |
      pg | select * from now(), a | complex
      pg | select now() into a | rows catalog
      pg | select 1 union values (1), (pg_sleep(1)) |
      pg | call version() |
      mariadb | call p |
      mariadb | select 1 from dual d, a | complex
      mariadb | select now() into outfile 'f' |
      h2 | call s.nextval |
      standard | select next_job from dual |
      standard | select sysdate, current_user, 1 x from dual | unqueued
      standard | set @x = 1 | unqueued
      standard | set @x = dbo.total(1) |
      standard | begin tran (select 1 from a) | complex
      standard | begin ? := f(?); end; | catalog
      standard | begin read(?); end; | catalog
      standard | {? = call dbms_lock.release(?)} | unqueued releases
      standard | select sys.dbms_lock.release(?) from dual | unqueued releases
      standard | begin :status := DBMS_LOCK.RELEASE(lockhandle => :h); end; | unqueued releases
      standard | declare h varchar2(128); r integer; begin dbms_lock.allocate_unique(?, h); r := dbms_lock.release(h); end; | unqueued releases
      standard | EXEC sp_releaseapplock @Resource = ?, @LockOwner = 'Session' | unqueued releases
      standard | {call [sys].[sp_releaseapplock](?, ?)} | unqueued releases
      standard | declare @r int; exec @r = master..sp_releaseapplock ?; select @r as r | unqueued releases
      standard | declare r integer; begin r := dbms_lock.release(?); clean_up; end; | catalog
      standard | declare @r int; exec sp_releaseapplock ?; select @r from @t | catalog
      standard | select dbms_lock.release(id) from jobs |
      standard | call jobs.release(?) |
      standard | exec sp_getapplock ?, 'Exclusive' |
      pg | select id, update, delete from a |
      pg | select insert i from a where delete and update is null |
      """)
  void hasExactlyTheseEffects(String dialect, String sql, String expected) {
    StatementFacts facts = Facts.single(Facts.dialect(dialect), sql);

    assertThat(EFFECTS.keySet().stream().filter(effect -> EFFECTS.get(effect).test(facts)))
        .containsExactlyInAnyOrder(expected == null ? new String[0] : expected.split(" "));
  }
}
