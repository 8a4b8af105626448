package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.support.Barrier;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A result holds its slot for as long as the database works on it, and no longer. */
class CursorSlotTest {
  private static final String SCAN = "SELECT id FROM items";

  /** An unknown driver's results all count as streaming. */
  @Staged(except = HSQLDB)
  void aBufferedResultHoldsNoSlot(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);

    ResultSet rows = stage.connect().createStatement().executeQuery(SCAN);

    assertThat(stage.running()).isZero();
    assertThat(ShopSql.drain(rows)).isEqualTo(Shop.ROWS);
  }

  @Staged(on = {POSTGRESQL, MYSQL_CONNECTOR, H2})
  void aFetchSizeThatTheDriverIgnoresHoldsNoSlot(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Statement statement = stage.connect().createStatement();
    statement.setFetchSize(2);

    assertThat(statement.executeQuery(SCAN).next()).isTrue();

    assertThat(stage.running()).isZero();
  }

  @Staged
  void aCursorKeepsOthersWaitingUntilItsLastRow(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    ResultSet rows = ShopSql.cursor(stage.connect(), stage.engine, "items");
    Pending<Long> waiter = stage.actor().start(ShopSql.REPORT);
    stage.awaitWaiting(Stage.WORK, 1);

    for (int row = 2; row <= Shop.ROWS; row++) {
      assertThat(rows.next()).isTrue();
    }
    assertThat(stage.status(Stage.WORK).waiting()).isEqualTo(1);
    assertThat(rows.next()).isFalse();

    assertThat(waiter.get()).isEqualTo(Shop.ROWS);
    assertThat(stage.loans()).isEmpty();
  }

  @Staged
  void closingOrExecutingAgainFreesTheSlot(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Connection connection = stage.connect();

    assertFreedBy(stage, connection, ResultSet::close);
    assertFreedBy(stage, connection, rows -> rows.getStatement().close());
    assertFreedBy(stage, connection, rows -> rows.getStatement().getMoreResults());
    if (stage.engine != MYSQL_CONNECTOR) {
      // Connector/J refuses to execute while it streams.
      assertFreedBy(stage, connection, rows -> ShopSql.run(rows.getStatement(), ShopSql.LOOKUP));
    }
    assertFreedBy(stage, connection, rows -> closeWhileStreaming(connection));
    assertFreedBy(
        stage, stage.connect(), rows -> rows.getStatement().getConnection().abort(Runnable::run));
  }

  /** The other drivers keep a cursor open past a commit, or refuse to commit. */
  @Staged(on = {POSTGRESQL, PGBOUNCER, MARIADB})
  void theEndOfTheTransactionFreesTheSlot(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Connection connection = stage.connect();

    assertFreedBy(stage, connection, rows -> connection.commit());
    assertFreedBy(stage, connection, rows -> connection.rollback());
    assertFreedBy(stage, connection, rows -> ShopSql.run(connection, "COMMIT"));
    assertFreedBy(stage, connection, rows -> connection.setAutoCommit(true));
  }

  @Staged(on = {POSTGRESQL, H2})
  void anErrorInALaterRowFreesTheSlot(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    ResultSet rows =
        ShopSql.streaming(stage.connect(), stage.engine)
            .executeQuery("SELECT 1 / (10 - id) FROM items");
    assertThat(stage.running()).isEqualTo(1);

    assertThatThrownBy(() -> ShopSql.drain(rows)).hasMessageContaining("ivision by zero");
  }

  @Staged(on = MARIADB)
  void settingAutoCommitToWhatItIsEndsNoCursor(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Connection connection = stage.connect();
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(2);
      statement.execute(SCAN);
      assertThat(stage.running()).isEqualTo(1);

      connection.setAutoCommit(true);

      assertThat(stage.running()).isEqualTo(1);
    }
  }

  @Staged(on = POSTGRESQL)
  void aCursorBehindASettingInTheSameStringHoldsTheSlot(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Barrier barrier = stage.shop.barrier();
    long before = barrier.arrivals();
    try (Statement statement = ShopSql.streaming(stage.connect(), stage.engine)) {
      statement.execute("SET LOCAL work_mem = '8MB'; SELECT hold_on() FROM items");

      assertThat(statement.getMoreResults()).isTrue();

      assertThat(barrier.arrivals() - before).as("rows computed so far").isLessThan(Shop.ROWS);
      assertThat(stage.running()).isEqualTo(1);
    }
  }

  @Staged(on = POSTGRESQL)
  void theSecondCursorOfAStringHoldsTheSlot(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    try (Statement statement = ShopSql.streaming(stage.connect(), stage.engine)) {
      statement.execute(SCAN + "; " + SCAN);
      ShopSql.drain(statement.getResultSet());

      assertThat(statement.getMoreResults()).isTrue();

      assertThat(stage.running()).isEqualTo(1);
    }
  }

  private static void closeWhileStreaming(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      // Connector/J closes, but first tries a rollback that the open stream forbids.
      assertThat(e.getMessage()).contains("Streaming result set");
    }
  }

  private static void assertFreedBy(
      Stage stage, Connection connection, SqlConsumer<ResultSet> ending) throws SQLException {
    ResultSet rows = ShopSql.cursor(connection, stage.engine, "items");
    assertThat(stage.running()).isEqualTo(1);
    ending.accept(rows);
    stage.assertIdle();
  }
}
