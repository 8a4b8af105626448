package dev.jdbcgovernor.internal.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.rules.ComputingResource;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.StorageMode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RulesFileTest {
  private static final String RESOURCE = "dev/jdbcgovernor/internal/rules/shop.yaml";
  private static final ClassLoader LOADER = RulesFileTest.class.getClassLoader();
  private static final Rules SHOP =
      Rules.builder()
          .queue(
              "reports",
              q ->
                  q.maxConcurrency(2)
                      .maxQueueSize(20)
                      .queueTimeout(Duration.ofSeconds(10))
                      .classifier(
                          "order_scans",
                          c ->
                              c.priority(60)
                                  .commandTag("SELECT")
                                  .userName("zoë")
                                  .readTable("shop.public.orders", "order_items")))
          .warehouse(
              "etl",
              w ->
                  w.queue(
                      "loads",
                      q ->
                          q.maxConcurrency(1)
                              .classifier("all_inserts", c -> c.commandTag("INSERT"))))
          .table("archive.*", t -> t.storageMode(StorageMode.COLD))
          .statistics(s -> s.analyzeScaleFactor(0.25))
          .build();

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"classpath:", "classpath:/"})
  void readsFromTheClassPath(String prefix) throws Exception {
    assertThat(RulesFile.read(prefix + RESOURCE, LOADER)).isEqualTo(SHOP);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsWhatWindowsSaves(String charset) throws Exception {
    assertThat(read(("\uFEFF" + shop().replace("\n", "\r\n")).getBytes(charset))).isEqualTo(SHOP);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          max_concurrency | MAX_CONCURRENCY
          max_queue_size  | max-queue-size
          read_table      | readTable
          classifiers     | Classifiers
          10000           | 10_000
          10000           | "10000"
          10000           | 10000.0
          0.25            | '.25'
          SELECT          | [select]
          SELECT          | ＳＥＬＥＣＴ
          cold            | COLD
          order_items     | ' Order_Items '
          """)
  void readsOtherSpellings(String clean, String typed) throws Exception {
    assertThat(shop()).contains(clean);
    assertThat(read(shop().replace(clean, typed))).isEqualTo(SHOP);
  }

  @Test
  void ignoresDocumentMarkersAndBlankLines() throws Exception {
    assertThat(read("---\n" + shop().replace("\n", "  \n\n") + "---\n")).isEqualTo(SHOP);
  }

  @Test
  void readsNoBreakSpacesAsSpaces() throws Exception {
    assertThat(read(shop().replace(' ', '\u00A0'))).isEqualTo(SHOP);
  }

  @Test
  void namesThatLookLikeOtherTypesStayText() throws Exception {
    assertThat(read("queues: {1: {classifiers: {on: {user_name: [007, no, 1e3, 'null']}}}}"))
        .isEqualTo(
            Rules.builder()
                .queue("1", q -> q.classifier("on", c -> c.userName("007", "no", "1e3", "null")))
                .build());
  }

  @Test
  void ownKeysOverrideMergedOnesAndEarlierMergesOverrideLater() throws Exception {
    String merged =
        """
        queues:
          a: &a {max_concurrency: 1, max_queue_size: &size 10}
          b: &b {max_queue_size: 20, queue_timeout_ms: *size}
          c: {MAX_CONCURRENCY: 3, <<: [*a, *b]}
        """;
    String writtenOut =
        """
        queues:
          a: {max_concurrency: 1, max_queue_size: 10}
          b: {max_queue_size: 20, queue_timeout_ms: 10}
          c: {max_concurrency: 3, max_queue_size: 10, queue_timeout_ms: 10}
        """;

    assertThat(read(merged)).isEqualTo(read(writtenOut));
  }

  @Test
  void readsOffloadLoggingAndBlocks() throws Exception {
    Rules rules =
        read(
            """
            log_min_duration_ms: -1
            queues:
              q:
                computing_resource: Serverless
                query_priority_when_using_serverless_computing: 5
                log_min_duration_ms: 0
            blocks:
              00000000000000000000000000001E10: 2030-01-01T08:00:00+08:00
            """);
    QueueRules queue = rules.warehouses().get(Rules.DEFAULT_WAREHOUSE).queues().get("q");

    assertThat(rules.logMinDurationMs()).isEqualTo(-1);
    assertThat(queue.logMinDurationMs()).hasValue(0);
    assertThat(queue.computingResource()).isEqualTo(ComputingResource.SERVERLESS);
    assertThat(queue.serverlessPriority()).isEqualTo(5);
    assertThat(rules)
        .isEqualTo(
            Rules.builder()
                .logMinDurationMs(-1)
                .queue(
                    "q",
                    q ->
                        q.computingResource(ComputingResource.SERVERLESS)
                            .serverlessPriority(5)
                            .logMinDurationMs(0))
                .block("00000000000000000000000000001e10", Instant.parse("2030-01-01T00:00:00Z"))
                .build());
  }

  @Test
  void noRulesCanBeWrittenDown() throws Exception {
    assertThat(read("queues: {}")).isEqualTo(Rules.empty());
  }

  @Test
  void loadsAndTriesTenThousandClassifiers() throws Exception {
    var yaml = new StringBuilder("queues:\n  q:\n    classifiers:\n      base: &base\n");
    yaml.append("        {command_tag: [SELECT, UPDATE], user_name: nobody}\n");
    for (int i = 0; i < 10_000; i++) {
      yaml.append("      c%05d: {<<: *base, user_name: app, read_table: t%d}\n".formatted(i, i));
    }
    var classifiers = new Classifiers(read(yaml.toString()), Rules.DEFAULT_WAREHOUSE);

    assertThat(classifiers.classify(List.of(SubjectBuilder.select("shop.public.t9999").build())))
        .isEqualTo(new Match("q", "c09999", 10_000));
  }

  @Test
  void everyExampleInTheReferenceLoads() throws Exception {
    List<String> examples =
        Pattern.compile("```yaml\\R(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Path.of("../docs/rules.md")))
            .results()
            .map(block -> block.group(1))
            .toList();

    assertThat(examples).isNotEmpty();
    for (String example : examples) {
      assertThat(read(example)).as(example).isNotEqualTo(Rules.empty());
    }
  }

  private static String shop() throws IOException {
    try (InputStream in = LOADER.getResourceAsStream(RESOURCE)) {
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    }
  }

  private Rules read(String yaml) throws Exception {
    return read(yaml.getBytes(UTF_8));
  }

  private Rules read(byte[] content) throws Exception {
    return RulesFile.read(Files.write(directory.resolve("rules.yaml"), content).toString(), LOADER);
  }
}
