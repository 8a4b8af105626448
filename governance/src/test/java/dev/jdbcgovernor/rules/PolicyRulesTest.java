package dev.jdbcgovernor.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.internal.rules.Classifiers;
import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.RulesFile;
import dev.jdbcgovernor.internal.rules.TagIndex;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyRulesTest {
  private static Rules read(String yaml) throws InvalidRulesException {
    return RulesFile.parse("rules.yaml", yaml.getBytes(StandardCharsets.UTF_8));
  }

  @Test
  void theFileAndTheBuilderSayTheSame() throws InvalidRulesException {
    Rules written =
        read(
            """
        queues:
          fast:
            mode: Observe
            max_concurrency: AUTO
            min_limit: "2"
            max_limit: 40
            fair_by: "Tag: Tenant"
            max_concurrency_per_key: 3
            max_rate_per_second: 1e2
            execution_timeout_ms: 30_000
            max_rows: 500
            max_hold_ms: 60_000
            big_query_threshold_ms: 250
            big_query_queue: slow
            big_query_ttl_ms: 60000
            classifiers:
              c: {tag: ["Route = /Export*", "job='x'", 'job="Y"'], has_where: No}
          slow: {slot_per: Connection}
        """);

    assertThat(written)
        .isEqualTo(
            Rules.builder()
                .queue(
                    "fast",
                    q ->
                        q.mode(QueueMode.OBSERVE)
                            .autoConcurrency(2, 40)
                            .fairBy("tag:tenant")
                            .maxConcurrencyPerKey(3)
                            .maxRatePerSecond(100)
                            .executionTimeout(Duration.ofSeconds(30))
                            .maxRows(500)
                            .maxHold(Duration.ofMinutes(1))
                            .bigQueries(Duration.ofMillis(250), "slow")
                            .bigQueryTtl(Duration.ofMinutes(1))
                            .classifier(
                                "c",
                                c -> c.tag("route=/export*", "job=x", "job=\"Y\"").hasWhere(false)))
                .queue("slow", q -> q.slotPer(SlotUnit.CONNECTION))
                .build());
    assertThat(written.warehouses().get(Rules.DEFAULT_WAREHOUSE).queues().get("fast").properties())
        .containsEntry("max_concurrency", "auto")
        .containsEntry("max_rate_per_second", "100")
        .containsEntry("fair_by", "tag:tenant");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      mode: observ | 4 | did you mean "observe"?
      max_concurrency: automatic | 4 | must be auto or a whole number
      min_limit: 101 | 3 | min_limit in queue "q" is 101, above its max_limit of 100
      fair_by: tenant | 4 | expected one of user_name, application_name, digest, tag:<key>
      fair_by: tag | 4 | such as tag:tenant
      fair_by: tag:<key> | 4 | such as tag:tenant
      max_concurrency_per_key: 2 | 3 | needs fair_by
      max_concurrency_per_key: 0 | 4 | at least 1, or -1
      max_rate_per_second: 0 | 4 | at least 0.001, or -1
      execution_timeout_ms: 0 | 4 | at least 1, or -1
      max_rows: 0 | 4 | at least 1, or -1
      max_hold_ms: 0 | 4 | at least 1, or -1
      slot_per: conection | 4 | did you mean "connection"?
      {slot_per: connection, classifiers: {c: {tag: a=b, read_table: t}}} | 3 | classifier "c" cannot use read_table
      big_query_queue: slwo | 4 | unknown queue "slwo" in big_query_queue of queue "q"; did you mean "slow"?
      big_query_queue: Q | 3 | must name another queue
      classifiers: {c: {tag: acme}} | 4 | must be key=value
      classifiers: {c: {tag: "a=1,b=2"}} | 4 | one value or a list
      classifiers: {c: {has_where: never}} | 4 | true or false
      """)
  void aMistakeIsNamedWithItsLine(String property, int line, String message) {
    assertThatThrownBy(() -> read("queues:\n  slow: {}\n  q:\n    " + property))
        .hasMessageStartingWith("rules.yaml:" + line + ":")
        .hasMessageContaining(message);
  }

  @Test
  void tagsAreReducedToTheValuesThatTheyMeet() throws InvalidRulesException {
    TagIndex tags =
        new Classifiers(
                read(
                    """
        queues:
          q: {fair_by: "tag:tenant", classifiers: {c: {tag: [route=/export*, job=nightly, 'job="Nightly"']}}}
        """),
                Rules.DEFAULT_WAREHOUSE)
            .tags();

    assertThat(tags.keys()).containsOnly("tenant", "route", "job");
    assertThat(tags.matching(Map.of("route", "/Export/7", "tenant", "nightly")))
        .containsOnly("route=/export*");
    assertThat(tags.matching(Map.of("job", "Nightly")))
        .containsOnly("job=nightly", "job=\"Nightly\"");
    assertThat(tags.matching(Map.of("job", "NIGHTLY", "route", "*"))).containsOnly("job=nightly");
  }
}
