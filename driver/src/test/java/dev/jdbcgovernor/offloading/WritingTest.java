package dev.jdbcgovernor.offloading;

import static dev.jdbcgovernor.offloading.App.stateOf;
import static dev.jdbcgovernor.offloading.App.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.support.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The writable endpoint is the primary itself, under another application name. */
class WritingTest {
  @RegisterExtension static final Replicated DB = new Replicated();

  private static final String ELASTIC = "elastic";
  private static final String SENDERS =
      "SELECT string_agg(body || ' ' || sender, ', ' ORDER BY id) FROM notes";

  @BeforeEach
  void startAfresh() throws SQLException {
    DB.primary.execute("TRUNCATE notes RESTART IDENTITY", "ALTER SEQUENCE attempts RESTART");
  }

  private static App.Builder elastic(App.Way way) {
    return DB.app(way).endpoint(DB.primary.url() + "?ApplicationName=" + ELASTIC);
  }

  @ParameterizedTest
  @EnumSource
  void writesAndBatchesMoveWithTheirKeys(App.Way way) throws Exception {
    try (App app = elastic(way).writable().closedQueue().start();
        Connection connection = app.connect();
        PreparedStatement insert =
            connection.prepareStatement(
                "INSERT INTO notes (body) VALUES (?)", new String[] {"id"});
        Statement plain = connection.createStatement()) {
      insert.setString(1, "a");
      assertThat(insert.executeUpdate()).isEqualTo(1);
      assertThat(keysOf(insert)).containsExactly(1);
      for (String body : List.of("b", "c")) {
        insert.setString(1, body);
        insert.addBatch();
      }
      assertThat(insert.executeBatch()).containsExactly(1, 1);
      assertThat(keysOf(insert)).containsExactly(2, 3);
      assertThat(insert.executeBatch()).isEmpty();

      plain.addBatch("DELETE FROM notes WHERE id = 2");
      plain.addBatch("UPDATE notes SET body = upper(body)");
      assertThat(plain.executeBatch()).containsExactly(1, 2);
      assertThat(DB.onPrimary(SENDERS)).isEqualTo("A elastic, C elastic");
    }
  }

  @BothWaysIn
  void aBatchThatMovedIsNotRunAgainWithTheNextLocalOne(App.Way way) throws Exception {
    try (App app = elastic(way).writable().start();
        PreparedStatement insert =
            app.connect().prepareStatement("INSERT INTO notes (body) VALUES (?)")) {
      for (String resource : List.of("serverless", "local", "serverless", "local")) {
        app.setResource(resource);
        insert.setString(1, resource);
        insert.addBatch();
        assertThat(insert.executeBatch()).containsExactly(1);
      }
      assertThat(
              DB.onPrimary(
                  "SELECT count(*) FROM notes WHERE (body = 'serverless') = (sender = 'elastic')"))
          .isEqualTo("4");
    }
  }

  @BothWaysIn
  void writesStayUnlessDeclaredAndInAutoCommit(App.Way way) throws Exception {
    String insert = "INSERT INTO notes (body) VALUES ('a') RETURNING sender";
    try (App app = elastic(way).start()) {
      assertThat(value(app.connect(), insert)).isNotEqualTo(ELASTIC);
    }
    try (App app = elastic(way).writable().start();
        Connection connection = app.connect()) {
      connection.setAutoCommit(false);
      assertThat(value(connection, insert)).isNotEqualTo(ELASTIC);
      connection.rollback();
    }
    assertThat(DB.onPrimary("SELECT count(*) FROM notes")).isEqualTo("1");
  }

  @BothWaysIn
  void aWriteIsNeverSentTwice(App.Way way) throws Exception {
    for (boolean batch : new boolean[] {false, true}) {
      try (App app = elastic(way).writable().start();
          Replicated.Gate gate = DB.closePrimaryGate();
          PreparedStatement insert =
              app.connect()
                  .prepareStatement("INSERT INTO notes (body) VALUES (attempt() + gate())")) {
        if (batch) {
          insert.addBatch();
        }
        Future<?> write =
            App.inBackground(() -> batch ? insert.executeBatch() : insert.executeUpdate());
        value(
            gate.connection(),
            "SELECT pg_terminate_backend(" + gate.awaitArrivals(1).get(0) + ", 10000)");
        gate.open();
        assertThat(stateOf(write::get)).isIn("57P01", "08006");
        assertThat(insert.executeBatch()).isEmpty();
      }
    }
    assertThat(DB.onPrimary("SELECT last_value FROM attempts")).isEqualTo("2");
    assertThat(DB.onPrimary("SELECT count(*) FROM notes")).isEqualTo("0");
  }

  @BothWaysIn
  void aWriteHiddenInAQueryOrItsBatchHappensOnce(App.Way way) throws Exception {
    String hidden = "SELECT take_note() FROM orders WHERE id = 1";
    try (App app = elastic(way).writable().start();
        PreparedStatement prepared = app.connect().prepareStatement(hidden)) {
      assertThat(value(prepared)).isEqualTo("1");
      prepared.addBatch();
      assertThat(prepared.executeBatch()).hasSize(1);
      assertThat(DB.onPrimary("SELECT count(*) FROM notes WHERE sender <> 'elastic'"))
          .isEqualTo("2");
    }
  }

  @BothWaysIn
  void askingForTheLastValueOfAMovedInsertIsAnErrorAndNotAnOlderValue(App.Way way)
      throws Exception {
    try (App app = elastic(way).writable().start();
        Connection connection = app.connect()) {
      Sql.run(connection, "SELECT nextval('attempts')", "INSERT INTO notes (body) VALUES ('a')");
      assertThatThrownBy(() -> value(connection, "SELECT lastval()"))
          .hasMessageContaining("getGeneratedKeys");
      Sql.run(connection, "SELECT nextval('attempts')");
      assertThat(value(connection, "SELECT lastval()")).isEqualTo("2");
    }
  }

  private static List<Integer> keysOf(Statement statement) throws SQLException {
    List<Integer> keys = new ArrayList<>();
    try (ResultSet rows = statement.getGeneratedKeys()) {
      while (rows.next()) {
        keys.add(rows.getInt(1));
      }
    }
    return keys;
  }
}
