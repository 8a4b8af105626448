package dev.jdbcgovernor.gate;

import static dev.jdbcgovernor.gate.BusyPool.LOOKUP;
import static dev.jdbcgovernor.gate.BusyPool.REPORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.CallerSnapshot;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.LoadSnapshot;
import dev.jdbcgovernor.PoolSnapshot;
import dev.jdbcgovernor.RequestThreads;
import dev.jdbcgovernor.RulesChangeSnapshot;
import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.internal.jdbc.GovernedConnection;
import dev.jdbcgovernor.support.CapturedLog;
import dev.jdbcgovernor.support.CapturedSpans;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Queues;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.TestDatabase;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WrappedPoolGateTest {
  private static final String NO_RULES = "queues: {}";
  private static TestDatabase db;

  private Path rules;

  @BeforeAll
  static void createTables() throws SQLException {
    db = Engine.POSTGRESQL.create();
    db.execute("CREATE TABLE customers AS SELECT 1 AS id", "CREATE TABLE orders (id int)");
  }

  @AfterAll
  static void dropTables() throws SQLException {
    if (db != null) {
      db.close();
    }
  }

  @Test
  void lookupsGetThroughIdleTransactionsAndTheViewsShowWhoHoldsThePool() throws Exception {
    try (CapturedLog log = new CapturedLog();
        BusyPool pool = open(NO_RULES, 60_000)) {
      pool.startLookups("/lookup");
      List<Pending<Boolean>> flood = pool.hold("/report", 8);
      pool.await("/report", 4, 4);

      assertThat(pool.run("/lookup", LOOKUP)).isEqualTo(1);
      Poll.holds(
          () ->
              assertThat(pool.governor.getConnections())
                  .filteredOn(row -> row.caller().equals("/report"))
                  .extracting(row -> row.state() + ": " + row.query())
                  .containsOnly(
                      "idle in transaction: SELECT count(*) FROM orders WHERE id > ?",
                      "waiting: null")
                  .hasSize(8));
      Poll.holds(() -> assertThat(pool.caller("/report").heavy()).isTrue());
      Poll.holds(
          () ->
              assertThat(log.lines())
                  .anyMatch(line -> line.contains("holds caller \"/report\" back")));
      try (Governor.Scope tag = Governor.tag("route", "/lookup");
          Connection connection = pool.source.getConnection()) {
        assertThat(
                Sql.column(
                    connection,
                    "SELECT holding || '/' || waiting FROM governor.callers WHERE caller = '/report'"))
            .containsExactly("4/4");
        assertThat(
                Sql.column(
                    connection,
                    "SELECT count(*) FROM governor.connections WHERE state = 'idle in transaction'"))
            .containsExactly("4");
      }

      pool.letGo();
      for (Pending<Boolean> report : flood) {
        assertThat(report.get()).isTrue();
      }
      assertThat(pool.caller("/report").borrows()).isEqualTo(8);
      assertThat(pool.caller("/report").statementsPerBorrow()).isEqualTo(1);
    }
  }

  @Test
  void aJobThatIsAloneGetsTheWholePoolAndThenThePoolsOwnTimeout() throws Exception {
    try (CapturedSpans spans = new CapturedSpans();
        BusyPool pool = open(NO_RULES, 1000)) {
      fill(pool);

      Throwable failure = catchThrowable(() -> spans.inRequest(pool.source::getConnection));

      assertThat(failure)
          .isExactlyInstanceOf(SQLTransientConnectionException.class)
          .hasMessageContaining("request timed out after 1000ms (total=6, active=6");
      assertThat(Governor.isRefusal(failure)).isTrue();
      assertThat(spans.all())
          .extracting(SpanData::getName)
          .containsExactly("governor pool wait", "governor refusal");
      assertThat(pool.governor.getPools().get(0).timeouts()).isOne();
    }
  }

  @Test
  void anExhaustedPoolIsAnIncidentThatIsSummedUpAtTheLatestWhenThePoolCloses() throws Exception {
    try (CapturedLog log = new CapturedLog()) {
      try (BusyPool pool = open(NO_RULES, 120_000)) {
        pool.hold("report", 6);
        pool.await("report", 6, 0);
        pool.start(() -> pool.run("/lookup", LOOKUP));
        pool.governor.execute("GOVERNOR SET pool.reserve = 0");

        Poll.holds(
            () ->
                assertThat(pool.governor.getIncidents())
                    .anyMatch(each -> each.ongoing() && each.callers().contains("/lookup")));
        pool.await("/lookup", 0, 1);
        assertThat(pool.governor.timeline())
            .flatExtracting(LoadSnapshot::loads)
            .anyMatch(load -> load.limit() == 6 && load.running() == 6 && load.waiting() == 1);
        assertThat(pool.governor.getRulesChanges())
            .extracting(RulesChangeSnapshot::summary)
            .endsWith("changed pool (reserve from auto to 0)");
        assertThat(log.lines()).noneMatch(line -> line.contains("were refused: \"/lookup"));
      }

      assertThat(log.lines())
          .filteredOn(line -> line.startsWith("Incident from") && line.contains("\"/lookup\""))
          .singleElement()
          .asString()
          .contains("held by \"report\" (up to 6, ");
    }
  }

  @Test
  void aRouteThatIsStuckFromTheStartLeavesRoomForTheFirstQuickRequest() throws Exception {
    try (BusyPool pool = open(NO_RULES, 120_000)) {
      pool.hold("/report", 8);
      pool.await("/report", 4, 4);

      assertThat(pool.run("/lookup", LOOKUP)).isEqualTo(1);
    }
  }

  @Test
  void aWaiterThatIsHeldBackFailsAsHikariWould() throws Exception {
    try (BusyPool pool = open(NO_RULES, 1000)) {
      assertThat(failureOfAFlood(pool))
          .isExactlyInstanceOf(SQLTransientConnectionException.class)
          .hasMessageContaining("Connection is not available, request timed out after 1000ms");
    }
  }

  @Test
  void anOperatorCancelsAWaiter() throws Exception {
    try (BusyPool pool = open(NO_RULES, 60_000)) {
      pool.startLookups("/lookup");
      pool.hold("/report", 4);
      pool.await("/report", 4, 0);
      Pending<Boolean> waiter = pool.hold("/report", 1).get(0);
      pool.await("/report", 4, 1);

      for (var row : pool.governor.getConnections()) {
        if (row.caller().equals("/report") && row.state().equals("waiting")) {
          pool.governor.cancel(row.id());
        }
      }

      assertThat(waiter.failure().getSQLState()).isEqualTo("57014");
    }
  }

  @Test
  void aSecondConnectionOfOneThreadPassesThoseWhoWait() throws Exception {
    try (BusyPool pool = open(NO_RULES, 60_000);
        Governor.Scope tag = Governor.tag("route", "/report");
        Connection outer = pool.source.getConnection()) {
      pool.startLookups("/lookup");
      pool.hold("/report", 6);
      pool.await("/report", 4, 3);

      try (Connection inner = pool.source.getConnection()) {
        pool.await("/report", 5, 3);
      }
    }
  }

  @Test
  void threadsThatNeedEveryConnectionAtOnceGetThem() throws Exception {
    try (BusyPool pool = open(NO_RULES, 5000)) {
      pool.startLookups("/lookup");
      CyclicBarrier everyone = new CyclicBarrier(6);
      Callable<Integer> part =
          () -> {
            try (Governor.Scope tag = Governor.tag("job", "copy");
                Connection connection = pool.source.getConnection()) {
              return everyone.await();
            }
          };
      List<Integer> arrivals = new ArrayList<>();

      for (Pending<Integer> thread : Stream.generate(() -> pool.start(part)).limit(6).toList()) {
        arrivals.add(thread.get());
      }

      assertThat(arrivals).containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5);
    }
  }

  @Test
  void oneRouteIsToldApartByItsFirstStatement() throws Exception {
    try (BusyPool pool = open(NO_RULES, 60_000)) {
      pool.startLookups("/graphql");
      List<Pending<Boolean>> flood = pool.hold("/graphql", 8);
      Poll.until(
          "four reports that wait",
          () -> pool.caller("/graphql"),
          row -> row.waiting() == 4 && row.holding() == 4);

      assertThat(pool.run("/graphql", LOOKUP)).isEqualTo(1);

      pool.letGo();
      for (Pending<Boolean> report : flood) {
        assertThat(report.get()).isTrue();
      }
    }
  }

  @Test
  void turningTheGateOffLetsItsWaitersIn() throws Exception {
    try (BusyPool pool = open(NO_RULES, 60_000)) {
      pool.startLookups("/lookup");
      pool.hold("/report", 5);
      pool.await("/report", 4, 1);

      Files.writeString(rules, "pool: {reserve: 0}");

      pool.await("/report", 5, 0);
      assertThat(pool.governor.getPools())
          .singleElement()
          .extracting(PoolSnapshot::reserve)
          .isEqualTo(0);
    }
  }

  @Test
  void connectionsThatWereClosedBelowTheWrapperAreNotCounted() throws Exception {
    try (BusyPool pool = open(NO_RULES, 60_000)) {
      for (int i = 0; i < 6; i++) {
        pool.source.getConnection().unwrap(GovernedConnection.class).pooledConnection().close();
      }

      assertThat(pool.run("/lookup", LOOKUP)).isEqualTo(1);
    }
  }

  @Test
  void reportsThatSetATenantFirstWaitAtTheGateForLongerThanThePoolsTimeout() throws Exception {
    String paused =
        "queues: {reports: {max_concurrency: 0, classifiers: {c: {read_table: orders}}}}";
    try (BusyPool pool = open(paused, 2000)) {
      Callable<Long> report =
          () -> {
            try (Governor.Scope tag = Governor.tag("route", "/report");
                Connection connection = pool.source.getConnection()) {
              Sql.run(connection, "SET app.tenant = '7'");
              return ShopSql.run(connection, REPORT);
            }
          };
      pool.startLookups("/lookup");
      List<Pending<Long>> reports = new ArrayList<>();
      Stream.generate(() -> pool.start(report)).limit(4).forEach(reports::add);
      Queues.awaitWaiting(rules, "reports", 4);
      Stream.generate(() -> pool.start(report)).limit(8).forEach(reports::add);

      Poll.until(
          "a wait past the pool's timeout",
          pool.governor::getConnections,
          rows -> rows.stream().filter(row -> row.waitedMs() > 2200).count() == 8);
      pool.governor.setQueueProperty("init_warehouse", "reports", "max_concurrency", "2");

      for (Pending<Long> each : reports) {
        assertThat(each.get()).isZero();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        NO_RULES,
        "queues: {reports: {max_concurrency: 0, classifiers: {c: {read_table: orders}}}}"
      })
  void waitersLeaveTheLastRequestThreadFree(String yaml) throws Exception {
    try (BusyPool pool = open(yaml, 60_000)) {
      pool.startLookups("/lookup");
      RequestThreads threads = new RequestThreads(() -> 8);
      IntStream.range(0, 3).forEach(i -> threads.enter().close());
      Callable<Boolean> request =
          () -> {
            try (Governor.Scope served = threads.enter()) {
              return pool.holdOnThisThread("/report");
            }
          };
      List<Pending<Boolean>> requests =
          Stream.generate(() -> pool.start(request)).limit(8).toList();

      SQLException refusal =
          Poll.until(
                  "a refusal",
                  () -> requests.stream().filter(Pending::isDone).toList(),
                  ended -> !ended.isEmpty())
              .get(0)
              .failure();

      assertThat(refusal.getSQLState()).isEqualTo("53400");
      assertThat(refusal.getMessage()).contains("request threads");
      assertThat(Governor.isRefusal(new IllegalStateException(refusal))).isTrue();
      assertThat(requests).filteredOn(Pending::isDone).hasSize(1);
      Files.writeString(rules, NO_RULES + "\n");
    }
  }

  @Test
  void statementsAndBorrowsNameTheApplicationsMethodsAndThread() throws Exception {
    try (BusyPool pool = open(NO_RULES, 60_000)) {
      failInOwnMethod(pool.source);

      String methods =
          "WrappedPoolGateTest.failInOwnMethod < WrappedPoolGateTest.statementsAndBorrowsName";
      assertThat(pool.governor.getCallers())
          .singleElement()
          .extracting(CallerSnapshot::caller)
          .asString()
          .startsWith(methods);
      StatementSnapshot logged = pool.governor.getQueryLog().get(0);
      assertThat(logged.caller()).startsWith(methods);
      assertThat(logged.threadName()).isEqualTo(Thread.currentThread().getName());
    }
  }

  private static void fill(BusyPool pool) throws SQLException {
    pool.hold("job", 6);
    Poll.until(
        "six old borrows",
        pool.governor::getConnections,
        rows -> rows.stream().filter(row -> row.query() != null && row.heldMs() > 50).count() == 6);
  }

  private static void failInOwnMethod(GovernedDataSource source) throws SQLException {
    try (Connection connection = source.getConnection()) {
      assertThatThrownBy(() -> Sql.run(connection, "SELECT 1 / 0 FROM customers"))
          .isInstanceOf(SQLException.class);
    }
  }

  /** Five holders leave one connection, which the overdue waiters of a flood do not get. */
  private static Throwable failureOfAFlood(BusyPool pool) throws SQLException {
    pool.hold("/report", 5);
    pool.await("/report", 5, 0);
    pool.startLookups("/lookup");
    List<SQLException> failures = pool.hold("/report", 4).stream().map(Pending::failure).toList();
    // One that times out while a stalled lookup has the last connection gets the pool's own
    // failure.
    assertThat(failures).allMatch(Governor::isRefusal);
    return failures.stream()
        .filter(each -> each.getMessage().contains("pool gate"))
        .findAny()
        .orElseThrow();
  }

  private BusyPool open(String yaml, long timeoutMs) throws SQLException {
    HikariConfig config = WayIn.poolConfig(db);
    config.setMaximumPoolSize(6);
    config.setMinimumIdle(6);
    config.setConnectionTimeout(timeoutMs);
    HikariDataSource hikari = new HikariDataSource(config);
    Poll.until(
        "a full pool", () -> hikari.getHikariPoolMXBean().getIdleConnections(), idle -> idle == 6);
    rules = WayIn.writeRules(yaml);
    return new BusyPool(GovernedDataSource.builder(hikari).rules(rules).build());
  }
}
