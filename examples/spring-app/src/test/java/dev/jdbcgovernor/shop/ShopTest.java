package dev.jdbcgovernor.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.AnalyzeRunSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.spring.GovernedPools;
import dev.jdbcgovernor.testing.Browser;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import dev.jdbcgovernor.testing.WholeMatrixOnly;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

class ShopTest {
  private static final String ORDER = "{\"customerId\": 1, \"productId\": 7, \"quantity\": 2}";
  private static final String REPORT = "/reports/bought-together";

  private final HttpClient http = HttpClient.newHttpClient();
  private ConfigurableApplicationContext shop;

  /** With few rows the reports end soon, also on a slow machine. */
  @Test
  @WholeMatrixOnly
  void thePageRunsAFloodWithNoProtectionWithNoRuleAndWithOne() throws Exception {
    try (Browser browser = Browser.start();
        ConfigurableApplicationContext running =
            start("--spring.flyway.placeholders.orders=2400")) {
      browser.open(url("/"));
      eventually(() -> assertThat(browser.find("#progress").getText()).contains("stops by itself"));

      browser.find("#flood").click();
      eventually(() -> assertThat(queue("reports").limit()).isEqualTo(-1));
      assertThat(queue("reports").waits()).isZero();
      assertThat(post("/flood", "{\"seconds\": 1}").statusCode()).isEqualTo(409);
      eventually(() -> assertThat(browser.find("#progress").getText()).isEqualTo("Done."));

      assertThat(queue("reports").limit()).isEqualTo(1);
      assertThat(queue("reports").waits()).isPositive();
      assertThat(governor().getPools().get(0).waits()).isPositive();
      assertThat(governor().getPools().get(0).reserve()).isEqualTo(2);
      for (String phase : List.of("#QUIET", "#UNPROTECTED", "#NO_RULE", "#WITH_RULE")) {
        List<String> figures = browser.texts(phase + " td");
        assertThat(figures.get(0)).matches("[0-9.]+ m?s");
        assertThat(Integer.parseInt(figures.get(2))).as("orders").isPositive();
        assertThat(figures.get(4).equals("0")).as("no reports").isEqualTo(phase.equals("#QUIET"));
      }
      for (String button : List.of("#order", "#report", "#import")) {
        browser.find(button).click();
        eventually(() -> assertThat(browser.find(button + " + output").getText()).endsWith("s)"));
      }
      assertThat(browser.errors()).isEmpty();
      browser.screenshot(Path.of("target", "shop.png"));
    }
  }

  @Test
  void onPostgresOrdersGoOnWhileReportsAreRefusedAndAnImportIsAnalyzed() throws Exception {
    try (TestDatabase db = Engine.POSTGRESQL.create();
        ConfigurableApplicationContext running =
            start(
                "--spring.profiles.active=postgres",
                "--SHOP_DB_URL=" + db.url(),
                "--SHOP_DB_USER=" + db.user(),
                "--SHOP_DB_PASSWORD=" + db.password())) {
      assertThat(get(REPORT).body()).contains("otherProduct");
      governor()
          .execute(
              "CALL hg_set_query_queue_property('reports', 'max_concurrency', 0);"
                  + "CALL hg_set_query_queue_property('reports', 'max_queue_size', 0)");
      HttpResponse<String> refused = get(REPORT);
      assertThat(refused.statusCode()).isEqualTo(503);
      assertThat(refused.headers().firstValue("Retry-After")).isPresent();
      assertThat(post("/orders", ORDER).body()).contains("\"totalCents\":2918");

      assertThat(get("/products/7").body()).contains("Product 7");
      assertThat(get("/products/777/delivery").statusCode()).isEqualTo(404);

      String unknown = ORDER.replace("7", "777");
      assertThat(post("/orders", unknown).body()).contains("There is no product 777");
      assertThat(post("/orders", ORDER.replace("2", "0")).statusCode()).isEqualTo(400);
      assertThat(post("/imports", "[" + ORDER + "," + unknown + "]").statusCode()).isEqualTo(400);
      assertThat(post("/imports", "[null]").statusCode()).isEqualTo(400);
      assertThat(post("/imports", "[" + ORDER.replace("2", "0") + "]").statusCode()).isEqualTo(400);
      assertThat(post("/imports", orders(20_001)).statusCode()).isEqualTo(400);
      assertThat(post("/imports", "[" + " ".repeat(4_100_000) + "]").statusCode()).isEqualTo(400);
      assertThat(post("/flood", "{\"seconds\": 11}").statusCode()).isEqualTo(400);
      long importedAt = System.currentTimeMillis();
      assertThat(post("/imports", orders(6000)).body()).isEqualTo("{\"orders\":6000}");

      assertThat(queue("imports").peakConcurrency()).isOne();
      eventually(
          () ->
              assertThat(governor().getAnalyzeRuns())
                  .filteredOn(run -> run.startEpochMs() >= importedAt)
                  .extracting(AnalyzeRunSnapshot::table)
                  .contains(db.name() + ".governor_shop.orders"));
      governor().setQueueProperty("init_warehouse", "reports", "max_concurrency", "1");
      assertThat(jdbc().queryForObject("SELECT count(*) FROM orders", Long.class))
          .isEqualTo(30_001);
    }
  }

  private ConfigurableApplicationContext start(String... arguments) {
    Stream<String> quietly =
        Stream.of("--server.port=0", "--logging.level.root=warn", "--spring.main.banner-mode=off");
    shop =
        SpringApplication.run(
            ShopApplication.class,
            Stream.concat(quietly, Stream.of(arguments)).toArray(String[]::new));
    return shop;
  }

  private Governor governor() {
    return shop.getBean(GovernedPools.class).governors().get(0);
  }

  private JdbcTemplate jdbc() {
    return shop.getBean(JdbcTemplate.class);
  }

  private QueueSnapshot queue(String name) {
    return governor().getQueues().stream().filter(q -> q.name().equals(name)).findAny().get();
  }

  private String url(String path) {
    return "http://127.0.0.1:" + shop.getEnvironment().getProperty("local.server.port") + path;
  }

  private HttpResponse<String> get(String path) throws Exception {
    return http.send(
        HttpRequest.newBuilder(URI.create(url(path))).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private HttpResponse<String> post(String path, String json) throws Exception {
    return http.send(
        HttpRequest.newBuilder(URI.create(url(path)))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(json))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private static String orders(int count) {
    return Collections.nCopies(count, ORDER).toString();
  }

  private static void eventually(ThrowingRunnable check) {
    Awaitility.await().pollInSameThread().atMost(Duration.ofMinutes(2)).untilAsserted(check);
  }
}
