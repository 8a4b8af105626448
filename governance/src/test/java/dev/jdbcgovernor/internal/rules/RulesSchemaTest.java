package dev.jdbcgovernor.internal.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.jdbcgovernor.rules.ComputingResource;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.EngineType;
import dev.jdbcgovernor.rules.QueueMode;
import dev.jdbcgovernor.rules.StorageMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Keeps docs/rules.schema.json true: it must take and refuse what the reader does. */
class RulesSchemaTest {
  private static final Path DOCS = Path.of("..", "docs");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern YAML_BLOCK = Pattern.compile("(?s)```yaml\n(.*?)```");

  private static JsonNode source;
  private static Schema schema;

  /** {@code template} is a file with a place for one property. */
  record Section(String pointer, String template, List<Key<?>> keys, List<String> others) {
    @Override
    public String toString() {
      return template;
    }
  }

  static Stream<Section> sections() {
    return Stream.of(
        new Section(
            "",
            "{%s}",
            RuleKeys.TOP_LEVEL,
            List.of("queues", "warehouses", "pool", "tables", "statistics", "blocks")),
        new Section("/definitions/pool", "pool: {%s}", RuleKeys.POOL, List.of()),
        new Section(
            "/definitions/queue", "queues: {q: {%s}}", RuleKeys.QUEUE, List.of("classifiers")),
        new Section(
            "/definitions/classifier",
            "queues: {q: {classifiers: {c: {%s}}}}",
            RuleKeys.CLASSIFIER,
            Arrays.stream(Condition.values()).map(Condition::key).toList()),
        new Section("/definitions/table", "tables: {t: {%s}}", RuleKeys.TABLE, List.of()),
        new Section("/definitions/statistics", "statistics: {%s}", RuleKeys.STATISTICS, List.of()));
  }

  @BeforeAll
  static void load() throws IOException {
    source = JSON.readTree(DOCS.resolve("rules.schema.json").toFile());
    schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(source);
  }

  @ParameterizedTest
  @MethodSource("sections")
  void hasEveryKeyAndNoOther(Section section) {
    assertThat(source.at(section.pointer() + "/properties").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(section.keys().stream().map(Key::name), section.others().stream())
                .toList());
  }

  @ParameterizedTest
  @MethodSource("sections")
  void hasTheDefaults(Section section) {
    for (Key<?> key : section.keys()) {
      JsonNode stated = source.at(section.pointer() + "/properties/" + key.name() + "/default");
      Object parsed =
          stated.isMissingNode()
              ? null
              : key.parser().apply(new WrittenValue(key.name(), stated.asText(), "the schema"));
      Object unset = List.of().equals(key.defaultValue()) ? null : key.defaultValue();
      assertThat(parsed).as(key.name()).isEqualTo(unset);
    }
  }

  @ParameterizedTest
  @MethodSource("sections")
  void hasTheRanges(Section section) {
    for (Key<?> key : section.keys()) {
      for (String value : probes(key)) {
        String file = section.template().formatted(key.name() + ": " + value);
        assertThat(validates(file)).as(key.name() + ": " + value).isEqualTo(parses(key, value));
      }
    }
  }

  @Test
  void suggestsOnlyCommandTagsThatExist() {
    assertThat(source.at("/definitions/command_tag/examples"))
        .isNotEmpty()
        .allMatch(tag -> reads("queues: {q: {classifiers: {c: {command_tag: " + tag + "}}}}"));
  }

  @Test
  void takesTheExamplesOfTheDocs() throws IOException {
    List<String> files = new ArrayList<>();
    try (Stream<Path> pages = Files.list(DOCS)) {
      for (Path page : pages.filter(path -> path.toString().endsWith(".md")).toList()) {
        YAML_BLOCK.matcher(Files.readString(page)).results().forEach(r -> files.add(r.group(1)));
      }
    }
    assertThat(files.stream().filter(RulesSchemaTest::reads))
        .hasSizeGreaterThan(5)
        .allMatch(RulesSchemaTest::validates);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "queues: {}",
        "queues: {q: }",
        "queues: {q: {max_concurrency: '2', queue_timeout_ms: 10_000}}",
        "queues: {q: {classifiers: {c: {user_name: [007, true, ann], command_tag: select}}}}",
        "queues: {q: {classifiers: {c: {storage_mode: [hot, cold], engine_type: HiveQE}}}}",
        "queues: {default_queue: {max_concurrency: 1, classifiers: {}}}",
        "warehouses: {etl: }",
        "{}",
        "queus: {}",
        "queues: [a]",
        "queues: {q: {max_concurency: 1}}",
        "queues: {default_queue: {max_concurency: 1}}",
        "queues: {default_queue: {classifiers: {c: {command_tag: SELECT}}}}",
        "queues: {q: {classifiers: {c: {user_name: []}}}}",
        "queues: {q: {classifiers: {c: {user_name: }}}}",
        "queues: {q: {classifiers: {c: {digest: abc}}}}",
        "queues: {q: {classifiers: {c: {storage_mode: warm}}}}",
        "queues: {q: {classifiers: {c: {tag: [a=b, 'route=/x*'], has_where: false}}}}",
        "queues: {q: {classifiers: {c: {tag: tenant}}}}",
        "queues: {q: {classifiers: {c: {has_where: maybe}}}}",
        "warehouses: {etl: {loads: {}}}",
        "blocks: {abc: '2030-01-31T18:00:00Z'}",
        "blocks: {9f86d081884c7d659a2feaa0c55ad015: tomorrow}",
        "blocks: {9f86d081884c7d659a2feaa0c55ad015: '2030-01-31T18:00:00+01:00'}"
      })
  void agreesWithTheReader(String file) {
    assertThat(validates(file)).isEqualTo(reads(file));
  }

  /** Both sides of every bound in the schema, and every word that a property may take. */
  private static Set<String> probes(Key<?> key) {
    Set<String> values = new TreeSet<>();
    if (key.equals(RuleKeys.ANALYZE_FUNCTION) || key.equals(RuleKeys.BIG_QUERY_QUEUE)) {
      return Set.of("f", "public.f");
    }
    for (String bound : List.of("minimum", "maximum")) {
      for (JsonNode number : source.findValues(bound)) {
        Stream.of(-1, 0, 1).forEach(step -> values.add(String.valueOf(number.asLong() + step)));
      }
    }
    source.findValues("enum").forEach(words -> words.forEach(word -> values.add(word.asText())));
    Stream.of(ComputingResource.values(), EngineType.values(), QueueMode.values())
        .flatMap(Arrays::stream)
        .forEach(word -> values.add(word.toString()));
    Arrays.stream(StorageMode.values()).map(ConditionValues::spell).forEach(values::add);
    values.addAll(
        List.of("0.5", "0.0009", "auto", "tag:tenant", "tag", "true", "false", "nonsense"));
    return values;
  }

  private static boolean parses(Key<?> key, String value) {
    try {
      return key.parser().apply(new WrittenValue(key.name(), value, "a test")) != null;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private static boolean validates(String file) {
    Load yaml = new Load(LoadSettings.builder().setSchema(new CoreSchema()).build());
    JsonNode document = JSON.valueToTree(yaml.loadFromString(file));
    return schema.validate(document).isEmpty();
  }

  private static boolean reads(String file) {
    try {
      RulesFile.parse("rules.yaml", file.getBytes(UTF_8));
      return true;
    } catch (InvalidRulesException e) {
      return false;
    }
  }
}
