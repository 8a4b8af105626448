package dev.jdbcgovernor.benchmarks;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The ways from an application to its database, each with a HikariCP pool. */
public enum Route {
  UNGOVERNED("Ungoverned"),
  WRAPPED_POOL("Wrapped pool"),
  PREFIX("URL prefix");

  /** What the application sees, and the means to close it. */
  public record Pool(DataSource dataSource, AutoCloseable owner) implements AutoCloseable {
    public Connection connect() throws SQLException {
      return dataSource.getConnection();
    }

    @Override
    public void close() {
      try {
        owner.close();
      } catch (Exception e) {
        throw new IllegalStateException("Could not close the pool", e);
      }
    }
  }

  private final String label;

  Route(String label) {
    this.label = label;
  }

  public static HikariConfig poolConfig(String url, String user, String password, int size) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setUsername(user);
    config.setPassword(password);
    config.setMaximumPoolSize(size);
    return config;
  }

  /** Opens the pool under the rules in the named resource. {@code config} is used up. */
  public Pool open(HikariConfig config, String rulesResource) {
    return openUnder(config, "classpath:" + rulesResource);
  }

  /** Opens the pool under these rules. {@code config} is used up. */
  public Pool openWithRules(HikariConfig config, String yaml) throws IOException {
    Path file = Files.createTempFile("governor-rules-", ".yaml");
    file.toFile().deleteOnExit();
    return openUnder(config, Files.writeString(file, yaml).toString());
  }

  /** Opens a pool on the database, with the governor's default settings. */
  public Pool openWithDefaults(TestDatabase db, int size) throws IOException {
    return openWithRules(poolConfig(db.url(), db.user(), db.password(), size), "statistics: {}");
  }

  private Pool openUnder(HikariConfig config, String rules) {
    if (this == PREFIX) {
      config.setJdbcUrl(config.getJdbcUrl().replaceFirst("jdbc:", "jdbc:governor:"));
      config.addDataSourceProperty("governor.rules", rules);
    }
    HikariDataSource hikari = new HikariDataSource(config);
    if (this == WRAPPED_POOL) {
      GovernedDataSource governed = GovernedDataSource.builder(hikari).rules(rules).build();
      return new Pool(governed, governed);
    }
    return new Pool(hikari, hikari);
  }

  @Override
  public String toString() {
    return label;
  }
}
