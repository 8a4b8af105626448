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
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * A queue's first statement takes its lock, and later ones its fast path. These holders are later
 * ones.
 */
class FastPathHolderTest {
  @Staged(on = {POSTGRESQL, MARIADB, H2})
  void oneThatIsBlockedByAWaiterLendsItsSlot(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Actor locker = stage.actor().begin(ShopSql.bump("items", 1));
    Pending<Long> holder = stage.startBlocked(WORK, ShopSql.bump("items", 1));

    assertThat(locker.finishWith(ShopSql.REPORT).get()).isEqualTo(Shop.ROWS);

    assertThat(holder.get()).isEqualTo(1);
    assertThat(stage.loans()).containsExactly(LoanReason.LOCK);
  }

  /** Whoever ends an open cursor must not remove a later statement from the registry. */
  @Staged(on = POSTGRESQL)
  void oneThatBeganAfterACursorCanStillBeCancelledWhenThatCursorIsClosedTwice(Stage stage)
      throws SQLException {
    Operator operator = Operator.withLimits(stage, "max_concurrency: 2");
    Actor actor = stage.actor();
    ResultSet rows = actor.call(own -> ShopSql.cursor(own, stage.engine, "items"));
    Statement earlier = rows.getStatement();
    operator.run("GOVERNOR CANCEL " + operator.idOf("EXECUTE"));
    stage.shop.barrier().shut();
    long arrived = stage.shop.barrier().arrivals();
    Pending<Long> later =
        actor.start(
            own -> {
              try (Connection other = stage.governed().connect()) {
                return ShopSql.run(other, stage.shop.barrier().statementOn("items"));
              }
            });
    stage.shop.barrier().awaitArrivals(arrived + 1);

    rows.close();
    earlier.close();

    operator.run("GOVERNOR CANCEL " + operator.idOf("EXECUTE"));
    assertThat(later.failure().getSQLState()).isEqualTo("57014");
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
