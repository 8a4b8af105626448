package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The facts that depend on a few words in one place of a statement. */
class StatementOptionsTest {
  private static final Map<String, Predicate<StatementFacts>> OPTIONS =
      Map.of(
          "absent", StatementFacts::createsOnlyIfAbsent,
          "drops", StatementFacts::dropsAtCommit,
          "transaction", StatementFacts::setsForTransaction,
          "server", StatementFacts::setsForServer,
          "format", StatementFacts::explainsInOtherFormat,
          "predicate", StatementFacts::analyzesPredicateColumns);

  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      pg | create table if not exists a (x int) | absent
      pg | CREATE MATERIALIZED VIEW IF /* ! */ NOT EXISTS a AS SELECT 1 | absent
      pg | explain analyze create table if not exists a as select 1 | absent
      pg | create table a ("if not exists" int) |
      pg | create temp table a (x int references b on delete cascade) on commit drop | drops
      pg | create temp table if not exists a on commit drop as select 1 from b join c on true | absent drops
      h2 | create local temporary table a (x int) on commit drop transactional | drops
      pg | create temp table a (x int) on commit delete rows |
      pg | create temp table "on commit drop" (x int) |
      pg | set local work_mem = '1GB' | transaction
      pg | set transaction read only | transaction
      pg | set constraints all deferred | transaction
      pg | set session characteristics as transaction read only |
      pg | set local.tenant = 1 |
      mariadb | set local sort_buffer_size = 1 |
      mariadb | set transaction read only | transaction
      mariadb | set global max_connections = 1 | server
      mariadb | set @a = f(1, 2), global max_connections = 1 | server
      mariadb | set @@GLOBAL.max_connections = 1 | server
      mariadb | set persist_only max_connections = 1 | server
      mariadb | set password = password('x') | server
      mariadb | set default role r | server
      h2 | set password 'x' | server
      mariadb | set @a = @@global.max_connections |
      mariadb | select @@global.max_connections |
      mariadb | select `set global x` from a |
      pg | set global.tenant = 1 |
      pg | set search_path = a, global, password |
      pg | explain (format json) select 1 | format
      pg | EXPLAIN (ANALYZE, FORMAT YAML) SELECT 1 | format
      pg | explain (format 'json') select 1 | format
      pg | explain (format text, format xml) select 1 | format
      pg | explain (costs off, format text) select 1 |
      pg | explain (format "text") select 1 |
      pg | explain (select format from a) |
      pg | explain select 1 as "explain (format json)" |
      pg | analyze (predicate) a | predicate
      pg | ANALYSE ( PREDICATE ) | predicate
      pg | analyze a (predicate) |
      pg | analyze "analyze (predicate)" |
      """)
  void hasExactlyTheseOptions(String dialect, String sql, String expected) {
    assertThat(optionsOf(Facts.single(Facts.dialect(dialect), sql)))
        .containsExactlyInAnyOrder(expected == null ? new String[0] : expected.split(" "));
  }

  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      call HG_Clear_Query_Queue('q') | hg_clear_query_queue
      {call hologres.p} | p
      call p(hg_column) | p
      select * from s.f(1) where x in (1) and "G"(x) | f G
      explain select f(1) | f
      select 1 as "f(x)", g from a |
      """)
  void callsExactlyTheseRoutines(String sql, String expected) {
    assertThat(Facts.postgres(sql).calledRoutines())
        .containsExactlyInAnyOrder(expected == null ? new String[0] : expected.split(" "));
  }

  @Test
  void eachStatementOfAStringHasItsOwnOptions() {
    String sql =
        """
        create temp table a (x int);
        create temp table b (x int) on commit drop;
        create table if not exists c (x int);
        set local work_mem = 1;
        set work_mem = 1;
        analyze a;
        analyze (predicate) a
        """;

    assertThat(Facts.of(Dialect.POSTGRESQL, sql).statements())
        .map(statement -> String.join(" ", optionsOf(statement)))
        .containsExactly("", "drops", "absent", "transaction", "", "", "predicate");
  }

  @Test
  void optionsAreFoundBeyondTheEndOfTheNormalizedText() {
    String name = "x".repeat(3000);
    String sql = "create temp table a (" + name + " int) on commit drop; select f(1); call p()";
    SqlFacts facts = Facts.of(Dialect.POSTGRESQL, sql);

    assertThat(facts.normalized()).endsWith("x...");
    assertThat(facts.statements().get(0).dropsAtCommit()).isTrue();
    assertThat(facts.statements().get(1).calledRoutines()).containsExactly("f");
    assertThat(facts.statements().get(2).calledRoutines()).containsExactly("p");
  }

  private static List<String> optionsOf(StatementFacts facts) {
    return OPTIONS.keySet().stream().filter(option -> OPTIONS.get(option).test(facts)).toList();
  }
}
