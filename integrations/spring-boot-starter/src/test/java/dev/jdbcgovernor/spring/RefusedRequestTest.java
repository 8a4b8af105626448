package dev.jdbcgovernor.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** What a client and the log get when a request meets a closed queue. */
@ExtendWith(OutputCaptureExtension.class)
class RefusedRequestTest {
  private static TestDatabase db;
  private static WebApp app;

  @RestController
  record Routes(JdbcTemplate jdbc) {
    @GetMapping("/plain/{id}")
    String refused() {
      return jdbc.queryForObject("SELECT 'secret' FROM information_schema.users", String.class);
    }

    @GetMapping("/async/{id}")
    Callable<String> later() {
      return this::refused;
    }

    @GetMapping("/begun/{id}")
    void afterSomeOutput(HttpServletResponse response) throws IOException {
      response.setContentLength(1000);
      response.getWriter().print("The first line");
      refused();
    }

    @GetMapping("/foreign")
    void failsLikeARefusal() throws Exception {
      throw new SQLTransientConnectionException("The database's own", "53400");
    }
  }

  @RestController
  record Handling(Routes routes) {
    @GetMapping("/handled")
    String refused() {
      return routes.refused();
    }

    @ExceptionHandler
    @ResponseStatus(HttpStatus.TOO_MANY_REQUESTS)
    void tooMany(DataAccessException failure) {}
  }

  static class Filters {
    @Bean
    Filter lookUpUser(Routes routes) {
      return (request, response, chain) -> {
        if (((HttpServletRequest) request).getRequestURI().startsWith("/filter")) {
          routes.refused();
        }
        chain.doFilter(request, response);
      };
    }
  }

  @BeforeAll
  static void start() throws Exception {
    db = Engine.H2.create();
    app =
        new WebApp(
            db,
            List.of(Routes.class, Handling.class, Filters.class),
            "governor.queues.default_queue.max-concurrency=0",
            "governor.queues.default_queue.max-queue-size=0");
  }

  @AfterAll
  static void stop() throws Exception {
    app.close();
    db.close();
  }

  @ParameterizedTest
  @CsvSource({
    "/plain/secret, /plain/{id}",
    "/async/secret, /async/{id}",
    "/begun/secret, /begun/{id}",
    "/filter/secret, a request"
  })
  void anUnhandledRefusalIsA503AndOneLine(String path, String named, CapturedOutput log)
      throws Exception {
    int before = log.length();

    WebApp.Answer answer = app.get(path);

    assertThat(answer.status()).isEqualTo(503);
    assertThat(answer.headers().firstValue("Retry-After")).hasValue("1");
    assertThat(answer.body()).isEmpty();
    assertThat(log.toString().substring(before))
        .containsOnlyOnce("Answered " + named + " with 503: Queue \"default_queue\"")
        .doesNotContain("\tat ", "secret");
  }

  @Test
  void theRequestsMetersCountItAs503() throws Exception {
    app.get("/plain/7");

    MeterRegistry meters = app.context.getBean(MeterRegistry.class);
    WebApp.eventually(
        () ->
            assertThat(meters.find("http.server.requests").tag("uri", "/plain/{id}").timers())
                .extracting(timer -> timer.getId().getTag("status"))
                .containsExactly("503"));
  }

  @Test
  void theApplicationsHandlerComesFirst() throws Exception {
    assertThat(app.get("/handled").status()).isEqualTo(429);
  }

  @Test
  void anotherFailureStaysA500() throws Exception {
    assertThat(app.get("/foreign").status()).isEqualTo(500);
  }
}
