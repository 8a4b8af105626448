package dev.jdbcgovernor.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Bean;

class OffloadTest {
  static class Replica {
    @Bean(defaultCandidate = false)
    @ConfigurationProperties("replica")
    HikariDataSource replica() {
      return new HikariDataSource();
    }
  }

  @Test
  void theEndpointCanBeABean() throws SQLException {
    try (TestDatabase db = Engine.POSTGRESQL.create()) {
      // The same server, told apart by a setting that the governor does not compare.
      db.execute("CREATE VIEW orders AS SELECT current_setting('work_mem') AS place");
      try (App app =
          App.on(db)
              .with(Replica.class)
              .set("replica.jdbc-url", db.urlWith(db.url(), "options", "-c%20work_mem=77MB"))
              .set("replica.username", db.user())
              .set("replica.password", db.password())
              .yaml(
                  """
                  governor:
                    serverless-datasource: replica
                    queues.reports: {computing_resource: serverless, classifiers.c.read_table: orders}
                  """)
              .start()) {
        assertThat(app.jdbc().queryForObject("SELECT place FROM orders", String.class))
            .isEqualTo("77MB");
        assertThat(app.context().getBean("replica", HikariDataSource.class).isRunning()).isFalse();
      }
    }
  }
}
