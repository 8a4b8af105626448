package dev.jdbcgovernor.policies;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Poll;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;

class ExecutionTimeoutTest {
  private static final String ENDLESS_ON_H2 =
      "SELECT count(*) FROM items, SYSTEM_RANGE(1, 100000000000) r WHERE MOD(r.x, 7) = id";

  private static void assertTimedOut(SQLException failure, int limitMs) {
    assertThat(failure.getSQLState()).isEqualTo("57014");
    assertThat(failure.getMessage())
        .endsWith("cancelled the statement after its execution_timeout_ms of " + limitMs + " ms");
  }

  @Staged(except = HSQLDB)
  void aNewTimeoutEndsARunawayAndLeavesItsConnectionUsable(Stage stage) throws Exception {
    Operator operator = Recipe.named("Cancel a runaway").on(stage);
    Actor actor = stage.connectedActor();
    stage.shop.barrier().shut();
    Pending<Long> runaway =
        actor.start(stage.engine == H2 ? ENDLESS_ON_H2 : stage.shop.barrier().statementOn("items"));
    operator.idOf("EXECUTE");

    operator.set("default_queue", "execution_timeout_ms", 50);

    assertThat((Throwable) runaway.failure()).isInstanceOf(SQLTimeoutException.class);
    assertTimedOut(runaway.failure(), 50);
    operator.set("default_queue", "execution_timeout_ms", -1);
    assertThat(actor.run(ShopSql.REPORT)).isEqualTo(Shop.ROWS);
    assertThat(Recipe.queue(operator, "default_queue").overruns()).isEqualTo(1);
    assertThat(operator.governor().getQueryLog())
        .anyMatch(entry -> String.valueOf(entry.message()).contains("execution_timeout_ms"));
  }

  /** Half of the first statements end just as they are being cancelled. */
  @Staged(
      on = {POSTGRESQL, PGBOUNCER, MARIADB},
      by = WayIn.PREFIX)
  void theNextStatementIsNeverHit(Stage stage) throws SQLException {
    Operator.withRules(
        stage, "queues: {work: {execution_timeout_ms: 10, classifiers: {c: {read_table: items}}}}");
    Connection connection = stage.connect();
    String sleep =
        "SELECT " + (stage.engine == MARIADB ? "SLEEP" : "pg_sleep") + "(%s) FROM %s WHERE id = 1";
    int cancelled = 0;
    for (int millis = 5; millis <= 45; millis++) {
      try {
        ShopSql.run(
            connection, sleep.formatted(millis == 45 ? 20 : millis / 2000.0 + 0.005, "items"));
      } catch (SQLException e) {
        assertTimedOut(e, 10);
        cancelled++;
      }
      assertThat(ShopSql.run(connection, sleep.formatted(0.01, "notes"))).isZero();
    }
    assertThat(cancelled).isPositive();
  }

  @Staged(on = POSTGRESQL)
  void timeInLineDoesNotCount(Stage stage) throws SQLException {
    Operator operator =
        Operator.withLimits(stage, Operator.PAUSED + ", execution_timeout_ms: 1000");
    Pending<Long> waiter = stage.connectedActor().start(ShopSql.REPORT);
    Poll.until(
        "a long wait",
        () -> operator.governor().getActivity(),
        all -> !all.isEmpty() && all.get(0).queueTimeMs() > 1200);

    operator.set(Stage.WORK, "max_concurrency", 1);

    assertThat(waiter.get()).isEqualTo(Shop.ROWS);
  }

  @Staged(on = {POSTGRESQL, MARIADB})
  void anOpenCursorLosesItsSlotAndFailsAtItsNextRow(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, "execution_timeout_ms: 60000");
    ResultSet rows = ShopSql.cursor(stage.connect(), stage.engine, "items");

    operator.set(Stage.WORK, "execution_timeout_ms", 1);

    stage.awaitRunning(Stage.WORK, 0);
    assertTimedOut(Operator.failureOf(rows::next), 1);
  }

  @Staged(on = {POSTGRESQL, PGBOUNCER})
  void aLaterFetchIsCancelledOnTheServer(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, "execution_timeout_ms: 60000");
    stage.shop.barrier().shut();
    long arrived = stage.shop.barrier().arrivals();
    Pending<Integer> reader =
        stage
            .actor()
            .start(
                own ->
                    ShopSql.drain(
                        ShopSql.streaming(own, stage.engine)
                            .executeQuery(
                                "SELECT CASE WHEN id > 10 THEN hold_on() END FROM items")));
    stage.shop.barrier().awaitArrivals(arrived + 1);

    operator.set(Stage.WORK, "execution_timeout_ms", 1);

    assertTimedOut(reader.failure(), 1);
  }

  @Staged(on = POSTGRESQL)
  void aBigQueryKeepsTheTimeoutOfTheQueueThatItLeft(Stage stage) throws SQLException {
    Operator.withRules(
        stage,
        "queues: {work: {execution_timeout_ms: 50, big_query_threshold_ms: 20, big_query_queue: slow, classifiers: {c: {read_table: items}}}, slow: {}}");
    Actor actor = stage.connectedActor();
    stage.shop.barrier().shut();
    for (String queue : List.of("work", "work", "work", "slow")) {
      assertThat(actor.start(stage.shop.barrier().statementOn("items")).failure().getMessage())
          .startsWith("Queue \"" + queue)
          .endsWith("of 50 ms");
    }
  }

  @Staged(on = POSTGRESQL)
  void aBatchKeepsItsCounts(Stage stage) throws SQLException {
    Operator.withLimits(stage, "execution_timeout_ms: 50");
    Statement statement = stage.connect().createStatement();
    stage.shop.barrier().shut();
    statement.addBatch("UPDATE items SET n = hold_on() WHERE id = 1");

    BatchUpdateException failure =
        catchThrowableOfType(BatchUpdateException.class, statement::executeBatch);

    assertTimedOut(failure, 50);
    assertThat(failure.getUpdateCounts()).containsExactly(Statement.EXECUTE_FAILED);
  }
}
