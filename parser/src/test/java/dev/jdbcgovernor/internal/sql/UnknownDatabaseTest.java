package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On a database that we do not know, what may hold a query is governed as one. */
class UnknownDatabaseTest {
  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      SET NOCOUNT ON SELECT a FROM orders | SET,SELECT
      set nocount on set xact_abort on delete from orders | SET,SET,DELETE
      BEGIN TRAN t SELECT a FROM orders COMMIT | BEGIN,SELECT,COMMIT
      use shop with c as (select a from orders) select * from c | USE,SELECT
      commit update orders set @a = 1 where b = 2 set @c = 3 | COMMIT,UPDATE,SET
      select getdate() exec p select * from orders | SELECT,EXECUTE,SELECT
      select convert(int, @a), total = 1 delete from orders | SELECT,DELETE
      if exists (select 1 from a) delete from orders | UNKNOWN,DELETE
      drop table if exists #t select * into #t from orders | DROP TABLE,SELECT
      create table #t (a int) insert into #t select a from orders select 1 | CREATE TABLE,INSERT,SELECT
      insert into a values (1) select * from orders | INSERT,SELECT
      select a commit, b exec from a union all select 1 from orders | SELECT
      insert or replace into a with c as (select 1) select * from orders | INSERT
      insert all into a values (1) into b values (2) select * from orders | INSERT
      merge into a using orders on (1 = 1) when matched then update set @a = 1 when not matched then insert x | MERGE
      create view v as select * from orders | CREATE VIEW
      """)
  void statementsNeedNoSemicolonBetweenThem(String sql, String tags) {
    List<StatementFacts> statements = Facts.of(Dialect.STANDARD, sql).statements();
    assertThat(statements).map(StatementFacts::commandTag).containsExactly(tags.split(","));
    assertThat(statements).anyMatch(UnknownDatabaseTest::queuesOnOrders);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "set transaction use rollback segment s",
        "set isolation to committed read retain update locks",
        "start transaction with consistent snapshot",
        "set schema backup",
        "rollback to savepoint begin",
        "begin immediate",
        "begin",
        "select 'a\\' -- b",
        "commit /* a /* b */"
      })
  void whatHoldsNoQueryStillNeverQueues(String sql) {
    assertThat(Facts.single(Dialect.STANDARD, sql).neverQueues()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a, [Bob's total] FROM orders",
        "SELECT [Bobs' a], b FROM orders WHERE [Anns' c] = 1",
        "SELECT [a -- b] FROM orders",
        "SELECT 'it\\'s' FROM orders",
        "SELECT 'a\\' -- ' FROM orders",
        "SELECT 'a\\', b FROM orders -- '",
        "SELECT \"it\\\"s\" FROM orders",
        "SELECT nq'[it's]' FROM orders",
        "SELECT 1 /* a /* b */ it's */ FROM orders",
        "SELECT 'it\\'s' /* a /* b */ it's */, [Bob's] FROM orders",
        "/* /* */ -- */ SELECT * FROM orders",
        "SELECT 1 # it's\nFROM orders",
        "SELECT 1 // it's\nFROM orders",
        "SELECT '''it's''' FROM orders",
        "SELECT * FROM `proj.shop.orders`",
        "DELETE FROM `proj.shop`.orders"
      })
  void aTableIsFoundUnderAnyReadingOfTheQuotes(String sql) {
    assertThat(queuesOnOrders(Facts.single(Dialect.STANDARD, sql))).isTrue();
  }

  @Test
  void bothReadingsMatchAndOnlyTheCertainNamesAreShown() {
    SqlFacts facts =
        Facts.of(Dialect.STANDARD, "select x from a where y = 'b\\' -- '; delete from hunter2");
    StatementFacts statement = facts.statements().get(0);

    assertThat(statement.matchingTags()).containsExactlyInAnyOrder("SELECT", "DELETE");
    assertThat(statement.hasWhere()).isFalse();
    assertThat(Facts.names(statement.writeTables())).containsExactly("hunter2");
    assertThat(facts.normalized()).doesNotContain("hunter2");
    assertThat(facts.mayShow(new QualifiedName("", "", "a"))).isTrue();
    assertThat(facts.mayShow(new QualifiedName("", "", "HUNTER2"))).isFalse();
  }

  @Test
  void aReadingThatCannotBeSqlCountsForNothing() {
    FactsCache cache = new FactsCache(Dialect.STANDARD);
    String sql = "select a from t where b like 'from u' escape '%s' and c = 'from v'";

    assertThat(cache.of(sql.formatted("\\")).statements().get(0).readTables()).hasSize(1);
    assertThat(cache.of("select 'it\\'s' from t").digest())
        .isEqualTo(cache.of("select ? from t").digest());
  }

  /** The digest is that of the first release, which took the batch for one statement. */
  @Test
  void aBatchKeepsItsDigestAndItsStatementsMatchTheirOwnToo() {
    SqlFacts batch = Facts.of(Dialect.STANDARD, "SET NOCOUNT ON\nSELECT a FROM orders");

    assertThat(batch.digest()).isEqualTo("316039c8d3e229fc717b80e6d019da00");
    assertThat(batch.statements().get(1).matchingDigests())
        .containsExactlyInAnyOrder(
            batch.digest(), Facts.of(Dialect.STANDARD, "select a from orders").digest());
  }

  private static boolean queuesOnOrders(StatementFacts statement) {
    return !statement.neverQueues()
        && (Facts.names(statement.readTables()).contains("orders")
            || Facts.names(statement.writeTables()).contains("orders"));
  }
}
