package dev.jdbcgovernor.benchmarks.fleet;

import dev.jdbcgovernor.FleetSnapshot;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.benchmarks.Crew;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.testing.RedisServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.h2.jdbcx.JdbcDataSource;

/**
 * A member with its own queues, connections to Redis and threads, in this JVM. Its statement, on H2
 * in memory, takes about a microsecond, which leaves the cost of admission.
 */
final class FleetMember implements AutoCloseable {
  private final GovernedDataSource pool;
  private final List<Connection> connections = new ArrayList<>();

  FleetMember(RedisServer redis, int limit, String scope) throws SQLException {
    JdbcDataSource h2 = new JdbcDataSource();
    h2.setURL("jdbc:h2:mem:fleet");
    pool = GovernedDataSource.builder(h2).rules(Rules.builder().build()).fleet(redis.uri()).build();
    set("scope", scope);
    set("max_concurrency", "" + limit);
  }

  /** The statement, on a connection of its own. */
  Crew.Step newStatement() throws SQLException {
    Connection connection = pool.getConnection();
    connections.add(connection);
    PreparedStatement statement = connection.prepareStatement("SELECT x FROM SYSTEM_RANGE(1, 1)");
    return () -> statement.executeQuery().close();
  }

  /** Fails the run if Redis was ever left out. */
  @Override
  public void close() throws SQLException {
    FleetSnapshot fleet = pool.governor().getFleet();
    for (Connection connection : connections) {
      connection.close();
    }
    pool.close();
    if (fleet.state() != FleetSnapshot.State.JOINED || fleet.fallbacks() > 0) {
      throw new IllegalStateException("A member fell back during the run: " + fleet);
    }
  }

  private void set(String property, String value) throws SQLException {
    pool.governor().setQueueProperty(Rules.DEFAULT_WAREHOUSE, "default_queue", property, value);
  }
}
