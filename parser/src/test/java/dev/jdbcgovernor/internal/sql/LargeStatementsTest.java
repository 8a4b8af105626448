package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LargeStatementsTest {
  private static final List<String> VALUES =
      List.of("null", "-1", "now()", "'x'::text", "cast(1 as int)", "default", "f(1, 'a')");

  static Stream<Arguments> queries() {
    return Stream.of(
        query("IN list", "x in (" + repeat(100_000, ",", Integer::toString) + ")"),
        query("equal ORs", repeat(5000, " or ", i -> "x = " + i)),
        query(
            "alternating ORs",
            repeat(5000, " or ", i -> i % 2 == 0 ? "(a.x = 1 and a.y = 2)" : "a.x like 'z'")),
        query("distinct ORs", repeat(5000, " or ", i -> "c" + i + " = 1") + " or x = 1"),
        query("equal subqueries", repeat(5000, " or ", i -> "x in (select " + i + " from b)")),
        query("nested calls", "f(".repeat(2000) + "x, (select 1 from b)" + ")".repeat(2000)),
        query("nested cases", "case when ".repeat(2000) + "x" + " then 1 end".repeat(2000)),
        query("stacked parentheses", "(".repeat(2000) + "x = 1" + ")".repeat(2000)),
        query("nested to the left", "(".repeat(2000) + "x = 1" + " or y = 2)".repeat(2000)),
        query("nested to the right", "y = 2 and (".repeat(2000) + "x = 1" + ")".repeat(2000)),
        query("nested negation", "not (".repeat(2000) + "x = 1" + ")".repeat(2000)),
        query("nested arithmetic", "(".repeat(2000) + "x" + " + 1)".repeat(2000) + " > 0"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("queries")
  void longConditionsAreUnderstood(String name, String sql) {
    StatementFacts facts = Facts.postgres(sql);

    assertThat(facts.parsed()).as(name).isTrue();
    assertThat(Facts.names(facts.readTables())).containsExactly("a", "b");
    assertThat(Facts.predicates(facts, new FakeSchema().table("a", List.of("x", "y"))))
        .contains("a.x");
  }

  @Test
  void tenMegabytesOfMixedRowsAreOneRow() {
    Random random = new Random(1);
    String rows =
        repeat(
            240_000,
            ",",
            row -> "(" + repeat(5, ",", i -> VALUES.get(random.nextInt(VALUES.size()))) + ")");
    SqlFacts facts =
        Facts.of(Dialect.POSTGRESQL, "insert into a values (1), " + rows + ", ((select 1 from b))");

    assertThat(facts.normalized()).isEqualTo("insert into a values (?), ((select ? from b))");
    assertThat(Facts.names(facts.statements().get(0).readTables())).containsExactly("b");
    assertThat(Facts.names(facts.statements().get(0).writeTables())).containsExactly("a");
  }

  @Test
  void tablesAfterALongListSurviveWhenUnparsed() {
    SqlFacts facts =
        Facts.of(
            Dialect.POSTGRESQL,
            "select " + repeat(20_000, ",", i -> "c" + i) + " from a x, (b join c on true)");
    StatementFacts statement = facts.statements().get(0);

    assertThat(statement.parsed()).isFalse();
    assertThat(Facts.names(statement.readTables())).contains("a", "b", "c").hasSizeLessThan(200);
    assertThat(facts.normalized()).hasSize(2048).endsWith("...");
  }

  @Test
  void nestingBeyondTheLimitStillShowsItsTable() {
    StatementFacts facts =
        Facts.postgres("select * from (".repeat(2000) + "table a" + ") x".repeat(2000));

    assertThat(facts.commandTag()).isEqualTo("SELECT");
    assertThat(Facts.names(facts.readTables())).contains("a");
  }

  @Test
  void aLongScriptKeepsEveryStatement() {
    List<StatementFacts> statements =
        Facts.of(
                Dialect.POSTGRESQL,
                repeat(100_000, ";", i -> "update a set x = " + i) + "; delete from b")
            .statements();

    assertThat(statements).hasSize(100_001);
    assertThat(statements.stream().distinct())
        .map(StatementFacts::commandTag)
        .containsExactly("UPDATE", "DELETE");
  }

  @Test
  void aScriptPastTheBudgetStillShowsItsTargets() {
    StatementFacts last =
        Facts.of(Dialect.POSTGRESQL, repeat(2000, ";", i -> "update t" + i + " set x = 1"))
            .statements()
            .get(1999);

    assertThat(last.parsed()).isFalse();
    assertThat(Facts.names(last.writeTables())).containsExactly("t1999");
  }

  private static Arguments query(String name, String condition) {
    return Arguments.of(name, "select 1 from a where " + condition + " union all select 1 from b");
  }

  private static String repeat(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
  }
}
