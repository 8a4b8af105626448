package dev.jdbcgovernor.queueing;

import static dev.jdbcgovernor.testing.Engine.HSQLDB;

import com.zaxxer.hikari.HikariConfig;
import dev.jdbcgovernor.internal.queue.Loan;
import dev.jdbcgovernor.internal.queue.QueueStatus;
import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.Queues;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One test's governor in front of a {@link Shop}, and the connections that the test opens. */
final class Stage implements AutoCloseable {
  static final String WORK = "work";
  static final String OTHER = "other";

  /** The timeout is below ten seconds, so that nothing passes by the loan of last resort. */
  static final String ONE_SLOT = "max_concurrency: 1, queue_timeout_ms: 7000";

  /** Time enough for a waiter to ask the database several times. */
  static final String ONE_SLOT_BRIEFLY = "max_concurrency: 1, queue_timeout_ms: 150";

  static final String CLOSED = "max_concurrency: 0, max_queue_size: 0";

  final Shop shop;
  final Engine engine;
  final WayIn way;

  private final List<Actor> actors = new ArrayList<>();
  private final List<Connection> connections = new CopyOnWriteArrayList<>();
  private Governed governed;

  Stage(Shop shop, WayIn way) {
    this.shop = shop;
    this.engine = shop.engine();
    this.way = way;
  }

  /** Sends {@code items} and calls to {@link #WORK}, and {@code orders} to {@link #OTHER}. */
  static String rules(String limits) {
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
  String catchAllRules(String limits) throws SQLException {
    shop.reset();
    return "queues: {work: {%s, classifiers: {all: {user_name: %s}}}}"
        .formatted(limits, shop.owner().user());
  }

  void govern(String limits) throws SQLException {
    governBy(rules(limits), pool -> {});
  }

  void governBy(String rules, Consumer<HikariConfig> poolTuning) throws SQLException {
    shop.reset();
    governed = way.open(shop.owner(), rules, new Properties(), poolTuning);
  }

  void governAsGuest(String limits) throws SQLException {
    shop.reset();
    governed = way.open(shop.guest(), rules(limits));
  }

  Governed governed() {
    return governed;
  }

  /** A governed connection for the calling thread. */
  Connection connect() throws SQLException {
    Connection connection = governed.connect();
    connections.add(connection);
    return connection;
  }

  Actor actor() throws SQLException {
    return enlist(new Actor(governed::connect));
  }

  /**
   * Starts a statement that takes the queue's only slot and runs into a lock. It has its connection
   * beforehand, or it might give the slot away while the pool opens one.
   */
  Pending<Long> startBlocked(String queue, String sql) throws SQLException {
    Pending<Long> holder = connectedActor().start(sql);
    awaitRunning(queue, 1);
    return holder;
  }

  Actor connectedActor() throws SQLException {
    Actor actor = actor();
    actor.run(ShopSql.LOOKUP);
    return actor;
  }

  /** A session that the governor does not know. */
  Actor outsider() throws SQLException {
    return enlist(new Actor(shop.owner()::connect));
  }

  /** Takes a slot of {@link #WORK} with a statement that is at work until {@link #vacate}. */
  Pending<Long> occupy() throws SQLException {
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

  void vacate(Pending<?> holder) throws SQLException {
    shop.barrier().open();
    holder.get();
  }

  /** The sum of the table's committed values, which start at zero. */
  long total(String table) throws SQLException {
    return ShopSql.run(shop.admin(), "SELECT sum(n) FROM " + table);
  }

  QueueStatus status(String queue) throws SQLException {
    return Queues.status(governed.rulesFile(), queue);
  }

  int running() throws SQLException {
    return status(WORK).running();
  }

  /** The kinds of loan that any queue has made. */
  Set<Loan> loans() throws SQLException {
    return Queues.all(governed.rulesFile()).values().stream()
        .flatMap(status -> status.loans().keySet().stream())
        .collect(Collectors.toSet());
  }

  void awaitWaiting(String queue, int count) throws SQLException {
    Queues.awaitWaiting(governed.rulesFile(), queue, count);
  }

  void awaitRunning(String queue, int count) throws SQLException {
    Queues.awaitRunning(governed.rulesFile(), queue, count);
  }

  void assertIdle() throws SQLException {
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
