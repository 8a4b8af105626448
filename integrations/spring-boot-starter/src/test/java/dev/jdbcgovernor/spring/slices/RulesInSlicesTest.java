package dev.jdbcgovernor.spring.slices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.Governor;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.boot.jdbc.test.autoconfigure.JdbcTest;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.TestPropertySource;

/** Boot 4's test slices, whose annotations Boot 3 has in other packages. */
class RulesInSlicesTest {
  @SpringBootConfiguration
  @AutoConfigurationPackage
  static class Main {}

  @TestPropertySource(
      properties = {
        "logging.level.root=warn",
        "excluded.jpa=",
        "governor.queues.forbidden.max-concurrency=0",
        "governor.queues.forbidden.max-queue-size=0",
        "governor.queues.forbidden.classifiers.no-where.has-where=false",
        "governor.queues.exports.slot-per=connection",
        "governor.queues.exports.max-concurrency=2",
        "governor.queues.exports.classifiers.by-route.tag=route=/exports/*"
      })
  abstract static class Slice {
    @Autowired JdbcTemplate jdbc;

    @Test
    void aDeleteWithoutWhereIsRefused() {
      jdbc.execute("CREATE TABLE IF NOT EXISTS orders (id int)");

      assertThatThrownBy(() -> jdbc.update("DELETE FROM orders"))
          .isInstanceOf(TransientDataAccessException.class)
          .hasMessageContaining("Queue \"forbidden\"");
      assertThat(jdbc.update("DELETE FROM orders WHERE id = 7")).isZero();
    }

    @Test
    void exportsGoToTheirQueue() {
      try (Governor.Scope route = Governor.tag("route", "/exports/{id}")) {
        assertThat(jdbc.queryForMap("GOVERNOR EXPLAIN SELECT * FROM orders"))
            .containsEntry("query_queue", "exports");
      }
    }
  }

  @Nested
  @JdbcTest
  class Jdbc extends Slice {}

  @Nested
  @DataJpaTest
  class DataJpa extends Slice {}
}
