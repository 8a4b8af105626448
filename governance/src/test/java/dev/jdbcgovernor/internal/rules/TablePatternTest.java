package dev.jdbcgovernor.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TablePatternTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          orders              | shop.public.orders   | true
          orders              | SHOP.PUBLIC.ORDERS   | true
          orders              | shop.public.orders2  | false
          Public . Orders     | shop.public.orders   | true
          archive.orders      | shop.public.orders   | false
          shop.orders         | shop.public.orders   | false
          shop.public.orders  | shop.public.orders   | true
          crm.public.orders   | shop.public.orders   | false
          "Orders"            | shop.public.Orders   | true
          "Orders"            | shop.public.orders   | false
          public."a.b ""c""!" | shop.public.a.b "c"! | true
          "log*"              | shop.public.logs     | false
          İl.订单             | shop.İl.订单         | true
          archive.*           | shop.archive.orders  | true
          archive.*           | shop.public.orders   | false
          # A server without schemas
          shop.orders         | shop..orders         | true
          crm.orders          | shop..orders         | false
          shop.public.orders  | shop..orders         | true
          crm.shop.orders     | shop..orders         | false
          archive.*           | archive..orders      | true
          # Not located, or only in part
          shop.public.orders  | .public.orders       | true
          shop.sales.orders   | .public.orders       | false
          shop.public.orders  | ..orders             | true
          archive.log_*       | ..log_2020           | true
          archive.*           | ..orders             | false
          *                   | ..orders             | true
          """)
  void matches(String pattern, String table, boolean expected) {
    assertThat(parse(pattern).matches(SubjectBuilder.name(table))).isEqualTo(expected);
    assertThat(parse(parse(pattern).toString()).matches(SubjectBuilder.name(table)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "a.", ".a", "a..b", "a.b.c.d", "\"a", "\"\"", "\"a\"b", "a b", "`a`", "a;"})
  void refusesMalformedNames(String pattern) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse(pattern))
        .withMessageStartingWith("malformed table name");
  }

  @Test
  void ordersByTableThenSchemaThenDatabase() {
    List<String> expected =
        List.of("\"log\"", "shop.old.log", "old.log", "log", "log_*", "l*", "old.*", "*");
    var patterns = expected.stream().sorted().map(TablePatternTest::parse);

    assertThat(patterns.sorted(TablePattern.MOST_SPECIFIC_FIRST).map(TablePattern::toString))
        .containsExactlyElementsOf(expected);
  }

  @Test
  void wildcardsAgreeWithRegularExpressions() {
    var random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String pattern = word(random, "ab*");
      String name = word(random, "aAb");
      assertThat(NamePattern.of(pattern).matches(name))
          .as("%s on %s", pattern, name)
          .isEqualTo(name.matches("(?i)" + pattern.replace("*", ".*")));
    }
  }

  private static String word(Random random, String alphabet) {
    var word = new StringBuilder();
    random.ints(random.nextInt(7), 0, 3).forEach(index -> word.append(alphabet.charAt(index)));
    return word.toString();
  }

  private static TablePattern parse(String pattern) {
    return TablePattern.parse(pattern, "tables");
  }
}
