package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Poll;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Whatever ends statements, in whatever order, no slot leaks and none is gained. */
class StormTest {
  private static final long SEED = Long.getLong("storm.seed", 20_240_229);
  private static final int BLOWS = Integer.getInteger("storm.blows", 100);
  private static final int WORKERS = 6;
  private static final int LIMIT = 2;

  @Staged
  void theLimitIsExactAfterAStorm(Stage stage) throws SQLException {
    stage.govern("max_concurrency: " + LIMIT + ", max_queue_size: 3, queue_timeout_ms: 20");
    Random random = new Random(SEED);
    AtomicBoolean over = new AtomicBoolean();
    List<Worker> workers =
        Stream.generate(() -> new Worker(stage, random.nextLong())).limit(WORKERS).toList();
    List<Pending<Integer>> working =
        workers.stream().map(worker -> Pending.onNewThread(() -> worker.workUntil(over))).toList();

    List<Pending<Boolean>> blows = new ArrayList<>();
    try {
      for (int i = 0; i < BLOWS; i++) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(4));
        Worker victim = workers.get(random.nextInt(WORKERS));
        int kind = random.nextInt(12);
        // On its own thread, as some drivers make close() wait for the statement.
        blows.add(Pending.onNewThread(() -> survives(() -> victim.strike(kind))));
        if (i % 25 == 24) {
          killASession(stage, random);
        }
      }
    } finally {
      over.set(true);
    }

    int completed = 0;
    for (Pending<Integer> worker : working) {
      // Closed under a running statement, Connector/J can go back to HikariCP with its locks, also
      // with no governor between the two.
      Poll.until(
          "a worker's end",
          () -> {
            evictIdleConnections(stage);
            return worker.isDone();
          },
          done -> done);
      completed += worker.get();
    }
    for (Pending<Boolean> blow : blows) {
      blow.get();
    }
    assertThat(completed).isPositive();
    assertThat(stage.status(Stage.WORK).refusals()).isNotEmpty();
    stage.assertIdle();
    assertLimitIsExact(stage);
  }

  private static void assertLimitIsExact(Stage stage) throws SQLException {
    evictIdleConnections(stage);
    List<Pending<Long>> holders = new ArrayList<>();
    for (int i = 0; i < LIMIT; i++) {
      holders.add(stage.occupy());
    }
    assertThat(stage.actor().start(ShopSql.REPORT).failure().getMessage()).contains("running 2/2");
    for (Pending<Long> holder : holders) {
      stage.vacate(holder);
    }
  }

  private static void evictIdleConnections(Stage stage) {
    if (stage.way == WRAPPED_POOL) {
      stage.governed().pool().getHikariPoolMXBean().softEvictConnections();
    }
  }

  /** May hit the governor's own connection too. */
  private static void killASession(Stage stage, Random random) throws SQLException {
    String user = stage.shop.owner().user();
    Connection admin = stage.shop.admin();
    String pick = " ORDER BY 1 LIMIT 1 OFFSET " + random.nextInt(WORKERS);
    if (stage.engine.isPostgres()) {
      long pid =
          ShopSql.run(
              admin, "SELECT pid FROM pg_stat_activity WHERE usename = '" + user + "'" + pick);
      if (pid != 0) {
        ShopSql.run(admin, "SELECT pg_terminate_backend(" + pid + ", 1000)");
      }
    } else if (stage.engine.isMariaDb()) {
      long id =
          ShopSql.run(
              admin,
              "SELECT id FROM information_schema.processlist WHERE user = '" + user + "'" + pick);
      survives(() -> ShopSql.run(admin, "KILL " + id));
    }
  }

  private interface Attempt {
    void run() throws SQLException;
  }

  /** Drivers throw all sorts when closed under a running statement. The governor must not. */
  private static boolean survives(Attempt attempt) {
    try {
      attempt.run();
      return true;
    } catch (SQLException expected) {
      return false;
    } catch (RuntimeException | AssertionError e) {
      String thrower =
          Stream.of(e.getStackTrace())
              .map(StackTraceElement::getClassName)
              .filter(name -> !name.startsWith("java."))
              .findFirst()
              .orElse("");
      if (thrower.startsWith("dev.jdbcgovernor.internal.")) {
        throw e;
      }
      return false;
    }
  }

  private static final class Worker {
    private final Stage stage;
    private final Random random;
    private volatile Thread thread;
    private volatile Connection connection;
    private volatile Statement statement;

    Worker(Stage stage, long seed) {
      this.stage = stage;
      this.random = new Random(seed);
    }

    /** Returns how many units of work ran to their end. */
    int workUntil(AtomicBoolean over) {
      thread = Thread.currentThread();
      int completed = 0;
      while (!over.get()) {
        if (survives(this::work)) {
          completed++;
        } else {
          Thread.interrupted();
          survives(this::reconnectUnlessValid);
        }
      }
      if (connection != null) {
        survives(connection::close);
      }
      return completed;
    }

    void strike(int kind) throws SQLException {
      if (statement == null) {
        return;
      }
      switch (kind) {
        case 0 -> connection.close();
        case 1 -> connection.abort(Runnable::run);
        case 2, 3, 4 -> statement.close();
        case 5, 6, 7 -> thread.interrupt();
        default -> statement.cancel();
      }
    }

    private void reconnectUnlessValid() throws SQLException {
      if (connection != null && !survives(connection::rollback)) {
        survives(connection::close);
        connection = stage.governed().connect();
      }
    }

    private void work() throws SQLException {
      if (connection == null || connection.isClosed()) {
        if (connection != null) {
          survives(connection::close);
        }
        connection = stage.governed().connect();
      }
      try (Statement current = ShopSql.streaming(connection, stage.engine)) {
        statement = current;
        if (random.nextBoolean()) {
          current.executeUpdate(ShopSql.bump("items", 1 + random.nextInt(2)));
        }
        ResultSet rows = current.executeQuery("SELECT id FROM items");
        rows.next();
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(10)));
        if (random.nextBoolean()) {
          ShopSql.drain(rows);
        }
      }
      connection.commit();
      if (stage.way == WRAPPED_POOL && random.nextBoolean()) {
        connection.close();
      }
    }
  }
}
