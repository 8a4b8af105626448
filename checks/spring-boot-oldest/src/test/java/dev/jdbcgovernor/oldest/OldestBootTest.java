package dev.jdbcgovernor.oldest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.autoconfigure.jdbc.JdbcTest;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.test.context.TestContextManager;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The rules are in application.properties. */
class OldestBootTest {
  private static final CompletableFuture<String> SWEEP = new CompletableFuture<>();

  private ConfigurableApplicationContext app;

  @SpringBootConfiguration
  @EnableAutoConfiguration
  static class Main {}

  @RestController
  record Routes(JdbcTemplate jdbc) {
    @GetMapping({"/open/{id}", "/shut/{id}"})
    String count() {
      return jdbc.queryForObject("SELECT count(*) FROM information_schema.tables", String.class);
    }
  }

  @EnableScheduling
  record Cleaner(JdbcTemplate jdbc) {
    @Scheduled(fixedDelay = 3_600_000)
    void sweep() {
      SWEEP.completeAsync(new Routes(jdbc)::count, Runnable::run);
    }
  }

  @JdbcTest
  static class Slice {
    @Autowired JdbcTemplate jdbc;
  }

  @Test
  void routesJobsMetersAndTheEndpointWork() throws Exception {
    app = new SpringApplication(Main.class, Routes.class, Cleaner.class).run();
    try (ConfigurableApplicationContext running = app) {
      assertThatThrownBy(SWEEP::join).hasCauseInstanceOf(TransientDataAccessException.class);
      assertThat(send(to("/open/7")).statusCode()).isEqualTo(200);
      assertThat(send(to("/shut/7")).statusCode()).isEqualTo(503);

      assertThat(send(to("/actuator/governor")).body()).contains("\"queue_full\":2");
      assertThat(send(to("/actuator/metrics")).body()).contains("governor.queue.refusals");
      HttpRequest.Builder command =
          to("/actuator/governor")
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString("{\"script\": \"GOVERNOR RELOAD\"}"));
      assertThat(send(command).statusCode()).isEqualTo(403);
    }
  }

  @Test
  void rulesApplyInATestSlice() throws Exception {
    Slice slice = new Slice();
    new TestContextManager(Slice.class).prepareTestInstance(slice);
    slice.jdbc.execute("CREATE TABLE orders (id int)");

    assertThatThrownBy(() -> slice.jdbc.update("DELETE FROM orders"))
        .isInstanceOf(TransientDataAccessException.class);
  }

  private HttpRequest.Builder to(String path) {
    String port = app.getEnvironment().getProperty("local.server.port");
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
