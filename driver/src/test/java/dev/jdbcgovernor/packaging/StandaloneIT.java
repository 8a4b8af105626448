package dev.jdbcgovernor.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.packaging.SeparateJvm.Output;
import dev.jdbcgovernor.support.WayIn;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.nop.NOPServiceProvider;

/** Every relocated library does its job: YAML, the parser, its cache and the bulkhead. */
class StandaloneIT {
  private static final String RULES =
      """
      queues:
        limited: {max_concurrency: 1, classifiers: {by_customer: {read_table: customers}}}
        closed: {max_concurrency: 0, max_queue_size: 0, classifiers: {by_order: {read_table: orders}}}
      """;

  @TempDir Path scratch;

  @Test
  void worksWithOnlyH2BesideIt() throws Exception {
    Output output = run(PrefixApplication.class, List.of(org.h2.Driver.class));

    assertThat(output.out()).containsExactly("queue limited, parsed true", "Ann", "refused 53400");
    assertThat(output.err()).allMatch(line -> line.startsWith("dev.jdbcgovernor INFO "));
  }

  @Test
  void wrapsTheApplicationsOwnHikariPool() throws Exception {
    Output output =
        run(
            PoolApplication.class,
            List.of(
                org.h2.Driver.class,
                HikariDataSource.class,
                Logger.class,
                NOPServiceProvider.class));

    assertThat(output.out())
        .containsExactly(
            "queue limited, parsed true", "Ann", "refused 53400", "borrowed 1", "pool closed true");
    assertThat(output.err()).allMatch(line -> line.startsWith("dev.jdbcgovernor INFO "));
  }

  private Output run(Class<?> application, List<Class<?>> libraries) throws Exception {
    Map<String, String> environment = Map.of("GOVERNOR_RULES", WayIn.writeRules(RULES).toString());
    return SeparateJvm.run(application, libraries, environment, scratch);
  }

  static final class PrefixApplication {
    public static void main(String[] args) throws SQLException {
      try (Connection connection = DriverManager.getConnection("jdbc:governor:h2:mem:shop")) {
        useShop(connection);
      }
    }

    static void useShop(Connection connection) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        statement.execute("CREATE TABLE customers (name varchar(10))");
        statement.execute("CREATE TABLE orders (id int)");
        statement.execute("INSERT INTO customers VALUES ('Ann')");
        try (ResultSet row = statement.executeQuery("GOVERNOR EXPLAIN SELECT * FROM customers")) {
          row.next();
          System.out.printf(
              "queue %s, parsed %s%n", row.getString("query_queue"), row.getString("parsed"));
        }
        try (ResultSet row = statement.executeQuery("SELECT name FROM customers")) {
          row.next();
          System.out.println(row.getString(1));
        }
        try {
          statement.execute("SELECT * FROM orders");
        } catch (SQLException e) {
          System.out.println("refused " + e.getSQLState());
        }
      }
    }
  }

  static final class PoolApplication {
    public static void main(String[] args) throws SQLException {
      HikariDataSource pool = new HikariDataSource();
      pool.setJdbcUrl("jdbc:h2:mem:shop");
      // With one connection, a catalog read that went through the pool would starve.
      pool.setMaximumPoolSize(1);
      try (GovernedDataSource governed = GovernedDataSource.wrap(pool, new Properties())) {
        try (Connection connection = governed.getConnection()) {
          PrefixApplication.useShop(connection);
        }
        try (Connection idle = governed.getConnection()) {
          idle.setAutoCommit(false);
          HikariDataSource unwrapped = governed.unwrap(HikariDataSource.class);
          System.out.println("borrowed " + unwrapped.getHikariPoolMXBean().getActiveConnections());
        }
      }
      System.out.println("pool closed " + pool.isClosed());
    }
  }
}
