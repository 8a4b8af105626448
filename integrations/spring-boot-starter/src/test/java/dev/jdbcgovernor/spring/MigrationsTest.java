package dev.jdbcgovernor.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Migrations run on PostgreSQL while every queue is closed. */
class MigrationsTest {
  private TestDatabase db;

  enum Way {
    STARTER,
    STARTER_AND_PREFIX,
    /** Boot then derives an unpooled DataSource, prefix and all. */
    STARTER_AND_PREFIX_AND_OWN_USER,
    PREFIX_ALONE
  }

  @BeforeEach
  void create() throws SQLException {
    db = Engine.POSTGRESQL.create();
  }

  @AfterEach
  void drop() throws SQLException {
    if (db != null) {
      db.close();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "flyway, STARTER",
    "flyway, STARTER_AND_PREFIX",
    "flyway, STARTER_AND_PREFIX_AND_OWN_USER",
    "flyway, PREFIX_ALONE",
    "liquibase, STARTER",
    "liquibase, STARTER_AND_PREFIX",
    "liquibase, STARTER_AND_PREFIX_AND_OWN_USER",
    "liquibase, PREFIX_ALONE"
  })
  void atStartUp(String tool, Way way, @TempDir Path folder) throws Exception {
    App.Builder builder =
        App.on(db)
            .set("spring." + tool + ".enabled", true)
            .set("spring.flyway.locations", "classpath:migrations")
            .set("spring.liquibase.change-log", "classpath:migrations/changelog.yaml")
            .set("spring.liquibase.analytics-enabled", false);
    if (way == Way.STARTER) {
      builder.closed();
    } else {
      builder.prefixed(db, Files.writeString(folder.resolve("rules.yaml"), App.CLOSED));
    }
    if (way == Way.STARTER_AND_PREFIX_AND_OWN_USER) {
      builder.set("spring." + tool + ".user", db.user());
      builder.set("spring." + tool + ".password", db.password());
    }
    if (way == Way.PREFIX_ALONE) {
      builder.withoutStarter();
    }

    try (App app = builder.start()) {
      assertThat(sumOfOrders()).isEqualTo(5);
      // The same thread and the same connections are governed again.
      assertThat(App.isRefused(app.bean(DataSource.class))).isTrue();
      assertThat(app.bean(DataSource.class).getClass() == HikariDataSource.class)
          .isEqualTo(way == Way.PREFIX_ALONE);
    }
  }

  /** It writes through the application's JdbcTemplate, on another connection. */
  private record InJava(JdbcTemplate jdbc) implements JavaMigration {
    @Override
    public MigrationVersion getVersion() {
      return MigrationVersion.fromVersion("2");
    }

    @Override
    public String getDescription() {
      return "one more order";
    }

    @Override
    public Integer getChecksum() {
      return null;
    }

    @Override
    public boolean canExecuteInTransaction() {
      return true;
    }

    @Override
    public void migrate(Context context) {
      jdbc.update("INSERT INTO orders VALUES (10)");
    }
  }

  @Test
  void byHandWhileTheApplicationRuns() throws SQLException {
    try (App app = App.on(db).closed().start()) {
      DataSource dataSource = app.bean(DataSource.class);
      Flyway.configure()
          .dataSource(dataSource)
          .locations("classpath:migrations")
          .javaMigrations(new InJava(app.jdbc()))
          .load()
          .migrate();

      assertThat(sumOfOrders()).isEqualTo(15);
      assertThat(app.queue("default_queue").refusals()).isZero();
      assertThat(App.isRefused(dataSource)).isTrue();
    }
  }

  private int sumOfOrders() throws SQLException {
    try (Connection connection = db.connect();
        ResultSet sum = connection.createStatement().executeQuery("SELECT sum(id) FROM orders")) {
      sum.next();
      return sum.getInt(1);
    }
  }
}
