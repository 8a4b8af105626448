package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.support.Operator.stateOf;
import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import java.sql.SQLException;

/** Neither a closed queue nor a block stops a health probe, or what releases a lock. */
class NeverQueuedTest {
  private static final String RULES = "queues: {default_queue: {max_queue_size: 0}}";

  @Staged(on = POSTGRESQL, by = WRAPPED_POOL)
  void onPostgres(Stage stage) throws SQLException {
    Operator operator = Operator.withRules(stage, RULES);
    String unlock = "SELECT pg_advisory_unlock(hashtext('job'))";
    operator.run("SELECT pg_advisory_lock(hashtext('job'))");
    refuseEverything(operator, unlock, "SELECT version(), now()");

    assertThat(stateOf(() -> operator.run(unlock + ", pg_sleep(0)"))).isEqualTo("53400");
    assertThat(stateOf(() -> operator.run(unlock + "; SELECT n FROM items"))).isEqualTo("53400");
    assertThat(operator.column("SELECT version(), now()")).hasSize(1);
    assertThat(operator.column(unlock)).containsExactly("t");
  }

  @Staged(on = MARIADB, by = PREFIX)
  void onMariaDb(Stage stage) throws SQLException {
    Operator operator = Operator.withRules(stage, RULES);
    String release = "SELECT RELEASE_LOCK(CONCAT(DATABASE(), '.job'))";
    operator.run("SELECT GET_LOCK(CONCAT(DATABASE(), '.job'), 5)");
    operator.run("LOCK TABLES items WRITE");
    refuseEverything(operator, release, "UNLOCK TABLES");

    assertThat(stateOf(() -> operator.run(release + " FROM items"))).isEqualTo("53400");
    assertThat(operator.column(release)).containsExactly("1");
    operator.run("UNLOCK TABLES");
    assertThat(stage.total("items")).isZero();
  }

  private static void refuseEverything(Operator operator, String... blocked) throws SQLException {
    for (String sql : blocked) {
      operator.run("GOVERNOR BLOCK '" + operator.digestOf(sql) + "' FOR 30m");
    }
    operator.set("default_queue", "max_concurrency", 0);
  }
}
