package dev.jdbcgovernor.offloading;

import static dev.jdbcgovernor.offloading.App.stateOf;
import static dev.jdbcgovernor.offloading.App.value;
import static dev.jdbcgovernor.offloading.Replicated.GATED;
import static dev.jdbcgovernor.offloading.Replicated.PRIMARY;
import static dev.jdbcgovernor.offloading.Replicated.REPLICA;
import static dev.jdbcgovernor.offloading.Replicated.WHERE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.ShopSql;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Statements in auto-commit move, and behave there as they would have here. */
class OffloadingTest {
  @RegisterExtension static final Replicated DB = new Replicated();

  @ParameterizedTest
  @EnumSource
  void statementsMoveEvenOutOfAClosedQueue(App.Way way) throws Exception {
    try (App app = DB.app(way).closedQueue().start();
        Connection connection = app.connect();
        PreparedStatement prepared =
            connection.prepareStatement("SELECT place() || id FROM orders WHERE id = ?")) {
      assertThat(value(connection, WHERE)).isEqualTo(REPLICA);
      // Often enough for pgjdbc to prepare it on the server.
      for (int id = 1; id <= 8; id++) {
        prepared.setInt(1, id);
        assertThat(value(prepared)).isEqualTo(REPLICA + id);
      }
      assertThat(value(prepared)).isEqualTo(REPLICA + 8);
      assertThat(App.endpointConnectionsInUse()).isZero();

      assertThat(value(connection, "SELECT place() FROM other")).isEqualTo(PRIMARY);
      assertThat(value(prepared)).isEqualTo(REPLICA + 8);
    }
  }

  @ParameterizedTest
  @EnumSource
  void maxRowsHoldsOnTheEndpoint(App.Way way) throws Exception {
    // The fourth row is never computed, or it would divide by zero.
    String query = "SELECT place(), 1 / (4 - id) FROM orders WHERE id <= ?";
    try (App app = DB.app(way).closedQueue().queue("max_rows: 2").start();
        Connection connection = app.connect();
        PreparedStatement prepared = connection.prepareStatement(query)) {
      prepared.setInt(1, 100);
      ResultSet rows = prepared.executeQuery();

      assertThat(stateOf(() -> ShopSql.drain(rows))).isEqualTo("54000");

      assertThat(App.endpointConnectionsInUse()).isZero();
      assertThat(prepared.getMaxRows()).isZero();
      prepared.setInt(1, 2);
      assertThat(value(prepared)).isEqualTo(REPLICA);
    }
  }

  @ParameterizedTest
  @EnumSource
  void arraysAndValuesGoAlongAsTheyWereWhenBound(App.Way way) throws Exception {
    try (App app = DB.app(way).closedQueue().start();
        Connection connection = app.connect();
        PreparedStatement prepared =
            connection.prepareStatement(
                "SELECT place() || sum(id) || encode(?, 'hex') FROM orders WHERE id = ANY (?)")) {
      byte[] bytes = {10};
      Integer[] ids = {1, 2, 4};
      Array array = connection.createArrayOf("int4", ids);
      prepared.setBytes(1, bytes);
      prepared.setArray(2, array);
      bytes[0] = 11;
      ids[0] = 50;
      array.free();
      assertThat(value(prepared)).isEqualTo("replica70a");
    }
  }

  @BothWaysIn
  void limitsAndTimeoutsGoAlong(App.Way way) throws Exception {
    try (App app = DB.app(way).closedQueue().start();
        Connection connection = app.connect();
        Statement statement =
            connection.createStatement(
                ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
        Replicated.Gate gate = DB.closeReplicaGate()) {
      statement.setMaxRows(7);
      ResultSet rows = statement.executeQuery("SELECT id FROM orders ORDER BY id");
      assertThat(rows.last()).isTrue();
      assertThat(rows.getRow()).isEqualTo(7);
      assertThat(rows.getStatement()).isSameAs(statement);

      statement.setQueryTimeout(1);
      assertThat(stateOf(() -> statement.executeQuery(GATED))).isEqualTo("57014");
      assertThat(statement.getResultSet()).isNull();
      gate.awaitArrivals(0);
    }
  }

  @BothWaysIn
  void aFetchSizeLosesNoRows(App.Way way) throws Exception {
    try (App app = DB.app(way).closedQueue().start();
        Statement statement = app.connect().createStatement()) {
      statement.setFetchSize(3);
      ResultSet rows = statement.executeQuery("SELECT id FROM orders");
      int count = 0;
      while (rows.next()) {
        count++;
      }
      assertThat(count).isEqualTo(100);
    }
  }

  @BothWaysIn
  void aLongQueryMovesUnlessItsTailNeedsTheSession(App.Way way) throws Exception {
    String columns =
        IntStream.range(0, 300)
            .mapToObj(i -> "o.id AS column_" + i)
            .collect(Collectors.joining(", "));
    String query = "SELECT place(), " + columns + "%s FROM orders o WHERE id = 1";
    try (App app = DB.app(way).start();
        Connection connection = app.connect()) {
      assertThat(value(connection, query.formatted(""))).isEqualTo(REPLICA);
      assertThat(value(connection, query.formatted(", pg_backend_pid()"))).isEqualTo(PRIMARY);
      assertThat(value(connection, query.formatted(", set_config('app.x', 'y', false)")))
          .isEqualTo(PRIMARY);
      assertThat(value(connection, WHERE)).isEqualTo(PRIMARY);
    }
  }

  @BothWaysIn
  void severalResultsAndWarningsComeFromThere(App.Way way) throws Exception {
    try (App app = DB.app(way).closedQueue().start();
        Statement statement = app.connect().createStatement()) {
      assertThat(statement.execute(WHERE + "; SELECT count(*) FROM orders")).isTrue();
      statement.getResultSet().close();
      assertThat(statement.getMoreResults()).isTrue();
      assertThat(statement.getResultSet().next()).isTrue();
      assertThat(statement.getResultSet().getInt(1)).isEqualTo(100);

      statement.executeQuery("SELECT warn() FROM orders WHERE id = 1").close();
      assertThat((Throwable) statement.getWarnings()).hasMessage("careful");
      assertThat(statement.getMoreResults()).isFalse();
      assertThat(statement.getUpdateCount()).isEqualTo(-1);
    }
  }

  @BothWaysIn
  void executingAgainClosesTheOldRowsAndClosingThemSparesTheNew(App.Way way) throws Exception {
    try (App app = DB.app(way).start();
        Statement statement = app.connect().createStatement()) {
      ResultSet local = statement.executeQuery("SELECT id FROM other");
      ResultSet moved = statement.executeQuery(WHERE);
      assertThat(local.isClosed()).isTrue();

      statement.execute(WHERE);
      assertThat(moved.isClosed()).isTrue();
      moved.close();
      assertThat(statement.getResultSet().next()).isTrue();

      statement.closeOnCompletion();
      statement.getResultSet().close();
      assertThat(statement.isClosed()).isTrue();
    }
  }

  @BothWaysIn
  void aStatementsOwnErrorIsNotTriedAgain(App.Way way) throws Exception {
    try (App app = DB.app(way).closedQueue().endpointPoolSize(1).start();
        Connection connection = app.connect()) {
      assertThat(stateOf(() -> value(connection, "SELECT id / 0 FROM orders"))).isEqualTo("22012");
      assertThat(value(connection, WHERE)).isEqualTo(REPLICA);
    }
  }

  @Test
  void poolsThatSetUpTheirSessionsDifferentlyShareNoConnections() throws Exception {
    DB.primary.execute("CREATE VIEW tenant_name AS SELECT current_setting('app.tenant') AS name");
    DB.replica.catchUp();
    String query = "SELECT place() || name FROM tenant_name, orders";
    try (App one = tenant("One");
        App two = tenant("Two")) {
      assertThat(value(one.connect(), query)).isEqualTo("replicaOne");
      assertThat(value(two.connect(), query)).isEqualTo("replicaTwo");
    }
  }

  @BothWaysIn
  void itIsSwitchedOnAndOffLive(App.Way way) throws Exception {
    try (App app = DB.app(way).start();
        PreparedStatement prepared = app.connect().prepareStatement(WHERE)) {
      assertThat(value(prepared)).isEqualTo(REPLICA);
      app.setResource("local");
      assertThat(value(prepared)).isEqualTo(PRIMARY);

      app.governor.setQueueProperty("init_warehouse", "reports", "max_concurrency", "0");
      Future<String> paused = app.ask(WHERE);
      app.await(1, "QUEUE");
      app.setResource("serverless");
      assertThat(paused.get()).isEqualTo(REPLICA);
      assertThat(value(prepared)).isEqualTo(REPLICA);
    }
  }

  private static App tenant(String name) throws SQLException {
    return DB.app(App.Way.WRAPPED_POOL)
        .pool(config -> config.setConnectionInitSql("SET app.tenant = '" + name + "'"))
        .start();
  }
}
