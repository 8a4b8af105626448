package dev.jdbcgovernor.policies;

import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.internal.util.SqlRunnable;
import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Poll;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CyclicBarrier;

/** A borrow that is ended, by {@code max_hold_ms} or by an operator. */
class MaxHoldTest {
  private static final String BY_RULE = "ended the connection after its max_hold_ms of 1 ms";
  private static final String BY_OPERATOR = "An operator ended the connection";

  private static void assertEnded(SqlRunnable call, String why) {
    SQLException failure = Operator.failureOf(call);
    assertThat(failure.getMessage()).contains(why);
    assertThat(failure.getSQLState()).isEqualTo("08003");
  }

  private static void awaitBorrows(Operator operator, int count) throws SQLException {
    Poll.until(count + " borrows", operator.governor()::getConnections, all -> all.size() == count);
  }

  @Staged(by = WRAPPED_POOL)
  void anIdleTransactionLosesItsLocksAndItsPlaceInThePool(Stage stage) throws Exception {
    Operator operator = Operator.withPoolOf(2, stage, Stage.rules(Operator.UNLIMITED));
    Connection owner = stage.connect();
    owner.setAutoCommit(false);
    PreparedStatement write = owner.prepareStatement(ShopSql.bump("items", 1));
    write.executeUpdate();

    operator.set(Stage.WORK, "max_hold_ms", 1);

    awaitBorrows(operator, 1);
    assertThat(Recipe.queue(operator, Stage.WORK).overruns()).isEqualTo(1);
    operator.set(Stage.WORK, "max_hold_ms", -1);
    Connection next = stage.connect();
    assertThat(ShopSql.run(next, ShopSql.bump("items", 1))).isEqualTo(1);
    assertEnded(write::executeUpdate, BY_RULE);
    assertEnded(owner::commit, BY_RULE);
    assertEnded(owner::createStatement, BY_RULE);
    assertThat(owner.isClosed()).isTrue();
    owner.rollback();
    write.close();
    owner.close();
    assertThat(ShopSql.run(next, "SELECT sum(n) FROM items")).isEqualTo(1);
    awaitBorrows(operator, 2);
  }

  @Staged(
      except = {H2, HSQLDB},
      by = WRAPPED_POOL)
  void aRunningStatementIsCancelledSoThatTheServerFreesItsLocks(Stage stage) throws Exception {
    Operator operator = Operator.withLimits(stage, Stage.ONE_SLOT);
    Actor owner = stage.actor().begin(ShopSql.bump("items", 1));
    stage.shop.barrier().shut();
    long arrived = stage.shop.barrier().arrivals();
    Pending<Long> stuck = owner.start(stage.shop.barrier().statementOn("items"));
    stage.shop.barrier().awaitArrivals(arrived + 1);

    operator.set(Stage.WORK, "max_hold_ms", 1);

    assertEnded(stuck::get, BY_RULE);
    assertThat(stage.outsider().run(ShopSql.bump("items", 1))).isEqualTo(1);
    assertThat(stage.total("items")).isEqualTo(1);
  }

  @Staged(except = HSQLDB, by = WRAPPED_POOL)
  void aStreamingCursorFailsAndIsNotCut(Stage stage) throws Exception {
    Operator operator = Operator.withLimits(stage, Operator.UNLIMITED);
    ResultSet rows =
        ShopSql.streaming(stage.connect(), stage.engine)
            .executeQuery("SELECT a.id FROM items a, items b, items c, items d, items e");
    rows.next();

    operator.set(Stage.WORK, "max_hold_ms", 1);

    awaitBorrows(operator, 1);
    assertEnded(() -> ShopSql.drain(rows), BY_RULE);
  }

  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void aWaiterThatKeepsItsConnectionIsEndedToo(Stage stage) throws Exception {
    Operator operator = Operator.withLimits(stage, Operator.PAUSED);
    Pending<Long> waiter = stage.connectedActor().start(ShopSql.REPORT);
    stage.awaitWaiting(Stage.WORK, 1);

    operator.set(Stage.WORK, "max_hold_ms", 1);

    assertEnded(waiter::get, BY_RULE);
  }

  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void theRecipeSparesItsJobsAndListeners(Stage stage) throws Exception {
    Operator operator = Recipe.named("End a connection").on(stage);
    Governor governor = operator.governor();
    Connection job;
    try (var tag = Governor.tag("job", "nightly")) {
      job = stage.connect();
    }
    Connection listener = stage.connect();
    ShopSql.run(listener, "LISTEN news");
    ShopSql.run(listener, ShopSql.LOOKUP);
    Connection leaked = stage.connect();

    governor.setQueueProperty("init_warehouse", "default_queue", "max_hold_ms", "1");

    Poll.until("two borrows", governor::getConnections, all -> all.size() == 2);
    assertEnded(leaked::createStatement, BY_RULE);
    assertThat(ShopSql.run(job, ShopSql.LOOKUP)).isEqualTo(Shop.ROWS);
    assertThat(ShopSql.run(listener, ShopSql.LOOKUP)).isEqualTo(Shop.ROWS);
  }

  @Staged(on = H2, by = WRAPPED_POOL)
  void aQueueThatObservesCountsABorrowOnce(Stage stage) throws Exception {
    Operator operator = Operator.withLimits(stage, "mode: observe, max_hold_ms: 1");
    for (int borrows = 1; borrows <= 2; borrows++) {
      int expected = borrows;
      Connection owner = stage.connect();
      ShopSql.run(owner, ShopSql.REPORT);

      Poll.until(
          "an overrun",
          () -> Recipe.queue(operator, Stage.WORK).overruns(),
          count -> count == expected);

      assertThat(ShopSql.run(owner, ShopSql.REPORT)).isEqualTo(Shop.ROWS);
    }
  }

  @Staged(
      on = {POSTGRESQL, MARIADB},
      by = WRAPPED_POOL)
  void anOperatorEndsABorrowByItsId(Stage stage) throws Exception {
    Operator operator = Operator.withPoolOf(2, stage, "queues: {}");
    Actor owner = stage.actor().begin(ShopSql.bump("items", 1));
    String id =
        operator
            .column("SELECT id FROM governor.connections WHERE state = 'idle in transaction'")
            .get(0);

    assertThat(operator.run("GOVERNOR CANCEL " + id)).isEmpty();

    assertEnded(owner::commit, BY_OPERATOR);
    assertThat(ShopSql.run(stage.connect(), "SELECT sum(n) FROM items")).isZero();
    assertThat(Operator.stateOf(() -> operator.run("GOVERNOR CANCEL " + id))).isEqualTo("42704");
  }

  /** The pool has one connection, so a cancel that came too late would hit the next borrow. */
  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void anEndThatRacesWithTheOwnerHitsNoOtherBorrow(Stage stage) throws Exception {
    stage.governBy("queues: {}", pool -> pool.setMaximumPoolSize(1));
    Governor governor = stage.governed().dataSource().governor();
    for (int round = 0; round < 30; round++) {
      Pending<List<String>> cancel;
      try (Connection victim = stage.governed().connect()) {
        long id = governor.getConnections().get(0).id();
        CyclicBarrier start = new CyclicBarrier(2);
        cancel =
            Pending.onNewThread(
                () -> {
                  start.await();
                  try {
                    return governor.execute("GOVERNOR CANCEL " + id);
                  } catch (SQLException e) {
                    assertThat(e.getSQLState())
                        .as("the owner has closed it first")
                        .isEqualTo("42704");
                    return List.of();
                  }
                });
        start.await();
        try {
          for (int i = 0; i < round % 6; i++) {
            ShopSql.run(victim, ShopSql.LOOKUP);
          }
        } catch (SQLException e) {
          assertEnded(victim::commit, BY_OPERATOR);
        }
      }
      try (Connection next = stage.governed().connect()) {
        assertThat(ShopSql.run(next, ShopSql.LOOKUP)).isEqualTo(Shop.ROWS);
        cancel.get();
        assertThat(ShopSql.run(next, ShopSql.LOOKUP)).isEqualTo(Shop.ROWS);
      }
    }
  }
}
