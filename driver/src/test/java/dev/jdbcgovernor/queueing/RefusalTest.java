package dev.jdbcgovernor.queueing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientException;

/** What a refused statement is told, and what it leaves behind. */
class RefusalTest {
  private static final String SECRET = "8675309";
  private static final String WRITE = "UPDATE items SET n = " + SECRET + " WHERE id = 2";

  @Staged
  void aFullQueueRefusesAsTransient(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT + ", max_queue_size: 1");
    Pending<Long> holder = stage.occupy();
    Pending<Long> waiter = stage.actor().start(ShopSql.REPORT);
    stage.awaitWaiting(Stage.WORK, 1);

    SQLException refusal = stage.actor().start(WRITE).failure();

    assertThat(refusal.getSQLState()).isEqualTo("53400");
    assertThat((Throwable) refusal)
        .isInstanceOf(SQLTransientException.class)
        .hasMessage("Queue \"work\" (classifier \"item_writes\") is full: running 1/1, waiting 1")
        .hasNoCause();
    stage.vacate(holder);
    assertThat(waiter.get()).isEqualTo(Shop.ROWS);
    assertThat(stage.total("items")).isZero();
  }

  @Staged
  void aTimeoutLeavesTheTransactionAndTheStatementUsable(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT_BRIEFLY);
    Pending<Long> holder = stage.occupy();
    Connection connection = stage.connect();
    connection.setAutoCommit(false);
    ShopSql.run(connection, ShopSql.bump("notes", 1));
    PreparedStatement write =
        connection.prepareStatement("UPDATE items SET n = n + ? WHERE id = 2");
    write.setInt(1, Integer.parseInt(SECRET));

    SQLException refusal = catchThrowableOfType(SQLException.class, write::executeUpdate);

    assertThat((Throwable) refusal)
        .isInstanceOf(SQLTimeoutException.class)
        .hasMessageContainingAll("\"work\"", "\"item_writes\"", "150 ms", "running 1/1")
        .hasMessageNotContaining(SECRET);
    assertThat(refusal.getSQLState()).isEqualTo("HYT00");
    stage.vacate(holder);
    assertThat(write.executeUpdate()).isEqualTo(1);
    assertThat(stage.total("notes")).as("before the commit").isZero();
    connection.commit();
    assertThat(stage.total("notes")).isEqualTo(1);
    assertThat(stage.total("items")).hasToString(SECRET);
  }

  @Staged
  void aFailingStatementFreesItsSlot(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);

    SQLException error = stage.actor().start("INSERT INTO items (id) VALUES (1)").failure();

    assertThat(error.getSQLState()).startsWith("23");
  }
}
