package dev.jdbcgovernor.spring;

import static dev.jdbcgovernor.spring.WebApp.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.PoolSnapshot;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** With no rules, 40 slow requests meet 20 request threads and a pool of 5. */
class RequestThreadsTest {
  private static final int CLIENTS = 40;

  @RestController
  static class Routes {
    private final CountDownLatch end = new CountDownLatch(1);
    private final DataSource pool;

    Routes(DataSource pool) {
      this.pool = pool;
    }

    @GetMapping("/slow")
    void slow() throws SQLException, InterruptedException {
      try (Connection held = pool.getConnection()) {
        end.await();
      }
    }

    @GetMapping("/quick")
    void quick() {}
  }

  @ParameterizedTest
  @MethodSource("dev.jdbcgovernor.spring.WebApp#servers")
  void waitersLeaveThreadsForQuickRequests(Class<?> server) throws Exception {
    ExecutorService clients = Executors.newCachedThreadPool();
    try (TestDatabase db = Engine.H2.create();
        WebApp app =
            new WebApp(
                db,
                List.of(server, Routes.class),
                "excluded.jetty=",
                "spring.datasource.hikari.maximum-pool-size=5",
                "spring.datasource.hikari.connection-timeout=170000",
                "server.tomcat.threads.max=20",
                "server.jetty.threads.max=23",
                "server.jetty.threads.acceptors=1",
                "server.jetty.threads.selectors=1",
                "server.undertow.threads.worker=20")) {
      // On a slow machine, the first requests are not quick.
      for (int i = 0; i < 100; i++) {
        app.get("/quick");
      }
      List<Integer> statuses = new CopyOnWriteArrayList<>();
      try {
        for (int i = 0; i < CLIENTS; i++) {
          var unused = clients.submit(() -> statuses.add(app.get("/slow").status()));
        }

        eventually(
            () -> {
              assertThat(app.get("/quick").status()).isEqualTo(200);
              PoolSnapshot pool = app.governor().getPools().get(0);
              assertThat(pool.inUse() + pool.waiting() + statuses.size()).isEqualTo(CLIENTS);
              assertThat(pool.inUse() + pool.waiting()).isBetween(16, 18);
            });
        assertThat(statuses).containsOnly(503);
        MeterRegistry meters = app.context.getBean(MeterRegistry.class);
        eventually(
            () ->
                assertThat(
                        meters
                            .find("governor.pool.refusals")
                            .tag("reason", "server_threads")
                            .functionCounters())
                    .extracting(counter -> (int) counter.count())
                    .containsExactly(statuses.size()));
      } finally {
        app.context.getBean(Routes.class).end.countDown();
      }

      eventually(() -> assertThat(statuses).hasSize(CLIENTS).containsOnly(200, 503));
    } finally {
      clients.shutdownNow();
    }
  }
}
