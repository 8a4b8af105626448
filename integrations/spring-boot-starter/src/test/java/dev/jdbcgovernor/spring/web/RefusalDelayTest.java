package dev.jdbcgovernor.spring.web;

import static dev.jdbcgovernor.spring.WebApp.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.jdbcgovernor.spring.WebApp;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.Filter;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

class RefusalDelayTest {
  @RestController
  record Routes(JdbcTemplate jdbc) {
    @GetMapping("/refused")
    String refused() {
      return jdbc.queryForObject("SELECT 1 FROM information_schema.users", String.class);
    }
  }

  /** Has a refusal filter whose clock the test moves, and notes which answers that delays. */
  static class Filters {
    final AtomicLong clock = new AtomicLong();
    final List<Boolean> delayed = new CopyOnWriteArrayList<>();

    @Bean
    Filter refusals() {
      Filter filter = new RefusalFilter(clock::get);
      return (request, response, chain) -> {
        filter.doFilter(request, response, chain);
        delayed.add(request.isAsyncStarted() && !response.isCommitted());
      };
    }
  }

  @ParameterizedTest
  @MethodSource("dev.jdbcgovernor.spring.WebApp#servers")
  void onlyRefusalsPastTheRateAreAnsweredLater(Class<?> server) throws Exception {
    try (TestDatabase db = Engine.H2.create();
        WebApp app =
            new WebApp(
                db,
                List.of(server, Routes.class, Filters.class),
                "excluded.jetty=",
                "logging.level.dev.jdbcgovernor=error",
                "governor.queues.default_queue.max-concurrency=0",
                "governor.queues.default_queue.max-queue-size=0")) {
      Filters filters = app.context.getBean(Filters.class);
      int requests = RefusalDelay.PROMPT_PER_SECOND + 1;

      for (int i = 0; i < requests; i++) {
        WebApp.Answer answer = app.get("/refused");
        assertThat(answer.status()).isEqualTo(503);
        assertThat(answer.headers().firstValue("Retry-After")).hasValue("1");
        assertThat(answer.body()).isEmpty();
      }
      filters.clock.addAndGet(TimeUnit.SECONDS.toNanos(1));
      app.get("/refused");

      eventually(() -> assertThat(filters.delayed).hasSize(requests + 1).containsOnlyOnce(true));
      MeterRegistry meters = app.context.getBean(MeterRegistry.class);
      eventually(
          () ->
              assertThat(meters.find("http.server.requests").timers())
                  .extracting(timer -> timer.getId().getTag("status"), timer -> timer.count())
                  .containsExactly(tuple("503", requests + 1L)));
    }
  }
}
