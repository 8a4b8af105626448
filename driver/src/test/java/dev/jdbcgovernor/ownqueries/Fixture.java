package dev.jdbcgovernor.ownqueries;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;

/** A database with a view of a table, and rules that refuse every query of that table. */
abstract class Fixture {
  static final String RULES =
      "queues: {reports: {max_concurrency: 0, queue_timeout_ms: 1, classifiers: {scans: {read_table: orders}}}}";

  private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
  TestDatabase db;

  @AfterEach
  void closeAll() throws Exception {
    while (!toClose.isEmpty()) {
      toClose.pop().close();
    }
  }

  <T extends AutoCloseable> T keep(T resource) {
    toClose.push(resource);
    return resource;
  }

  void create(Engine engine) throws SQLException {
    db = keep(engine.create());
    db.execute(
        "CREATE TABLE orders (id int)",
        "CREATE VIEW recent AS SELECT id FROM orders",
        "CREATE TABLE notes (id int)");
  }

  /** A pool that has opened all its connections. */
  HikariDataSource fullPool(String url, int size) throws SQLException {
    HikariConfig config = WayIn.poolConfig(db);
    config.setJdbcUrl(url);
    config.setMaximumPoolSize(size);
    config.setMinimumIdle(size);
    HikariDataSource pool = keep(new HikariDataSource(config));
    Poll.until("a full pool", pool.getHikariPoolMXBean()::getTotalConnections, n -> n == size);
    return pool;
  }

  GovernedDataSource govern(DataSource pool, String rules) throws SQLException {
    return keep(GovernedDataSource.builder(pool).rules(WayIn.writeRules(rules)).build());
  }

  List<String> asAdmin(String query) throws SQLException {
    try (Connection admin = db.connectAsAdmin()) {
      return Sql.column(admin, query);
    }
  }

  void runAsAdmin(String sql) throws SQLException {
    try (Connection admin = db.connectAsAdmin()) {
      Sql.run(admin, sql);
    }
  }

  /** A column of {@code pg_stat_activity}, for each session of the application's user. */
  List<String> sessions(String column) throws SQLException {
    return asAdmin(
        "SELECT " + column + " FROM pg_stat_activity WHERE usename = '" + db.user() + "'");
  }

  static void assertInReports(Connection connection, String query) {
    assertThatThrownBy(() -> Sql.run(connection, query))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("\"reports\"");
  }
}
