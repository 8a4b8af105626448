package dev.jdbcgovernor.shop.flood;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.shop.ShopApplication;
import dev.jdbcgovernor.spring.GovernedPools;
import dev.jdbcgovernor.testing.Browser;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.WholeMatrixOnly;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;

/** The shop's page while things go wrong. */
class FloodPageTest {
  private static final String START_ELSEWHERE =
      """
      return fetch('flood', {method: 'POST', headers: {'Content-Type': 'application/json'}, body: '{"seconds": 2}'})
          .then(response => response.status)""";

  /** Without its permit, a flood stays in its warm-up. */
  private static final Semaphore REPORTS = new Semaphore(1);

  private Browser browser;

  /** On any machine, a report keeps a connection for longer than the pool's timeout. */
  static class SlowReports {
    @Bean
    Filter slowReports(DataSource pool) {
      return (request, response, chain) -> {
        if (((HttpServletRequest) request).getRequestURI().startsWith("/reports")) {
          REPORTS.acquireUninterruptibly();
          REPORTS.release();
          try (Connection held = pool.getConnection()) {
            Thread.sleep(1000);
          } catch (SQLException | InterruptedException e) {
            throw new ServletException(e);
          }
        }
        chain.doFilter(request, response);
      };
    }
  }

  @Test
  @WholeMatrixOnly
  void itFollowsAnotherTabsFloodAndTellsFailuresAsFailures() throws Exception {
    try (Browser started = Browser.start();
        ConfigurableApplicationContext shop = start()) {
      browser = started;
      Governor governor = shop.getBean(GovernedPools.class).governors().get(0);
      shop.getBean(JdbcTemplate.class).execute("ALTER TABLE orders ADD CHECK (id < 0) NOCHECK");
      DataSource pool = shop.getBean(DataSource.class);
      // With four connections left, a few reports at once are enough for a timeout.
      List<Connection> taken = new ArrayList<>();
      while (taken.size() < 6) {
        taken.add(pool.getConnection());
      }
      pool.unwrap(HikariDataSource.class).setConnectionTimeout(250);
      browser.open("http://127.0.0.1:" + shop.getEnvironment().getProperty("local.server.port"));
      awaitProgress("stops by itself");

      REPORTS.acquire();
      try {
        assertThat(browser.evaluate(START_ELSEWHERE)).isEqualTo(202L);
        awaitProgress("Warming up");
        assertThat(browser.find("#flood").isEnabled()).isFalse();
        // A click that came just before the page had heard of that flood.
        browser.evaluate("return document.querySelector('#flood').onclick().then(() => 0)");
        assertThat(browser.texts("main").get(0)).doesNotContain("under way");
        browser.block("*/flood");
        awaitProgress("Still trying");
        browser.block();
      } finally {
        REPORTS.release();
      }
      awaitProgress("Done.");

      for (Connection connection : taken) {
        connection.close();
      }

      assertThat(governor.getPools().get(0).timeouts()).isPositive();
      List<String> figures = browser.texts("#NO_RULE td");
      assertThat(figures.subList(0, 3))
          .as("times, and orders placed")
          .containsExactly("–", "–", "0");
      assertThat(figures.get(3)).as("orders failed").isNotEqualTo("0");
      assertThat(figures.get(5)).as("reports refused").isEqualTo("0");
      assertThat(figures.get(6)).as("reports failed").isNotEqualTo("0");
      assertThat(browser.find("#chart").getDomAttribute("aria-label")).endsWith(" 0 orders");

      REPORTS.acquire();
      try {
        browser.find("#flood").click();
        awaitProgress("Warming up");
        // A shop that has just started knows of no flood.
        browser.evaluate(
            "window.realFetch = fetch;"
                + "fetch = async () => Response.json({running: false, phases: []}); return 0");
        awaitProgress("cut off, because the shop has restarted");
        browser.evaluate("fetch = realFetch; return 0");
        shop.getBean(FloodController.class).stop();
        awaitProgress("cut off, because the shop is shutting down");
      } finally {
        REPORTS.release();
      }
    }
  }

  private static ConfigurableApplicationContext start() {
    return new SpringApplicationBuilder(ShopApplication.class, SlowReports.class)
        .run(
            "--server.port=0",
            "--logging.level.root=off",
            "--spring.main.banner-mode=off",
            "--spring.flyway.placeholders.orders=100");
  }

  private void awaitProgress(String text) throws Exception {
    Poll.holds(() -> assertThat(browser.find("#progress").getText()).contains(text));
  }
}
