package dev.jdbcgovernor.benchmarks.soak;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** The application: its tables, its rules, and a pool for each way in. Both share the queues. */
final class Bank implements AutoCloseable {
  static final int ACCOUNTS = 500;
  static final long MONEY = ACCOUNTS * 1000L;
  static final List<String> QUEUES = List.of("transfers", "audits", "loads", "reports");

  /** The name of the pools' sessions. Those of the governor's own connections have another. */
  static final String APPLICATION_NAME = "bank";

  private static final int POOL_SIZE = 8;
  private static final String RULES =
      """
      queues:
        transfers:
          max_concurrency: %d
          queue_timeout_ms: 2000
          classifiers:
            moves: {write_table: [accounts, tellers]}
        audits:
          max_concurrency: 1
          queue_timeout_ms: 2000
          classifiers:
            sums: {command_tag: SELECT, read_table: accounts}
        loads:
          max_concurrency: 2
          queue_timeout_ms: 2000
          classifiers:
            imports: {priority: 60, write_table: payments}
        reports:
          max_concurrency: 2
          max_queue_size: 3
          queue_timeout_ms: 300
          execution_timeout_ms: 1500
          classifiers:
            slow: {priority: 40, read_table: branches}
      """;

  /** One way in, and the pool that has its real connections. */
  record Door(Route route, DataSource dataSource, HikariDataSource hikari) {}

  final TestDatabase db;
  final List<Door> doors;
  final Governor governor;

  private final Path rules = Files.createTempDirectory("governor-soak-").resolve("rules.yaml");
  private final GovernedDataSource wrapped;

  /**
   * @param url the way by which the pools reach the database
   */
  Bank(TestDatabase db, String url) throws IOException, SQLException {
    this.db = db;
    db.execute(
        "CREATE TABLE accounts (id int PRIMARY KEY, balance bigint NOT NULL)",
        "INSERT INTO accounts SELECT g, %d FROM generate_series(0, %d) g"
            .formatted(MONEY / ACCOUNTS, ACCOUNTS - 1),
        "CREATE TABLE tellers AS SELECT g AS id, 0::bigint AS transfers FROM generate_series(0, 99) g",
        "CREATE TABLE branches AS SELECT g AS id FROM generate_series(0, 9) g",
        "CREATE TABLE payments (clerk int, branch int, amount int)",
        "CREATE INDEX ON payments (clerk)");
    Files.writeString(rules, RULES.formatted(2));
    HikariDataSource inner = new HikariDataSource(config(url));
    wrapped = GovernedDataSource.builder(inner).rules(rules).admin(true).build();
    HikariConfig config = config(url.replaceFirst("jdbc:", "jdbc:governor:"));
    config.addDataSourceProperty("governor.rules", rules.toString());
    config.addDataSourceProperty("governor.admin", "true");
    HikariDataSource outer = new HikariDataSource(config);
    doors =
        List.of(new Door(Route.WRAPPED_POOL, wrapped, inner), new Door(Route.PREFIX, outer, outer));
    governor = wrapped.governor();
  }

  private HikariConfig config(String url) {
    HikariConfig config = Route.poolConfig(url, db.user(), db.password(), POOL_SIZE);
    config.setConnectionTimeout(3000);
    config.setConnectionInitSql("SET application_name = " + APPLICATION_NAME);
    // Else pgjdbc would silently close a leaked connection when the heap is measured.
    config.addDataSourceProperty("logUnclosedConnections", "true");
    return config;
  }

  /** Saves the rules as an editor would, which undoes all commands. */
  void saveRules(int transfersLimit) throws IOException {
    Files.writeString(rules, RULES.formatted(transfersLimit));
  }

  /** Asks the server for one number, with no governor in between. */
  long ask(String sql) throws SQLException {
    try (Connection connection = db.connectAsAdmin();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      row.next();
      return row.getLong(1);
    }
  }

  @Override
  public void close() throws SQLException, IOException {
    wrapped.close();
    doors.forEach(door -> door.hikari().close());
    Path folder = Objects.requireNonNull(rules.getParent());
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }
}
