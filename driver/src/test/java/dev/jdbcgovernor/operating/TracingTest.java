package dev.jdbcgovernor.operating;

import static dev.jdbcgovernor.support.CapturedSpans.attribute;
import static dev.jdbcgovernor.support.CapturedSpans.millis;
import static dev.jdbcgovernor.support.Stage.WORK;
import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.GovernorTracing;
import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.support.CapturedLog;
import dev.jdbcgovernor.support.CapturedSpans;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Poll;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;

class TracingTest {
  private static final String SECRET = "SELECT count(*) FROM items WHERE 'secret' <> 'x'";
  private static final String PAUSED = "max_concurrency: 0";
  private static final String WAREHOUSE = "init_warehouse";

  private final CapturedSpans spans = new CapturedSpans();
  private Thread requestThread;

  @AfterEach
  void stopTracing() {
    spans.close();
    GlobalOpenTelemetry.resetForTest();
  }

  @Staged(on = POSTGRESQL)
  void aWaitInAQueueIsASpanAndTheQueryLogHasItsTrace(Stage stage) throws Exception {
    stage.govern(PAUSED);
    Connection operator = stage.connect();
    Governor governor = Governor.of(operator);
    Pending<Long> waiter = startAndAwaitParked(stage);

    stage.setLimit(1);
    waiter.get();

    SpanData wait = spans.named("governor queue wait");
    StatementSnapshot logged = logged(governor);
    assertThat(attribute(wait, "governor.queue")).isEqualTo(WORK);
    assertThat(attribute(wait, "governor.classifier")).isEqualTo("item_reads");
    assertThat(attribute(wait, "governor.caller")).isEqualTo("/request");
    assertThat(attribute(wait, "governor.digest")).isEqualTo(logged.digest());
    assertThat(attribute(wait, "governor.query_id")).isEqualTo(Long.toString(logged.queryId()));
    assertThat(wait.getStatus().getStatusCode()).isEqualTo(StatusCode.UNSET);
    assertThat(spans.all().toString()).doesNotContain("secret");
    assertThat(
            Sql.column(
                operator,
                "SELECT trace_id FROM hologres.hg_query_log WHERE query_id = " + logged.queryId()))
        .containsExactly(wait.getTraceId());
  }

  @Staged(on = POSTGRESQL)
  void aStatementThatDoesNotWaitHasNoSpan(Stage stage) throws Exception {
    String rules = "statistics: {analyze_wait_ms: 0}\nlog_min_duration_ms: 0\n";
    stage.governBy(rules + Stage.rules(Stage.ONE_SLOT), pool -> {});
    Connection connection = stage.connect();

    start(stage).get();
    ShopSql.run(connection, ShopSql.LOOKUP);

    assertThat(spans.all()).isEmpty();
    assertThat(Governor.of(connection).getQueryLog())
        .extracting(StatementSnapshot::traceId)
        .containsExactlyInAnyOrder(spans.request.getSpanContext().getTraceId(), null);
  }

  @Staged(on = POSTGRESQL)
  void aTimeoutIsAWaitAndARefusal(Stage stage) throws Exception {
    stage.govern(PAUSED + ", queue_timeout_ms: 50");

    SQLException failure = start(stage).failure();

    SpanData wait = spans.named("governor queue wait");
    SpanData refusal = spans.named("governor refusal");
    assertThat(millis(wait)).isGreaterThanOrEqualTo(50);
    assertThat(refusal.getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
    assertThat(refusal.getStatus().getDescription()).isEqualTo(failure.getMessage());
    assertThat(attribute(refusal, "error.type")).isEqualTo("HYT00");
    assertThat(refusal.getAttributes().asMap()).containsAllEntriesOf(wait.getAttributes().asMap());
    assertThat(spans.all().toString()).doesNotContain("secret");
  }

  @Staged(on = POSTGRESQL)
  void aFullQueueAndTooManyRowsAreRefusals(Stage stage) throws Exception {
    stage.governBy(
        """
        queues:
          closed: {max_concurrency: 0, max_queue_size: 0, classifiers: {c: {read_table: items}}}
          default_queue: {max_rows: 1}
        """,
        pool -> {});
    Connection connection = stage.connect();

    start(stage).failure();
    assertThatThrownBy(
            () -> spans.inRequest(() -> Sql.column(connection, "SELECT generate_series(1, 2)")))
        .isInstanceOf(SQLException.class);

    assertThat(spans.all())
        .filteredOn(span -> span.getName().equals("governor refusal"))
        .extracting(span -> attribute(span, "governor.queue") + " " + attribute(span, "error.type"))
        .containsExactly("closed 53400", "default_queue 54000");
  }

  @Staged(on = POSTGRESQL)
  void aScopeHasSpansToo(Stage stage) throws Exception {
    stage.govern(PAUSED + ", queue_timeout_ms: 50");
    Governor governor = Governor.of(stage.connect());

    Pending.onNewThread(() -> spans.inRequest(() -> governor.enterQueue(WAREHOUSE, WORK)))
        .failure();

    assertThat(spans.all())
        .allMatch(span -> attribute(span, "governor.queue").equals(WORK))
        .allMatch(span -> attribute(span, "governor.caller").equals("/request"))
        .extracting(SpanData::getName)
        .containsExactly("governor queue wait", "governor refusal");
  }

  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void aWaitAtThePoolGateIsASpan(Stage stage) throws Exception {
    Connection last = exhaustPool(stage);
    Governor governor = Governor.of(last);
    Pending<Long> waiter = start(stage);
    Poll.until(
        "a wait of 100 ms",
        governor::getConnections,
        rows -> rows.stream().anyMatch(row -> row.waitedMs() > 100));

    last.close();
    waiter.get();

    SpanData wait = spans.named("governor pool wait");
    assertThat(millis(wait)).isPositive();
    assertThat(attribute(wait, "governor.pool")).isEqualTo(stage.governed().pool().getPoolName());
    assertThat(attribute(wait, "governor.caller")).isEqualTo("/request");
  }

  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void aRefusalAtThePoolGateIsASpan(Stage stage) throws Exception {
    Connection last = exhaustPool(stage);
    Governor governor = Governor.of(last);
    Pending<Long> waiter = start(stage);
    Poll.until("a waiter", governor::getPools, pools -> pools.get(0).waiting() == 1);

    governor.cancel(
        governor.getConnections().stream()
            .filter(row -> row.caller().equals("/request"))
            .findAny()
            .orElseThrow()
            .id());
    waiter.failure();

    assertThat(spans.all())
        .extracting(SpanData::getName)
        .containsExactly("governor pool wait", "governor refusal");
  }

  /** The limit {@code auto}, big queries and the meters get the same time as the digest. */
  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void borrowingAgainIsWaitingAndNotExecution(Stage stage) throws Exception {
    stage.governBy(
        Stage.rules(PAUSED + ", execution_timeout_ms: 1500"), pool -> pool.setMaximumPoolSize(1));
    Governor governor = stage.governed().dataSource().governor();
    Pending<Long> waiter = startAndAwaitParked(stage);
    Connection only = stage.connect();
    governor.setQueueProperty(WAREHOUSE, WORK, "max_concurrency", "1");
    Poll.until(
        "a wait for the pool that is longer than the execution timeout",
        governor::getConnections,
        rows -> rows.stream().anyMatch(row -> row.waitedMs() > 1700));

    StatementSnapshot active = governor.getActivity().get(0);
    long freed = System.nanoTime();
    only.close();
    waiter.get();
    double sinceFreedMs = (System.nanoTime() - freed) / 1e6;

    assertThat(active.status()).isEqualTo("QUEUE");
    assertThat(active.queueTimeMs()).isEqualTo(active.durationMs());
    StatementSnapshot logged = logged(governor);
    assertThat(logged.queueTimeMs()).isGreaterThan(1600);
    assertThat(logged.durationMs() - logged.queueTimeMs()).isLessThan((long) sinceFreedMs + 50);
    DigestSnapshot digest = governor.getDigests().get(0);
    assertThat(digest.totalWaitMs()).isGreaterThan(1600);
    assertThat(digest.totalTimeMs()).isLessThan(sinceFreedMs);
    assertThat(spans.all())
        .filteredOn(span -> span.getName().equals("governor pool wait"))
        .singleElement()
        .matches(wait -> millis(wait) > 1600)
        .matches(wait -> attribute(wait, "governor.digest").equals(logged.digest()));
  }

  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void aSlotForAConnectionIsWaitingUntilThePoolHasServedIt(Stage stage) throws Exception {
    stage.governBy(
        "queues: {work: {max_concurrency: 1, slot_per: connection, classifiers: {c: {tag: route=/request}}}}",
        pool -> pool.setMaximumPoolSize(1));
    Connection only = stage.connect();
    Governor governor = Governor.of(only);
    Pending<Connection> waiter = Pending.onNewThread(() -> spans.inRequest(stage::connect));
    Poll.until(
        "a wait of 100 ms",
        governor::getConnections,
        rows -> rows.stream().anyMatch(row -> row.waitedMs() > 100));

    StatementSnapshot before = governor.getActivity().get(0);
    only.close();
    waiter.get();
    StatementSnapshot after = governor.getActivity().get(0);
    waiter.get().close();

    assertThat(before.status()).isEqualTo("QUEUE");
    assertThat(after.status()).isEqualTo("EXECUTE");
    assertThat(after.queueTimeMs()).isGreaterThanOrEqualTo(before.queueTimeMs());
  }

  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void aGlobalSdkCanBeRegisteredAfterOurFirstSpan(Stage stage) throws Exception {
    OpenTelemetrySdk sdk = spans.withdraw();
    stage.govern(Stage.CLOSED);
    start(stage).failure();
    assertThat(spans.all()).isEmpty();

    GlobalOpenTelemetry.set(sdk);
    start(stage).failure();

    assertThat(spans.all()).extracting(SpanData::getName).containsExactly("governor refusal");
  }

  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void aGlobalThatDoesNothingHidesNoSdk(Stage stage) throws Exception {
    stage.govern(Stage.CLOSED);
    GlobalOpenTelemetry.get();

    start(stage).failure();

    assertThat(spans.all()).extracting(SpanData::getName).containsExactly("governor refusal");
  }

  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void aFailureOfTracingFailsNoStatement(Stage stage) throws Exception {
    OpenTelemetry broken =
        (OpenTelemetry)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {OpenTelemetry.class},
                (proxy, method, arguments) -> {
                  if (method.getName().equals("equals")) {
                    return proxy == arguments[0];
                  }
                  throw new NoSuchMethodError("secret");
                });
    stage.govern(PAUSED);

    try (CapturedLog log = new CapturedLog();
        Governor.Scope inUse = GovernorTracing.use(broken)) {
      Pending<Long> waiter = startAndAwaitParked(stage);
      stage.setLimit(1);

      assertThat(waiter.get()).isPositive();
      assertThat(log.lines())
          .anyMatch(line -> line.endsWith("failed: java.lang.NoSuchMethodError"));
    }
  }

  private Pending<Long> start(Stage stage) {
    return Pending.on(
        work -> requestThread = Pending.daemon(work),
        () ->
            spans.inRequest(
                () -> {
                  try (Connection connection = stage.governed().connect()) {
                    return ShopSql.run(connection, SECRET);
                  }
                }));
  }

  private Pending<Long> startAndAwaitParked(Stage stage) throws SQLException {
    Pending<Long> waiter = start(stage);
    Poll.until(
        "a parked waiter",
        () -> LockSupport.getBlocker(requestThread),
        AdmissionQueue.class::isInstance);
    return waiter;
  }

  /** Takes both connections of a pool that has a gate, and returns one. */
  private static Connection exhaustPool(Stage stage) throws SQLException {
    stage.governBy("pool: {reserve: 1}", pool -> pool.setMaximumPoolSize(2));
    stage.connect();
    return stage.connect();
  }

  private static StatementSnapshot logged(Governor governor) {
    return governor.getQueryLog().stream()
        .filter(entry -> entry.queue().equals(WORK))
        .findAny()
        .orElseThrow();
  }
}
