package dev.jdbcgovernor.policies;

import static dev.jdbcgovernor.support.Stage.OTHER;
import static dev.jdbcgovernor.support.Stage.WORK;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.internal.admission.LoanReason;
import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.support.WayIn;
import java.sql.ResultSet;
import java.sql.SQLException;

class QueueScopeTest {
  private static Pending<Governor.Scope> enter(Actor actor, Operator operator, String queue) {
    return actor.start(own -> operator.governor().enterQueue("init_warehouse", queue));
  }

  @Staged(
      on = {POSTGRESQL, H2},
      by = WayIn.WRAPPED_POOL)
  void aJobWaitsWithoutAConnectionAndItsStatementsRunOnItsSlot(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, "max_concurrency: 2");
    Actor job = stage.actor();
    Governor.Scope first = enter(stage.actor(), operator, WORK).get();
    Governor.Scope second = enter(stage.actor(), operator, WORK).get();
    int borrowed = stage.governed().pool().getHikariPoolMXBean().getActiveConnections();
    Pending<Governor.Scope> third =
        job.start(own -> stage.governed().dataSource().enterQueue("Work"));
    stage.awaitWaiting(WORK, 1);
    assertThat(stage.governed().pool().getHikariPoolMXBean().getActiveConnections())
        .isEqualTo(borrowed);
    assertThat(
            operator.column(
                "SELECT status FROM hg_stat_activity WHERE command_tag = 'SCOPE' ORDER BY 1"))
        .containsExactly("EXECUTE", "EXECUTE", "QUEUE");

    first.close();
    second.close();
    try (Governor.Scope slot = third.get()) {
      enter(job, operator, WORK).get().close();
      ResultSet rows = job.call(own -> ShopSql.cursor(own, stage.engine, "items"));
      assertThat(job.run(ShopSql.REPORT) + job.run(ShopSql.LOOKUP)).isEqualTo(2 * Shop.ROWS);
      assertThat(stage.running()).isEqualTo(1);
      rows.close();
      assertThat(stage.running()).isEqualTo(1);
    }
    assertThat(stage.loans()).isEmpty();
  }

  @Staged(on = H2)
  void aScopesStatementsKeepToTheRate(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, Stage.ONE_SLOT + ", max_rate_per_second: 0.001");
    Actor job = stage.actor();
    try (Governor.Scope slot = enter(job, operator, WORK).get()) {
      Pending<Long> statement = job.start(ShopSql.REPORT);
      stage.awaitWaiting(WORK, 1);
      operator.set(WORK, "max_rate_per_second", 1000);
      assertThat(statement.get()).isEqualTo(Shop.ROWS);
    }
  }

  @Staged(on = H2)
  void otherQueuesKeepTheirLimitsAndAClosedScopeCoversNothing(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, "max_concurrency: 1, max_queue_size: 0");
    operator.set(OTHER, "max_concurrency", 0);
    Actor job = stage.actor();

    try (Governor.Scope slot = enter(job, operator, WORK).get()) {
      assertThat(job.start("SELECT * FROM orders").failure().getMessage())
          .startsWith("Queue \"other\"");
      assertThat(enter(stage.actor(), operator, WORK).failure().getSQLState()).isEqualTo("53400");
      operator.set(WORK, "max_concurrency", 0);
      assertThat(job.run(ShopSql.REPORT)).isEqualTo(Shop.ROWS);
    }

    assertThat(job.start(ShopSql.REPORT).failure().getSQLState()).isEqualTo("53400");
    assertThat(enter(job, operator, "wrok").failure().getMessage())
        .contains("did you mean \"work\"");
  }

  @Staged(on = H2, by = WayIn.PREFIX)
  void aWaitingScopeCanBeCancelledClearedOrFreedOfItsQueue(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, Operator.PAUSED);
    Actor job = stage.actor();
    Pending<Governor.Scope> cancelled = enter(job, operator, WORK);
    stage.awaitWaiting(WORK, 1);
    operator.run("GOVERNOR CANCEL " + operator.idOf("QUEUE"));
    assertThat(cancelled.failure().getSQLState()).isEqualTo("57014");

    Pending<Governor.Scope> cleared = enter(job, operator, WORK);
    stage.awaitWaiting(WORK, 1);
    assertThat(operator.run("CALL hg_clear_query_queue('work')")).isEmpty();
    assertThat(cleared.failure().getMessage()).contains("cleared");

    Pending<Governor.Scope> freed = enter(job, operator, WORK);
    stage.awaitWaiting(WORK, 1);
    operator.run("CALL hg_drop_query_queue('work')");
    freed.get().close();
  }

  @Staged(on = {POSTGRESQL, MARIADB, H2})
  void aScopeWhoseStatementIsBlockedByAWaiterLendsItsSlot(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, Stage.ONE_SLOT);
    Actor locker = stage.actor().begin(ShopSql.bump("notes", 1));
    Actor job = stage.connectedActor();

    try (Governor.Scope slot = enter(job, operator, WORK).get()) {
      Pending<Long> blocked = job.start(ShopSql.bump("notes", 1));
      assertThat(locker.finishWith(ShopSql.REPORT).get()).isEqualTo(Shop.ROWS);
      assertThat(blocked.get()).isEqualTo(1);
    }

    assertThat(stage.loans()).containsExactly(LoanReason.LOCK);
  }

  @Staged(on = POSTGRESQL)
  void aScopeThatWaitsInATransactionBorrowsFromTheHolderThatItBlocks(Stage stage)
      throws SQLException {
    Operator operator = Operator.withLimits(stage, Stage.ONE_SLOT);
    Actor job = stage.actor().begin(ShopSql.bump("items", 1));
    Pending<Long> blocked = stage.startBlocked(WORK, ShopSql.bump("items", 1));

    try (Governor.Scope slot = enter(job, operator, WORK).get()) {
      job.commit();
    }

    assertThat(blocked.get()).isEqualTo(1);
  }

  @Staged(on = H2)
  void twoScopesThatNeedEachOthersQueueDoNotHang(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, Stage.ONE_SLOT);
    Actor one = stage.actor();
    Actor other = stage.actor();
    Governor.Scope work = enter(one, operator, WORK).get();
    Governor.Scope orders = enter(other, operator, OTHER).get();

    Pending<Long> first =
        one.start(
            own -> {
              try (work) {
                return ShopSql.run(own, "SELECT count(*) FROM orders");
              }
            });
    Pending<Long> second =
        other.start(
            own -> {
              try (orders) {
                return ShopSql.run(own, ShopSql.REPORT);
              }
            });

    assertThat(first.get() + second.get()).isEqualTo(2 * Shop.ROWS);
  }

  @Staged(on = POSTGRESQL)
  void theExecutionTimeoutCoversAScopesStatementsOneByOne(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, Stage.ONE_SLOT + ", execution_timeout_ms: 500");
    Actor job = stage.connectedActor();
    stage.shop.barrier().shut();

    try (Governor.Scope slot = enter(job, operator, WORK).get()) {
      assertThat(job.start(stage.shop.barrier().statementOn("items")).failure().getSQLState())
          .isEqualTo("57014");
      assertThat(job.run(ShopSql.REPORT)).isEqualTo(Shop.ROWS);
      assertThat(stage.running()).isEqualTo(1);
    }
  }
}
