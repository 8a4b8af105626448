package dev.jdbcgovernor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.tomcat.jdbc.pool.PoolProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/**
 * Pools that reset nothing, are exhausted, route, or use every connection that the server allows.
 */
class OtherPoolsTest {
  private static final String TABLE_RULES =
      "queues: {q: {max_concurrency: 5, classifiers: {c: {read_table: t}}}}";

  private TestDatabase db;
  private org.apache.tomcat.jdbc.pool.DataSource tomcat;

  @BeforeEach
  void create() throws SQLException {
    db = Engine.POSTGRESQL.create();
    db.execute("CREATE TABLE t (a int)");
  }

  @AfterEach
  void drop() throws SQLException {
    if (tomcat != null) {
      tomcat.close();
    }
    if (db != null) {
      db.close();
    }
  }

  private GovernedDataSource wrapTomcatOfOne(boolean autoCommit) {
    PoolProperties pool = new PoolProperties();
    pool.setDriverClassName("org.postgresql.Driver");
    pool.setUrl(db.url());
    pool.setUsername(db.user());
    pool.setPassword(db.password());
    pool.setDefaultAutoCommit(autoCommit);
    pool.setMaxActive(1);
    pool.setInitialSize(1);
    tomcat = new org.apache.tomcat.jdbc.pool.DataSource(pool);
    return GovernedDataSource.builder(tomcat).rules(WayIn.writeRules(TABLE_RULES)).build();
  }

  private List<String> committed() throws SQLException {
    try (Connection bare = db.connect()) {
      return Sql.column(bare, "TABLE t");
    }
  }

  @Test
  void aConnectionThatWeBorrowedGoesBackAsItCame() throws SQLException {
    try (GovernedDataSource governed = wrapTomcatOfOne(false);
        Connection connection = governed.getConnection()) {
      Sql.run(connection, "INSERT INTO t VALUES (1)");
      connection.rollback();
    }

    assertThat(committed()).isEmpty();
  }

  @Test
  void aPoolThatTestsNothingDoesNotLendAnEndedConnectionAgain() throws SQLException {
    try (GovernedDataSource governed = wrapTomcatOfOne(false);
        Connection owner = governed.getConnection()) {
      Sql.run(owner, "INSERT INTO t VALUES (1)");

      governed.governor().cancel(governed.governor().getConnections().get(0).id());

      try (Connection next = governed.getConnection()) {
        Sql.run(next, "INSERT INTO t VALUES (2)");
        next.commit();
      }
    }
    assertThat(committed()).containsExactly("2");
  }

  @Test
  void aConnectionIsWhatTheApplicationWasToldItIs() throws SQLException {
    try (GovernedDataSource governed = wrapTomcatOfOne(true)) {
      governed.governor().setQueueProperty("init_warehouse", "q", "max_concurrency", "0");
      Pending<Boolean> waiter =
          Pending.onNewThread(
              () -> {
                try (Connection connection = governed.getConnection()) {
                  connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                  Sql.run(connection, "INSERT INTO t SELECT count(*) + 2 FROM t");
                  return connection.getAutoCommit();
                }
              });
      Poll.until("a waiter", governed.governor()::getActivity, all -> all.size() == 1);
      try (Connection careless = governed.getConnection()) {
        assertThat(careless.getTransactionIsolation())
            .isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
        careless.setAutoCommit(false);
        Sql.run(careless, "INSERT INTO t VALUES (1)");
      }
      governed.governor().setQueueProperty("init_warehouse", "q", "max_concurrency", "1");
      assertThat(waiter.get()).isTrue();
    }
    assertThat(committed()).containsExactly("2");
  }

  @Test
  void statementsAreClassifiedWhileWeCannotBorrow() throws SQLException {
    try (GovernedDataSource governed = wrapTomcatOfOne(true);
        Connection connection = governed.getConnection()) {
      Sql.run(connection, "SELECT 1");

      assertThat(Sql.explain(connection, "TABLE t")).containsEntry("query_queue", "q");
    }
  }

  @Test
  void aRoutingDataSourceKeepsEachCallersDatabaseAndItsWaitersKeepTheirConnections()
      throws SQLException {
    try (TestDatabase other = Engine.POSTGRESQL.create();
        HikariDataSource first = new HikariDataSource(WayIn.poolConfig(db));
        HikariDataSource second = new HikariDataSource(WayIn.poolConfig(other))) {
      other.execute(
          "CREATE TABLE t (a int)", "INSERT INTO t VALUES (7)", "CREATE VIEW v AS TABLE t");
      ThreadLocal<String> route = new ThreadLocal<>();
      AbstractRoutingDataSource router =
          new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
              return route.get();
            }
          };
      router.setTargetDataSources(Map.of("first", first, "second", second));
      router.afterPropertiesSet();
      try (GovernedDataSource governed =
          GovernedDataSource.builder(router).rules(WayIn.writeRules(TABLE_RULES)).build()) {
        governed.governor().setQueueProperty("init_warehouse", "q", "max_concurrency", "0");
        route.set("first");
        governed.getConnection().close();
        Pending<List<String>> waiter =
            Pending.onNewThread(
                () -> {
                  route.set("second");
                  try (Connection connection = governed.getConnection()) {
                    route.set("first");
                    return Sql.column(connection, "TABLE v");
                  }
                });
        Poll.until("the view's query to wait", () -> waitingIn(governed), count -> count == 1);
        assertThat(second.getHikariPoolMXBean().getActiveConnections()).isOne();
        governed.governor().setQueueProperty("init_warehouse", "q", "max_concurrency", "1");
        assertThat(waiter.get()).containsExactly("7");
      }
    }
  }

  @Test
  void aSubclassSetsEachConnectionUpForItsCaller() throws SQLException {
    db.execute("CREATE SCHEMA ann", "CREATE SCHEMA bob", "CREATE TABLE bob.t AS SELECT 1 AS a");
    ThreadLocal<String> tenant = ThreadLocal.withInitial(() -> "ann");
    HikariConfig config = WayIn.poolConfig(db);
    config.setMaximumPoolSize(1);
    HikariDataSource pool =
        new HikariDataSource(config) {
          @Override
          public Connection getConnection() throws SQLException {
            Connection connection = super.getConnection();
            Sql.run(connection, "SET search_path TO " + tenant.get());
            return connection;
          }
        };
    Path rules = WayIn.writeRules(TABLE_RULES.replace("read_table: t", "read_table: bob.t"));
    try (GovernedDataSource governed = GovernedDataSource.builder(pool).rules(rules).build()) {
      governed.getConnection().close();
      governed.governor().setQueueProperty("init_warehouse", "q", "max_concurrency", "0");
      Pending<List<String>> waiter =
          Pending.onNewThread(
              () -> {
                tenant.set("bob");
                try (Connection connection = governed.getConnection()) {
                  tenant.set("ann");
                  return Sql.column(connection, "SELECT current_schema() FROM t");
                }
              });
      Poll.until("bob's query to wait", () -> waitingIn(governed), count -> count == 1);
      governed.governor().setQueueProperty("init_warehouse", "q", "max_concurrency", "1");
      assertThat(waiter.get()).containsExactly("bob");
    }
  }

  /** Flyway's retries, and fallbacks from a replica, catch the failure of this very call. */
  @Test
  void aDatabaseThatCannotBeReachedFailsGetConnection() throws SQLException {
    HikariConfig config = WayIn.poolConfig(db);
    config.setMinimumIdle(0);
    config.setConnectionTimeout(1000);
    try (HikariDataSource pool = new HikariDataSource(config);
        GovernedDataSource governed = GovernedDataSource.wrap(pool, new Properties());
        Connection admin = db.connectAsAdmin()) {
      governed.getConnection().close();
      Sql.run(admin, "ALTER ROLE " + db.user() + " NOLOGIN");
      pool.getHikariPoolMXBean().softEvictConnections();

      assertThatThrownBy(governed::getConnection)
          .isInstanceOf(SQLTransientConnectionException.class)
          .matches(failure -> !Governor.isRefusal(failure));
    }
  }

  @Test
  void aFirstConnectionThatWasCutSpoilsNoLaterOne() throws SQLException {
    try (GovernedDataSource governed = wrapTomcatOfOne(true);
        Connection admin = db.connectAsAdmin()) {
      try (Connection first = tomcat.getConnection()) {
        String pid = Sql.column(first, "SELECT pg_backend_pid()").get(0);
        Sql.run(admin, "SELECT pg_terminate_backend(" + pid + ", 5000)");
      }
      try (Connection cut = governed.getConnection()) {
        assertThatThrownBy(() -> Sql.run(cut, "SELECT 1")).isInstanceOf(SQLException.class);
      }
      tomcat.purge();
      try (Connection healthy = governed.getConnection()) {
        assertThat(Sql.column(healthy, "SELECT count(*) FROM t")).containsExactly("0");
        assertThat(Sql.explain(healthy, "TABLE t")).containsEntry("query_queue", "q");
      }
    }
  }

  private static int waitingIn(GovernedDataSource governed) throws SQLException {
    return governed.governor().getQueues().stream().mapToInt(QueueSnapshot::waiting).sum();
  }

  @Test
  void thePoolCanStillGrowToTheRolesConnectionLimit() throws SQLException {
    try (Connection admin = db.connectAsAdmin()) {
      Sql.run(admin, "ALTER ROLE " + db.user() + " CONNECTION LIMIT 2");
    }
    try (Governed governed =
            WayIn.WRAPPED_POOL.open(
                db, TABLE_RULES, new Properties(), pool -> pool.setMaximumPoolSize(2));
        Connection first = governed.connect();
        Connection second = governed.connect()) {
      Sql.run(first, "SELECT * FROM t WHERE a = 1");

      assertThat(Sql.column(second, "SELECT count(*) FROM t")).containsExactly("0");
    }
  }

  @Test
  void h2sInitScriptRunsOnlyForThePoolsConnections() throws SQLException {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(
        "jdbc:h2:mem:init;MODE=Oracle;INIT=CREATE TABLE IF NOT EXISTS t (a INT)\\;INSERT INTO t VALUES 1");
    pool.setMaximumPoolSize(1);
    try (GovernedDataSource governed =
            GovernedDataSource.builder(pool).rules(WayIn.writeRules(TABLE_RULES)).build();
        Connection connection = governed.getConnection()) {
      assertThat(Sql.column(connection, "SELECT count(*) FROM t")).containsExactly("1");
    }
  }
}
