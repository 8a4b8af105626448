package dev.jdbcgovernor.policies;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.support.CapturedLog;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Poll;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

class ObserveTest {
  @Staged(on = {POSTGRESQL, H2})
  void theRecipeCountsAndHoldsNothingBackUntilItIsEnforced(Stage stage) throws Exception {
    Recipe recipe = Recipe.named("Try a limit first");
    Operator operator = recipe.on(stage);
    String[] sql = recipe.snippet("sql").split(";", 2);
    operator.set("reports", "max_queue_size", 1);
    stage.shop.barrier().shut();
    long before = stage.shop.barrier().arrivals();
    List<Pending<Long>> reports = new ArrayList<>();
    try (CapturedLog log = new CapturedLog()) {
      for (int i = 1; i <= 5; i++) {
        reports.add(
            stage.actor().start(stage.shop.barrier().statementOn("orders") + Recipe.REPORTS));
        stage.shop.barrier().awaitArrivals(before + i);
      }
      assertThat(log.lines())
          .anyMatch(
              line -> line.startsWith("Observing queue \"reports\": 3 running, 3 at the peak"));
    }
    assertThat(operator.rows(sql[0]).get(0).values()).containsExactly("5", "1", "2", "0");

    operator.run(sql[1]);
    reports.add(stage.actor().start(ShopSql.REPORT + Recipe.REPORTS));
    stage.awaitWaiting("reports", 1);
    operator.set("reports", "mode", "observe");
    assertThat(reports.get(5).get()).isEqualTo(Shop.ROWS);

    stage.shop.barrier().open();
    for (Pending<Long> report : reports) {
      assertThat(report.get()).isPositive();
    }
  }

  @Staged(on = {POSTGRESQL, MARIADB})
  void noPolicyRefusesDelaysOrCancels(Stage stage) throws Exception {
    Operator operator =
        Operator.withLimits(
            stage,
            "mode: observe, max_concurrency: 0, max_queue_size: 0, max_rate_per_second: 0.001, execution_timeout_ms: 1, fair_by: digest, max_concurrency_per_key: 1");
    Pending<Long> slow = stage.occupy();
    Poll.until(
        "an overrun", () -> Recipe.queue(operator, Stage.WORK), queue -> queue.overruns() == 1);

    assertThat(stage.actor().run(ShopSql.REPORT)).isEqualTo(Shop.ROWS);
    stage.vacate(slow);

    assertThat(Recipe.queue(operator, Stage.WORK))
        .extracting(
            QueueSnapshot::refusals, QueueSnapshot::waits, QueueSnapshot::wouldHaveBeenRefused)
        .containsExactly(0L, 0L, 2L);
  }

  @Staged(on = POSTGRESQL)
  void aQueueWithoutALimitShowsItsPeak(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, "mode: observe");
    Pending<Long> first = stage.occupy();
    stage.actor().run(ShopSql.REPORT);
    stage.vacate(first);

    assertThat(Recipe.queue(operator, Stage.WORK).peakConcurrency()).isEqualTo(2);
  }
}
