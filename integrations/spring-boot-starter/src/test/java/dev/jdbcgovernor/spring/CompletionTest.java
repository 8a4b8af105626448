package dev.jdbcgovernor.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.rules.Key;
import dev.jdbcgovernor.internal.rules.RuleKeys;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.Rules;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** What IDEs offer is what the starter and the rules accept, no more and no less. */
class CompletionTest {
  private static final String SHAPES = "dev.jdbcgovernor.spring.completion.PropertyTypes$";
  private static final List<Map<String, Object>> PROPERTIES = new ArrayList<>();

  @BeforeAll
  static void read() throws Exception {
    ClassLoader loader = CompletionTest.class.getClassLoader();
    for (URL file :
        Collections.list(loader.getResources("META-INF/spring-configuration-metadata.json"))) {
      if (!file.toString().contains("/org/springframework/")) {
        try (InputStream json = file.openStream()) {
          new Yaml()
              .<Map<String, List<Map<String, Object>>>>load(json).get("properties").stream()
                  .filter(property -> property.get("name").toString().startsWith("governor."))
                  .forEach(PROPERTIES::add);
        }
      }
    }
  }

  @Test
  void everyTopLevelKeyIsListed() {
    Stream<String> accepted =
        Stream.of(
                GovernorProperties.SETTINGS.stream(),
                GovernorProperties.RULE_SECTIONS.stream()
                    .filter(key -> !key.matches("statistics|pool")),
                Stream.of("datasources"),
                names(RuleKeys.POOL).map(key -> "pool." + key),
                names(RuleKeys.STATISTICS).map(key -> "statistics." + key))
            .flatMap(keys -> keys);

    assertThat(PROPERTIES.stream().map(property -> property.get("name")))
        .containsExactlyInAnyOrder(
            accepted.map(key -> "governor." + key.replace('_', '-')).toArray());
    assertThat(GovernorProperties.RULE_SECTIONS).containsAll(names(RuleKeys.TOP_LEVEL).toList());
  }

  @Test
  void everyKeyBelowANameIsListed() throws Exception {
    assertShape("Pool", GovernorProperties.SETTINGS.stream());
    assertShape("Warehouse", Stream.of("queues"));
    assertShape("Queue", Stream.concat(names(RuleKeys.QUEUE), Stream.of("classifiers")));
    assertShape(
        "Classifier",
        Stream.concat(
            names(RuleKeys.CLASSIFIER), Arrays.stream(Condition.values()).map(Condition::key)));
    assertShape("Table", names(RuleKeys.TABLE));
  }

  @Test
  void everyTypeExistsAndTheDefaultsOfRulesAreTrue() throws Exception {
    for (Map<String, Object> property : PROPERTIES) {
      for (String type : property.get("type").toString().split("[<,>]", 0)) {
        assertThat(Class.forName(type)).isPublic();
      }
      if (property.containsKey("defaultValue")) {
        String line = property.get("name") + ": " + property.get("defaultValue");
        assertThat(InlineRulesTest.rulesOf(App.yaml(line))).as(line).isEqualTo(Rules.empty());
      }
    }
  }

  private static void assertShape(String shape, Stream<String> keys) throws Exception {
    assertThat(Class.forName(SHAPES + shape).getRecordComponents())
        .extracting(RecordComponent::getName)
        .map(PropertyNode::letters)
        .as("the components of " + SHAPES + shape)
        .containsExactlyInAnyOrderElementsOf(keys.map(PropertyNode::letters).toList());
  }

  private static Stream<String> names(List<Key<?>> keys) {
    return keys.stream().map(Key::name);
  }
}
