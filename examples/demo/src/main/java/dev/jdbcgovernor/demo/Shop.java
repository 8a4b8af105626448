package dev.jdbcgovernor.demo;

import com.zaxxer.hikari.HikariDataSource;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.UUID;

/**
 * The demo's database: a schema of its own, dropped on close. Every statement names that schema, so
 * no search path can lead one to a table of the user's.
 */
final class Shop implements AutoCloseable {
  static final int POOL_SIZE = 10;

  private final String schema = "governor_demo_" + UUID.randomUUID().toString().substring(0, 8);
  private final String url;
  private final boolean postgres;
  private final PrintStream out;

  /** Not governed. It also keeps an H2 database alive. */
  private final Connection owner;

  private Shop(String url, boolean postgres, Connection owner, PrintStream out) {
    this.url = url;
    this.postgres = postgres;
    this.owner = owner;
    this.out = out;
  }

  static Shop onH2(PrintStream out) throws SQLException, DemoException {
    String url = "jdbc:h2:mem:shop;DB_CLOSE_ON_EXIT=FALSE";
    Shop shop = new Shop(url, false, DriverManager.getConnection(url), out).createSchema();
    shop.execute("CREATE ALIAS {shop}.sleep FOR 'java.lang.Thread.sleep(long)'");
    return shop;
  }

  static Shop onPostgres(String url, PrintStream out) throws SQLException, DemoException {
    return new Shop(url, true, PostgresUrl.connect(url), out).createSchema();
  }

  boolean isPostgres() {
    return postgres;
  }

  /** Puts the schema's name in place of <code>{shop}</code>. */
  String sql(String template) {
    return template.replace("{shop}", schema);
  }

  /** An SQL expression that takes this long to evaluate. */
  String sleep(Duration time) {
    return postgres
        ? "pg_sleep(" + time.toMillis() / 1000.0 + ")"
        : sql("{shop}.sleep(" + time.toMillis() + ")");
  }

  /** A FROM item with the numbers 1 to {@code count} in the column {@code n}. */
  String numbers(int count) {
    return (postgres ? "generate_series" : "system_range") + "(1, " + count + ") AS numbers (n)";
  }

  /** Runs set-up statements, unseen by the governor. */
  void execute(String... templates) throws SQLException {
    try (Statement statement = owner.createStatement()) {
      for (String template : templates) {
        statement.execute(sql(template));
      }
    }
  }

  /** Gives a table that has just been filled the statistics of one that has long been in use. */
  void analyze(String table) throws SQLException {
    // Rows that the server counted only after the ANALYZE would bring autovacuum into the act.
    if (postgres && owner.getMetaData().getDatabaseMajorVersion() >= 15) {
      execute("SELECT pg_stat_force_next_flush()");
    }
    execute((postgres ? "ANALYZE " : "ANALYZE TABLE ") + table);
  }

  HikariDataSource newPool() {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(POOL_SIZE);
    return pool;
  }

  @Override
  public void close() {
    try (owner) {
      execute("DROP SCHEMA {shop} CASCADE");
      out.printf("%nDropped the schema %s.%n", schema);
    } catch (SQLException e) {
      out.printf(
          "%nCould not clean up (SQLState %s). Run: DROP SCHEMA %s CASCADE%n",
          e.getSQLState(), schema);
    }
  }

  private Shop createSchema() throws SQLException, DemoException {
    out.printf(
        "%nRunning on %s, in the new schema %s.%n",
        postgres ? "PostgreSQL" : "embedded H2", schema);
    try {
      execute("CREATE SCHEMA {shop}");
      return this;
    } catch (SQLException e) {
      owner.close();
      throw new DemoException(
          "Could not create a schema (SQLState %s). The user needs CREATE on a writable database."
              .formatted(e.getSQLState()));
    }
  }
}
