package dev.jdbcgovernor.benchmarks.overhead;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import dev.jdbcgovernor.benchmarks.Route;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import javax.sql.DataSource;

/** A database with the {@link Shop} in it, and how to reach it. */
record Target(String url, String user, String password) {
  /** What the wrappers wrap. */
  enum Kind {
    NOTHING("Do-nothing"),
    H2("H2"),
    POSTGRESQL("PostgreSQL");

    final String label;

    Kind(String label) {
      this.label = label;
    }
  }

  /** Stands in where the database is embedded, and so has to be made by the JVM that uses it. */
  static final Target NONE = new Target("none", "none", "none");

  /** Makes the database in this JVM, unless it is this server's. */
  Target orEmbedded(Kind kind) throws SQLException {
    if (kind == Kind.POSTGRESQL) {
      return this;
    }
    Target h2 = of(Engine.H2.create());
    if (kind == Kind.H2) {
      return h2;
    }
    DriverManager.registerDriver(new NothingDriver());
    return h2.withUrl(h2.url.replace("jdbc:", NothingDriver.PREFIX));
  }

  static Target of(TestDatabase empty) throws SQLException {
    try (Connection connection = empty.connect()) {
      Shop.create(connection);
    }
    return new Target(empty.url(), empty.user(), empty.password());
  }

  Target withUrl(String other) {
    return new Target(other, user, password);
  }

  DataSource unpooled(Properties properties) {
    return new DriverDataSource(url, null, properties, user, password);
  }

  DataSource open(boolean pooled) {
    return pooled
        ? new HikariDataSource(Route.poolConfig(url, user, password, 2))
        : unpooled(new Properties());
  }
}
