package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Properties over seeded random text. */
class RandomTextTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 2000);

  private static final List<String> FRAGMENTS =
      List.of(
          """
          select from where in values value row array order by group distinct on set role table \
          search_path @@autocommit @ @@ set_config with as insert into update delete merge using key \
          explain analyze create procedure begin end case when then or not union join for copy lock \
          rollback to password governor final interval cast over date null a b.c 1 .5 1e 0x 1_ ( ( ) \
          ) [ ] { {d {call } , , ; . * - + = ? ?? $ $1 $a$ $$ ' '' 'x' " "x" "" ` e' q' u& \\ -- # \
          /* /*! */ // :: : := 表 \0 \1 \n"""
              .split(" "));

  private static final List<String> LITERALS =
      List.of(
          "?",
          "7",
          "-7",
          "- 1.5e-3",
          ".5",
          "''",
          "'it''s; --'",
          "N'/*'",
          "x'0F'",
          "NULL",
          "true",
          "DATE '2020-01-01'",
          "{ts '2020-01-01 00:00:00'}");

  private static final List<String> GAPS = List.of(" ", "\n\n\n", "\t", "/* ' ; */", " -- \" x\n");

  /** {@code #} is a literal, and {@code <...>} a list of one or more of what it holds. */
  private static final List<String> TEMPLATES =
      List.of(
          "select a , # from t where b = # and c in ( <#> ) order by 1 limit #",
          "insert into t ( a , b ) values <( # , f ( # ) )>",
          "update t set a = case when b then # else # end where ( a , b ) in ( <( # , # )> )");

  private final Random random = new Random(Long.getLong("seed", 1));

  static List<Dialect> dialects() {
    return List.of(Dialect.POSTGRESQL, Dialect.MARIADB, Dialect.H2, Dialect.STANDARD);
  }

  @ParameterizedTest
  @MethodSource("dialects")
  void anyTextHasFacts(Dialect dialect) {
    FactsCache cache = new FactsCache(dialect);
    SchemaLookup schema = new FakeSchema().table("a", List.of("a", "b"));
    for (int round = 0; round < ROUNDS; round++) {
      StringBuilder sql = new StringBuilder(random.nextInt(3) == 0 ? "select " : "");
      for (int n = random.nextInt(16); n > 0; n--) {
        sql.append(pick(FRAGMENTS)).append(random.nextInt(5) == 0 ? "" : " ");
      }
      SqlFacts facts = cache.of(sql.toString());

      assertThat(facts.digest()).matches("[0-9a-f]{32}");
      for (StatementFacts statement : facts.statements()) {
        assertThat(
                statement.commandTag().equals(GovernorCommand.TAG)
                    || CommandTags.all().contains(statement.commandTag()))
            .isTrue();
        assertThat(statement.predicateColumns(schema))
            .allMatch(column -> column.table().name().equals("a"));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("dialects")
  void digestsIgnoreLiteralsCommentsSpacingCaseAndListLengths(Dialect dialect) {
    FactsCache cache = new FactsCache(dialect);
    for (String template : TEMPLATES) {
      String digest = cache.of(template.replaceAll("[<>]", "").replace('#', '?')).digest();
      for (int round = 0; round < ROUNDS / 10; round++) {
        String sql = spell(template);

        assertThat(cache.of(sql).digest()).as(sql).isEqualTo(digest);
      }
    }
  }

  private String spell(String template) {
    String expanded =
        Pattern.compile("<(.*)>")
            .matcher(template)
            .replaceAll(
                list ->
                    String.join(" , ", Collections.nCopies(1 + random.nextInt(20), list.group(1))));
    StringBuilder sql = new StringBuilder();
    for (String token : expanded.split(" ", -1)) {
      String word = random.nextBoolean() ? token : token.toUpperCase(Locale.ROOT);
      sql.append(token.equals("#") ? pick(LITERALS) : word).append(pick(GAPS));
    }
    return sql.toString();
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
