package dev.jdbcgovernor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.apache.tomcat.jdbc.pool.PoolProperties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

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
  void aConnectionIsWhatTheApplicationWasToldItIs() throws SQLException {
    try (GovernedDataSource governed = wrapTomcatOfOne(true)) {
      try (Connection careless = governed.getConnection()) {
        careless.setAutoCommit(false);
        Sql.run(careless, "INSERT INTO t VALUES (1)");
      }
      try (Connection next = governed.getConnection()) {
        assertThat(next.getAutoCommit()).isTrue();
        Sql.run(next, "INSERT INTO t VALUES (2)");
      }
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
  void aDataSourceThatReachesTwoDatabasesIsRefused() throws SQLException {
    try (TestDatabase other = Engine.POSTGRESQL.create()) {
      AtomicReference<TestDatabase> route = new AtomicReference<>(db);
      DataSource router =
          Reflection.proxy(
              DataSource.class,
              (method, arguments) ->
                  method.getName().equals("getConnection") ? route.get().connect() : false);
      try (GovernedDataSource governed = GovernedDataSource.wrap(router, new Properties());
          Connection first = governed.getConnection();
          Connection second = governed.getConnection()) {
        Sql.run(first, "SELECT 1");
        route.set(other);

        assertThatThrownBy(() -> Sql.run(second, "SELECT 1"))
            .hasMessageContaining("Wrap each of its targets");
      }
    }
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
