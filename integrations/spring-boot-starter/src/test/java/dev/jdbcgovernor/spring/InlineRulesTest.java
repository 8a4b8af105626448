package dev.jdbcgovernor.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.internal.rules.RulesFile;
import dev.jdbcgovernor.rules.Rules;
import java.util.Map;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Rules in Spring's properties mean what they mean in a rules file. */
class InlineRulesTest {
  private static final String REPORTS =
      """
      queues:
        Big_Reports:
          max_concurrency: 2
          classifiers:
            order-scans: {read_table: [orders, order_items, invoices]}
      """;

  /** The first source wins. */
  static Rules rulesOf(PropertySource<?>... sources) throws Exception {
    StandardEnvironment environment = new StandardEnvironment();
    for (PropertySource<?> source : sources) {
      environment.getPropertySources().addLast(source);
    }
    JdbcDataSource unused = new JdbcDataSource();
    try (GovernedDataSource governed =
        new GovernorProperties(environment)
            .builder("dataSource", unused)
            .serverless(unused)
            .build()) {
      return governed.governor().rules();
    }
  }

  static PropertySource<?> inline(String rules) {
    return App.yaml("governor:\n" + rules.indent(2));
  }

  static Rules file(String rules) throws Exception {
    return RulesFile.parse("rules.yaml", rules.getBytes(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        REPORTS,
        "queues: {Reports: {maxConcurrency: 2, MAX-QUEUE-SIZE: '20', queue_timeout_ms: 10_000}}",
        "queues: {отчёты: {max_concurrency: 1}, 'a b$': {max_concurrency: 2}, 2024: {max_concurrency: 3}}",
        "queues: {a_b: {max_concurrency: 1}, a-b: {max_concurrency: 2}, ab: {max_concurrency: 3}}",
        "queues: {classifiers: {classifiers: {queues: {priority: 70, command_tag: CREATE TABLE}}}}",
        "queues: {q: {classifiers: {c: {user_name: [bob, '\"BASIC$Ann\"', '007'], read_table: 'sales.\"Order, Lines\"'}}}}",
        "queues: {a: &small {max_concurrency: 2}, b: {<<: *small, max_queue_size: 3}}",
        "tables: {'archive.*': {storage_mode: cold}, shop.public.orders: {engine_type: PQE}, '*_log': {storage_mode: cold}}",
        "tables: {'s.\"A\"': {storage_mode: cold}, 's.\"a\"': {storage_mode: hot}}",
        "warehouses: {ETL: {queues: {default_queue: {max_concurrency: 8}, loads: {classifiers: {all: {command_tag: INSERT}}}}}}",
        "statistics: {analyze_scale_factor: 0.0001, analyze_in_transaction: yes, analyze_function: ops.analyze}",
        "blocks: {9f86d081884c7d659a2feaa0c55ad015: 2030-01-31T18:00:00Z}",
        "queues: {q: {mode: observe, fair_by: 'tag:tenant', max_concurrency_per_key: 1, max_rate_per_second: 0.5}}",
        "queues: {q: {scope: local, max_concurrency: auto, min_limit: 2, max_limit: 9, execution_timeout_ms: 500}}",
        "queues: {slow: {max_concurrency: 1}, default_queue: {big_query_threshold_ms: 5, big_query_queue: slow, big_query_ttl_ms: 7}}",
        "queues: {q: {classifiers: {a: {has_where: false}, b: {tag: [route=/export, tenant=7]}}}}",
        "pool: {reserve: 0}",
        "log_min_duration_ms: -1"
      })
  void asInARulesFile(String rules) throws Exception {
    assertThat(rulesOf(inline(rules))).isEqualTo(file(rules)).isNotEqualTo(Rules.empty());
  }

  @Test
  void aVariableTellsThePoolsReserveFromItsSize() throws Exception {
    var variables =
        new SystemEnvironmentPropertySource(
            "variables", Map.of("GOVERNOR_POOL_RESERVE", "3", "GOVERNOR_POOL_SIZE", "20"));

    assertThat(rulesOf(variables)).isEqualTo(file("pool: {reserve: 3}"));
  }

  @Test
  void namesInBracketsKeepTheirDots() throws Exception {
    String rules =
        "{queues: {'[daily.reports]': {classifiers: {'[by.table]': {read_table: t}}}},"
            + " tables: {'[archive.*]': {storage_mode: cold}}}";

    assertThat(rulesOf(inline(rules))).isEqualTo(file(rules.replaceAll("[\\[\\]]", "")));
  }

  @Test
  void aProfileChangesOneValueAndReplacesAListWhole() throws Exception {
    MapPropertySource profile =
        new MapPropertySource(
            "prod",
            Map.of(
                "limit", "5",
                "governor.queues.big_reports.max-concurrency", "${limit}",
                "governor.queues.big_reports.classifiers.order-scans.read-table", "a, \"b,c\""));

    assertThat(rulesOf(profile, inline(REPORTS)))
        .isEqualTo(
            file(
                "queues: {big_reports: {max_concurrency: 5, classifiers: {order-scans: {read_table: [a, '\"b,c\"']}}}}"));
  }

  @Test
  void environmentVariablesChangeAndAddRules() throws Exception {
    SystemEnvironmentPropertySource variables =
        new SystemEnvironmentPropertySource(
            "variables",
            Map.of(
                "GOVERNOR_QUEUES_BIG_REPORTS_MAX_CONCURRENCY", "5",
                "GOVERNOR_QUEUES_BIGREPORTS_MAXQUEUESIZE", "6",
                "GOVERNOR_QUEUES_BIG_REPORTS_CLASSIFIERS_ORDER_SCANS_READ_TABLE_0", "a",
                "GOVERNOR_QUEUES_DEFAULT_QUEUE_MAX_CONCURRENCY", "9",
                "GOVERNOR_QUEUES_LOADS_MAX_CONCURRENCY", "1",
                "GOVERNOR_STATISTICS_ANALYZE_THRESHOLD", "7",
                "GOVERNOR_RULES", "",
                "GOVERNOR_PORT", "tcp://localhost:80"));

    assertThat(rulesOf(variables, inline(REPORTS)))
        .isEqualTo(
            file(
                """
                queues:
                  Big_Reports:
                    {max_concurrency: 5, max_queue_size: 6, classifiers: {order-scans: {read_table: a}}}
                  default_queue: {max_concurrency: 9}
                  loads: {max_concurrency: 1}
                statistics: {analyze_threshold: 7}
                """));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          queues: {q: {max_concurency: 2}}                      | did you mean "max_concurrency"?
          queues: {q: {max_concurrency: many}}                  | a whole number
          queues: {q: {max_concurrency: }}                      | a whole number
          queues: {q: {max_concurrency: [1, 2]}}                | not a list
          queues: {q: {max_concurrency: 1, maxConcurrency: 2}}  | it repeats governor.queues.q.max_concurrency
          queues: {q: {max_concurrency: '${nowhere}'}}          | is not defined
          queues: {daily.reports: {max_concurrency: 2}}         | goes in brackets
          queues: {q: 2}                                        | must be a mapping
          queues: [{name: q}]                                   | unknown key "name"
          queues: {q: {classifiers: {c: {read_tables: t}}}}     | expected one of priority, user_name
          queues: {q: {classifiers: {c: {user_name: 007}}}}     | put it in quotes
          queues: {q: {classifiers: {c: {user_name: [a, no]}}}} | put it in quotes
          queues: {q: {classifiers: {c: {command_tag: SELCT}}}} | did you mean "SELECT"?
          queues: {q: {big_query_threshold_ms: 5, big_query_queue: slow}} | unknown queue "slow"
          queue: {q: {max_concurrency: 2}}                      | unknown key "queue"
          warehouses: {etl: {q: {max_concurrency: 2}}}          | a warehouse has one key
          blocks: {9f86d081884c7d659a2feaa0c55ad015: tomorrow}  | a date and time
          datasources: {main: {queues: none}}                   | unknown key "queues"
          {rules: rules.yaml, log_min_duration_ms: 5}           | keep all rules in one place
          """)
  void aMistakeIsNamedWithItsLine(String rules, String advice) {
    assertThatThrownBy(() -> rulesOf(inline(rules)))
        .isInstanceOf(InvalidConfiguration.class)
        .hasMessageStartingWith("governor.")
        .hasMessageContaining("[application.yml] - 2:")
        .hasMessageContaining(advice);
  }

  @Test
  void noMessageRepeatsASettingsValue() {
    assertThatThrownBy(() -> rulesOf(inline("serverless_uri: jdbc:h2:mem:a;PASSWORD=secret")))
        .hasMessageContaining("serverless_url")
        .hasMessageNotContaining("secret");
  }
}
