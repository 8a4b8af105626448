package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.internal.admission.LoanReason;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Matrix;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Cycles that run through the application's own code, or that the database cannot show. They take
 * ten seconds by design, so they all run at once, each on a database of its own.
 */
class PatienceTest {
  private static final String LIMITS = "max_concurrency: 1, queue_timeout_ms: 15000";

  private final Map<String, Pending<Boolean>> started = new TreeMap<>();

  @TestFactory
  Stream<DynamicTest> endsWithinTheQueueTimeout() {
    for (WayIn way : WayIn.values()) {
      for (Engine engine : Matrix.engines()) {
        start(
            "a cursor's thread waits for its worker",
            engine,
            way,
            PatienceTest::cursorWaitsForWorker);
      }
      start("a lock cycle across two queues", HSQLDB, way, PatienceTest::crossesTwoQueues);
    }
    for (Engine engine : Matrix.engines(H2, POSTGRESQL, PGBOUNCER, MARIADB, HSQLDB)) {
      start(
          "a lock's owner waits for its worker",
          engine,
          WRAPPED_POOL,
          stage -> {
            stage.govern(LIMITS);
            lockOwnerWaitsForWorker(stage);
          });
    }
    start(
        "a lock's owner waits for its worker, as a user who cannot ask",
        MARIADB,
        PREFIX,
        stage -> {
          stage.governAsGuest(LIMITS);
          lockOwnerWaitsForWorker(stage);
        });
    start(
        "jobs in scopes wait for something else",
        POSTGRESQL,
        WRAPPED_POOL,
        PatienceTest::idleScopes);
    start("a lock that nothing reveals", HSQLDB, PREFIX, PatienceTest::hiddenLock);
    start("a long statement lends nothing", POSTGRESQL, PREFIX, PatienceTest::longStatement);
    start("a long statement lends nothing", MARIADB, PREFIX, PatienceTest::longStatement);
    return started.entrySet().stream()
        .map(entry -> DynamicTest.dynamicTest(entry.getKey(), () -> entry.getValue().get()));
  }

  private void start(String name, Engine engine, WayIn way, SqlConsumer<Stage> scenario) {
    started.put(
        name + ": " + engine + " " + way,
        Pending.onNewThread(
            () -> {
              try (Shop shop = new Shop(engine);
                  Stage stage = new Stage(shop, way)) {
                scenario.accept(stage);
                stage.assertIdle();
                return true;
              }
            }));
  }

  /** Only the first row may cost ten seconds, or three would not fit in the time allowed. */
  private static void cursorWaitsForWorker(Stage stage) throws SQLException {
    stage.govern(LIMITS);
    Actor worker = stage.actor();
    try (ResultSet rows = ShopSql.cursor(stage.connect(), stage.engine, "items")) {
      for (int row = 0; row < 3; row++) {
        assertThat(worker.run(ShopSql.REPORT)).isEqualTo(Shop.ROWS);
        assertThat(rows.next()).isTrue();
      }
    }
    assertThat(stage.status(Stage.WORK).loans()).isEqualTo(Map.of(LoanReason.IDLE, 3L));
  }

  private static void idleScopes(Stage stage) throws SQLException {
    stage.govern("max_concurrency: 1, queue_timeout_ms: 12000");
    Actor.Step<Governor.Scope> enter = own -> stage.governed().dataSource().enterQueue(Stage.WORK);
    try (Governor.Scope open = stage.actor().call(enter)) {
      Pending<Governor.Scope> second = stage.actor().start(enter);
      stage.awaitWaiting(Stage.WORK, 1);
      assertThat(stage.actor().run(ShopSql.REPORT))
          .as("a statement may borrow")
          .isEqualTo(Shop.ROWS);
      assertThat(second.failure().getSQLState()).isEqualTo("HYT00");
    }
  }

  private static void crossesTwoQueues(Stage stage) throws SQLException {
    stage.govern(LIMITS);
    LockCycleTest.crossTwoQueues(stage);
  }

  private static void lockOwnerWaitsForWorker(Stage stage) throws SQLException {
    Actor owner = stage.actor().begin(ShopSql.bump("items", 1));
    Pending<Long> holder = stage.startBlocked(Stage.WORK, ShopSql.bump("items", 1));
    try {
      assertThat(stage.actor().run(ShopSql.REPORT)).isEqualTo(Shop.ROWS);
    } finally {
      owner.commit();
    }
    assertThat(holder.get()).isEqualTo(1);
  }

  private static void hiddenLock(Stage stage) throws SQLException {
    stage.govern(LIMITS);
    Actor owner = stage.actor().begin("CALL bump()");
    Pending<Long> holder = stage.startBlocked(Stage.WORK, ShopSql.bump("items", 1));

    assertThat(owner.finishWith(ShopSql.REPORT).get()).isEqualTo(Shop.ROWS);

    assertThat(holder.get()).isEqualTo(1);
    assertThat(stage.loans()).containsExactly(LoanReason.LAST_RESORT);
  }

  private static void longStatement(Stage stage) throws SQLException {
    stage.govern("max_concurrency: 1, queue_timeout_ms: 12000");
    Pending<Long> holder = stage.occupy();

    Pending<Long> emptyHanded = stage.actor().start(ShopSql.REPORT);
    Pending<Long> withLock =
        stage.actor().begin(ShopSql.bump("notes", 1)).finishWith(ShopSql.REPORT);

    assertThat(emptyHanded.failure().getSQLState()).isEqualTo("HYT00");
    assertThat(withLock.failure().getSQLState()).isEqualTo("HYT00");
    stage.vacate(holder);
  }
}
