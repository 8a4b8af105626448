package dev.jdbcgovernor.ownqueries;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Our connection goes with the pool's last one, although nobody closes the wrapper. */
class EmptiedPoolTest extends Fixture {
  /** This is how long {@code DROP DATABASE} waits for other sessions to end. */
  private static final Duration LIMIT = Duration.ofSeconds(5);

  private HikariDataSource pool;
  private GovernedDataSource dataSource;

  @BeforeEach
  void openOurs() throws SQLException {
    create(Engine.POSTGRESQL);
    pool = fullPool(db.url(), 1);
    dataSource = govern(pool, RULES);
    use("SELECT * FROM notes a JOIN notes b USING (id)");
  }

  @Test
  void aClosedPool() throws SQLException {
    pool.close();

    Poll.within(LIMIT, "no session", () -> sessions("pid"), List::isEmpty);
  }

  @Test
  void anEmptiedPoolThatIsUsedAgainLater() throws SQLException {
    pool.getHikariConfigMXBean().setMinimumIdle(0);
    pool.getHikariPoolMXBean().softEvictConnections();
    Poll.within(LIMIT, "no session", () -> sessions("pid"), List::isEmpty);

    // The background work would have polled the server's counters within this time.
    long until = System.nanoTime() + Duration.ofMillis(2600).toNanos();
    while (System.nanoTime() < until) {
      assertThat(sessions("pid")).isEmpty();
      asAdmin("SELECT pg_sleep(0.1)");
    }

    use("SELECT * FROM notes a JOIN notes b USING (id) WHERE id > 0");
  }

  private void use(String sql) throws SQLException {
    try (Connection connection = dataSource.getConnection()) {
      Sql.run(connection, sql);
    }
    Poll.until("ours beside the pool's", () -> sessions("pid"), all -> all.size() >= 2);
  }
}
