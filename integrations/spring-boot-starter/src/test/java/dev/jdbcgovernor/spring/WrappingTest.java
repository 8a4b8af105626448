package dev.jdbcgovernor.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;

class WrappingTest {
  @Test
  void thePoolIsInjectedByItsClassAndGoverned() throws SQLException {
    try (TestDatabase db = Engine.H2.create();
        App app =
            App.on(db)
                .yaml("governor.queues.default_queue: {max_concurrency: 0, max_queue_size: 0}")
                .set("spring.datasource.hikari.maximum-pool-size", 3)
                .start()) {
      HikariDataSource pool = app.bean(HikariDataSource.class);

      assertThat(pool.getMaximumPoolSize()).isEqualTo(3);
      assertThatThrownBy(() -> new JdbcTemplate(pool).execute("CREATE TABLE t (a int)"))
          .isInstanceOf(TransientDataAccessException.class);
      assertThat(app.queue("default_queue").refusals()).isEqualTo(1);
    }
  }
}
