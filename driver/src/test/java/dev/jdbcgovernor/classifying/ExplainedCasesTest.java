package dev.jdbcgovernor.classifying;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The parser's model-labelled cases, resolved against real catalogs by GOVERNOR EXPLAIN. */
class ExplainedCasesTest {
  private static final Path CASES = Path.of("../parser/src/test/resources/cases");

  private static final Map<String, List<String>> BEHIND_VIEWS =
      Map.of("order_facts", List.of("orders"), "order_digest", List.of("order_facts", "orders"));

  @ParameterizedTest
  @CsvSource({"POSTGRESQL, postgresql", "MARIADB, mariadb", "H2, h2"})
  void tagsTablesAndPredicateColumnsAreRight(Engine engine, String dialect) throws Exception {
    try (TestDatabase db = engine.create();
        Governed governed = WayIn.PREFIX.open(db, "queues: {}");
        Connection connection = governed.connect()) {
      if (engine.isPostgres()) {
        db.execute(Files.readString(CASES.resolve("schema.sql")));
      }
      String prefix = db.name().toLowerCase(Locale.ROOT) + (engine.isMariaDb() ? "." : ".public.");
      SoftAssertions softly = new SoftAssertions();
      int checked = 0;
      for (String line : Files.readAllLines(CASES.resolve("statements.jsonl"))) {
        JsonNode expected = new ObjectMapper().readTree(line);
        if (expected.get("dialect").asText().equals(dialect)) {
          check(softly, expected, Sql.explain(connection, expected.get("sql").asText()), prefix);
          checked++;
        }
      }
      softly.assertAll();
      assertThat(checked).isPositive();
    }
  }

  private static void check(
      SoftAssertions softly, JsonNode expected, Map<String, String> row, String prefix) {
    String id = expected.get("id").asText();
    softly
        .assertThat(row.get("command_tag"))
        .as(id)
        .isEqualTo(expected.get("command_tag").asText());
    Map.of("read", "read_tables", "write", "write_tables", "predicates", "predicate_columns")
        .forEach(
            (key, column) -> {
              if (expected.has(key)) {
                Set<String> names = new TreeSet<>();
                for (JsonNode name : expected.get(key)) {
                  names.add(prefix + name.asText());
                  BEHIND_VIEWS
                      .getOrDefault(name.asText(), List.of())
                      .forEach(t -> names.add(prefix + t));
                }
                softly
                    .assertThat(
                        Stream.of(row.get(column).toLowerCase(Locale.ROOT).split(","))
                            .filter(name -> !name.isEmpty()))
                    .as("%s %s", id, column)
                    .containsExactlyInAnyOrderElementsOf(names);
              }
            });
  }
}
