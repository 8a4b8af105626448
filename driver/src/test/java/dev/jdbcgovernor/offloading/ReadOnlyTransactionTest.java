package dev.jdbcgovernor.offloading;

import static dev.jdbcgovernor.offloading.App.beginReadOnly;
import static dev.jdbcgovernor.offloading.App.stateOf;
import static dev.jdbcgovernor.offloading.App.value;
import static dev.jdbcgovernor.offloading.Replicated.PRIMARY;
import static dev.jdbcgovernor.offloading.Replicated.REPLICA;
import static dev.jdbcgovernor.offloading.Replicated.WHERE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A read-only transaction moves whole. */
class ReadOnlyTransactionTest {
  @RegisterExtension static final Replicated DB = new Replicated();

  private static final String OTHER_QUEUE = "SELECT place() FROM other";

  @ParameterizedTest
  @EnumSource
  void itMovesWholeAsSpringWouldRunIt(App.Way way) throws Exception {
    try (App app = DB.app(way).closedQueue().endpointPoolSize(1).start();
        Connection connection = app.connect()) {
      for (boolean commit : new boolean[] {true, false, true}) {
        beginReadOnly(connection);
        assertThat(value(connection, WHERE)).isEqualTo(REPLICA);
        try (PreparedStatement prepared = connection.prepareStatement(OTHER_QUEUE)) {
          assertThat(value(prepared)).isEqualTo(REPLICA);
        }
        if (commit) {
          connection.commit();
        } else {
          connection.rollback();
        }
        assertThat(App.endpointConnectionsInUse()).isZero();
        connection.setAutoCommit(true);
        connection.setReadOnly(false);
      }

      assertThat(value(connection, "UPDATE other SET id = 1 RETURNING place()")).isEqualTo(PRIMARY);
    }
  }

  @BothWaysIn
  void itKeepsItsSnapshot(App.Way way) throws Exception {
    String count = "SELECT count(*) FROM notes, orders WHERE orders.id = 1";
    try (App app = DB.app(way).closedQueue().start();
        Connection connection = beginReadOnly(app.connect())) {
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      String before = value(connection, count);
      DB.primary.execute("INSERT INTO notes (body) VALUES ('new')");
      DB.replica.catchUp();
      assertThat(value(connection, count)).isEqualTo(before);
      connection.commit();
      assertThat(value(connection, count)).isNotEqualTo(before);
    }
  }

  @BothWaysIn
  void aSerializableOneStaysBecauseAStandbyCannotRunIt(App.Way way) throws Exception {
    try (App app = DB.app(way).start();
        Connection connection = beginReadOnly(app.connect())) {
      connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      assertThat(value(connection, WHERE)).isEqualTo(PRIMARY);
      assertThat(app.whyLocal()).contains("0A000");
      assertThat(value(app.connect(), WHERE)).isEqualTo(REPLICA);
    }
  }

  @BothWaysIn
  void aCursorStreamsBesideOtherStatements(App.Way way) throws Exception {
    try (App app = DB.app(way).closedQueue().endpointPoolSize(1).start();
        Connection connection = beginReadOnly(app.connect());
        Statement statement = connection.createStatement()) {
      statement.setFetchSize(10);
      // Only a cursor that streams returns rows before it meets the error.
      ResultSet rows = statement.executeQuery("SELECT 1 / (50 - id) FROM orders");
      for (int i = 0; i < 40; i++) {
        assertThat(rows.next()).isTrue();
        assertThat(value(connection, OTHER_QUEUE)).isEqualTo(REPLICA);
      }
      assertThat(stateOf(rows::next)).isEqualTo("22012");
    }
  }

  @BothWaysIn
  void aHeldCursorOutlivesItsTransaction(App.Way way) throws Exception {
    try (App app = DB.app(way).closedQueue().endpointPoolSize(1).start();
        Connection connection = beginReadOnly(app.connect())) {
      connection.setHoldability(ResultSet.HOLD_CURSORS_OVER_COMMIT);
      Statement statement = connection.createStatement();
      statement.setFetchSize(1);
      ResultSet rows = statement.executeQuery("SELECT id FROM orders");
      connection.commit();
      assertThat(List.of(rows.next(), rows.next(), rows.next())).containsOnly(true);
    }
  }

  @BothWaysIn
  void anErrorFailsItUntilItIsRolledBack(App.Way way) throws Exception {
    String failing = "SELECT id / 0 FROM orders";
    try (App app = DB.app(way).closedQueue().start();
        Connection connection = beginReadOnly(app.connect())) {
      assertThat(stateOf(() -> value(connection, failing))).isEqualTo("22012");
      assertThat(stateOf(() -> value(connection, OTHER_QUEUE))).isEqualTo("25P02");
      connection.rollback();

      assertThat(value(connection, WHERE)).isEqualTo(REPLICA);
      Savepoint unnamed = connection.setSavepoint();
      assertThat(stateOf(() -> value(connection, failing))).isEqualTo("22012");
      connection.rollback(unnamed);
      connection.releaseSavepoint(unnamed);
      connection.setSavepoint("named");
      Sql.run(connection, "SAVEPOINT in_sql");
      assertThat(stateOf(() -> value(connection, failing))).isEqualTo("22012");
      Sql.run(connection, "ROLLBACK TO in_sql", "ROLLBACK TO named");
      assertThat(value(connection, OTHER_QUEUE)).isEqualTo(REPLICA);

      Sql.run(connection, "COMMIT");
      assertThat(App.endpointConnectionsInUse()).isZero();
      assertThat(value(connection, WHERE)).isEqualTo(REPLICA);
    }
  }

  @BothWaysIn
  void aSettingReachesBothEndsAndNoOtherSession(App.Way way) throws Exception {
    String zone = "SELECT place() || extract(timezone_hour FROM now()) FROM orders";
    try (App app = DB.app(way).endpointPoolSize(1).start();
        Connection connection = beginReadOnly(app.connect())) {
      String usual = value(connection, zone);
      Sql.run(connection, "SET LOCAL TIME ZONE 'Etc/GMT+11'");
      assertThat(value(connection, zone)).isEqualTo("replica-11");
      connection.commit();

      assertThat(value(connection, zone)).isEqualTo(usual);
      Sql.run(connection, "SET TIME ZONE 'Etc/GMT+12'");
      assertThat(value(connection, zone)).isEqualTo("replica-12");
      connection.commit();

      assertThat(value(connection, zone)).isEqualTo("primary-12");
      assertThat(value(app.connect(), zone)).isEqualTo(usual);
    }
  }

  @BothWaysIn
  void aSchemaSetInsideReachesBothEnds(App.Way way) throws Exception {
    String count = "SELECT public.place() || count(*) FROM orders";
    try (App app = DB.app(way).endpointPoolSize(1).start();
        Connection connection = beginReadOnly(app.connect())) {
      assertThat(value(connection, count)).isEqualTo("replica100");
      connection.setSchema("tenant");
      assertThat(value(connection, count)).isEqualTo("replica1");
      connection.commit();
      assertThat(value(connection, count)).isEqualTo("primary1");
      assertThat(value(app.connect(), count)).isEqualTo("replica100");
    }
  }

  @BothWaysIn
  void aWriteIsRefusedAndALockIsTakenOnThePrimary(App.Way way) throws Exception {
    try (App app = DB.app(way).start();
        Connection connection = beginReadOnly(app.connect())) {
      assertThat(value(connection, WHERE)).isEqualTo(REPLICA);
      assertThat(stateOf(() -> value(connection, "DELETE FROM other RETURNING id")))
          .isEqualTo("25006");
      assertThat(stateOf(() -> value(connection, WHERE))).isEqualTo("25P02");
      connection.rollback();

      assertThat(value(connection, WHERE)).isEqualTo(REPLICA);
      assertThat(value(connection, "SELECT place(), pg_advisory_xact_lock(7)")).isEqualTo(PRIMARY);
      assertThat(value(connection, WHERE)).isEqualTo(PRIMARY);
    }
  }

  @BothWaysIn
  void theLastGeneratedValueIsThatOfTheApplicationsSession(App.Way way) throws Exception {
    try (App app = DB.app(way).start();
        Connection connection = app.connect()) {
      String id = value(connection, "INSERT INTO notes (body) VALUES ('mine') RETURNING id");
      beginReadOnly(connection);
      assertThat(value(connection, WHERE)).isEqualTo(REPLICA);
      assertThat(value(connection, "SELECT lastval()")).isEqualTo(id);
      assertThat(value(connection, WHERE)).isEqualTo(REPLICA);
    }
  }
}
