package dev.jdbcgovernor.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.jdbcgovernor.spring.shop.Shop;
import dev.jdbcgovernor.testing.ReportFlood;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.springframework.dao.TransientDataAccessException;

/** Twenty transactional reports meet a pool of 4 and a limit of 2, on PostgreSQL. */
class FloodTest {
  private static final int REPORTS = 20;
  private static final String RULES =
      """
      governor.queues.reports:
        max_concurrency: 2
        max_queue_size: 18
        queue_timeout_ms: -1
        classifiers.scans.read_table: orders
      """;

  @Test
  void throughJpa() throws Exception {
    holdsAFloodOf(Shop::reportByJpa);
  }

  @Test
  void throughJdbcTemplate() throws Exception {
    holdsAFloodOf(Shop::reportByJdbc);
  }

  @Test
  void ofExportsThatRunSeveralStatementsOnOneSlot() throws Exception {
    holdsAFloodOf(Shop::export);
  }

  private static void holdsAFloodOf(ToLongFunction<Shop> report) throws Exception {
    try (ReportFlood flood = new ReportFlood();
        App app =
            App.on(flood.db())
                .withJpa()
                .with(Shop.class)
                .yaml(RULES)
                .set("spring.datasource.hikari.maximum-pool-size", 4)
                .start()) {
      Shop shop = app.bean(Shop.class);
      HikariPoolMXBean pool = app.bean(HikariDataSource.class).getHikariPoolMXBean();
      flood.start(REPORTS, () -> report.applyAsLong(shop));
      await()
          .atMost(60, SECONDS)
          .until(() -> app.queue("reports").waiting() == REPORTS - 2 && flood.atServer() == 2);

      await().until(() -> pool.getActiveConnections() == 2);
      assertThat(pool.getThreadsAwaitingConnection()).isZero();
      assertThat(shop.lookUp()).isEqualTo("Ann");
      assertThat(App.healthOf(app.context().getBean("dbHealthContributor"))).startsWith("UP");
      assertThatThrownBy(() -> report.applyAsLong(shop))
          .isInstanceOf(TransientDataAccessException.class)
          .hasMessageContaining("Queue \"reports\"");

      assertThat(flood.finish()).hasSize(REPORTS).containsOnly(30L);
      assertThat(app.queue("reports").running()).isZero();
      assertThat(pool.getActiveConnections()).isZero();
    }
  }
}
