package dev.jdbcgovernor.support;

import static dev.jdbcgovernor.testing.Engine.HSQLDB;

import com.zaxxer.hikari.HikariConfig;
import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Limits;
import dev.jdbcgovernor.internal.admission.LoanReason;
import dev.jdbcgovernor.internal.admission.QueueStatus;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One test's governor in front of a {@link Shop}, and the connections that the test opens. */
public final class Stage implements AutoCloseable {
  public static final String WORK = "work";
  public static final String OTHER = "other";

  /** The timeout is below ten seconds, so that nothing passes by the loan of last resort. */
  public static final String ONE_SLOT = "max_concurrency: 1, queue_timeout_ms: 7000";

  /** Time enough for a waiter to ask the database several times. */
  public static final String ONE_SLOT_BRIEFLY = "max_concurrency: 1, queue_timeout_ms: 150";

  public static final String CLOSED = "max_concurrency: 0, max_queue_size: 0";

  public final Shop shop;
  public final Engine engine;
  public final WayIn way;

  private final List<Actor> actors = new ArrayList<>();
  private final List<Connection> connections = new CopyOnWriteArrayList<>();
  private Governed governed;

  public Stage(Shop shop, WayIn way) {
    this.shop = shop;
    this.engine = shop.engine();
    this.way = way;
  }

  /** Sends {@code items} and calls to {@link #WORK}, and {@code orders} to {@link #OTHER}. */
  public static String rules(String limits) {
    return """
        queues:
          work: {%1$s, classifiers: {
            item_reads: {read_table: items}, item_writes: {write_table: items, priority: 55}, calls: {command_tag: CALL}}}
          other: {%1$s, classifiers: {
            order_reads: {read_table: orders, priority: 70}, order_writes: {write_table: orders, priority: 70}}}
        """
        .formatted(limits);
  }

  /** Sends every statement to {@link #WORK}, bar those that never queue. */
  public String catchAllRules(String limits) throws SQLException {
    shop.reset();
    return "queues: {work: {%s, classifiers: {all: {user_name: %s}}}}"
        .formatted(limits, shop.owner().user());
  }

  public void govern(String limits) throws SQLException {
    governBy(rules(limits), pool -> {});
  }

  public void governBy(String rules, Consumer<HikariConfig> poolTuning) throws SQLException {
    governBy(rules, new Properties(), poolTuning);
  }

  public void governBy(String rules, Properties settings, Consumer<HikariConfig> poolTuning)
      throws SQLException {
    shop.reset();
    governed = way.open(shop.owner(), rules, settings, poolTuning);
  }

  /** A connection through the URL prefix that shares the stage's queues. */
  public Connection connectAs(TestDatabase user, Map<String, String> settings) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", user.user());
    properties.setProperty("password", user.password());
    properties.setProperty("governor.rules", governed.rulesFile().toString());
    properties.putAll(settings);
    Connection connection = DriverManager.getConnection(WayIn.prefixed(user.url()), properties);
    connections.add(connection);
    return connection;
  }

  public void governAsGuest(String limits) throws SQLException {
    shop.reset();
    governed = way.open(shop.guest(), rules(limits));
  }

  public Governed governed() {
    return governed;
  }

  /** A governed connection for the calling thread. */
  public Connection connect() throws SQLException {
    Connection connection = governed.connect();
    connections.add(connection);
    return connection;
  }

  public Actor actor() throws SQLException {
    return enlist(new Actor(governed::connect));
  }

  /** Starts a statement that takes the queue's only slot and runs into a lock. */
  public Pending<Long> startBlocked(String queue, String sql) throws SQLException {
    Pending<Long> holder = connectedActor().start(sql);
    awaitRunning(queue, 1);
    return holder;
  }

  /** An actor whose statements keep their connection while they wait. */
  public Actor connectedActor() throws SQLException {
    Actor actor = actor();
    actor.run(ShopSql.LOOKUP);
    return actor;
  }

  /** A session that the governor does not know. */
  public Actor outsider() throws SQLException {
    return enlist(new Actor(shop.owner()::connect));
  }

  /** Takes a slot of {@link #WORK} with a statement that is at work until {@link #vacate}. */
  public Pending<Long> occupy() throws SQLException {
    shop.barrier().shut();
    int before = status(WORK).running();
    long arrived = engine == HSQLDB ? 0 : shop.barrier().arrivals();
    Pending<Long> holder = actor().start(shop.barrier().statementOn("items"));
    awaitRunning(WORK, before + 1);
    if (engine != HSQLDB) {
      shop.barrier().awaitArrivals(arrived + 1);
    }
    return holder;
  }

  public void vacate(Pending<?> holder) throws SQLException {
    shop.barrier().open();
    holder.get();
  }

  /** The sum of the table's committed values, which start at zero. */
  public long total(String table) throws SQLException {
    return ShopSql.run(shop.admin(), "SELECT sum(n) FROM " + table);
  }

  public QueueStatus status(String queue) throws SQLException {
    return Queues.status(governed.rulesFile(), queue);
  }

  /** Changes the limit of {@link #WORK} without a connection, and leaves the rules as they are. */
  public void setLimit(int maxConcurrency) throws SQLException {
    AdmissionQueue queue = Queues.find(governed.rulesFile(), WORK);
    Limits before = queue.limits();
    queue.setLimits(new Limits(maxConcurrency, before.maxQueueSize(), before.timeoutMs(), false));
  }

  public int running() throws SQLException {
    return status(WORK).running();
  }

  /** The kinds of loan that any queue has made. */
  public Set<LoanReason> loans() throws SQLException {
    return Queues.all(governed.rulesFile()).values().stream()
        .flatMap(status -> status.loans().keySet().stream())
        .collect(Collectors.toSet());
  }

  public void awaitWaiting(String queue, int count) throws SQLException {
    Queues.awaitWaiting(governed.rulesFile(), queue, count);
  }

  public void awaitRunning(String queue, int count) throws SQLException {
    Queues.awaitRunning(governed.rulesFile(), queue, count);
  }

  public void assertIdle() throws SQLException {
    Queues.assertIdle(governed.rulesFile());
  }

  @Override
  public void close() throws SQLException {
    if (governed == null) {
      return;
    }
    shop.barrier().open();
    List<Pending<Boolean>> leaving = actors.stream().map(Actor::leave).toList();
    try {
      for (Connection connection : connections) {
        ShopSql.close(connection);
      }
      for (Pending<Boolean> actor : leaving) {
        actor.get();
      }
    } finally {
      governed.close();
    }
  }

  private Actor enlist(Actor actor) {
    actors.add(actor);
    return actor;
  }
}
