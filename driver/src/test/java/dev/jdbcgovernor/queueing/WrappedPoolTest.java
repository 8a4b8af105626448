package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.internal.admission.LoanReason;
import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Waiting does not starve a pool that the governor wraps. */
class WrappedPoolTest {

  @Staged(by = WRAPPED_POOL)
  void waitersHoldNoConnectionEvenAfterTheCallsThatFrameworksMake(Stage stage) throws SQLException {
    governPoolOf(2, stage, Stage.ONE_SLOT);
    Pending<Long> holder = stage.occupy();
    List<Pending<Long>> waiters = new ArrayList<>();
    waiters.add(onNewConnection(stage, ShopSql.REPORT));
    for (int i = 0; i < 3; i++) {
      waiters.add(
          Pending.onNewThread(
              () -> reportAsAFrameworkWould(stage.governed().connect(), stage.engine)));
    }

    stage.awaitWaiting(Stage.WORK, waiters.size());

    Poll.until("the waiters' connections to be back", () -> borrowed(stage), count -> count == 1);
    assertThat(onNewConnection(stage, ShopSql.LOOKUP).get()).isEqualTo(Shop.ROWS);
    stage.vacate(holder);
    for (Pending<Long> waiter : waiters) {
      assertThat(waiter.get()).isEqualTo(Shop.ROWS);
    }
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB},
      by = WRAPPED_POOL)
  void withoutTheGateWaitersThatHoldAConnectionAreRefusedPastFourFifthsOfThePool(Stage stage)
      throws SQLException {
    stage.governBy(
        Stage.rules(Stage.ONE_SLOT) + "pool: {reserve: 0}", pool -> pool.setMaximumPoolSize(5));
    Pending<Long> holder = stage.occupy();
    List<Pending<Long>> waiters = new ArrayList<>();
    for (int i = 1; i <= 3; i++) {
      waiters.add(stage.actor().begin(ShopSql.LOOKUP).finishWith(ShopSql.REPORT));
      stage.awaitWaiting(Stage.WORK, i);
    }
    Actor last = stage.actor().begin(ShopSql.LOOKUP);

    SQLException refusal = last.start(ShopSql.REPORT).failure();

    assertThat(refusal.getSQLState()).isEqualTo("53400");
    assertThat(refusal.getMessage()).contains("80%", "pool of 5", "enlarge the pool");
    assertThat(last.run("SELECT count(*) FROM orders")).as("with a free slot").isEqualTo(Shop.ROWS);
    stage.vacate(holder);
    for (Pending<Long> waiter : waiters.subList(0, 2)) {
      assertThat(waiter.get()).isEqualTo(Shop.ROWS);
    }
    try {
      assertThat(waiters.get(2).get()).isEqualTo(Shop.ROWS);
    } catch (SQLException e) {
      // That statement tied up the fifth connection for a moment, which the newest waiter may have
      // seen.
      assertThat(e.getMessage()).contains("80%");
    }
  }

  @Staged(by = WRAPPED_POOL)
  void aHolderThatWaitsForThePoolLendsToAWaiterWithAConnection(Stage stage) throws SQLException {
    governPoolOf(1, stage, Stage.ONE_SLOT);
    pause(stage);
    Pending<Long> hasSlot = onNewConnection(stage, ShopSql.REPORT);
    Actor hasConnection = takeThePoolAndResume(stage);

    assertThat(hasConnection.finishWith(ShopSql.REPORT).get()).isEqualTo(Shop.ROWS);
    hasConnection.connection().close();

    assertThat(hasSlot.get()).isEqualTo(Shop.ROWS);
    assertThat(stage.loans()).containsExactly(LoanReason.POOL);
  }

  @Staged(by = WRAPPED_POOL)
  void aPoolOfOneServesManyThreads(Stage stage) throws SQLException {
    governPoolOf(1, stage, Stage.ONE_SLOT);
    List<Pending<Long>> threads = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      threads.add(
          onNewConnection(
              stage,
              i % 2 == 0 ? ShopSql.LOOKUP : ShopSql.REPORT,
              ShopSql.bump("items", 1),
              ShopSql.bump("orders", 1)));
    }

    for (Pending<Long> thread : threads) {
      thread.get();
    }

    assertThat(stage.total("items") + stage.total("orders")).isEqualTo(16);
  }

  @Staged(on = H2, by = WRAPPED_POOL)
  void aPoolTimeoutAfterTheWaitFreesTheSlotAndClosesTheConnection(Stage stage) throws SQLException {
    stage.governBy(
        Stage.rules(Stage.ONE_SLOT),
        pool -> {
          pool.setMaximumPoolSize(1);
          pool.setConnectionTimeout(1000);
        });
    pause(stage);
    Actor waiter = stage.actor().begin();
    Pending<Long> report = waiter.start(ShopSql.REPORT);
    takeThePoolAndResume(stage);

    assertThat(report.failure().getMessage()).contains("not available");

    Connection lost = waiter.connection();
    assertThat(lost.isClosed()).isTrue();
    assertThat(lost.isValid(1)).isFalse();
    // Spring would report a failing rollback in place of the pool's timeout.
    lost.rollback();
    assertThatThrownBy(lost::commit).hasMessage("The connection is closed");
    assertThatThrownBy(() -> lost.setClientInfo("a", "b"))
        .isInstanceOf(SQLClientInfoException.class);
    assertThat(stage.running()).isZero();
  }

  @Staged(on = H2, by = WRAPPED_POOL)
  void aHolderCancelledWhileItWaitsForThePoolNeverRuns(Stage stage) throws SQLException {
    governPoolOf(1, stage, Stage.ONE_SLOT);
    pause(stage);
    Actor waiter = stage.actor();
    Statement statement = waiter.call(Connection::createStatement);
    Pending<Long> hasSlot = waiter.start(own -> ShopSql.run(statement, ShopSql.bump("items", 1)));
    Actor hasConnection = takeThePoolAndResume(stage);

    statement.cancel();
    hasConnection.connection().close();

    assertThat(hasSlot.failure().getSQLState()).isEqualTo("57014");
    assertThat(stage.total("items")).isZero();
  }

  private static void pause(Stage stage) throws SQLException {
    stage.setLimit(0);
  }

  /** Leaves the one waiter with a slot, and without a connection. */
  private static Actor takeThePoolAndResume(Stage stage) throws SQLException {
    stage.awaitWaiting(Stage.WORK, 1);
    Actor hasConnection = stage.actor().begin(ShopSql.LOOKUP);
    stage.setLimit(1);
    return hasConnection;
  }

  private static void governPoolOf(int size, Stage stage, String limits) throws SQLException {
    stage.governBy(Stage.rules(limits), pool -> pool.setMaximumPoolSize(size));
  }

  private static int borrowed(Stage stage) {
    return stage.governed().pool().getHikariPoolMXBean().getActiveConnections();
  }

  private static Pending<Long> onNewConnection(Stage stage, String... statements) {
    return Pending.onNewThread(
        () -> {
          try (Connection connection = stage.governed().connect()) {
            long result = 0;
            for (String sql : statements) {
              result = ShopSql.run(connection, sql);
            }
            return result;
          }
        });
  }

  private static long reportAsAFrameworkWould(Connection connection, Engine engine)
      throws SQLException {
    try (connection) {
      DatabaseMetaData metaData = connection.getMetaData();
      assertThat(metaData.getDriverName() + metaData.getURL()).contains("jdbc:");
      assertThat(metaData.supportsBatchUpdates() && metaData.supportsSavepoints()).isTrue();
      assertThat(connection.getAutoCommit() && !connection.isReadOnly()).isTrue();
      connection.setReadOnly(true);
      connection.setTransactionIsolation(connection.getTransactionIsolation());
      connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      connection.setAutoCommit(false);

      boolean withArray = engine.isPostgres();
      PreparedStatement statement =
          connection.prepareStatement(
              ShopSql.REPORT + " WHERE id > ?" + (withArray ? " AND 1 = ANY (?)" : ""));
      assertThat(statement.getParameterMetaData().getParameterCount()).isPositive();
      statement.setQueryTimeout(20);
      statement.setFetchSize(100);
      statement.setInt(1, 0);
      if (withArray) {
        statement.setArray(2, connection.createArrayOf("integer", new Object[] {1}));
      }
      ResultSet rows = statement.executeQuery();
      assertThat(rows.next()).isTrue();
      return rows.getLong(1);
    }
  }
}
