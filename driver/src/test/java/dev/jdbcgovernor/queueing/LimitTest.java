package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Barrier;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Engine;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The limit and the order, as the server sees them. */
class LimitTest {

  @Staged(except = HSQLDB)
  void theServerSeesNoMoreThanTheLimit(Stage stage) throws SQLException {
    stage.govern("max_concurrency: 2");
    Barrier barrier = stage.shop.barrier();
    long before = barrier.arrivals();
    barrier.shut();
    List<Pending<Long>> reports = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      reports.add(stage.actor().start(barrier.statementOn("items")));
    }

    stage.awaitWaiting(Stage.WORK, 3);
    barrier.awaitArrivals(before + 2);

    assertThat(barrier.arrivals()).isEqualTo(before + 2);
    for (Pending<Long> report : reports) {
      stage.vacate(report);
    }
    assertThat(barrier.arrivals()).isEqualTo(before + 5);
  }

  @Staged(on = Engine.POSTGRESQL)
  void aQueueWithoutALimitCountsWhatRunsAndKeepsItsPeak(Stage stage) throws SQLException {
    stage.govern(Operator.UNLIMITED);
    List<Pending<Long>> reports = List.of(stage.occupy(), stage.occupy(), stage.occupy());
    for (Pending<Long> report : reports) {
      stage.vacate(report);
    }

    assertThat(stage.status(Stage.WORK).peak()).isEqualTo(3);
  }

  @Staged(except = HSQLDB)
  void waitersGoInOrderOfArrivalBehindThoseInATransaction(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Pending<Long> holder = stage.occupy();
    List<Pending<Long>> waiters = new ArrayList<>();
    for (Actor actor :
        List.of(stage.actor(), stage.actor(), stage.actor(), stage.actor().begin(ShopSql.LOOKUP))) {
      waiters.add(actor.start(stage.shop.barrier().statementOn("items")));
      stage.awaitWaiting(Stage.WORK, waiters.size());
    }

    stage.vacate(holder);

    List<Long> turns = new ArrayList<>();
    for (Pending<Long> waiter : waiters) {
      turns.add(waiter.get() - holder.get());
    }
    assertThat(turns).containsExactly(2L, 3L, 4L, 1L);
  }

  @Staged(except = HSQLDB)
  void aWriterToAnotherRowGetsNoLoan(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT_BRIEFLY);

    assertWriterToAnotherRowTimesOut(stage);
  }

  @Staged(except = HSQLDB)
  void anUnrelatedLockWaitEarnsNoLoan(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT_BRIEFLY);
    Actor owner = stage.outsider().begin(ShopSql.bump("notes", 1));
    Pending<Long> blocked = stage.outsider().start(ShopSql.bump("notes", 1));

    assertWriterToAnotherRowTimesOut(stage);

    owner.commit();
    assertThat(blocked.get()).isEqualTo(1);
  }

  @Staged
  void whereTheDatabaseCannotBeAskedAWriterToAnotherTableGetsNoLoan(Stage stage)
      throws SQLException {
    stage.governAsGuest(Stage.ONE_SLOT_BRIEFLY);
    Actor owner = stage.outsider().begin(ShopSql.bump("items", 1));
    Pending<Long> holder = stage.startBlocked(Stage.WORK, ShopSql.bump("items", 1));

    Pending<Long> waiter = stage.actor().begin(ShopSql.bump("notes", 1)).finishWith(ShopSql.REPORT);

    assertThat(waiter.failure().getSQLState()).isEqualTo("HYT00");
    owner.commit();
    assertThat(holder.get()).isEqualTo(1);
    assertThat(stage.loans()).isEmpty();
  }

  /** These do not say who blocks the holder, so the first loan goes to a mere suspect. */
  @Staged(on = {PGBOUNCER, MARIADB})
  void aHolderThatWakesOverlapsItsBorrowerForOneStatementOnly(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Barrier barrier = stage.shop.barrier();
    Actor suspect = stage.actor().begin(ShopSql.bump("items", 2));
    Actor culprit = stage.outsider().begin(ShopSql.bump("items", 1));
    Pending<Long> holder =
        stage.startBlocked(Stage.WORK, "UPDATE items SET n = hold_on() WHERE id = 1");
    suspect.run(ShopSql.bump("items", 3));
    long arrived = barrier.arrivals();
    barrier.shut();
    culprit.commit();
    barrier.awaitArrivals(arrived + 1);

    Pending<Long> second =
        suspect.start(
            own -> {
              try (Statement statement = own.createStatement()) {
                statement.setQueryTimeout(1);
                return ShopSql.run(statement, ShopSql.bump("items", 4));
              }
            });

    assertThat(second.failure().getSQLState()).isEqualTo("HYT00");
    stage.vacate(holder);
  }

  private static void assertWriterToAnotherRowTimesOut(Stage stage) throws SQLException {
    Barrier barrier = stage.shop.barrier();
    Actor writer = stage.actor().begin(ShopSql.bump("items", 2));
    long arrived = barrier.arrivals();
    barrier.shut();
    Pending<Long> holder = stage.actor().start("UPDATE items SET n = hold_on() WHERE id = 1");
    barrier.awaitArrivals(arrived + 1);

    assertThat(writer.finishWith(ShopSql.bump("items", 3)).failure().getSQLState())
        .isEqualTo("HYT00");

    stage.vacate(holder);
    assertThat(stage.loans()).isEmpty();
  }
}
