package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No expression keeps a statement from being read, and its columns are found. */
class ExpressionsTest {
  /** It also has columns that are named like syntax, and that must not be found. */
  private static final SchemaLookup SCHEMA =
      new FakeSchema()
          .table(
              "t",
              List.of(
                  "a b c year zone time name json value text unbounded first rows uuid second"
                      .split(" ")))
          .table("u", List.of("x", "y"));

  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '^',
      textBlock =
          """
      pg ¦ lower(a) like lower('%' || ? || '%') ¦ a
      pg ¦ trim(both from a) = trim(leading '0' from b) and trim(from c) = '' ¦ a b c
      pg ¦ extract('year' from a) = extract(year from b) ¦ a b
      pg ¦ a <=> '[1]' < 0.3 and b <~> c > 1 ¦ a b c
      pg ¦ a ? 'k' and b ?| array['k'] and uuid '0' = c ¦ a b c
      pg ¦ a ?? 'k' and b operator(pg_catalog.~) c ¦ a b c
      pg ¦ a > 100 is not false and b = c is null ¦ a b c
      pg ¦ (a at time zone b)::timestamp(3) with time zone = timestamp with time zone '2020-01-01' ¦ a b
      pg ¦ a between symmetric b and c + interval '1' minute to second ¦ a b c
      pg ¦ a similar to b escape '!' and overlay(c placing 'x' from 1 for 2) = '' ¦ a b c
      pg ¦ a[b:c] is distinct from (t.a).text collate text ¦ a b c
      pg ¦ f(name => a, variadic b) and cast(c > 1 as text) = '' ¦ a b c
      pg ¦ xmlexists('/x' passing by ref a) and xmlelement(name "x", xmlattributes(b as text), c) is document ¦ a b c
      pg ¦ a is json object with unique keys and b is not json ¦ a b
      pg ¦ json_value(a, '$.x' passing b as name returning text default c on error) = '1' ¦ a b c
      pg ¦ json_exists(a format json, '$') and json_object(key 'k' value b, 'l' : c absent on null) is null ¦ a b c
      pg ¦ json_query(a, '$' with conditional wrapper omit quotes on scalar string) = b at local ¦ a b
      pg ¦ a = 0x1F + 1_000 and year = value ¦ a value year
      mariadb ¦ match (a, b) against ('x' in boolean mode) && binary c regexp 'y' ¦ a b c
      mariadb ¦ timestampdiff(year, a, b) div 2 = convert(c using utf8mb4) ¦ a b c
      h2 ¦ a = any(?) and b is of (integer) and c at time zone 'UTC' > ?1 ¦ a b c
      pg ¦ a frobnicated gently (b) and t.c wibble t.year = 1 ¦ a b c year
      """)
  void aConditionGivesItsColumns(String dialect, String condition, String columns) {
    StatementFacts facts =
        Facts.single(
            Facts.dialect(dialect),
            "select 1 from t, u where "
                + condition
                + " and x = 1 order by y fetch first 2 rows only");
    assertThat(facts.parsed()).isTrue();
    assertThat(Facts.predicates(facts, SCHEMA))
        .containsExactly(("t." + columns.replace(" ", " t.") + " u.x u.y").split(" "));
  }

  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '^',
      textBlock =
          """
      select exists (select b from t where a = 1) as exists, y as from from u ¦ a[FILTER]
      select 1 from (select all * from t) s where a = 1 ¦ a[FILTER]
      select a + 1 value, b full from t order by value, "full" ¦ a[ORDER] b[ORDER]
      select sum(cast(a = 'x' as integer)), coalesce(b, c) from t ¦ a[FILTER, AGGREGATE]
      select case when a then b end = 1, c ? 'k' from t ¦ a[FILTER] b[FILTER] c[FILTER]
      select mode() within group (order by a) filter (where b) from t ¦ a[AGGREGATE] b[FILTER]
      select json_arrayagg(a order by b null on null returning jsonb), any_value(c) from t ¦ a[AGGREGATE] b[AGGREGATE] c[AGGREGATE]
      select rank() over v from t window w as (partition by a), v as (w order by b rows unbounded preceding) ¦ a[WINDOW] b[WINDOW]
      select 1 from t group by distinct a, grouping sets ((b), rollup (c), ()) ¦ a[GROUP] b[GROUP] c[GROUP]
      select 1 from t, u where lower(a) = x and b = c ¦ a[JOIN] b[FILTER] c[FILTER] x[JOIN]
      update t set (a, b) = row(1, c), c[1] = 2 where year = 1 ¦ year[FILTER]
      update t set a = r.z from jsonb_to_recordset(?) as r (y integer, z numeric(9, 2)) where r.y = b ¦ b[JOIN]
      select 1 from t, json_table(a, '$' columns (n for ordinality, nested path '$' columns (m text))) j where b = 1 ¦ b[FILTER]
      merge into t using u join u v on u.x = v.x on a = u.y when matched then update set b = 1 ¦ a[JOIN] x[JOIN] y[JOIN]
      merge into t using u on a = x when not matched by source and b > 1 then delete when not matched by target then insert (c) values (y) returning merge_action(), t.* ¦ a[JOIN] b[FILTER] x[JOIN]
      """)
  void aStatementGivesTheUsesOfItsColumns(String sql, String expected) {
    StatementFacts facts = Facts.postgres(sql);
    assertThat(facts.parsed()).isTrue();
    assertThat(facts.predicateColumns(SCHEMA))
        .map(column -> column.column() + column.uses())
        .containsExactly(expected.split("(?<=]) "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 1 from t where a in (select x from u odd odder oddest) and b = 1",
        "select 1 from t join (u odd odder oddest) on t.a = 1 where t.b = 1",
        "with w as (select x from u odd odder oddest) select 1 from t, w where a = 1 and b = x"
      })
  void aNestedQueryThatIsNotUnderstoodCostsOnlyItself(String sql) {
    StatementFacts facts = Facts.postgres(sql);
    assertThat(facts.parsed()).isFalse();
    assertThat(Facts.names(facts.readTables())).contains("t", "u").doesNotContain("a", "b");
    assertThat(Facts.predicates(facts, SCHEMA)).containsExactly("t.a", "t.b");
  }
}
