package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.internal.admission.Refusal;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.support.Barrier;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Poll;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** With the URL prefix under HikariCP, every waiter holds a connection of a pool we cannot see. */
class PoolAbovePrefixTest {
  /** Longer than it takes to decide that a pool is full. */
  private static final String OUTLASTS_INFERENCE = "max_concurrency: 1, queue_timeout_ms: 1500";

  @Staged(
      on = {H2, POSTGRESQL},
      by = PREFIX)
  void aFixedPoolOfFiveIsProtected(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);

    assertProtected(stage, config(stage, 5, 5), 7);
  }

  @Staged(
      on = {H2, MARIADB},
      by = PREFIX)
  void aFixedPoolOfTenIsProtected(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);

    assertProtected(stage, config(stage, 10, 10), 14);
  }

  @Staged(on = H2, by = PREFIX)
  void anElasticPoolIsProtectedOnceItIsFull(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);

    assertProtected(stage, config(stage, 1, 10), 14);
  }

  @Staged(on = H2, by = PREFIX)
  void aSecondPoolWithTheSameSettingsDoesNotHideThatTheFirstIsFull(Stage stage)
      throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    try (HikariDataSource second = new HikariDataSource(config(stage, 10, 10))) {
      Poll.until(
          "the second pool to fill",
          second.getHikariPoolMXBean()::getTotalConnections,
          n -> n == 10);
      assertProtected(stage, config(stage, 5, 5), 7);
    }
  }

  /** Nobody waits for a connection here, so the size could not have been inferred. */
  @Staged(on = H2, by = PREFIX)
  void aGivenPoolSizeIsBelieved(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    HikariConfig config = config(stage, 1, 5);
    config.addDataSourceProperty("governor.pool_size", "5");

    assertProtected(stage, config, 5);
  }

  @Staged(
      on = {H2, POSTGRESQL},
      by = PREFIX)
  void anElasticPoolWithRoomSeesNoRefusal(Stage stage) throws SQLException {
    stage.govern(OUTLASTS_INFERENCE);
    try (HikariDataSource pool = new HikariDataSource(config(stage, 1, 20))) {
      assertOnlyTimeouts(stage, pool::getConnection, 5);
    }
  }

  @Staged(on = H2, by = PREFIX)
  void maxQueueSizeTurnsTheProtectionOff(Stage stage) throws SQLException {
    stage.govern(OUTLASTS_INFERENCE + ", max_queue_size: 50");
    HikariConfig config = config(stage, 5, 5);
    config.addDataSourceProperty("governor.pool_size", "5");
    try (HikariDataSource pool = new HikariDataSource(config)) {
      assertOnlyTimeouts(stage, pool::getConnection, 5);
    }
  }

  @Staged(on = H2, by = PREFIX)
  void unpooledConnectionsAreNeverRefused(Stage stage) throws SQLException {
    stage.govern(OUTLASTS_INFERENCE);

    assertOnlyTimeouts(stage, stage.governed()::connect, 12);
  }

  @Staged(by = PREFIX)
  void thePoolsOwnStatementsAreNeverRefused(Stage stage) throws SQLException {
    stage.govern(Stage.CLOSED);
    HikariConfig config = config(stage, 1, 1);
    config.setConnectionTestQuery(ShopSql.REPORT);
    config.setConnectionInitSql(ShopSql.bump("items", 1));

    try (HikariDataSource pool = new HikariDataSource(config)) {
      assertThat(stage.total("items")).isEqualTo(1);
      assertThat(stage.status(Stage.WORK).refusals()).isEmpty();
      assertThat(start(pool::getConnection, ShopSql.REPORT).failure().getSQLState())
          .as("the application's")
          .isEqualTo("53400");
      assertThat(start(pool::getConnection, ShopSql.LOOKUP).get()).isEqualTo(Shop.ROWS);
      assertThat(stage.total("items")).as("connections opened").isEqualTo(1);
    }
  }

  private static void assertProtected(Stage stage, HikariConfig config, int reports)
      throws SQLException {
    int allowed = config.getMaximumPoolSize() * 8 / 10;
    try (HikariDataSource pool = new HikariDataSource(config)) {
      List<Pending<Long>> flood = flood(stage, pool::getConnection, reports);
      Poll.until(
          "the overflow to be refused",
          () -> flood.stream().filter(Pending::isDone).count(),
          done -> done >= reports - allowed);

      assertThat(
              flood.stream().filter(Pending::isDone).map(report -> report.failure().getMessage()))
          .hasSize(reports - allowed)
          .allSatisfy(
              message ->
                  assertThat(message)
                      .contains(
                          "pool of " + config.getMaximumPoolSize(), "GovernedDataSource.wrap"));
      assertThat(start(pool::getConnection, ShopSql.LOOKUP).get()).isEqualTo(Shop.ROWS);
      for (Pending<Long> report : flood.stream().filter(report -> !report.isDone()).toList()) {
        stage.vacate(report);
      }
    }
  }

  /**
   * Lookups go on meanwhile, since a thread that asks for a connection is a sign of a full pool.
   */
  private static void assertOnlyTimeouts(Stage stage, SqlSupplier<Connection> source, int reports)
      throws SQLException {
    List<Pending<Long>> flood = flood(stage, source, reports);
    Poll.until(
        "every waiter to give up",
        () -> {
          start(source, ShopSql.LOOKUP).get();
          return flood.stream().filter(Pending::isDone).count();
        },
        done -> done == reports - 1);

    stage.vacate(flood.stream().filter(report -> !report.isDone()).findAny().orElseThrow());
    assertThat(stage.status(Stage.WORK).refusals())
        .isEqualTo(Map.of(Refusal.Reason.QUEUE_TIMEOUT, reports - 1L));
  }

  private static List<Pending<Long>> flood(Stage stage, SqlSupplier<Connection> source, int reports)
      throws SQLException {
    Barrier barrier = stage.shop.barrier();
    barrier.shut();
    return Stream.generate(() -> start(source, barrier.statementOn("items")))
        .limit(reports)
        .toList();
  }

  private static Pending<Long> start(SqlSupplier<Connection> source, String sql) {
    return Pending.onNewThread(
        () -> {
          try (Connection connection = source.get()) {
            return ShopSql.run(connection, sql);
          }
        });
  }

  private static HikariConfig config(Stage stage, int minimum, int maximum) {
    HikariConfig config = WayIn.poolConfig(stage.shop.owner());
    config.setJdbcUrl(WayIn.prefixed(config.getJdbcUrl()));
    config.addDataSourceProperty("governor.rules", stage.governed().rulesFile().toString());
    config.setMinimumIdle(minimum);
    config.setMaximumPoolSize(maximum);
    return config;
  }
}
