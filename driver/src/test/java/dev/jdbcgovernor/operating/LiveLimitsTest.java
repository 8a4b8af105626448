package dev.jdbcgovernor.operating;

import static dev.jdbcgovernor.support.Operator.PAUSED;
import static dev.jdbcgovernor.support.ShopSql.REPORT;
import static dev.jdbcgovernor.support.Stage.ONE_SLOT;
import static dev.jdbcgovernor.support.Stage.OTHER;
import static dev.jdbcgovernor.support.Stage.WORK;
import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Barrier;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Matrix;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;

/** What a change of the rules does to statements that are under way. */
class LiveLimitsTest {
  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void raisingAdmitsWaitersAndLoweringLetsHoldersDrain(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, ONE_SLOT);
    Pending<Long> first = stage.occupy();
    Pending<Long> second = stage.actor().start(stage.shop.barrier().statementOn("items"));
    stage.awaitWaiting(WORK, 1);

    operator.set(WORK, "max_concurrency", 2);
    assertThat(stage.running()).isEqualTo(2);
    operator.set(WORK, "max_concurrency", 0);
    Pending<Long> third = stage.actor().start(REPORT);
    stage.awaitWaiting(WORK, 1);
    stage.vacate(first);
    second.get();
    assertThat(stage.status(WORK).waiting()).isEqualTo(1);

    operator.set(WORK, "max_queue_size", 0);
    assertThat(stage.actor().start(REPORT).failure().getSQLState()).isEqualTo("53400");
    operator.run("CALL hg_remove_query_queue_property('work', 'max_concurrency')");
    assertThat(third.get()).isEqualTo(Shop.ROWS);
  }

  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void aFirstLimitCountsWhatAlreadyRuns(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, Operator.UNLIMITED);
    Barrier barrier = stage.shop.barrier();
    barrier.shut();
    long arrived = barrier.arrivals();
    Pending<Long> first = stage.actor().start(barrier.statementOn("items"));
    Pending<Long> second = stage.actor().start(barrier.statementOn("items"));
    barrier.awaitArrivals(arrived + 2);

    operator.set(WORK, "max_concurrency", 1);

    assertThat(stage.running()).isEqualTo(2);
    Pending<Long> waiter = stage.actor().start(REPORT);
    stage.awaitWaiting(WORK, 1);
    stage.vacate(first);
    second.get();
    assertThat(waiter.get()).isEqualTo(Shop.ROWS);
  }

  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void clearingRefusesOnlyThatQueuesWaiters(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, PAUSED);
    Actor actor = stage.actor();
    Pending<Long> cleared = actor.start(REPORT);
    Pending<Long> spared = stage.actor().start("SELECT count(*) FROM orders");
    stage.awaitWaiting(WORK, 1);
    stage.awaitWaiting(OTHER, 1);

    assertThat(
            operator.run(
                "CALL hg_clear_query_queue('work'); CALL hg_set_query_queue_property('work', 'max_concurrency', 5)"))
        .isEmpty();

    assertThat(cleared.failure().getSQLState()).isEqualTo("57014");
    assertThat(actor.run(REPORT)).isEqualTo(Shop.ROWS);
    assertThat(operator.run("CALL hg_clear_query_queue('work')"))
        .singleElement()
        .asString()
        .contains("in this JVM");
    Operator.failureOf(
        () ->
            operator.run(
                "CALL hg_clear_query_queue('other'); CALL hg_drop_query_queue('missing')"));
    operator.set(OTHER, "max_concurrency", 1);
    assertThat(spared.get()).isEqualTo(Shop.ROWS);
  }

  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void theWaitersOfADroppedQueueAreClassifiedAgain(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, PAUSED);
    Pending<Long> waiter =
        stage.actor().start("SELECT count(*) FROM items JOIN orders ON items.id = orders.id");
    stage.awaitWaiting(OTHER, 1);

    operator.run("CALL hg_drop_query_queue('other')");
    stage.awaitWaiting(WORK, 1);
    operator.run("CALL hg_drop_query_queue('work')");

    assertThat(waiter.get()).isEqualTo(Shop.ROWS);
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB},
      by = WRAPPED_POOL)
  void anOperatorGetsPastAPausedQueueAndNeedsNoSecondConnection(Stage stage) throws SQLException {
    Operator operator = Operator.withPoolOf(3, stage, "queues: {}");
    stage.actor().begin(ShopSql.bump("items", 1));
    operator.set("default_queue", "max_concurrency", 0);
    Pending<Long> waiter = stage.actor().begin("SELECT 1").start(REPORT);
    stage.awaitWaiting("default_queue", 1);

    try (PreparedStatement view =
        operator
            .connection()
            .prepareStatement("SELECT query_id FROM hg_stat_activity WHERE status = ?")) {
      view.setMaxRows(10);
      view.setFetchSize(5);
      view.closeOnCompletion();
      view.setString(1, "QUEUE");
      ResultSet rows = view.executeQuery();
      assertThat(rows.next()).isTrue();

      operator.run("GOVERNOR CANCEL " + rows.getLong(1));
    }

    assertThat(waiter.failure().getSQLState()).isEqualTo("57014");
  }

  @Staged(on = H2, by = WRAPPED_POOL)
  void manyChangesUnderLoadLoseNoWaiterAndNoSlot(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, ONE_SLOT);
    AtomicBoolean over = new AtomicBoolean();
    List<Pending<Long>> workers = new ArrayList<>();
    for (int i = 1; i <= 6; i++) {
      String bump = ShopSql.bump("items", i);
      workers.add(
          stage
              .actor()
              .start(
                  own -> {
                    long done = 0;
                    while (!over.get()) {
                      done += ShopSql.run(own, bump);
                    }
                    return done;
                  }));
    }

    Random random = new Random(1);
    try {
      for (int change = 0; change < Matrix.size(200, 1000); change++) {
        operator.set(WORK, "max_concurrency", random.nextInt(-1, 4));
      }
      operator.set(WORK, "max_concurrency", 1);
    } finally {
      over.set(true);
    }

    long done = 0;
    for (Pending<Long> worker : workers) {
      done += worker.get();
    }
    assertThat(stage.total("items")).isPositive().isEqualTo(done);
    Pending<Long> holder = stage.occupy();
    Pending<Long> waiter = stage.actor().start(REPORT);
    stage.awaitWaiting(WORK, 1);
    stage.vacate(holder);
    waiter.get();
  }
}
