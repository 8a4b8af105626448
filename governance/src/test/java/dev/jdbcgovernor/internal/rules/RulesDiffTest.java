package dev.jdbcgovernor.internal.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.rules.Rules;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesDiffTest {
  private static final String DIGEST = "9f86d081884c7d659a2feaa0c55ad015";

  @ParameterizedTest(name = "{2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      queues: {} | queues: {q: {max_concurrency: 2}} | added queue init_warehouse.q (max_concurrency 2)
      queues: {q: {}} | queues: {} | removed queue init_warehouse.q
      queues: {q: {max_concurrency: 2}} | queues: {q: {max_concurrency: auto, fair_by: digest}} | changed queue init_warehouse.q (max_concurrency from 2 to auto, fair_by from unset to digest)
      queues: {q: {}} | queues: {q: {classifiers: {c: {read_table: a}}}} | added classifier init_warehouse.q.c (read_table [a])
      queues: {q: {classifiers: {c: {read_table: a}}}} | queues: {q: {classifiers: {c: {priority: 9}}}} | changed classifier init_warehouse.q.c (priority from 50 to 9, read_table from [a] to unset)
      queues: {} | warehouses: {etl: {}} | added warehouse etl; added queue etl.default_queue
      queues: {} | statistics: {analyze_threshold: 7} | changed statistics (analyze_threshold from 50 to 7)
      queues: {} | log_min_duration_ms: 5 | changed settings (log_min_duration_ms from 100 to 5)
      tables: {a: {storage_mode: hot}} | queues: {} | removed table a
      queues: {} | blocks: {DIGEST: '2030-01-31T18:00:00Z'} | digest DIGEST is blocked until 2030-01-31T18:00:00Z
      blocks: {DIGEST: '2030-01-31T18:00:00Z'} | blocks: {DIGEST: '2031-01-31T18:00:00Z'} | digest DIGEST is blocked until 2031-01-31T18:00:00Z
      blocks: {DIGEST: '2030-01-31T18:00:00Z'} | queues: {} | digest DIGEST is no longer blocked
      """)
  void namesEachKindOfChange(String before, String after, String expected) throws Exception {
    assertThat(RulesDiff.describe(parse(before), parse(after)))
        .isEqualTo(expected.replace("DIGEST", DIGEST));
  }

  @Test
  void aLongListIsCutAndKeepsItsBlocks() {
    Rules.Builder many = Rules.builder().block(DIGEST, Instant.EPOCH);
    for (int i = 0; i < 150; i++) {
      many.queue("q" + i, queue -> {});
    }

    assertThat(RulesDiff.describe(Rules.empty(), many.build()))
        .startsWith("digest " + DIGEST)
        .endsWith("; and 51 more");
  }

  private static Rules parse(String yaml) throws InvalidRulesException {
    return RulesFile.parse("rules.yaml", yaml.replace("DIGEST", DIGEST).getBytes(UTF_8));
  }
}
