package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.support.Stage.WORK;
import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Poll;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.postgresql.jdbc.PgConnection;

/** A waiter gives its pooled connection back, but only where nobody can tell. */
class GivingBackTest {
  private static final String BY_ID = "SELECT count(*) FROM items WHERE id = ?";

  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void theNextBorrowerGetsNoneOfItsSettingsAndTheWaiterKeepsThemAll(Stage stage)
      throws SQLException {
    pausedPoolOfOne(stage);
    String settings =
        "SELECT concat_ws(' ', current_setting('search_path'), current_setting('application_name'),"
            + " current_setting('transaction_isolation'), current_setting('transaction_read_only'))";
    List<String> usual;
    try (Connection connection = stage.governed().connect()) {
      usual = Sql.column(connection, settings);
    }
    Pending<List<String>> tenant =
        stage
            .actor()
            .start(
                own -> {
                  own.setSchema("tenant");
                  own.setClientInfo("ApplicationName", "billing");
                  own.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                  own.setReadOnly(true);
                  own.setAutoCommit(false);
                  return Sql.column(own, settings + " FROM public.items LIMIT 1");
                });
    stage.awaitWaiting(WORK, 1);

    try (Connection next = stage.governed().connect()) {
      assertThat(Sql.column(next, settings)).isEqualTo(usual);
      assertThat(Sql.explain(next, ShopSql.REPORT)).containsEntry("query_queue", WORK);
    }

    stage.setLimit(1);
    assertThat(tenant.get()).containsExactly("tenant billing serializable on");
  }

  @Staged(on = MARIADB, by = WRAPPED_POOL)
  void aCatalogIsPutBack(Stage stage) throws SQLException {
    pausedPoolOfOne(stage);
    Actor tenant = stage.actor();
    String usual = tenant.call(Connection::getCatalog);
    Pending<List<String>> report =
        tenant.start(
            own -> {
              own.setCatalog("information_schema");
              return Sql.column(own, "SELECT DATABASE() FROM " + usual + ".items LIMIT 1");
            });
    stage.awaitWaiting(WORK, 1);

    try (Connection next = stage.governed().connect()) {
      assertThat(Sql.column(next, "SELECT DATABASE()")).containsExactly(usual);
    }

    stage.setLimit(1);
    assertThat(report.get()).containsExactly("information_schema");
  }

  @Staged(on = H2, by = WRAPPED_POOL)
  void h2sQueryTimeoutDoesNotStayOnTheConnection(Stage stage) throws SQLException {
    pausedPoolOfOne(stage);
    Pending<Integer> report =
        stage
            .actor()
            .start(
                own -> {
                  Statement statement = own.createStatement();
                  statement.setQueryTimeout(60);
                  statement.execute(ShopSql.REPORT);
                  return statement.getQueryTimeout();
                });
    stage.awaitWaiting(WORK, 1);

    try (Connection next = stage.governed().connect()) {
      assertThat(next.createStatement().getQueryTimeout()).isZero();
    }

    stage.setLimit(1);
    assertThat(report.get()).isEqualTo(60);
  }

  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void whatCannotBeRepeatedPinsTheConnection(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Map<String, SqlConsumer<PreparedStatement>> pins = new LinkedHashMap<>();
    pins.put("an execution", query -> ShopSql.run(query.getConnection(), ShopSql.LOOKUP));
    pins.put("a savepoint", query -> query.getConnection().setSavepoint());
    pins.put("the driver's connection", query -> query.getConnection().unwrap(PgConnection.class));
    pins.put("the driver's columns", PreparedStatement::getMetaData);
    pins.put("catalog rows", query -> query.getConnection().getMetaData().getTableTypes());
    pins.put("a stream", query -> query.setCharacterStream(2, new StringReader("a"), 1));
    pins.put("a failed call", query -> assertThatThrownBy(() -> query.setInt(9, 1)));
    pins.put("another thread", query -> Pending.onNewThread(query::getFetchSize).get());

    for (var pin : pins.entrySet()) {
      stage.setLimit(0);
      Actor actor = stage.actor().begin();
      Pending<Boolean> report =
          actor.start(
              own -> {
                PreparedStatement query = own.prepareStatement(BY_ID + " AND CAST(? AS text) > ''");
                query.setInt(1, 1);
                query.setString(2, "a");
                pin.getValue().accept(query);
                return query.execute();
              });
      stage.awaitWaiting(WORK, 1);
      // The waiter parks only after it has given back whatever it gives back.
      actor.awaitParked();
      assertThat(borrowed(stage)).as(pin.getKey()).isOne();
      stage.setLimit(1);
      assertThat(report.get()).as(pin.getKey()).isTrue();
      actor.connection().close();
    }
  }

  @Staged(by = WRAPPED_POOL)
  void afterATimeoutTheConnectionAndItsStatementAreUsable(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT_BRIEFLY);
    stage.setLimit(0);
    Connection connection = stage.connect();
    connection.setAutoCommit(false);
    PreparedStatement query = connection.prepareStatement(BY_ID);
    query.setMaxRows(7);
    query.setInt(1, 1);

    assertThatThrownBy(query::executeQuery).hasMessageContaining("within 150 ms");

    assertThat(query.getMaxRows()).isEqualTo(7);
    assertThat(connection.getAutoCommit() || connection.isClosed() || query.isClosed()).isFalse();
    stage.setLimit(1);
    assertThat(ShopSql.drain(query.executeQuery())).isOne();
    connection.rollback();
  }

  @Staged(by = WRAPPED_POOL)
  void anotherThreadFindsItOpenAndCanCloseIt(Stage stage) throws SQLException {
    pausedPoolOfOne(stage);
    Actor actor = stage.actor();
    Statement statement = actor.call(Connection::createStatement);
    Pending<Long> report = actor.start(own -> ShopSql.run(statement, ShopSql.REPORT));
    awaitBorrowed(stage, 0);
    assertThat(actor.connection().isClosed() || statement.isClosed()).isFalse();

    actor.connection().close();

    assertThat(report.failure().getSQLState()).isEqualTo("57014");
    assertThat(actor.connection().isClosed() && statement.isClosed()).isTrue();
    assertThat(borrowed(stage)).isZero();
  }

  @Staged(by = WRAPPED_POOL)
  void aStatementThatIsClosedDuringItsWaitStaysClosedAndLeavesTheConnectionUsable(Stage stage)
      throws SQLException {
    pausedPoolOfOne(stage);
    Actor actor = stage.actor();
    Statement statement = actor.call(Connection::createStatement);
    Pending<Long> report = actor.start(own -> ShopSql.run(statement, ShopSql.REPORT));
    awaitBorrowed(stage, 0);

    statement.close();

    assertThat(report.failure().getSQLState()).isEqualTo("57014");
    assertThat(actor.start(own -> ShopSql.run(statement, ShopSql.LOOKUP)).failure().getMessage())
        .containsIgnoringCase("closed");
    assertThat(actor.run(ShopSql.LOOKUP)).isEqualTo(Shop.ROWS);
  }

  @Staged(by = WRAPPED_POOL)
  void aCallFromAnotherThreadWaitsUntilTheConnectionIsBack(Stage stage) throws Exception {
    pausedPoolOfOne(stage);
    Actor actor = stage.actor().begin();
    Pending<Long> report = actor.start(ShopSql.REPORT);
    awaitBorrowed(stage, 0);
    FutureTask<Boolean> question = new FutureTask<>(actor.connection()::getAutoCommit);
    Thread other = Pending.daemon(question);
    other.start();
    Poll.until("the call to wait", other::getState, Thread.State.WAITING::equals);

    stage.setLimit(1);

    assertThat(new Pending<>(question).get()).isFalse();
    assertThat(report.get()).isEqualTo(Shop.ROWS);
  }

  @Staged(on = H2, by = WRAPPED_POOL)
  void aStatementThatCannotBePreparedAgainFailsAlone(Stage stage) throws SQLException {
    pausedPoolOfOne(stage);
    Sql.run(stage.shop.admin(), "CREATE TABLE doomed (id INT)");
    Sql.run(stage.shop.admin(), "GRANT ALL ON doomed TO PUBLIC");
    Actor actor = stage.actor();
    Pending<Boolean> report =
        actor.start(own -> own.prepareStatement("SELECT * FROM items, doomed").execute());
    awaitBorrowed(stage, 0);
    Sql.run(stage.shop.admin(), "DROP TABLE doomed");

    stage.setLimit(1);

    assertThat(report.failure().getMessage()).contains("DOOMED");
    assertThat(actor.run(ShopSql.REPORT)).isEqualTo(Shop.ROWS);
  }

  @Staged(on = H2, by = WRAPPED_POOL)
  void aSettingThatCannotBeRepeatedLeavesNothingOnThePooledConnection(Stage stage)
      throws SQLException {
    pausedPoolOfOne(stage);
    Sql.run(stage.shop.admin(), "CREATE SCHEMA doomed");
    Actor actor = stage.actor();
    Pending<Long> report =
        actor.start(
            own -> {
              own.setHoldability(ResultSet.CLOSE_CURSORS_AT_COMMIT);
              own.setSchema("DOOMED");
              return ShopSql.run(own, "SELECT count(*) FROM public.items");
            });
    awaitBorrowed(stage, 0);
    Sql.run(stage.shop.admin(), "DROP SCHEMA doomed");

    stage.setLimit(1);

    assertThat(report.failure().getMessage()).contains("DOOMED");
    assertThat(actor.connection().isClosed()).isTrue();
    assertThat(stage.connect().getHoldability()).isEqualTo(ResultSet.HOLD_CURSORS_OVER_COMMIT);
  }

  private static void pausedPoolOfOne(Stage stage) throws SQLException {
    stage.governBy(Stage.rules(Stage.ONE_SLOT), pool -> pool.setMaximumPoolSize(1));
    stage.setLimit(0);
  }

  private static void awaitBorrowed(Stage stage, int count) throws SQLException {
    stage.awaitWaiting(WORK, 1);
    Poll.until(count + " borrowed", () -> borrowed(stage), borrowed -> borrowed == count);
  }

  private static int borrowed(Stage stage) {
    return stage.governed().pool().getHikariPoolMXBean().getActiveConnections();
  }
}
