package dev.jdbcgovernor.micrometer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.Mode;
import dev.jdbcgovernor.internal.admission.LoanReason;
import dev.jdbcgovernor.internal.admission.Refusal;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.RedisServer;
import dev.jdbcgovernor.testing.TestDatabase;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.search.RequiredSearch;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GovernorMetricsTest {
  private static final String WRITE = "UPDATE t SET a = 1";

  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private TestDatabase db;
  private GovernedDataSource dataSource;
  private Rules rules;
  private Governor governor;
  private GovernorMetrics metrics;

  @BeforeEach
  void createTable() throws SQLException {
    db = Engine.H2.create();
    db.execute("CREATE TABLE t (a int)", "INSERT INTO t VALUES (0)");
  }

  @AfterEach
  void close() throws SQLException {
    threads.shutdownNow();
    metrics.close();
    dataSource.close();
    db.close();
  }

  @Test
  void gaugesTimersAndRefusalsFollowAQueueUnderPressure() throws Exception {
    start(Mode.ENFORCE);
    assertThat(writes("governor.queue.limit").gauge().value()).isEqualTo(1);
    long began = System.nanoTime();

    List<Future<?>> both;
    try (Gate gate = new Gate(db)) {
      both = List.of(runLater(gate.write()), runLater(gate.write()));
      awaitGauge("governor.queue.running", 1);
      awaitGauge("governor.queue.waiting", 1);
      assertThatThrownBy(() -> run(WRITE)).hasMessageContaining("is full");
      awaitCount(writes("governor.queue.refusals").tag("reason", "queue_full"), 1);
    }
    for (Future<?> write : both) {
      write.get(30, SECONDS);
    }

    double elapsedMs = (System.nanoTime() - began) / 1e6;
    FunctionTimer wait = writes("governor.queue.wait").functionTimer();
    FunctionTimer execution = writes("governor.queue.execution").functionTimer();
    eventually(() -> assertThat(execution.count()).isEqualTo(2));
    assertThat(wait.count()).isEqualTo(1);
    assertThat(wait.totalTime(MILLISECONDS)).isBetween(1.0, elapsedMs);
    assertThat(execution.totalTime(MILLISECONDS)).isBetween(1.0, 2 * elapsedMs);
    awaitGauge("governor.queue.running", 0);
    awaitCount(writes("governor.queue.refusals").tag("reason", "queue_timeout"), 0);
  }

  @Test
  void poolMetersFollowTheGateAndPoolsOfOneNameStayApart() throws Exception {
    start(Mode.ENFORCE);
    HikariDataSource pool = dataSource.unwrap(HikariDataSource.class);
    pool.setPoolName("main");
    pool.setMaximumPoolSize(3);
    pool.setConnectionTimeout(250);
    // The timeout is short, so the pool must have its connections before they are borrowed.
    eventually(() -> assertThatCode(() -> run("SELECT 1")).doesNotThrowAnyException());
    eventually(() -> assertThat(pool.getHikariPoolMXBean().getIdleConnections()).isEqualTo(3));

    eventually(
        () ->
            assertThat(registry.find("governor.pool.observed").tag("name", "main").meter())
                .isNotNull());

    try (Connection first = dataSource.getConnection();
        Connection second = dataSource.getConnection();
        Connection third = dataSource.getConnection()) {
      assertThatThrownBy(() -> runLater("SELECT 1").get()).hasMessageContaining("timed out");

      eventually(
          () ->
              assertThat(Stream.of("size", "reserve", "active", "waiting"))
                  .map(
                      name ->
                          registry.get("governor.pool." + name).tag("name", "main").gauge().value())
                  .containsExactly(3.0, 1.0, 3.0, 0.0));
      assertThat(registry.get("governor.pool.wait").functionTimer().count()).isPositive();
    }

    HikariDataSource namesake = new HikariDataSource();
    namesake.setPoolName("main");
    try (GovernedDataSource other = GovernedDataSource.builder(namesake).rules(rules).build()) {
      assertThat(other.governor()).isSameAs(governor);
      eventually(
          () ->
              assertThat(registry.find("governor.pool.size").gauges())
                  .extracting(gauge -> gauge.getId().getTag("name"))
                  .containsExactlyInAnyOrder("main", "main#2"));
    }
  }

  @Test
  void aQueueWithoutALimitShowsWhatRuns() throws Exception {
    start(Mode.ENFORCE);
    governor.setQueueProperty("init_warehouse", "writes", "max_concurrency", "-1");

    List<Future<?>> both;
    try (Gate gate = new Gate(db)) {
      both = List.of(runLater(gate.write()), runLater(gate.write()));
      awaitGauge("governor.queue.running", 2);
      awaitGauge("governor.queue.limit", -1);
    }
    for (Future<?> write : both) {
      write.get(30, SECONDS);
    }
    awaitGauge("governor.queue.running", 0);
  }

  @Test
  void aLoanIsCountedByItsKind() throws Exception {
    start(Mode.ENFORCE);
    governor.setQueueProperty("init_warehouse", "default_queue", "max_concurrency", "1");

    try (Connection connection = dataSource.getConnection();
        Statement cursor = connection.createStatement();
        Statement inner = connection.createStatement()) {
      cursor.execute("SET LAZY_QUERY_EXECUTION TRUE");
      cursor.executeQuery("SELECT a FROM t");
      inner.executeQuery("SELECT a FROM t").close();
    }

    awaitCount(
        registry.get("governor.queue.loans").tags("queue", "default_queue", "kind", "self"), 1);
  }

  @Test
  void modeObserveCountsWhatWouldHaveHappened() throws Exception {
    start(Mode.OBSERVE);
    governor.execute(
        "CALL hg_set_query_queue_property('writes', 'max_concurrency', 0);"
            + "CALL hg_set_query_queue_property('writes', 'max_queue_size', 0)");

    run(WRITE);

    awaitCount(writes("governor.queue.observed").tag("outcome", "refused"), 1);
    awaitCount(writes("governor.queue.observed").tag("outcome", "waited"), 0);
  }

  @Test
  void cacheUnparsedAndAnalyzeAreCounted() throws Exception {
    start(Mode.OBSERVE);
    run(WRITE, WRITE, WRITE, "SELECT a FROM " + "(".repeat(70) + "t" + ")".repeat(70));

    awaitCount(registry.get("governor.cache.gets").tag("result", "miss"), 2);
    awaitCount(registry.get("governor.cache.gets").tag("result", "hit"), 2);
    awaitCount(registry.get("governor.statements.unparsed"), 1);

    run("ANALYZE (PREDICATE) t");
    awaitCount(registry.get("governor.analyze.runs").tag("outcome", "done"), 1);
    awaitCount(registry.get("governor.analyze.runs").tag("outcome", "failed"), 0);
  }

  @Test
  void aFleetHasMetersThatShowTheLossOfRedis() throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      start(builder -> builder.fleet(redis.uri()));
      eventually(() -> assertThat(fleetGauge("joined")).isEqualTo(1));
      assertThat(fleetGauge("members")).isEqualTo(1);
      double before = (double) governor.getFleet().fallbacks();

      redis.stop();

      eventually(() -> assertThat(fleetGauge("joined")).isZero());
      assertThat(registry.get("governor.fleet.fallbacks").functionCounter().count())
          .isGreaterThan(before);
    }
  }

  @Test
  void metersComeAndGoWithTheirQueueUpToABound() throws Exception {
    start(Mode.ENFORCE);

    governor.execute(
        IntStream.range(0, 250)
            .mapToObj(i -> "CALL hg_create_query_queue('q" + i + "', 3)")
            .collect(joining(";")));
    eventually(() -> assertThat(queuesWithMeters()).hasSize(200).contains("writes", "q0"));

    governor.execute(
        IntStream.range(0, 249)
            .mapToObj(i -> "CALL hg_drop_query_queue('q" + i + "')")
            .collect(joining(";")));
    eventually(
        () -> assertThat(queuesWithMeters()).containsOnly("default_queue", "writes", "q249"));
    assertThat(registry.get("governor.queue.limit").tag("queue", "q249").gauge().value())
        .isEqualTo(3);
  }

  @Test
  void metersLiveWithoutAReferenceAndTheirThreadEndsWithTheRegistry() throws Exception {
    start(Mode.ENFORCE);
    metrics.close();
    assertThat(registry.getMeters()).isEmpty();
    eventually(() -> assertThat(pollers()).isZero());

    new GovernorMetrics(governor).bindTo(registry);
    System.gc();
    run(WRITE);

    awaitGauge("governor.queue.limit", 1);
    awaitCount(registry.get("governor.cache.gets").tag("result", "miss"), 1);
    assertThat(pollers()).isOne();
    registry.close();
    eventually(() -> assertThat(pollers()).isZero());
  }

  @Test
  void aBlockedStatementIsCounted() throws Exception {
    start(Mode.ENFORCE);
    run(WRITE);
    governor.execute("GOVERNOR BLOCK '" + governor.getDigests().get(0).digest() + "' FOR 1h");

    assertThatThrownBy(() -> run(WRITE)).hasMessageContaining("blocked");

    awaitCount(registry.get("governor.statements.blocked"), 1);
  }

  @Test
  void theDocsNameExactlyTheMetersThatPrometheusGets() throws Exception {
    start(Mode.ENFORCE);
    String docs = Files.readString(Path.of("../../docs/metrics.md"));
    PrometheusMeterRegistry prometheus = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    try (GovernorMetrics tagged = new GovernorMetrics(governor, Tags.of("pool", "main"))) {
      tagged.bindTo(prometheus);
      String scrape = prometheus.scrape();

      assertThat(scrape)
          .contains(
              "governor_queue_limit{pool=\"main\",queue=\"writes\",warehouse=\"init_warehouse\"} 1.0")
          .contains(matches("governor_[a-z_]+", docs));
      List<Meter.Id> ids = prometheus.getMeters().stream().map(Meter::getId).toList();
      assertThat(matches("(?m)(?<=^\\| `)governor\\.(?!fleet)[a-z.]+", docs))
          .hasSameElementsAs(ids.stream().map(Meter.Id::getName).toList());
      assertThat(docs)
          .contains(
              ids.stream()
                  .flatMap(id -> id.getTags().stream())
                  .filter(
                      tag -> !List.of("pool", "name", "queue", "warehouse").contains(tag.getKey()))
                  .map(tag -> "`" + tag.getValue() + "`")
                  .toList());
    }
  }

  @Test
  void everyReasonKindAndOutcomeHasACounter() throws SQLException {
    start(Mode.ENFORCE);

    assertThat(MeterDefinitions.REASONS)
        .hasSameElementsAs(words(EnumSet.complementOf(EnumSet.of(Refusal.Reason.RECLASSIFIED))));
    assertThat(MeterDefinitions.LOANS).hasSameElementsAs(words(EnumSet.allOf(LoanReason.class)));
    assertThat(MeterDefinitions.OUTCOMES)
        .hasSameElementsAs(governor.getCounters().analyzeRuns().keySet());
  }

  private static List<String> words(EnumSet<?> values) {
    return values.stream().map(value -> value.name().toLowerCase(Locale.ROOT)).toList();
  }

  private void start(Mode mode) throws SQLException {
    start(builder -> builder.mode(mode));
  }

  private void start(UnaryOperator<GovernedDataSource.Builder> settings) throws SQLException {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(db.url());
    pool.setUsername(db.user());
    pool.setPassword(db.password());
    pool.setConnectionInitSql("SET LOCK_TIMEOUT 60000");
    rules =
        Rules.builder()
            .queue(
                "writes",
                queue ->
                    queue
                        .maxConcurrency(1)
                        .maxQueueSize(1)
                        .classifier("updates", c -> c.commandTag("UPDATE")))
            .statistics(statistics -> statistics.analyzePredicateColumnThreshold(0))
            .build();
    dataSource = settings.apply(GovernedDataSource.builder(pool).rules(rules)).build();
    governor = dataSource.governor();

    metrics = new GovernorMetrics(dataSource.governor());
    metrics.bindTo(registry);
  }

  private void run(String... script) throws SQLException {
    try (Connection connection = dataSource.getConnection();
        Statement statement = connection.createStatement()) {
      for (String sql : script) {
        statement.execute(sql);
      }
    }
  }

  private Future<?> runLater(String sql) {
    return threads.submit(
        () -> {
          run(sql);
          return null;
        });
  }

  private RequiredSearch writes(String meter) {
    return registry.get(meter).tags("warehouse", "init_warehouse", "queue", "writes");
  }

  private double fleetGauge(String name) {
    return registry.get("governor.fleet." + name).gauge().value();
  }

  private List<String> queuesWithMeters() {
    return registry.getMeters().stream()
        .map(meter -> meter.getId().getTag("queue"))
        .filter(queue -> queue != null)
        .distinct()
        .toList();
  }

  private void awaitGauge(String meter, double value) {
    eventually(() -> assertThat(writes(meter).gauge().value()).isEqualTo(value));
  }

  private static void awaitCount(RequiredSearch counter, double count) {
    eventually(() -> assertThat(counter.functionCounter().count()).isEqualTo(count));
  }

  private static void eventually(ThrowingRunnable check) {
    Awaitility.await().atMost(Duration.ofSeconds(30)).untilAsserted(check);
  }

  private static long pollers() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("jdbc-governor-metrics"))
        .count();
  }

  private static List<String> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(MatchResult::group).toList();
  }
}
