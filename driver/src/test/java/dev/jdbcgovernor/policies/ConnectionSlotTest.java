package dev.jdbcgovernor.policies;

import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Poll;
import java.sql.Connection;
import java.sql.SQLException;

class ConnectionSlotTest {
  private static final String EXPORTS = "exports";

  private static Operator oneExportAtATime(Stage stage) throws Exception {
    Operator operator = Recipe.named("Limit the connections").on(stage);
    operator.set(EXPORTS, "max_concurrency", 1);
    return operator;
  }

  /** Borrows on a thread of its own, which then ends. */
  private static Pending<Connection> export(Stage stage) {
    return Pending.onNewThread(
        () -> {
          try (var tag = Governor.tag("route", "/export")) {
            return stage.connect();
          }
        });
  }

  private static int borrowed(Stage stage) {
    return stage.governed().pool().getHikariPoolMXBean().getActiveConnections();
  }

  @Staged(
      on = {POSTGRESQL, H2},
      by = WRAPPED_POOL)
  void aConnectionHoldsItsSlotUntilItIsClosedAndWaitersHoldNoConnection(Stage stage)
      throws Exception {
    Operator operator = oneExportAtATime(stage);
    operator.set(EXPORTS, "max_queue_size", 1);
    Connection first = export(stage).get();
    Pending<Connection> second = export(stage);
    stage.awaitWaiting(EXPORTS, 1);

    assertThat(borrowed(stage)).as("the operator's and the first").isEqualTo(2);
    SQLException refusal = export(stage).failure();
    assertThat(refusal.getSQLState()).isEqualTo("53400");
    assertThat(refusal.getMessage()).startsWith("Queue \"exports\" (classifier \"export_routes\")");
    assertThat(stage.actor().run(ShopSql.LOOKUP)).isEqualTo(Shop.ROWS);
    // This thread has not borrowed the connection, and still runs on its slot.
    assertThat(ShopSql.run(first, ShopSql.REPORT + " /*route='%2Fexport'*/")).isEqualTo(Shop.ROWS);
    assertThat(second.isDone()).isFalse();

    first.close();
    first.close();
    second.get().abort(Runnable::run);
    stage.assertIdle();
  }

  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void aSecondConnectionOfTheSameThreadSharesTheSlot(Stage stage) throws Exception {
    oneExportAtATime(stage);
    try (var tag = Governor.tag("route", "/export");
        Connection outer = stage.connect()) {
      try (Connection inner = stage.connect()) {
        assertThat(ShopSql.run(inner, ShopSql.REPORT)).isEqualTo(Shop.ROWS);
      }
      assertThat(stage.status(EXPORTS).running()).isEqualTo(1);
      assertThat(ShopSql.run(outer, ShopSql.REPORT)).isEqualTo(Shop.ROWS);
    }
  }

  @Staged(on = H2, by = WRAPPED_POOL)
  void aBorrowThatFailsFreesItsSlot(Stage stage) throws Exception {
    oneExportAtATime(stage);
    stage.governed().pool().close();

    assertThat(export(stage).failure().getMessage()).contains("closed");

    stage.assertIdle();
  }

  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void aConnectionThatIsClosedBelowTheGovernorFreesItsSlot(Stage stage) throws Exception {
    Operator operator = oneExportAtATime(stage);

    stage.governed().dataSource().pooledConnectionOf(export(stage).get()).close();

    Poll.until(
        "a free slot",
        () -> {
          operator.governor().getPools();
          return stage.status(EXPORTS).running();
        },
        running -> running == 0);
  }

  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void theUserIsKnownFromTheFirstConnection(Stage stage) throws Exception {
    stage.governBy(stage.catchAllRules("slot_per: connection, " + Stage.ONE_SLOT), pool -> {});
    Connection first = export(stage).get();
    Pending<Connection> second = export(stage);
    stage.awaitWaiting(Stage.WORK, 1);

    assertThat(borrowed(stage)).isEqualTo(1);

    first.close();
    second.get().close();
  }

  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void anOperatorEndsAConnectionByTheIdOfItsSlot(Stage stage) throws Exception {
    Operator operator = oneExportAtATime(stage);
    Connection holder = export(stage).get();

    assertThat(operator.run("GOVERNOR CANCEL " + operator.idOf("EXECUTE"))).isEmpty();

    assertThat(holder.isClosed()).isTrue();
    stage.assertIdle();
  }

  @Staged(on = H2, by = WRAPPED_POOL)
  void aQueueThatObservesOnlyCounts(Stage stage) throws Exception {
    Operator operator = oneExportAtATime(stage);
    operator.set(EXPORTS, "mode", "observe");

    Connection first = export(stage).get();
    export(stage).get().close();
    first.close();

    assertThat(Recipe.queue(operator, EXPORTS).wouldHaveWaited()).isEqualTo(1);
  }

  @Staged(on = H2, by = PREFIX)
  void withThePrefixEachStatementTakesASlot(Stage stage) throws Exception {
    Operator operator = oneExportAtATime(stage);
    operator.set(EXPORTS, "max_concurrency", 0);
    operator.set(EXPORTS, "max_queue_size", 0);
    try (var tag = Governor.tag("route", "/export")) {
      Connection connection = stage.connect();

      assertThat(Operator.stateOf(() -> ShopSql.run(connection, ShopSql.REPORT)))
          .isEqualTo("53400");
    }
  }
}
