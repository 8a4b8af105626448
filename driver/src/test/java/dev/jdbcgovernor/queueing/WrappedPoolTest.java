package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.internal.admission.LoanReason;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Engine;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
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
      waiters.add(stage.actor().start(own -> reportAsAFrameworkWould(own, stage.engine)));
    }

    stage.awaitWaiting(Stage.WORK, waiters.size());

    assertThat(borrowed(stage)).isEqualTo(1);
    assertThat(onNewConnection(stage, ShopSql.LOOKUP).get()).isEqualTo(Shop.ROWS);
    stage.vacate(holder);
    for (Pending<Long> waiter : waiters) {
      assertThat(waiter.get()).isEqualTo(Shop.ROWS);
    }
  }

  @Staged(by = WRAPPED_POOL)
  void cleaningUpAfterARefusalBorrowsNothing(Stage stage) throws SQLException {
    stage.govern(Stage.CLOSED);
    Connection connection = stage.connect();
    connection.setAutoCommit(false);
    PreparedStatement statement = connection.prepareStatement(ShopSql.REPORT);
    assertThatThrownBy(statement::executeQuery).hasMessageContaining("is full");

    assertThat(statement.getMaxRows() + statement.getQueryTimeout()).isZero();
    assertThat((Throwable) statement.getWarnings()).isNull();
    statement.close();
    connection.rollback();
    connection.setAutoCommit(true);
    connection.clearWarnings();

    assertThat(connection.isClosed()).isFalse();
    assertThat(borrowed(stage)).isZero();
  }

  @Staged(by = WRAPPED_POOL)
  void aCallThatCannotBeDeferredTakesTheSlotFirst(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Pending<Long> holder = stage.occupy();
    Actor actor = stage.actor();
    PreparedStatement statement = actor.call(own -> own.prepareStatement(ShopSql.bump("items", 2)));
    Pending<Integer> asking =
        actor.start(own -> statement.getParameterMetaData().getParameterCount());
    stage.awaitWaiting(Stage.WORK, 1);
    assertThat(borrowed(stage)).isEqualTo(1);
    stage.vacate(holder);
    assertThat(asking.get()).isZero();
    Pending<Long> behind = stage.actor().start(ShopSql.REPORT);
    stage.awaitWaiting(Stage.WORK, 1);

    assertThat(actor.<Integer>call(own -> statement.executeUpdate())).isEqualTo(1);

    assertThat(behind.get()).isEqualTo(Shop.ROWS);
    assertThat(stage.loans()).isEmpty();
  }

  @Staged(by = WRAPPED_POOL)
  void aSlotTakenEarlyIsFreedThoughNothingRuns(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    List<SqlConsumer<Statement>> endings =
        List.of(Statement::close, statement -> statement.getConnection().close());
    for (SqlConsumer<Statement> ending : endings) {
      PreparedStatement statement = stage.connect().prepareStatement(ShopSql.REPORT);
      statement.getParameterMetaData();
      assertThat(stage.running()).isEqualTo(1);

      ending.accept(statement);

      stage.assertIdle();
    }
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB},
      by = WRAPPED_POOL)
  void waitersThatHoldAConnectionAreRefusedPastFourFifthsOfThePool(Stage stage)
      throws SQLException {
    governPoolOf(5, stage, Stage.ONE_SLOT);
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
    Actor hasConnection = stage.actor().begin(ShopSql.LOOKUP);
    Pending<Long> hasSlot = onNewConnection(stage, ShopSql.REPORT);
    stage.awaitRunning(Stage.WORK, 1);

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
  void aPoolTimeoutFreesTheSlot(Stage stage) throws SQLException {
    stage.governBy(
        Stage.rules(Stage.ONE_SLOT),
        pool -> {
          pool.setMaximumPoolSize(1);
          pool.setConnectionTimeout(250);
        });
    stage.actor().begin(ShopSql.LOOKUP);

    assertThat(onNewConnection(stage, ShopSql.REPORT).failure().getMessage())
        .contains("not available");
  }

  @Staged(on = H2, by = WRAPPED_POOL)
  void aHolderCancelledWhileItWaitsForThePoolNeverRuns(Stage stage) throws SQLException {
    governPoolOf(1, stage, Stage.ONE_SLOT);
    Actor hasConnection = stage.actor().begin(ShopSql.LOOKUP);
    Statement statement = stage.connect().createStatement();
    Pending<Long> hasSlot =
        Pending.onNewThread(() -> ShopSql.run(statement, ShopSql.bump("items", 1)));
    stage.awaitRunning(Stage.WORK, 1);

    statement.cancel();
    hasConnection.connection().close();

    assertThat(hasSlot.failure().getSQLState()).isEqualTo("57014");
    assertThat(stage.total("items")).isZero();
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
      // Connector/J allows no savepoint on a read-only connection.
      connection.setReadOnly(engine != MYSQL_CONNECTOR);
      connection.setTransactionIsolation(connection.getTransactionIsolation());
      connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      connection.setAutoCommit(false);
      connection.setSavepoint();
      boolean withArray = engine.isPostgres() || engine == H2;
      PreparedStatement statement =
          connection.prepareStatement(
              ShopSql.REPORT + " WHERE id > ?" + (withArray ? " AND 1 = ANY (?)" : ""));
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
