package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CasesTest {
  private static final SchemaLookup SHOP = FakeSchema.shop();

  static Stream<Arguments> cases() throws IOException {
    List<Arguments> cases = new ArrayList<>();
    ObjectMapper json = new ObjectMapper();
    for (String line : Facts.resource("/cases/statements.jsonl").lines().toList()) {
      JsonNode node = json.readTree(line);
      cases.add(Arguments.of(node.get("id").asText(), node));
    }
    return cases.stream();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void findsTagTablesAndPredicates(String id, JsonNode expected) {
    StatementFacts facts =
        Facts.single(Facts.dialect(expected.get("dialect").asText()), expected.get("sql").asText());

    assertThat(facts.parsed()).as(id).isTrue();
    assertThat(facts.commandTag()).isEqualTo(expected.get("command_tag").asText());
    assertThat(Facts.names(facts.readTables())).isEqualTo(strings(expected.get("read")));
    assertThat(Facts.names(facts.writeTables())).isEqualTo(strings(expected.get("write")));
    assertThat(facts.resolve(SHOP).unknownColumns()).isEmpty();
    if (expected.has("predicates")) {
      assertThat(Facts.predicates(facts, SHOP)).isEqualTo(strings(expected.get("predicates")));
    }
  }

  private static List<String> strings(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }
}
