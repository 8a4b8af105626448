package dev.jdbcgovernor.ownqueries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TcpProxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The pool's connection works, but a new one gets no answer. */
class StalledConnectionTest extends Fixture {
  private TcpProxy network;

  @BeforeEach
  void start() throws Exception {
    create(Engine.POSTGRESQL);
    network = new TcpProxy(db.url());
  }

  @Test
  void aViewStillCountsAsItsTable() throws SQLException {
    assertInReports(connect(RULES), "SELECT * FROM recent");
  }

  @Test
  void onlyTheFirstJoinWaitsAndNotForTheWholeLimit() throws SQLException {
    Connection connection = connect("statistics: {analyze_wait_ms: 3000}");

    Duration first = time(connection, "SELECT * FROM notes a JOIN notes b USING (id)");
    Duration second = time(connection, "SELECT * FROM notes a JOIN orders b USING (id)");

    assertThat(first).isLessThan(Duration.ofMillis(2900));
    assertThat(second).isLessThan(Duration.ofMillis(1400));
  }

  @Test
  void theCatalogIsNotAskedWhereItCannotChangeTheQueue() throws SQLException {
    Connection connection =
        connect(
            """
            statistics: {analyze_predicate_column_threshold: 0}
            queues:
              loads: {classifiers: {imports: {write_table: orders}}}
              purges: {classifiers: {old: {command_tag: DELETE, read_table: orders}}}
              first: {classifiers: {inserts: {command_tag: INSERT, priority: 99}}}
            """);

    Sql.run(connection, "SELECT * FROM notes", "INSERT INTO notes VALUES (1)");
    assertThat(network.links()).hasSize(1);

    Sql.run(connection, "UPDATE notes SET id = 2");
    assertThat(network.links()).hasSizeGreaterThan(1);
  }

  private Connection connect(String rules) throws SQLException {
    GovernedDataSource dataSource = govern(fullPool(network.url(), 1), rules);
    // It closes first, which spares the test the wait for our stalled connection.
    keep(network).stallNewConnections(true);
    Connection connection = keep(dataSource.getConnection());
    Sql.run(connection, "SELECT 1");
    return connection;
  }

  private static Duration time(Connection connection, String sql) throws SQLException {
    long start = System.nanoTime();
    Sql.run(connection, sql);
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
