package dev.jdbcgovernor.spring.actuate;

import static dev.jdbcgovernor.spring.WebApp.EXPOSED;
import static dev.jdbcgovernor.spring.WebApp.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.spring.WebApp;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class EndpointTest {
  private static final String PATH = "/actuator/governor";
  private static final String JSON = "application/json";
  private static final String WRITABLE = "management.endpoint.governor.access=unrestricted";
  private static final String PAUSE =
      script("CALL hg_set_query_queue_property('writes', 'max_concurrency', 0)");

  private TestDatabase db;

  @BeforeEach
  void createTable() throws SQLException {
    db = Engine.H2.create();
    db.execute("CREATE TABLE t (a int, b text)", "INSERT INTO t VALUES (1, '')");
  }

  @AfterEach
  void dropDatabase() throws SQLException {
    db.close();
  }

  @Test
  void byDefaultThereAreMetersAndNothingIsOnTheWeb() throws Exception {
    try (WebApp app = new WebApp(db)) {
      assertThat(app.get("/actuator/health").status()).isEqualTo(200);
      assertThat(app.get(PATH).status()).isEqualTo(404);
      assertThat(app.get(PATH + "/console").status()).isEqualTo(404);
      assertThat(app.get(PATH + "/console.js").status()).isEqualTo(404);
      assertThat(app.get("/webjars/uplot/1.6.30/package.json").status()).isEqualTo(404);
      assertThat(limit(app, "1", "writes")).isEqualTo(1);
    }
  }

  @Test
  void onceExposedItShowsEverythingButValuesAndTakesNoCommand() throws Exception {
    try (WebApp app =
        new WebApp(db, EXPOSED, "spring.jackson.property-naming-strategy=SNAKE_CASE")) {
      try (Jam jam = new Jam(db, app, "UPDATE t SET b = 'secret' WHERE a = 1")) {
        assertThat(app.get(PATH).body())
            .contains("\"application\":\"shop\"", "\"waiting\":2", "\"queue_full\":1", "cacheHits");
        WebApp.Answer activity = app.get(PATH + "/activity");
        assertThat(activity.list("rows"))
            .extracting(row -> row.get("status"))
            .containsExactly("EXECUTE", "QUEUE", "QUEUE");
        assertThat(activity.body()).contains("queueTimeMs", "threadName").doesNotContain("secret");

        // The statements that wait have given their connections back.
        eventually(() -> assertThat(app.get(PATH).body()).contains("\"inUse\":1"));
        WebApp.Answer connections = app.get(PATH + "/connections");
        assertThat(connections.list("rows").get(0)).containsEntry("state", "active");
        assertThat(connections.body()).contains("UPDATE").doesNotContain("secret");
        assertThat(app.get(PATH + "/callers").list("rows").get(0)).containsEntry("holding", 1);
      }
      eventually(
          () ->
              assertThat(app.get(PATH + "/predicate-columns").body())
                  .contains("\"column\":\"A\"", "filter"));
      app.jdbc().execute("ANALYZE (PREDICATE) t");
      for (int i = 0; i < 210; i++) {
        app.jdbc().execute("SET @v" + i + " = 1");
      }

      assertThat(app.get(PATH + "/analyze-runs").list("rows"))
          .anySatisfy(run -> assertThat(run).containsEntry("reason", "manual"));
      WebApp.Answer digests = app.get(PATH + "/digests");
      assertThat((int) digests.json().get("total")).isGreaterThan(210);
      assertThat(digests.list("rows")).hasSize(200).first().asString().contains("UPDATE");
      assertThat(digests.body()).doesNotContain("secret");
      assertThat(app.get(PATH + "/query-log").list("rows"))
          .extracting(row -> row.get("status"))
          .contains("SUCCESS", "FAILED");
      assertThat(app.get(PATH + "/advice").json()).containsKeys("total", "rows");
      String always = "/0/" + Long.MAX_VALUE;
      assertThat(app.get(PATH + "/query-log" + always).body())
          .contains("is full")
          .doesNotContain("secret");
      assertThat(app.get(PATH + "/query-log/0/1").list("rows")).isEmpty();
      eventually(
          () -> assertThat(app.get(PATH + "/timeline" + always).body()).contains("\"refusals\":1"));
      assertThat(app.get(PATH + "/timeline/0/1").body()).doesNotContain("loads");
      assertThat(app.get(PATH + "/timeline/0/soon").status()).isEqualTo(400);
      assertThat(app.get(PATH + "/digests/0/1").body()).contains("timeline/<from>/<to>");
      assertThat(app.get(PATH + "/console").type())
          .isEqualToIgnoringCase("text/html;charset=UTF-8");
      assertThat(app.get(PATH + "/digest").status()).isEqualTo(404);
      assertThat(app.post(PATH, JSON, PAUSE).status()).isEqualTo(405);
      assertThat(app.post(PATH + "/1", JSON, PAUSE).status()).isEqualTo(405);
    }
  }

  @Test
  void aBrokenRulesFileShowsInTheEndpointAndTheMeters(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("rules.yaml"), "queues: {}");
    try (WebApp app = new WebApp(db, EXPOSED, "governor.datasources.dataSource.rules=" + file)) {
      Gauge broken = app.context.getBean(MeterRegistry.class).get("governor.rules.broken").gauge();
      assertThat(broken.value()).isZero();

      Files.writeString(file, "queues: {reports: {max_concurency: 1}}");
      eventually(() -> assertThat(broken.value()).isOne());
      assertThat(app.get(PATH).list("governors").get(0).get("rulesProblem"))
          .asString()
          .contains("rules.yaml:1: unknown key");

      Files.writeString(file, "queues: {}");
      eventually(() -> assertThat(broken.value()).isZero());
      assertThat(app.get(PATH).list("governors").get(0).get("rulesProblem")).isNull();
    }
  }

  @Test
  void accessToAllEndpointsDoesNotAllowCommands() throws Exception {
    try (WebApp app = new WebApp(db, EXPOSED, "management.endpoints.access.default=unrestricted")) {
      for (String path : List.of(PATH, PATH + "/1")) {
        WebApp.Answer answer = app.post(path, JSON, PAUSE);
        assertThat(answer.status()).isEqualTo(403);
        assertThat(answer.body()).contains(WRITABLE);
      }
      assertThat(limit(app, "1", "writes")).isEqualTo(1);
    }
  }

  @Test
  void theCommandInTheDocsRunsAndAWrongOneChangesNothing() throws Exception {
    String docs = Files.readString(Path.of("../../docs/metrics.md"));
    Matcher body = Pattern.compile("(?m)^\\{\"script\".*").matcher(docs);
    assertThat(body.find()).isTrue();
    assertThat(docs).contains(EXPOSED, WRITABLE);

    try (WebApp app =
        new WebApp(db, EXPOSED, WRITABLE, "governor.queues.reports.max-concurrency=4")) {
      WebApp.Answer wrong =
          app.post(
              PATH,
              JSON,
              script("CALL hg_drop_query_queue('writes'); CALL hg_drop_query_queue('x')"));
      assertThat(wrong.status()).isEqualTo(400);
      assertThat(wrong.json()).containsEntry("sqlState", "42704");
      assertThat(app.post(PATH, JSON, script("DROP TABLE t")).body()).contains("not a CALL hg_*");
      assertThat(app.post(PATH, JSON, "{}").status()).isEqualTo(400);
      assertThat(app.post(PATH + "/2", JSON, PAUSE).status()).isEqualTo(404);
      // What a form on another site could send.
      assertThat(app.post(PATH, "text/plain", PAUSE).status()).isEqualTo(415);

      WebApp.Answer done = app.post(PATH, JSON, body.group());

      assertThat(done.status()).isEqualTo(200);
      assertThat(done.json().get("warnings")).asString().contains("this JVM");
      eventually(() -> assertThat(limit(app, "1", "reports")).isEqualTo(1));
      assertThat(limit(app, "1", "writes")).isEqualTo(1);
    }
  }

  @Test
  void aGovernorThatComesLaterGetsANumberMetersAndItsOwnCommands() throws Exception {
    Rules own = Rules.builder().queue("writes", queue -> queue.maxConcurrency(7)).build();
    try (WebApp app = new WebApp(db, EXPOSED, WRITABLE)) {
      ((GenericApplicationContext) app.context)
          .registerBean(
              "late",
              GovernedDataSource.class,
              () ->
                  GovernedDataSource.builder(
                          new DriverManagerDataSource(db.url(), db.user(), db.password()))
                      .rules(own)
                      .build());
      GovernedDataSource late = app.context.getBean("late", GovernedDataSource.class);
      eventually(() -> assertThat(limit(app, "2", "writes")).isEqualTo(7));

      assertThat(app.post(PATH, JSON, PAUSE).body()).contains("one of [1, 2]");
      assertThat(app.post(PATH + "/2", JSON, PAUSE).status()).isEqualTo(200);
      eventually(() -> assertThat(limit(app, "2", "writes")).isZero());
      assertThat(limit(app, "1", "writes")).isEqualTo(1);

      late.close();
      MeterRegistry registry = app.context.getBean(MeterRegistry.class);
      eventually(
          () ->
              assertThat(registry.getMeters())
                  .noneMatch(m -> "2".equals(m.getId().getTag("governor"))));
    }
  }

  private static String script(String commands) {
    return "{\"script\": \"" + commands + "\"}";
  }

  private static double limit(WebApp app, String governor, String queue) {
    var gauge =
        app.context
            .getBean(MeterRegistry.class)
            .find("governor.queue.limit")
            .tags("governor", governor, "queue", queue)
            .gauge();
    assertThat(gauge).isNotNull();
    return gauge.value();
  }
}
