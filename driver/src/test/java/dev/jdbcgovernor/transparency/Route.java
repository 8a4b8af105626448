package dev.jdbcgovernor.transparency;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.ExecutionException;

/** Where one side of a comparison gets its connections. */
final class Route implements AutoCloseable {
  private final WayIn way;
  private final Run.Call<Connection> connector;
  private final AutoCloseable source;
  private final boolean limited;
  private Run.Call<AutoCloseable> scenarioStart = () -> () -> {};
  private Connection prober;

  private Route(WayIn way, Run.Call<Connection> connector, AutoCloseable source, boolean limited) {
    this.way = way;
    this.connector = connector;
    this.source = source;
    this.limited = limited;
  }

  /** What the application had before it took {@code way} in: the driver, or a pool of it. */
  static Route bare(TestDatabase db, WayIn way) {
    if (way == WayIn.PREFIX) {
      return new Route(way, db::connect, () -> {}, false);
    }
    HikariDataSource pool = new HikariDataSource(WayIn.poolConfig(db));
    return new Route(way, pool::getConnection, pool, false);
  }

  static Route governed(TestDatabase db, WayIn way, Rules rules) throws SQLException {
    Governed governed = way.open(db, rules.yaml(), rules.settings(db), pool -> {});
    Route route = new Route(way, governed::connect, governed, rules.isLimited());
    if (rules == Rules.FORCED_WAIT) {
      route.scenarioStart = () -> new ForcedWait(governed);
    }
    return route;
  }

  /** Close the result when the scenario is over. */
  AutoCloseable startScenario() throws Exception {
    return scenarioStart.call();
  }

  boolean pooled() {
    return way == WayIn.WRAPPED_POOL;
  }

  Connection connect() throws Exception {
    return connector.call();
  }

  /** Queries from a new thread, since a thread that holds a slot does not wait for itself. */
  void checkSlotIsFree() throws Exception {
    if (!limited) {
      return;
    }
    if (prober == null) {
      prober = connect();
    }
    try (Statement statement = prober.createStatement()) {
      Run.inBackground(() -> statement.execute("SELECT id FROM one_row")).get();
    } catch (ExecutionException e) {
      throw new IllegalStateException("A slot leaked: " + e.getCause(), e.getCause());
    }
  }

  @Override
  public void close() throws Exception {
    try (source) {
      if (prober != null) {
        prober.close();
      }
    }
  }
}
