package dev.jdbcgovernor.internal.advice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.advice.RulesSnippets.Setting;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.RulesDocument;
import dev.jdbcgovernor.rules.RulesException;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesSnippetsTest {
  private static final List<Setting> LINES = List.of(Setting.of("max_concurrency", 3));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "init_warehouse | pool: {reserve: 1}~",
        "init_warehouse | queues:~  old: {}~",
        "init_warehouse | queues:~  default_queue: {max_concurrency: 9}~",
        "it's etl       | warehouses:~  it's etl:~    queues:~      old: {}~",
        "etl            | warehouses:~  etl:~"
      })
  void aQueueCanBeAppendedToTheFile(String warehouse, String lines) throws RulesException {
    String file = lines.replace('~', '\n');
    Rules before = parse(file);

    Rules after =
        parse(file + new RulesSnippets(before, true, false).queue(warehouse, "slow", LINES));

    assertThat(after.warehouses().get(warehouse).queues())
        .containsAllEntriesOf(before.warehouses().get(warehouse).queues())
        .hasEntrySatisfying("slow", queue -> assertThat(queue.maxConcurrency()).isEqualTo(3));
  }

  @ParameterizedTest
  @CsvSource({"queues: {}~", "statistics:~  analyze_threshold: 7~"})
  void aSettingCanBeAppendedToTheFile(String lines) throws RulesException {
    String file = lines.replace('~', '\n');
    String setting =
        new RulesSnippets(parse(file), true, false)
            .statistics(Setting.of("analyze_in_transaction", true));

    assertThat(parse(file + setting).statistics().analyzeInTransaction()).isTrue();
  }

  @Test
  void withoutAFileTheTextIsAWholeFile() throws RulesException {
    Rules inCode = Rules.builder().queue("old", queue -> {}).build();

    String text = new RulesSnippets(inCode, false, false).queue("init_warehouse", "slow", LINES);

    assertThat(parse(text))
        .isEqualTo(Rules.builder().queue("slow", q -> q.maxConcurrency(3)).build());
  }

  @Test
  void springGetsLinesThatAPropertiesFileTakesToo() throws IOException {
    String tag = "route=\"/a/{id:[0-9]+}#b\"";
    String text =
        new RulesSnippets(Rules.empty(), false, true)
            .queue(
                "init_warehouse",
                "slow",
                List.of(new Setting(List.of("classifiers", "c", "tag"), tag)));

    Properties read = new Properties();
    read.load(new StringReader(text));
    assertThat(read).isEqualTo(Map.of("governor.queues.slow.classifiers.c.tag", tag));
    assertThat(text).contains("application.properties");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"a.b | 3", "etl | job: a #b", "etl | a\\d", "etl | größe", "etl | 1234567890e12"})
  void whatNeedsQuotesIsOnlyForYaml(String warehouse, String value) {
    String text =
        new RulesSnippets(Rules.empty(), false, true)
            .queue(warehouse, "slow", List.of(Setting.of("key", value)));

    assertThat(text).contains("'", "application.yml").doesNotContain("application.properties");
  }

  private static Rules parse(String yaml) throws RulesException {
    return RulesDocument.parse("rules.yaml", yaml.getBytes(UTF_8)).rules();
  }
}
