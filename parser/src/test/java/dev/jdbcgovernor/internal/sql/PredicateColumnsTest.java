package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchTable;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PredicateColumnsTest {
  private final FakeSchema shop = FakeSchema.shop();

  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      select 1 from orders o, payments p where o.id = p.order_id and o.total = o.coupon | coupon[FILTER] id[JOIN] total[FILTER] order_id[JOIN]
      select 1 from customers a, customers b where a.id = b.referrer_id | id[JOIN] referrer_id[JOIN]
      select status, max(total) from orders group by rollup(1) order by 1 | status[GROUP, ORDER] total[AGGREGATE]
      select date(placed_at) as day from orders group by day | placed_at[GROUP]
      select note as status from orders group by status | status[GROUP]
      select case when status = 'a' then total end from orders | status[FILTER]
      select lag(note) over (partition by status order by id rows 1 preceding) from orders | id[WINDOW] status[WINDOW]
      select percentile_cont(0.5) within group (order by total) from orders | total[AGGREGATE]
      select distinct * from stock | on_hand[DISTINCT] product_id[DISTINCT] warehouse[DISTINCT]
      select 1 from orders where exists (select amount from payments) |
      select 1 from orders where total > all (select amount from payments) | total[FILTER] amount[FILTER]
      select id from orders union all select id from payments order by id | id[ORDER] id[ORDER]
      select qty from order_items union all select id from orders intersect select tier from customers | tier[SET_OPERATION] id[SET_OPERATION]
      select * from order_items join stock using (product_id) order by 2 | order_id[ORDER] product_id[JOIN] product_id[JOIN]
      select 1 from stock s (a, b) where b = 'x' | warehouse[FILTER]
      select 1 from products where attrs->>'a' = 'b' and title ~* 'c' and price::int between 1 and 2 | attrs[FILTER] price[FILTER] title[FILTER]
      select 1 from orders where exists (select 1 from mystery where note = 'x') |
      select 1 from orders where exists (select 1 from unnest(?) u where u = note) | note[JOIN]
      select 1 from orders where id = 1 or id = 2 or id = 3 union all select 1 from payments where false or id = 2 or true | id[FILTER] id[FILTER]
      explain select 1 from orders where note is null | note[FILTER]
      create view v as select 1 from orders where note is null |
      """)
  void tellsHowEachColumnIsUsed(String sql, String expected) {
    assertThat(
            Facts.postgres(sql).predicateColumns(shop).stream()
                .map(column -> column.column() + column.uses())
                .collect(Collectors.joining(" ")))
        .isEqualTo(Objects.toString(expected, ""));
  }

  @ParameterizedTest(name = "{arguments}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      pg | SELECT o.id, (o.note)::character varying(9) AS n FROM (orders o JOIN payments p ON ((p.order_id = o.id))) WHERE ((o.status)::text = ANY ((ARRAY['a'::character varying, 'b'::character varying])::text[]));
      mariadb | select `o`.`id` AS `id`,cast(`o`.`note` as char(9) charset utf8mb4) AS `n` from (`shop`.`orders` `o` join `shop`.`payments` `p` on(`p`.`order_id` = `o`.`id`)) where `o`.`status` in ('a','b')
      h2 | SELECT "O"."id", CAST("O"."note" AS CHARACTER VARYING(9)) AS "N" FROM "public"."orders" "O" INNER JOIN "public"."payments" "P" ON "P"."order_id" = "O"."id" WHERE "O"."status" IN('a', 'b')
      """)
  void seesThroughAViewAsItsServerSpellsIt(String dialect, String definition) {
    shop.view("paid", List.of("ref", "remark"), Facts.single(Facts.dialect(dialect), definition));

    assertThat(Facts.predicates(Facts.postgres("select ref from paid order by remark"), shop))
        .containsExactly("orders.id", "orders.note", "orders.status", "payments.order_id");
  }

  @Test
  void survivesCyclesAndLongChainsOfViews() {
    shop.view("v0", List.of("x"), Facts.postgres("select x from v0, stock where on_hand = 0"));
    for (int i = 1; i <= 1000; i++) {
      shop.view(
          "v" + i, List.of("x"), Facts.postgres("select a.x from v" + (i - 1) + " a, v" + (i - 1)));
    }

    assertThat(Facts.predicates(Facts.postgres("select 1 from v30 where x = 1"), shop))
        .containsExactly("stock.on_hand");
    assertThat(Facts.predicates(Facts.postgres("select 1 from v1000 where x = 1"), shop)).isEmpty();
  }

  static IntStream tpchQueries() {
    return IntStream.rangeClosed(1, 22);
  }

  @ParameterizedTest
  @MethodSource("tpchQueries")
  void resolvesEveryColumnOfTpch(int number) {
    FakeSchema tpch = new FakeSchema();
    for (TpchTable<?> table : TpchTable.getTables()) {
      tpch.table(
          table.getTableName(),
          table.getColumns().stream().map(TpchColumn::getColumnName).toList());
    }
    String sql = Facts.resource("/io/trino/tpch/queries/q" + number + ".sql");
    Matcher view = Pattern.compile("(?s)VIEW revenue AS(.*?);(.*)").matcher(sql);
    if (view.find()) {
      tpch.view("revenue", List.of("supplier_no", "total_revenue"), Facts.postgres(view.group(1)));
      sql = view.group(2);
    }
    StatementFacts facts = Facts.postgres(sql);

    assertThat(facts.parsed()).isTrue();
    assertThat(facts.resolve(tpch).unknownColumns()).isEmpty();
    assertThat(facts.predicateColumns(tpch)).isNotEmpty();
  }
}
