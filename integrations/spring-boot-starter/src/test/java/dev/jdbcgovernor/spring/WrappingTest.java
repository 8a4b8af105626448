package dev.jdbcgovernor.spring;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.alibaba.druid.pool.DruidDataSource;
import com.alibaba.druid.pool.DruidPooledConnection;
import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.EngineSource;
import dev.jdbcgovernor.testing.TestDatabase;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Boot's own DataSource, with nothing added but the starter. */
class WrappingTest {
  private TestDatabase db;

  @BeforeEach
  void create() throws SQLException {
    db = H2.create();
    db.execute("CREATE TABLE t (a int)");
  }

  @AfterEach
  void drop() throws SQLException {
    db.close();
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        HikariDataSource.class,
        DruidDataSource.class,
        org.apache.tomcat.jdbc.pool.DataSource.class,
        SimpleDriverDataSource.class
      })
  void thePoolIsInjectedByItsClassAndGoverned(Class<? extends DataSource> type) {
    try (App app = App.on(db).closed().set("spring.datasource.type", type.getName()).start()) {
      assertThat(App.isRefused(app.bean(type))).isTrue();
      assertThat(app.queue("default_queue").refusals()).isEqualTo(1);
      assertThat(app.governor().getCallers())
          .as("the bean's proxy is not the application's code")
          .noneMatch(caller -> caller.caller().contains("getConnection"));
    }
  }

  @Test
  void anEmbeddedDatabaseIsGoverned() {
    try (App app = new App.Builder().closed().start()) {
      assertThat(App.isRefused(app.bean(DataSource.class))).isTrue();
    }
  }

  @Test
  void hikariEvictsAConnectionThatItHandedOut() throws SQLException {
    try (App app = App.on(db).set("spring.datasource.hikari.maximum-pool-size", 1).start()) {
      HikariDataSource hikari = app.bean(HikariDataSource.class);
      JdbcTemplate jdbc = new JdbcTemplate(hikari);
      jdbc.execute("SET @mark = 1");
      hikari.evictConnection(hikari.getConnection());
      assertThat(jdbc.queryForObject("SELECT @mark", Integer.class)).isNull();

      jdbc.execute("SET @mark = 1");
      assertThat(jdbc.queryForObject("SELECT @mark", Integer.class)).isOne();
      Connection used = hikari.getConnection();
      used.createStatement().execute("SELECT 1");
      hikari.evictConnection(used);

      assertThat(jdbc.queryForObject("SELECT @mark", Integer.class)).isNull();
    }
  }

  @Test
  void druidsConnectionsHaveItsOwnClassAndAreGoverned() throws SQLException {
    try (App app =
        App.on(db)
            .closed()
            .set("spring.datasource.type", DruidDataSource.class.getName())
            .start()) {
      DruidDataSource druid = app.bean(DruidDataSource.class);
      try (DruidPooledConnection connection = druid.getConnection()) {
        assertThatThrownBy(() -> connection.createStatement().execute("TABLE t"))
            .hasFieldOrPropertyWithValue("SQLState", "53400");
        assertThatThrownBy(() -> connection.prepareStatement("no SQL"))
            .isInstanceOf(SQLSyntaxErrorException.class);
        assertThat(connection.getOwnerThread()).isSameAs(Thread.currentThread());
        assertThat(druid.getActiveCount()).isOne();
      }
      assertThat(druid.getActiveCount()).isZero();
    }
  }

  @Test
  void aStoppedContextHoldsNoConnectionOrThreadAndGovernsAgainAfterItsRestart() throws Exception {
    Set<Thread> before = governorsThreads();
    try (TestDatabase server = POSTGRESQL.create();
        Connection observer = server.connect();
        App app =
            App.on(server)
                .yaml("governor.queues.q: {max_concurrency: 1, classifiers.c.read_table: t}")
                .set("spring.datasource.hikari.maximum-pool-size", 1)
                .start()) {
      server.execute("CREATE TABLE t (a int)");
      JdbcTemplate outside = new JdbcTemplate(new SingleConnectionDataSource(observer, true));
      Callable<Integer> sessions =
          () ->
              outside.queryForObject(
                  "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()"
                      + " AND backend_type = 'client backend'",
                  Integer.class);
      for (int round = 1; round <= 2; round++) {
        app.jdbc().queryForList("SELECT * FROM t WHERE a = 1");
        assertThat(app.queue("q").executions()).isEqualTo(round);
        await().atMost(60, SECONDS).until(sessions, count -> count > 1);

        app.context().stop();

        assertThat(app.bean(GovernedPools.class).governors()).hasSize(1);
        assertThat(governorsThreads()).isSubsetOf(before);
        await().atMost(60, SECONDS).until(sessions, count -> count == 1);
        app.context().start();
      }
    }
  }

  /** Boot has a gauge of active connections only for a pool that was started by then. */
  record FirstUse(JdbcTemplate jdbc) {
    FirstUse {
      jdbc.execute("SELECT 1");
    }
  }

  @Test
  void hikarisSettingsMetricsAndHealthWorkWhileEveryQueueIsClosed() throws Exception {
    try (App app =
            App.on(db)
                .closed()
                .with(FirstUse.class)
                .set("spring.datasource.hikari.maximum-pool-size", 3)
                .set("spring.datasource.hikari.connection-test-query", "SELECT count(*) FROM t")
                .set("spring.datasource.hikari.connection-init-sql", "INSERT INTO t VALUES (1)")
                .start();
        Connection connection = app.bean(DataSource.class).getConnection()) {
      connection.createStatement().execute("SELECT 1");
      MeterRegistry meters = app.bean(MeterRegistry.class);

      assertThat(meters.get("hikaricp.connections.max").gauge().value()).isEqualTo(3);
      assertThat(meters.get("jdbc.connections.max").gauge().value()).isEqualTo(3);
      assertThat(meters.get("jdbc.connections.active").gauge().value()).isEqualTo(1);
      await().until(() -> meters.get("hikaricp.connections.active").gauge().value() == 1);
      assertThat(App.healthOf(app.context().getBean("dbHealthContributor"))).startsWith("UP");
    }
  }

  @Test
  void aTimeoutIsTransient() {
    try (App app =
        App.on(db)
            .yaml("governor.queues.default_queue: {max_concurrency: 0, queue_timeout_ms: 1}")
            .start()) {
      assertThatThrownBy(() -> app.jdbc().queryForList("TABLE t"))
          .isInstanceOf(TransientDataAccessException.class)
          .isInstanceOf(QueryTimeoutException.class);
    }
  }

  @ParameterizedTest
  @EngineSource({H2, POSTGRESQL})
  void theApplicationsNameIsTheDefault(Engine engine) throws SQLException {
    String rules =
        "governor.queues.q: {max_concurrency: 0, max_queue_size: 0, classifiers.c.application_name: shop}";
    try (TestDatabase server = engine.create();
        App shop = App.on(server).yaml(rules).set("spring.application.name", "shop").start();
        App batch =
            App.on(server)
                .yaml(rules)
                .set("spring.application.name", "shop")
                .set("governor.application-name", "batch")
                .start()) {
      assertThat(App.isRefused(shop.bean(DataSource.class))).isTrue();
      assertThat(App.isRefused(batch.bean(DataSource.class))).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mode: off", "mode: 'OFF'", "enabled: false"})
  void turnedOffItLeavesThePoolAsItIs(String setting) {
    try (App app = App.on(db).closed().yaml("governor." + setting).start()) {
      assertThat(app.bean(DataSource.class)).isExactlyInstanceOf(HikariDataSource.class);
      assertThat(app.bean(GovernedPools.class).governors()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "file:"})
  void rulesComeFromAFile(String scheme, @TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("rules.yaml"), App.CLOSED);
    try (App app = App.on(db).set("governor.rules", scheme + file).start()) {
      assertThat(App.isRefused(app.bean(DataSource.class))).isTrue();
    }
  }

  @Test
  void aSystemPropertyMayBeARule() {
    System.setProperty("governor.queues.default_queue.max_concurrency", "1");
    try (App app = App.on(db).closed().start()) {
      assertThat(App.isRefused(app.bean(DataSource.class))).isFalse();
    } finally {
      System.clearProperty("governor.queues.default_queue.max_concurrency");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rules: missing.yaml => no such file",
        "mode: strict => governor.mode must be one of",
        "fleet-prefix: a/b => governor.fleet_prefix must be",
        "fleet: redis://127.0.0.1:1 => jdbc-governor-redis",
        "rules: fleet => governor.fleet",
        "rules: redis://:s3cret@127.0.0.1:1 => governor.rules must not be a Redis URI",
        "serverless-datasource: redis://:s3cret@127.0.0.1:1 => bean, not a URL",
        "fallback-rules: redis://:s3cret@127.0.0.1:1 => governor.fallback_rules must not be",
        "warehouse: etl => unknown warehouse \"etl\"",
        "datasources.main.enabled: false => no DataSource bean is named \"main\"; there are [dataSource]"
      })
  void aMistakeStopsTheStart(String example) {
    String[] parts = example.split(" => ", 2);
    App.Builder app = App.on(db).set("logging.level.root", "off").yaml("governor." + parts[0]);
    if (!example.startsWith("rules")) {
      app.closed();
    }

    assertThatThrownBy(app::start).hasStackTraceContaining(parts[1]);
  }

  @Test
  void aUrlWithThePrefixKeepsItsRulesAndIsGovernedOnce(@TempDir Path folder) throws Exception {
    Path rules =
        Files.writeString(
            folder.resolve("rules.yaml"),
            "queues: {default_queue: {max_concurrency: 1, max_queue_size: 0}}");
    try (App app = App.on(db).prefixed(db, rules).start()) {
      app.jdbc().update("INSERT INTO t VALUES (1)");

      assertThat(app.queue("default_queue").maxConcurrency()).isEqualTo(1);
      assertThat(app.governor().getDigests()).extracting(DigestSnapshot::calls).containsExactly(1L);
    }
  }

  @Test
  void aPoolCanBeDerivedFromIt() throws SQLException {
    try (App app = App.on(db).closed().start()) {
      DataSource governed = app.bean(DataSource.class);
      DataSource plain =
          DataSourceBuilder.derivedFrom(governed).type(SimpleDriverDataSource.class).build();

      assertThat(App.isRefused(plain)).isFalse();
      try (var pool = (HikariDataSource) DataSourceBuilder.derivedFrom(governed).build()) {
        assertThat(App.isRefused(pool)).isFalse();
      }
      assertThat(governed.unwrap(GovernedDataSource.class).governor()).isSameAs(app.governor());
    }
  }

  record LastWords(JdbcTemplate jdbc) implements DisposableBean {
    @Override
    public void destroy() {
      jdbc.update("INSERT INTO t VALUES (7)");
    }
  }

  @Test
  void shutdownWaitsForThePoolsUsersAndLeavesNoThread() throws SQLException {
    Set<Thread> before = governorsThreads();
    HikariDataSource pool;
    try (App app =
        App.on(db)
            .with(LastWords.class)
            .yaml("governor.queues.q: {max_concurrency: 1, classifiers.c.read_table: t}")
            .start()) {
      pool = app.bean(HikariDataSource.class);
      app.jdbc().queryForList("SELECT * FROM t WHERE a = 1");
      assertThat(governorsThreads()).isNotEqualTo(before);
    }

    assertThat(pool.isClosed()).isTrue();
    assertThat(governorsThreads()).isSubsetOf(before);
    try (Connection connection = db.connect()) {
      assertThat(connection.createStatement().executeQuery("TABLE t").next()).isTrue();
    }
  }

  private static Set<Thread> governorsThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getClass().getName().startsWith("dev.jdbcgovernor."))
        .collect(Collectors.toSet());
  }
}
