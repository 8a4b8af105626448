package dev.jdbcgovernor.queueing;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Matrix;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.TcpProxy;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * A connection goes silent in the middle of a statement. Each case takes seconds, so all run at
 * once.
 */
class SilentNetworkTest {
  private interface Scenario {
    void play(Fixture fixture) throws Exception;
  }

  private record Fixture(
      TestDatabase db, GovernedDataSource pool, Pending<List<String>> stuck, String sessionId) {
    void assertSlotIsFree() throws SQLException {
      try (Connection connection = pool.getConnection()) {
        assertThat(Sql.column(connection, "SELECT count(*) FROM t")).containsExactly("1");
      }
    }
  }

  @TestFactory
  Stream<DynamicTest> theSlotComesFree() {
    Map<String, Pending<Boolean>> started = new TreeMap<>();
    for (Engine engine : Matrix.engines(Engine.POSTGRESQL, Engine.MARIADB)) {
      started.put(
          engine + ": by the execution timeout",
          start(
              engine,
              ", execution_timeout_ms: 1500",
              fixture -> {
                assertThat(fixture.stuck().failure().getSQLState()).startsWith("08");
                fixture.assertSlotIsFree();
              }));
      started.put(
          engine + ": by an operator",
          start(
              engine,
              "",
              fixture -> {
                Governor governor = fixture.pool().governor();
                governor.cancel(governor.getActivity().get(0).queryId());
                assertThat(fixture.stuck().failure().getSQLState()).startsWith("08");
                fixture.assertSlotIsFree();
              }));
      started.put(
          engine + ": because the server has ended the session",
          start(
              engine,
              "",
              fixture -> {
                try (Connection admin = fixture.db().connectAsAdmin()) {
                  String kill = engine.isPostgres() ? "SELECT pg_terminate_backend(%s)" : "KILL %s";
                  Sql.run(admin, kill.formatted(fixture.sessionId()));
                }
                fixture.assertSlotIsFree();
                assertThat(fixture.stuck().isDone()).isFalse();
              }));
    }
    return started.entrySet().stream()
        .map(entry -> DynamicTest.dynamicTest(entry.getKey(), () -> entry.getValue().get()));
  }

  private static Pending<Boolean> start(Engine engine, String timeout, Scenario scenario) {
    return Pending.onNewThread(
        () -> {
          try (TestDatabase db = engine.create();
              TcpProxy network = new TcpProxy(db.url());
              GovernedDataSource pool = wrap(db, network, timeout)) {
            db.execute("CREATE TABLE t (a int)", "INSERT INTO t VALUES (1)");
            Connection connection = pool.getConnection();
            // The pool's only connection so far is the first link.
            List<TcpProxy.Link> links = network.links();
            String id =
                Sql.column(
                        connection,
                        engine.isPostgres() ? "SELECT pg_backend_pid()" : "SELECT CONNECTION_ID()")
                    .get(0);
            links.forEach(TcpProxy.Link::stall);
            Pending<List<String>> stuck =
                Pending.onNewThread(() -> Sql.column(connection, "SELECT a FROM t"));
            Poll.until(
                "the statement to take the slot",
                pool.governor()::getQueues,
                queues -> queues.stream().anyMatch(queue -> queue.executing() == 1));
            try {
              scenario.play(new Fixture(db, pool, stuck, id));
            } finally {
              links.forEach(TcpProxy.Link::cut);
            }
            return true;
          }
        });
  }

  private static GovernedDataSource wrap(TestDatabase db, TcpProxy network, String timeout) {
    HikariConfig config = WayIn.poolConfig(db);
    config.setJdbcUrl(network.url());
    config.setMinimumIdle(0);
    String rules = "queues: {default_queue: {max_concurrency: 1, queue_timeout_ms: 20000%s}}";
    return GovernedDataSource.builder(new HikariDataSource(config))
        .rules(WayIn.writeRules(rules.formatted(timeout)))
        .build();
  }
}
