package dev.jdbcgovernor.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.RedisServer;
import dev.jdbcgovernor.testing.TestDatabase;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Holds the files for Grafana and Prometheus to a real scrape of a pool in a fleet. */
class DashboardAndAlertsTest {
  private static final Set<String> ADDED_BY_PROMETHEUS = Set.of("job", "instance");

  private static List<String> scrape;

  @BeforeAll
  static void scrape() throws Exception {
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    try (TestDatabase db = Engine.H2.create();
        HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(db.url());
      pool.setUsername(db.user());
      pool.setPassword(db.password());
      try (GovernedDataSource governed =
              GovernedDataSource.builder(pool).fleet(RedisServer.shared().uri()).build();
          GovernorMetrics metrics = new GovernorMetrics(governed.governor())) {
        governed.getConnection().close();
        metrics.bindTo(registry);
        scrape = registry.scrape().lines().toList();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"grafana-dashboard.json, 21", "prometheus-alerts.yml, 7"})
  void theyNameOnlyMetersAndLabelsThatExist(String file, int queries) throws Exception {
    Object document =
        new Load(LoadSettings.builder().build())
            .loadFromString(Files.readString(Path.of("../../docs", file)));

    List<Map<?, ?>> withQuery = withQuery(document).toList();

    assertThat(withQuery).hasSize(queries);
    for (Map<?, ?> each : withQuery) {
      String texts = each.get("legendFormat") + " " + each.get("annotations");
      assertThat(unknownNames(queryOf(each), texts)).as(queryOf(each)).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rate(governor_pool_wait_seconds[1m])             | ''                 | governor_pool_wait_seconds
          governor_pool_size > hikaricp_connections        | ''                 | hikaricp_connections
          governor_pool_size{queue=~"a"}                   | ''                 | queue
          governor_queue_refusals_total{reason!="full"}    | ''                 | reason="full"
          sum by (name, pool) (governor_pool_size)         | ''                 | pool
          sum by (name) (governor_pool_refusals_total)     | {{reason}}         | reason
          governor_pool_size                               | {{ $labels.pool }} | pool
          label_values(governor_pool_size, pool)           | ''                 | pool
          """)
  void aWrongNameIsFound(String query, String texts, String wrong) {
    assertThat(unknownNames(query, texts)).containsOnly(wrong);
  }

  private static List<String> unknownNames(String promQl, String texts) {
    String query = promQl.replaceFirst("^label_values\\((.*), (\\w+)\\)$", "sum by ($2) ($1)");
    List<String> grouped =
        all(" by \\((.*?)\\)", query).flatMap(by -> Stream.of(by.group(1).split(", "))).toList();
    List<String> shown =
        all("\\{\\{ ?(?:\\$labels\\.)?(\\w+)", texts).map(label -> label.group(1)).toList();
    List<String> unknown = new ArrayList<>();
    shown.stream()
        .filter(label -> !grouped.isEmpty() && !grouped.contains(label))
        .forEach(unknown::add);
    // What is left are selectors, numbers and operators.
    String selectors =
        query.replaceAll(" by \\(.*?\\)|\\[.*?]| and ", " ").replaceAll("\\w+ *\\(", "(");
    for (MatchResult selector : all("([a-z]\\w+)(\\{.*?}|)", selectors).toList()) {
      String series = String.join("", seriesOf(selector.group(1)));
      if (series.isEmpty()) {
        unknown.add(selector.group(1));
        continue;
      }
      Stream.of(
              grouped.stream(),
              shown.stream(),
              all("(\\w+)[=!]", selector.group(2)).map(label -> label.group(1)))
          .flatMap(labels -> labels)
          .filter(label -> !ADDED_BY_PROMETHEUS.contains(label))
          .filter(label -> all("[{,]" + label + "=", series).findAny().isEmpty())
          .forEach(unknown::add);
      all("(\\w+)!?=(\"\\w+\")", selector.group(2))
          .map(equality -> equality.group(1) + "=" + equality.group(2))
          .filter(pair -> !series.contains(pair))
          .forEach(unknown::add);
    }
    return unknown;
  }

  private static List<String> seriesOf(String meter) {
    return scrape.stream().filter(line -> line.matches(meter + "[{ ].*")).toList();
  }

  private static Stream<Map<?, ?>> withQuery(Object node) {
    if (node instanceof Map<?, ?> map) {
      return queryOf(map) != null ? Stream.of(map) : withQuery(map.values());
    }
    return node instanceof Collection<?> children
        ? children.stream().flatMap(DashboardAndAlertsTest::withQuery)
        : Stream.empty();
  }

  /** A panel or an alert has an {@code expr}, and a variable has a {@code query}. */
  private static String queryOf(Map<?, ?> map) {
    return (String) map.get("query".equals(map.get("type")) ? "query" : "expr");
  }

  private static Stream<MatchResult> all(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results();
  }
}
