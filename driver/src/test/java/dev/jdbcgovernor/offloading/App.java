package dev.jdbcgovernor.offloading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.internal.offload.OffloadPools;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.support.Queues;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.jdbc.PgConnection;

/** An application with a second endpoint. Closing it checks that it left no slot in use. */
final class App implements AutoCloseable {
  enum Way {
    PREFIX,
    PREFIX_UNDER_POOL,
    WRAPPED_POOL,
    /** A wrapped pool whose second endpoint is a DataSource. */
    BUILDER
  }

  private static final String RULES =
      """
      queues:
        reports:
          computing_resource: serverless
          %s
          classifiers:
            reads: {read_table: orders}
            writes: {write_table: notes}
        pressing:
          computing_resource: serverless
          query_priority_when_using_serverless_computing: 5
          classifiers:
            urgent_reads: {read_table: urgent}
      """;

  static final class Builder {
    private final Way way;
    private final TestDatabase database;
    private String endpoint;
    private final List<String> limits = new ArrayList<>();
    private int endpointPoolSize = 10;
    private boolean writable;
    private Consumer<HikariConfig> tuning = config -> {};

    Builder(Way way, TestDatabase database, String endpoint) {
      this.way = way;
      this.database = database;
      this.endpoint = endpoint;
    }

    /** Further properties of the queue "reports". */
    Builder queue(String... properties) {
      limits.addAll(List.of(properties));
      return this;
    }

    /** Nothing of that queue can run locally. */
    Builder closedQueue() {
      return queue("max_concurrency: 0", "max_queue_size: 0");
    }

    Builder endpointPoolSize(int count) {
      endpointPoolSize = count;
      return this;
    }

    Builder endpoint(String url) {
      endpoint = url;
      return this;
    }

    Builder writable() {
      writable = true;
      return this;
    }

    Builder pool(Consumer<HikariConfig> change) {
      tuning = change;
      return this;
    }

    App start() throws SQLException {
      return new App(this);
    }
  }

  final Governor governor;
  private final Path rules;
  private final SqlSupplier<Connection> connector;
  private final AutoCloseable source;
  private final HikariDataSource pool;
  private final List<Connection> opened = new ArrayList<>();

  private App(Builder given) throws SQLException {
    rules = WayIn.writeRules(RULES.formatted(String.join("\n    ", given.limits)));
    Properties settings = new Properties();
    settings.setProperty("governor.rules", rules.toString());
    settings.setProperty("governor.serverless_url", given.endpoint);
    settings.setProperty("governor.serverless_pool_size", Integer.toString(given.endpointPoolSize));
    settings.setProperty("governor.serverless_writable", Boolean.toString(given.writable));
    String prefixed = WayIn.prefixed(given.database.url());
    HikariConfig config = WayIn.poolConfig(given.database);
    given.tuning.accept(config);
    if (given.way == Way.PREFIX_UNDER_POOL) {
      config.setJdbcUrl(prefixed);
      config.setDataSourceProperties(settings);
    }
    pool = given.way == Way.PREFIX ? null : new HikariDataSource(config);
    if (given.way == Way.PREFIX) {
      settings.setProperty("user", given.database.user());
      settings.setProperty("password", given.database.password());
      connector = () -> DriverManager.getConnection(prefixed, settings);
      // The queues last only while some connection uses them.
      source = connector.get();
    } else if (given.way == Way.PREFIX_UNDER_POOL) {
      connector = pool::getConnection;
      source = pool;
    } else {
      GovernedDataSource wrapped =
          given.way == Way.BUILDER ? built(given) : GovernedDataSource.wrap(pool, settings);
      connector = wrapped::getConnection;
      source = wrapped;
    }
    try (Connection connection = connector.get()) {
      governor = Governor.of(connection);
    }
  }

  private GovernedDataSource built(Builder given) {
    PGSimpleDataSource endpoint = new PGSimpleDataSource();
    endpoint.setUrl(given.endpoint);
    endpoint.setUser(given.database.user());
    endpoint.setPassword(given.database.password());
    return GovernedDataSource.builder(pool)
        .rules(rules)
        .serverless(endpoint)
        .serverlessPoolSize(given.endpointPoolSize)
        .serverlessWritable(given.writable)
        .build();
  }

  /** It is closed with the application, if not before. */
  synchronized Connection connect() throws SQLException {
    Connection connection = connector.get();
    opened.add(connection);
    return connection;
  }

  /** Keeps a pool from lending this session again. */
  void discard(Connection connection) throws SQLException {
    connection.unwrap(PgConnection.class).close();
    assertThat(catchThrowable(() -> Sql.run(connection, "SELECT 1"))).isNotNull();
  }

  /** HikariCP does not notice an abort, and would lend the dead connection again. */
  void evictConnections() {
    if (pool != null) {
      pool.getHikariPoolMXBean().softEvictConnections();
    }
  }

  int borrowed() {
    return pool.getHikariPoolMXBean().getActiveConnections();
  }

  /** Why the last statement of a serverless queue that stayed did so. */
  String whyLocal() {
    return governor.getQueryLog().stream()
        .filter(entry -> entry.whyLocal() != null)
        .max(Comparator.comparingLong(StatementSnapshot::queryId))
        .orElseThrow()
        .whyLocal();
  }

  List<StatementSnapshot> await(int count, String status) throws SQLException {
    return Poll.until(
        count + " in " + status,
        () -> governor.getActivity().stream().filter(run -> run.status().equals(status)).toList(),
        found -> found.size() == count);
  }

  void setResource(String resource) throws SQLException {
    governor.setQueueProperty("init_warehouse", "reports", "computing_resource", resource);
  }

  /** Runs a query on a new connection and thread. */
  Future<String> ask(String query) throws SQLException {
    Connection connection = connect();
    return inBackground(() -> value(connection, query));
  }

  static <T> Future<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  static String value(Connection connection, String query) throws SQLException {
    return Sql.column(connection, query).get(0);
  }

  static String value(PreparedStatement statement) throws SQLException {
    try (ResultSet rows = statement.executeQuery()) {
      assertThat(rows.next()).isTrue();
      return rows.getString(1);
    }
  }

  /** The SQLState with which it fails. */
  static String stateOf(Callable<?> work) {
    Throwable thrown = catchThrowable(work::call);
    Throwable failure = thrown instanceof ExecutionException ? thrown.getCause() : thrown;
    assertThat(failure).isInstanceOf(SQLException.class);
    return ((SQLException) failure).getSQLState();
  }

  static Connection beginReadOnly(Connection connection) throws SQLException {
    connection.setReadOnly(true);
    connection.setAutoCommit(false);
    return connection;
  }

  static int endpointConnectionsInUse() {
    return OffloadPools.queues().stream().mapToInt(queue -> queue.status().running()).sum();
  }

  static void awaitEndpointIdle() throws SQLException {
    Poll.until(
        "no connection to the endpoint in use", App::endpointConnectionsInUse, count -> count == 0);
  }

  @Override
  public void close() throws Exception {
    try (source) {
      for (Connection connection : opened) {
        connection.close();
      }
      awaitEndpointIdle();
      Queues.assertIdle(rules);
    }
  }
}
