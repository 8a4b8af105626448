package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.admission.LoanReason;
import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Barrier;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Poll;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A thread with an open cursor does not wait for itself, nor for a thread that waits for it. */
class CursorCycleTest {

  /** Connector/J allows nothing else on a connection that streams. */
  @Staged(except = MYSQL_CONNECTOR)
  void aQueryInsideTheLoopOnTheSameConnection(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT + ", max_queue_size: 0");
    Connection connection = stage.connect();

    queryInsideTheLoop(stage, connection, connection);

    assertThat(stage.loans()).containsExactly(LoanReason.SELF);
  }

  @Staged
  void aQueryInsideTheLoopOnAnotherConnection(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT + ", max_queue_size: 0");

    queryInsideTheLoop(stage, stage.connect(), stage.connect());

    assertThat(stage.loans()).containsExactly(LoanReason.SELF);
  }

  @Staged
  void anInnerCursorInheritsTheSlotOfTheOuterOne(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    ResultSet outer = ShopSql.cursor(stage.connect(), stage.engine, "items");
    ResultSet inner = ShopSql.cursor(stage.connect(), stage.engine, "items");
    Pending<Long> waiter = stage.actor().start(ShopSql.REPORT);
    stage.awaitWaiting(Stage.WORK, 1);

    outer.close();
    assertThat(stage.status(Stage.WORK).waiting()).isEqualTo(1);
    inner.close();

    assertThat(waiter.get()).isEqualTo(Shop.ROWS);
  }

  /** As streamed downloads do. Their thread opens them all before any writer begins. */
  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void cursorsThatOtherThreadsReadDoNotAllShareOneSlot(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    List<ResultSet> cursors = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      String sql = "SELECT CASE WHEN id > 2 THEN hold_on() END FROM items";
      cursors.add(ShopSql.streaming(stage.connect(), stage.engine).executeQuery(sql));
    }
    assertThat(stage.status(Stage.WORK).peak()).isEqualTo(4);
    Barrier barrier = stage.shop.barrier();
    long before = barrier.arrivals();
    barrier.shut();

    List<Pending<Integer>> writers = new ArrayList<>();
    for (int i = 0; i < cursors.size(); i++) {
      ResultSet rows = cursors.get(i);
      writers.add(Pending.onNewThread(() -> ShopSql.drain(rows)));
      int started = i + 1;
      Poll.until(
          "the writer to work or wait",
          () -> barrier.arrivals() - before + stage.status(Stage.WORK).waiting(),
          count -> count == started);
    }

    assertThat(barrier.arrivals() - before).isEqualTo(2);
    barrier.open();
    for (Pending<Integer> writer : writers) {
      assertThat(writer.get()).isEqualTo(Shop.ROWS);
    }
  }

  @Staged
  void twoCursorsCrossingQueues(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Actor one = stage.actor();
    Actor other = stage.actor();
    ResultSet items = one.call(own -> ShopSql.cursor(own, stage.engine, "items"));
    ResultSet orders = other.call(own -> ShopSql.cursor(own, stage.engine, "orders"));

    Pending<Integer> first =
        one.start(own -> forEachRow(items, stage.connect(), "SELECT count(*) FROM orders"));
    Pending<Integer> second =
        other.start(own -> forEachRow(orders, stage.connect(), ShopSql.REPORT));

    assertThat(List.of(first.get(), second.get())).containsOnly(Shop.ROWS);
    assertThat(stage.loans()).containsExactly(LoanReason.IDLE);
  }

  /** The reader waits for a holder, which waits for a lock, whose owner waits for the reader. */
  @Staged(except = HSQLDB, by = WRAPPED_POOL)
  void aCursorAndALockCrossingQueues(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Actor reader = stage.actor();
    ResultSet items = reader.call(own -> ShopSql.cursor(own, stage.engine, "items"));
    Actor owner = stage.actor().begin(ShopSql.bump("orders", 1));
    Pending<Long> holder = stage.startBlocked(Stage.OTHER, ShopSql.bump("orders", 1));

    Pending<Long> report = owner.finishWith(ShopSql.REPORT);
    Pending<Integer> loop =
        reader.start(own -> forEachRow(items, stage.connect(), "SELECT count(*) FROM orders"));

    assertThat(loop.get()).isEqualTo(Shop.ROWS);
    assertThat(report.get()).isEqualTo(Shop.ROWS);
    assertThat(holder.get()).isEqualTo(1);
  }

  private static void queryInsideTheLoop(Stage stage, Connection outer, Connection inner)
      throws SQLException {
    assertThat(forEachRow(ShopSql.cursor(outer, stage.engine, "items"), inner, ShopSql.REPORT))
        .isEqualTo(Shop.ROWS);
  }

  private static int forEachRow(ResultSet rows, Connection connection, String sql)
      throws SQLException {
    int count = 0;
    do {
      assertThat(ShopSql.run(connection, sql)).isEqualTo(Shop.ROWS);
      count++;
    } while (rows.next());
    return count;
  }
}
