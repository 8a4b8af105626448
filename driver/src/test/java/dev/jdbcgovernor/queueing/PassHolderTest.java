package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.support.Stage.WORK;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.admission.LoanReason;
import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.support.WayIn;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * A queue's first statement takes a ticket, and later ones only a pass. These holders are later
 * ones.
 */
class PassHolderTest {
  @Staged(on = {POSTGRESQL, MARIADB, H2})
  void oneThatIsBlockedByAWaiterLendsItsSlot(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Actor locker = stage.actor().begin(ShopSql.bump("items", 1));
    Pending<Long> holder = stage.startBlocked(WORK, ShopSql.bump("items", 1));

    assertThat(locker.finishWith(ShopSql.REPORT).get()).isEqualTo(Shop.ROWS);

    assertThat(holder.get()).isEqualTo(1);
    assertThat(stage.loans()).containsExactly(LoanReason.LOCK);
  }

  @Staged(on = POSTGRESQL, by = WayIn.WRAPPED_POOL)
  void oneThatIsStuckAtThePoolIsSeenAndGivesWay(Stage stage) throws SQLException {
    Operator operator = Operator.withPoolOf(1, stage, Stage.rules(Stage.ONE_SLOT));
    Actor owner = stage.actor();
    owner.run(ShopSql.REPORT);
    Pending<Long> stuck = stage.actor().start(ShopSql.REPORT);
    stage.awaitRunning(WORK, 1);
    operator.idOf("EXECUTE");

    assertThat(owner.run(ShopSql.REPORT)).isEqualTo(Shop.ROWS);
    owner.call(
        own -> {
          own.close();
          return true;
        });

    assertThat(stuck.get()).isEqualTo(Shop.ROWS);
    assertThat(stage.loans()).containsExactly(LoanReason.POOL);
  }

  @Staged(on = {POSTGRESQL, MARIADB})
  void oneThatRunsCanBeCancelledAndOneThatStreamsKeepsItsSlot(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, Stage.ONE_SLOT);
    Connection connection = stage.connect();
    ShopSql.run(connection, ShopSql.REPORT);
    Pending<Long> holder = stage.occupy();
    operator.run("GOVERNOR CANCEL " + operator.idOf("EXECUTE"));
    holder.failure();
    assertThat(stage.running()).isZero();

    try (ResultSet rows = ShopSql.cursor(connection, stage.engine, "items")) {
      assertThat(stage.running()).isEqualTo(1);
    }
  }

  @Staged(on = POSTGRESQL)
  void oneCountsForItsKeyOnceTheQueueTurnsFair(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, "max_concurrency: 5");
    stage.actor().run(ShopSql.REPORT);
    Pending<Long> holder = stage.occupy();

    operator.set(WORK, "fair_by", "user_name");
    operator.set(WORK, "max_concurrency_per_key", 1);

    Pending<Long> waiter = stage.actor().start(ShopSql.REPORT);
    stage.awaitWaiting(WORK, 1);
    stage.vacate(holder);
    assertThat(waiter.get()).isEqualTo(Shop.ROWS);
  }
}
