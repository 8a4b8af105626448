package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/** Every way to stop a statement works on one that waits, and leaves the holder alone. */
class WaiterTest {
  private static final String WRITE = ShopSql.bump("items", 2);

  private interface Stop {
    void apply(Actor actor, Statement statement) throws SQLException;
  }

  @Staged
  void cancelEndsTheWait(Stage stage) throws SQLException {
    assertStops(stage, (actor, statement) -> statement.cancel());
  }

  @Staged
  void interruptEndsTheWait(Stage stage) throws SQLException {
    assertStops(stage, (actor, statement) -> actor.interrupt());
  }

  @Staged
  void closingTheStatementEndsTheWait(Stage stage) throws SQLException {
    assertStops(stage, (actor, statement) -> statement.close());
  }

  @Staged
  void closingTheConnectionEndsTheWait(Stage stage) throws SQLException {
    assertStops(stage, (actor, statement) -> actor.connection().close());
  }

  @Staged
  void abortEndsTheWait(Stage stage) throws SQLException {
    assertStops(stage, (actor, statement) -> actor.connection().abort(Runnable::run));
  }

  @Staged(on = {H2, POSTGRESQL})
  void theQueryTimeoutEndsAWaitThatHasNoOtherLimit(Stage stage) throws SQLException {
    stage.govern("max_concurrency: 1, queue_timeout_ms: -1");
    Pending<Long> holder = stage.occupy();
    PreparedStatement statement = stage.connect().prepareStatement(WRITE);
    statement.setQueryTimeout(1);

    SQLException refusal = Pending.onNewThread(statement::executeUpdate).failure();

    assertThat(refusal.getSQLState()).isEqualTo("HYT00");
    assertThat((Throwable) refusal)
        .isInstanceOf(SQLTimeoutException.class)
        .hasMessageContaining("query timeout of 1000 ms");
    stage.vacate(holder);
    assertThat(stage.total("items")).isZero();
  }

  @Staged
  void aCancelledStatementRunsNextTime(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Pending<Long> holder = stage.occupy();
    PreparedStatement statement = stage.connect().prepareStatement(WRITE);
    Pending<Integer> first = Pending.onNewThread(statement::executeUpdate);
    stage.awaitWaiting(Stage.WORK, 1);
    statement.cancel();
    assertThat(first.failure().getSQLState()).isEqualTo("57014");

    Pending<Integer> second = Pending.onNewThread(statement::executeUpdate);
    stage.awaitWaiting(Stage.WORK, 1);
    stage.vacate(holder);

    assertThat(second.get()).isEqualTo(1);
    assertThat(stage.total("items")).isEqualTo(1);
  }

  @Staged(on = H2)
  void anInterruptedWaiterStaysInterrupted(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Pending<Long> holder = stage.occupy();

    boolean interrupted =
        stage
            .actor()
            .call(
                own -> {
                  Thread.currentThread().interrupt();
                  assertThatThrownBy(() -> ShopSql.run(own, WRITE))
                      .hasMessageContaining("interrupted");
                  return Thread.interrupted();
                });

    assertThat(interrupted).isTrue();
    stage.vacate(holder);
  }

  @Staged
  void anInterruptedThreadRunsOnAFreeSlot(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Actor.Step<List<Object>> reportWhileInterrupted =
        own -> {
          Thread.currentThread().interrupt();
          return List.of(ShopSql.run(own, ShopSql.REPORT), Thread.interrupted());
        };

    assertThat(stage.actor().call(reportWhileInterrupted))
        .isEqualTo(stage.outsider().call(reportWhileInterrupted));
  }

  /** More waiters than the scheduler will ever have carriers: pinned, they could not all arrive. */
  @Staged(on = H2)
  @EnabledForJreRange(minVersion = 21)
  void virtualThreadsWaitWithoutACarrier(Stage stage) throws Exception {
    int count = 300;
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    ThreadFactory virtual =
        (ThreadFactory)
            Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    stage.govern("max_concurrency: 1");
    Pending<Long> holder = stage.occupy();
    List<Pending<Long>> waiters = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      waiters.add(
          Pending.on(
              virtual,
              () -> {
                try (Connection connection = stage.governed().connect()) {
                  return ShopSql.run(connection, ShopSql.REPORT);
                }
              }));
    }

    stage.awaitWaiting(Stage.WORK, count);

    stage.vacate(holder);
    for (Pending<Long> waiter : waiters) {
      assertThat(waiter.get()).isEqualTo(Shop.ROWS);
    }
  }

  /** One waiter is fresh; the other holds a connection and a lock, and so asks the database. */
  private static void assertStops(Stage stage, Stop stop) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Pending<Long> holder = stage.occupy();
    for (Actor actor : List.of(stage.actor(), stage.actor().begin(ShopSql.bump("notes", 1)))) {
      Statement statement = actor.call(Connection::createStatement);
      Pending<Integer> waiter = actor.start(own -> statement.executeUpdate(WRITE));
      stage.awaitWaiting(Stage.WORK, 1);

      stop.apply(actor, statement);

      SQLException refusal = waiter.failure();
      assertThat(refusal.getSQLState()).as(refusal.toString()).isEqualTo("57014");
      assertThat(refusal.getMessage()).contains("\"work\"", "\"item_writes\"", "running 1/1");
    }
    assertThat(holder.isDone()).isFalse();
    stage.vacate(holder);
    assertThat(stage.total("items")).isZero();
  }
}
