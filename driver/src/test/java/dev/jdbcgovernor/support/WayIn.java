package dev.jdbcgovernor.support;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import java.util.function.Consumer;

/** The two ways in which an application puts the governor in front of its database. */
public enum WayIn {
  /** {@code jdbc:governor:} through {@link DriverManager}, with no pool. */
  PREFIX,
  /** {@link GovernedDataSource} around a HikariCP pool. */
  WRAPPED_POOL;

  /** Each call writes a rules file of its own, and so gets queues of its own. */
  public Governed open(TestDatabase db, String rulesYaml) throws SQLException {
    return open(db, rulesYaml, new Properties(), pool -> {});
  }

  /**
   * Opens with further settings, or with a pool of another shape.
   *
   * @param settings further {@code governor.*} settings; with {@link #PREFIX}, any connection
   *     property
   * @param poolTuning applied on top of {@link #poolConfig}; unused with {@link #PREFIX}
   */
  public Governed open(
      TestDatabase db, String rulesYaml, Properties settings, Consumer<HikariConfig> poolTuning)
      throws SQLException {
    Path rules = writeRules(rulesYaml);
    Properties properties = new Properties();
    properties.setProperty("governor.rules", rules.toString());
    if (this == PREFIX) {
      properties.setProperty("user", db.user());
      properties.setProperty("password", db.password());
      properties.putAll(settings);
      String url = prefixed(db.url());
      return new Governed(() -> DriverManager.getConnection(url, properties), rules, null, null);
    }
    properties.putAll(settings);
    HikariConfig config = poolConfig(db);
    poolTuning.accept(config);
    HikariDataSource pool = new HikariDataSource(config);
    GovernedDataSource dataSource = null;
    try {
      dataSource = GovernedDataSource.wrap(pool, properties);
      return new Governed(dataSource::getConnection, rules, pool, dataSource);
    } finally {
      if (dataSource == null) {
        pool.close();
      }
    }
  }

  /** Turns {@code jdbc:h2:...} into {@code jdbc:governor:h2:...}. */
  public static String prefixed(String url) {
    return "jdbc:governor:" + url.substring("jdbc:".length());
  }

  /** A pool of up to 10 that opens connections on demand and gives up after 10 seconds. */
  public static HikariConfig poolConfig(TestDatabase db) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(db.url());
    config.setUsername(db.user());
    config.setPassword(db.password());
    config.setMaximumPoolSize(10);
    config.setMinimumIdle(1);
    config.setConnectionTimeout(10_000);
    return config;
  }

  /** Writes a new rules file, which lasts as long as the JVM. */
  public static Path writeRules(String yaml) {
    try {
      Path file = Files.createTempFile("governor-rules-", ".yaml");
      file.toFile().deleteOnExit();
      return Files.writeString(file, yaml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
