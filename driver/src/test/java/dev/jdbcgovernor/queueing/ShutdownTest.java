package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.support.Queues;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Poll;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The governor leaves nothing behind when the last connection, or the DataSource, closes. */
class ShutdownTest {
  /** Shorter than the idle limit of the governor's own connection. */
  private static final Duration AT_ONCE = Duration.ofSeconds(3);

  /** PgBouncer keeps its own connections to the server. */
  @Staged(except = PGBOUNCER)
  void closingLeavesNoThreadAndNoConnection(Stage stage) throws SQLException {
    assertNothingLeft(stage, Connection::close);
  }

  @Staged(on = {POSTGRESQL, MARIADB})
  void abortingLeavesNoThreadAndNoConnection(Stage stage) throws SQLException {
    assertNothingLeft(stage, connection -> connection.abort(Runnable::run));
  }

  @Staged(
      on = {H2, POSTGRESQL},
      by = PREFIX)
  void anInterruptedThreadThatClosesLeavesNoConnection(Stage stage) throws SQLException {
    stage.govern(Stage.ONE_SLOT);
    Connection connection = stage.connect();
    keepTheGovernorBusy(connection);

    Thread.currentThread().interrupt();
    connection.close();

    assertThat(Thread.interrupted()).isTrue();
    Poll.within(AT_ONCE, "no session", () -> sessions(stage), count -> count == 0);
  }

  @Test
  void anInMemoryDatabaseEndsWithItsLastConnection() throws SQLException {
    String url = "jdbc:h2:mem:ends_with_connection";
    Path rules = WayIn.writeRules(Stage.rules(Stage.ONE_SLOT));
    try (Connection connection =
        DriverManager.getConnection(WayIn.prefixed(url) + ";governor.rules=" + rules)) {
      ShopSql.run(connection, "CREATE TABLE items (id INT PRIMARY KEY, n BIGINT)");
      keepTheGovernorBusy(connection);
    }

    assertGone(url);
    Queues.assertIdle(rules);
  }

  @Test
  void anInMemoryDatabaseEndsWithItsDataSource() throws SQLException {
    String url = "jdbc:h2:mem:ends_with_pool";
    Path rules = WayIn.writeRules(Stage.rules(Stage.ONE_SLOT));
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setMaximumPoolSize(1);
    try (GovernedDataSource dataSource =
            GovernedDataSource.builder(new HikariDataSource(config)).rules(rules).build();
        Connection connection = dataSource.getConnection()) {
      ShopSql.run(connection, "CREATE TABLE items (id INT PRIMARY KEY, n BIGINT)");
      keepTheGovernorBusy(connection);
    }

    assertGone(url);
    Queues.assertIdle(rules);
  }

  private static void assertGone(String url) {
    assertThatThrownBy(() -> DriverManager.getConnection(url + ";IFEXISTS=TRUE").close())
        .hasMessageContaining("not found");
  }

  private static void assertNothingLeft(Stage stage, SqlConsumer<Connection> ending)
      throws SQLException {
    Set<Thread> ofOtherTests = governorThreads();
    stage.govern(Stage.ONE_SLOT);
    Connection connection = stage.connect();
    keepTheGovernorBusy(connection);
    if (stage.engine != HSQLDB) {
      assertThat(governorThreads())
          .as("while in use")
          .anyMatch(thread -> !ofOtherTests.contains(thread));
      assertThat(sessions(stage)).as("while in use").isGreaterThan(1);
    }

    ending.accept(connection);
    stage.governed().close();

    assertThat(governorThreads()).filteredOn(thread -> !ofOtherTests.contains(thread)).isEmpty();
    Poll.within(AT_ONCE, "no session", () -> sessions(stage), count -> count == 0);
  }

  /** Makes it parse, read the catalog, and find an ANALYZE due. */
  private static void keepTheGovernorBusy(Connection connection) throws SQLException {
    ShopSql.run(
        connection,
        "SELECT count(*) AS never_seen_" + System.nanoTime() + " FROM items WHERE n = 1");
    String rows =
        IntStream.range(100, 300)
            .mapToObj(id -> "(" + id + ", 1)")
            .collect(Collectors.joining(", "));
    ShopSql.run(connection, "INSERT INTO items (id, n) VALUES " + rows);
  }

  private static Set<Thread> governorThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("jdbc-governor"))
        .collect(Collectors.toSet());
  }

  private static long sessions(Stage stage) throws SQLException {
    String user = stage.shop.owner().user();
    return ShopSql.run(
        stage.shop.admin(),
        switch (stage.engine) {
          case H2 -> "SELECT count(*) - 1 FROM information_schema.sessions";
          case SQLITE, DUCKDB -> throw new IllegalArgumentException("A limited engine");
          case HSQLDB -> "SELECT count(*) - 1 FROM information_schema.system_sessions";
          case POSTGRESQL, PGBOUNCER ->
              "SELECT count(*) FROM pg_stat_activity WHERE usename = '" + user + "'";
          case MARIADB, MYSQL_CONNECTOR, MYSQL ->
              "SELECT count(*) FROM information_schema.processlist WHERE user = '" + user + "'";
        });
  }
}
