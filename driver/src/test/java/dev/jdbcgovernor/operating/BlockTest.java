package dev.jdbcgovernor.operating;

import static dev.jdbcgovernor.support.Operator.stateOf;
import static dev.jdbcgovernor.support.ShopSql.LOOKUP;
import static dev.jdbcgovernor.support.ShopSql.REPORT;
import static dev.jdbcgovernor.support.Stage.ONE_SLOT;
import static dev.jdbcgovernor.support.Stage.OTHER;
import static dev.jdbcgovernor.support.Stage.WORK;
import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Poll;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;

/** {@code GOVERNOR BLOCK} stops one shape of statement. */
class BlockTest {
  private static final String BUMP = ShopSql.bump("items", 1);

  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void aBlockIsStoredAndRefusesEveryFormOfItsStatement(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, Operator.UNLIMITED);
    Connection application = stage.connect();
    PreparedStatement earlier =
        application.prepareStatement("update items set n = n + ? where id = ?");
    earlier.setInt(1, 1);
    earlier.setInt(2, 2);
    earlier.execute();
    String digest = operator.digestOf(BUMP);

    assertThat(operator.run("GOVERNOR BLOCK '" + digest + "' FOR 30m")).isEmpty();

    assertThat((Throwable) Operator.failureOf(earlier::execute))
        .isInstanceOf(SQLNonTransientException.class)
        .hasMessageContaining(digest);
    assertThat(stateOf(() -> Sql.run(application, BUMP))).isEqualTo("42501");
    assertThat(stateOf(() -> Sql.run(application, LOOKUP + "; " + BUMP))).isEqualTo("42501");
    earlier.addBatch();
    assertThat(stateOf(earlier::executeBatch)).isEqualTo("42501");
    assertThat(ShopSql.run(application, REPORT)).isEqualTo(Shop.ROWS);
    assertThat(operator.file()).content().contains(digest);

    operator.run("governor unblock '" + digest.toUpperCase(Locale.ROOT) + "'");
    assertThat(ShopSql.run(application, BUMP)).isEqualTo(1);
    assertThat(stage.total("items")).isEqualTo(2);
    assertThat(operator.file()).content().doesNotContain(digest);
  }

  @Staged(on = H2, by = PREFIX)
  void aBlockEndsByItself(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, ONE_SLOT);
    PreparedStatement block = operator.connection().prepareStatement("GOVERNOR BLOCK ? FOR ?");
    block.setString(1, operator.digestOf(BUMP));
    block.setString(2, "1 hour");
    block.execute();
    assertThat(stateOf(() -> operator.run(BUMP))).isEqualTo("42501");

    block.setString(2, "200ms");
    block.execute();

    Poll.until("the block's end", () -> runs(operator), ran -> ran);
    assertThat(stage.total("items")).isEqualTo(1);
  }

  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void aBlockRefusesWaitersAndBatchesThatHoldItsStatement(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, Operator.PAUSED);
    Pending<Long> single = stage.actor().start(BUMP);
    Pending<Long> spared = stage.actor().start(REPORT);
    Pending<int[]> batch =
        stage
            .actor()
            .start(
                own -> {
                  Statement statement = own.createStatement();
                  statement.addBatch(ShopSql.bump("orders", 1));
                  statement.addBatch(BUMP);
                  return statement.executeBatch();
                });
    stage.awaitWaiting(WORK, 2);
    stage.awaitWaiting(OTHER, 1);

    operator.run("GOVERNOR BLOCK '" + operator.digestOf(BUMP) + "' FOR 1d");

    assertThat(single.failure().getSQLState()).isEqualTo("42501");
    assertThat(batch.failure().getSQLState()).isEqualTo("42501");
    operator.set(WORK, "max_concurrency", 1);
    assertThat(spared.get()).isEqualTo(Shop.ROWS);
  }

  @Staged(on = H2)
  void aBatchWithAFreeSlotIsRefusedForAnyOfItsEntries(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, ONE_SLOT);
    operator.run("GOVERNOR BLOCK '" + operator.digestOf(BUMP) + "' FOR 1d");
    String allowed = "DELETE FROM items WHERE 1 = 0";
    Connection connection = stage.connectedActor().connection();
    // A queue's first statement takes the long way.
    ShopSql.run(connection, allowed);
    ShopSql.run(connection, "DELETE FROM orders WHERE 1 = 0");

    for (List<String> entries :
        List.of(
            List.of(ShopSql.bump("orders", 1), BUMP),
            List.of(BUMP, allowed),
            List.of(allowed, BUMP))) {
      try (Statement statement = connection.createStatement()) {
        for (String entry : entries) {
          statement.addBatch(entry);
        }
        assertThat(stateOf(statement::executeBatch)).as("%s", entries).isEqualTo("42501");
      }
    }
    assertThat(stage.total("items")).isZero();
  }

  @Staged(on = H2, by = WRAPPED_POOL)
  void aBlockRefusesAStatementThatWasWaitingForThePool(Stage stage) throws SQLException {
    Operator operator = Operator.withPoolOf(2, stage, Stage.rules(Operator.PAUSED));
    Pending<Long> late = stage.actor().start(BUMP);
    stage.awaitWaiting(Stage.WORK, 1);
    Actor hog = stage.actor();
    operator.set(Stage.WORK, "max_concurrency", 1);
    Poll.until(
        "a wait for the pool",
        () -> stage.governed().pool().getHikariPoolMXBean().getThreadsAwaitingConnection(),
        n -> n == 1);

    operator.run("GOVERNOR BLOCK '" + operator.digestOf(BUMP) + "' FOR 1d");
    hog.connection().close();

    assertThat(late.failure().getSQLState()).isEqualTo("42501");
  }

  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void onlyCancelRunningEndsWhatRuns(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, Operator.UNLIMITED);
    String endless = CancelTest.endless(stage.engine);
    String block = "GOVERNOR BLOCK '" + operator.digestOf(endless) + "' FOR 30m";
    Pending<Long> running = stage.actor().start(endless);
    long id = operator.idOf("EXECUTE");
    // Until then it may be waiting for an ANALYZE, and a block would still refuse it.
    Poll.until(
        "the statement to reach the database",
        operator.governor()::getQueues,
        queues -> queues.stream().anyMatch(queue -> queue.executing() == 1));

    operator.run(block);
    assertThat(operator.idOf("EXECUTE")).isEqualTo(id);
    assertThat(operator.run(block + " CANCEL RUNNING")).isEmpty();

    assertThat(running.failure().getSQLState()).isIn("57014", "70100");
    assertThat(operator.run(block + " CANCEL RUNNING"))
        .singleElement()
        .asString()
        .contains("in this JVM");
  }

  private static boolean runs(Operator operator) {
    try {
      operator.run(BUMP);
      return true;
    } catch (SQLException blocked) {
      return false;
    }
  }
}
