package dev.jdbcgovernor.offloading;

import static dev.jdbcgovernor.offloading.App.beginReadOnly;
import static dev.jdbcgovernor.offloading.App.stateOf;
import static dev.jdbcgovernor.offloading.App.value;
import static dev.jdbcgovernor.offloading.Replicated.GATED;
import static dev.jdbcgovernor.offloading.Replicated.PRIMARY;
import static dev.jdbcgovernor.offloading.Replicated.REPLICA;
import static dev.jdbcgovernor.offloading.Replicated.WHERE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.testing.Poll;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Waiting for the endpoint's connections, and every way of ending a wait or a run there. */
class WaitingTest {
  @RegisterExtension static final Replicated DB = new Replicated();

  @BothWaysIn
  void waitersGoByPriorityThenByArrival(App.Way way) throws Exception {
    try (App app = DB.app(way).closedQueue().endpointPoolSize(1).start();
        Replicated.Gate gate = DB.closeReplicaGate()) {
      Future<String> holder = app.ask(GATED);
      gate.awaitArrivals(1);
      List<Future<String>> waiters = new ArrayList<>();
      for (String table : List.of("orders", "urgent", "orders", "urgent")) {
        waiters.add(app.ask("SELECT extract(epoch FROM clock_timestamp()) FROM " + table));
        app.await(waiters.size(), "QUEUE");
      }
      gate.open();

      assertThat(holder.get()).isEqualTo(REPLICA);
      Map<Double, Integer> byTime = new TreeMap<>();
      for (int i = 0; i < waiters.size(); i++) {
        byTime.put(Double.valueOf(waiters.get(i).get()), i);
      }
      assertThat(byTime.values()).containsExactly(1, 3, 0, 2);
    }
  }

  @Test
  void waitingForThePoolAfterTheEndpointHasFailedIsNoExecutionTime() throws Exception {
    try (App app =
            DB.app(App.Way.WRAPPED_POOL).pool(config -> config.setMaximumPoolSize(1)).start();
        Replicated.Gate gate = DB.closeReplicaGate()) {
      Future<String> report = App.inBackground(() -> App.value(app.connect(), GATED));
      String pid = gate.awaitArrivals(1).get(0);
      app.connect();
      Sql.run(gate.connection(), "SELECT pg_terminate_backend(" + pid + ")");
      app.await(1, "QUEUE");

      report.cancel(true);

      assertThat(
              Poll.until(
                  "the failure",
                  app.governor::getDigests,
                  all -> !all.isEmpty() && all.get(0).failures() > 0))
          .singleElement()
          .matches(digest -> digest.failures() == 1 && digest.totalTimeMs() == 0);
    }
  }

  private enum Ending {
    CANCEL,
    OPERATOR,
    CLOSE_STATEMENT,
    CLOSE_CONNECTION,
    ABORT;

    void apply(App app, Connection connection, Statement statement, long queryId)
        throws SQLException {
      switch (this) {
        case CANCEL -> statement.cancel();
        case OPERATOR -> app.governor.cancel(queryId);
        case CLOSE_STATEMENT -> statement.close();
        case CLOSE_CONNECTION -> connection.close();
        case ABORT -> {
          connection.abort(Runnable::run);
          app.evictConnections();
        }
      }
    }
  }

  @BothWaysIn
  void aWaitCanBeEnded(App.Way way) throws Exception {
    try (App app = DB.app(way).endpointPoolSize(1).start();
        Replicated.Gate gate = DB.closeReplicaGate()) {
      Future<String> holder = app.ask(GATED);
      gate.awaitArrivals(1);
      for (Ending ending : Ending.values()) {
        Connection connection = app.connect();
        Statement statement = connection.createStatement();
        Future<Boolean> waiter = App.inBackground(() -> statement.execute(WHERE));
        ending.apply(app, connection, statement, app.await(1, "QUEUE").get(0).queryId());
        assertThat(stateOf(waiter::get)).as("%s", ending).isEqualTo("57014");
      }
      Future<String> cleared = app.ask(WHERE);
      app.await(1, "QUEUE");
      app.governor.execute("CALL hg_clear_query_queue('reports')");
      assertThat(stateOf(cleared::get)).isEqualTo("57014");

      gate.open();
      assertThat(holder.get()).isEqualTo(REPLICA);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto-commit", "first", "later"})
  void neitherARunNorAWaitHoldsAPooledConnection(String placeInTransaction) throws Exception {
    try (App app = DB.app(App.Way.WRAPPED_POOL).closedQueue().endpointPoolSize(1).start();
        Replicated.Gate gate = DB.closeReplicaGate()) {
      Callable<String> report =
          () -> {
            try (Connection connection = app.connect()) {
              if (!placeInTransaction.equals("auto-commit")) {
                beginReadOnly(connection);
              }
              if (placeInTransaction.equals("later")) {
                value(connection, WHERE);
              }
              return value(connection, GATED);
            }
          };
      Future<String> running = App.inBackground(report);
      gate.awaitArrivals(1);
      Future<String> waiting = App.inBackground(report);
      app.await(1, "QUEUE");

      assertThat(app.borrowed()).isZero();

      gate.open();
      assertThat(List.of(running.get(), waiting.get())).containsOnly(REPLICA);
    }
  }

  @BothWaysIn
  void aWaitTimesOut(App.Way way) throws Exception {
    try (App app = DB.app(way).endpointPoolSize(1).queue("queue_timeout_ms: 50").start();
        Replicated.Gate gate = DB.closeReplicaGate();
        Statement impatient = app.connect().createStatement()) {
      Future<String> holder = app.ask(GATED);
      gate.awaitArrivals(1);
      assertThat(stateOf(app.ask(WHERE)::get)).isEqualTo("HYT00");
      impatient.setQueryTimeout(1);
      assertThatThrownBy(() -> impatient.execute("SELECT id FROM urgent"))
          .hasMessageContaining("1000 ms");
      gate.open();
      assertThat(holder.get()).isEqualTo(REPLICA);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "PREFIX, auto-commit", "PREFIX, first", "PREFIX, later",
    "WRAPPED_POOL, auto-commit", "WRAPPED_POOL, first", "WRAPPED_POOL, later"
  })
  void aRunCanBeEndedAndTheEndpointStaysInUse(App.Way way, String placeInTransaction)
      throws Exception {
    try (App app = DB.app(way).closedQueue().endpointPoolSize(1).start()) {
      for (Ending ending : Ending.values()) {
        try (Replicated.Gate gate = DB.closeReplicaGate();
            Connection connection = app.connect()) {
          if (!placeInTransaction.equals("auto-commit")) {
            beginReadOnly(connection);
          }
          if (placeInTransaction.equals("later")) {
            assertThat(value(connection, WHERE)).isEqualTo(REPLICA);
          }
          Statement statement = connection.createStatement();
          Future<Boolean> running = App.inBackground(() -> statement.execute(GATED));
          gate.awaitArrivals(1);
          StatementSnapshot seen = app.await(1, "EXECUTE").get(0);
          assertThat(seen.computingResource()).isEqualTo("serverless");

          ending.apply(app, connection, statement, seen.queryId());
          assertThat(stateOf(running::get)).as("%s", ending).isIn("57014", "08006");
        }
        App.awaitEndpointIdle();
        assertThat(app.ask(WHERE).get()).as("after %s", ending).isEqualTo(REPLICA);
      }
    }
  }

  @BothWaysIn
  void aWaiterRunsLocallyOnceItsQueueIsLocal(App.Way way) throws Exception {
    try (App app = DB.app(way).endpointPoolSize(1).start();
        Replicated.Gate gate = DB.closeReplicaGate()) {
      Future<String> holder = app.ask(GATED);
      gate.awaitArrivals(1);
      Future<String> waiter = app.ask(WHERE);
      app.await(1, "QUEUE");
      app.setResource("local");
      assertThat(waiter.get()).isEqualTo(PRIMARY);
      assertThat(app.whyLocal()).contains("rules changed");
      gate.open();
      assertThat(holder.get()).isEqualTo(REPLICA);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aThreadDoesNotWaitForItsOwnOpenRows(App.Way way) throws Exception {
    try (App app = DB.app(way).endpointPoolSize(1).queue("queue_timeout_ms: 3000").start()) {
      Connection connection = app.connect();
      ResultSet outer =
          connection.createStatement().executeQuery("SELECT place() FROM orders LIMIT 3");
      while (outer.next()) {
        assertThat(outer.getString(1)).isEqualTo(REPLICA);
        assertThat(value(connection, WHERE)).isEqualTo(PRIMARY);
        assertThat(value(app.connect(), WHERE)).isEqualTo(PRIMARY);
      }
      assertThat(app.whyLocal()).contains("open results");

      connection.close();
      assertThat(value(app.connect(), WHERE)).isEqualTo(REPLICA);
    }
  }

  @Test
  void rowsThatAnotherThreadLeftOpenDoNotHoldItUpForGood() throws Exception {
    try (App app = DB.app(App.Way.WRAPPED_POOL).endpointPoolSize(1).start()) {
      ResultSet leftOpen = app.connect().createStatement().executeQuery(WHERE);
      assertThat(app.ask(WHERE).get()).isEqualTo(PRIMARY);
      assertThat(leftOpen.next()).isTrue();
    }
  }

  @BothWaysIn
  void aThreadThatMayHoldALockDoesNotWait(App.Way way) throws Exception {
    try (App app = DB.app(way).endpointPoolSize(1).start();
        Replicated.Gate gate = DB.closeReplicaGate()) {
      Future<String> holder = app.ask(GATED);
      gate.awaitArrivals(1);
      Connection locking = app.connect();
      locking.setAutoCommit(false);
      Sql.run(locking, "UPDATE other SET id = 1");
      assertThat(value(app.connect(), WHERE)).isEqualTo(PRIMARY);
      assertThat(app.whyLocal()).contains("may hold a lock");
      gate.open();
      assertThat(holder.get()).isEqualTo(REPLICA);
    }
  }
}
