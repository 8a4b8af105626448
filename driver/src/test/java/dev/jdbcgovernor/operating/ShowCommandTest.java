package dev.jdbcgovernor.operating;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.Map;

class ShowCommandTest {
  @Staged(on = {Engine.POSTGRESQL, Engine.MARIADB, Engine.H2, Engine.HSQLDB})
  void worksThroughEveryWayOfExecutingAndNeedsNoAdmin(Stage stage) throws SQLException {
    stage.governBy("queues: {reports: {max_concurrency: 4}}", pool -> {});
    Connection connection = stage.connect();

    try (Statement plain = connection.createStatement();
        PreparedStatement prepared = connection.prepareStatement("governor show Queues;")) {
      assertListsReports(plain.executeQuery("GOVERNOR SHOW QUEUES"));
      assertThat(plain.execute("/* mine */ GOVERNOR SHOW QUEUES")).isTrue();
      assertListsReports(plain.getResultSet());
      assertListsReports(prepared.executeQuery());
      assertThat(prepared.execute()).isTrue();
      assertListsReports(prepared.getResultSet());
    }
    assertThat(Sql.rows(connection, "GOVERNOR SHOW ADVICE")).isEmpty();
    assertThat(Sql.rows(connection, "GOVERNOR SHOW ACTIVITY")).isEmpty();
    assertThat(Sql.rows(connection, "GOVERNOR SHOW CONNECTIONS"))
        .hasSize(stage.way == WayIn.WRAPPED_POOL ? 1 : 0);
    assertThat(
            Operator.stateOf(
                () ->
                    Sql.run(
                        connection, "GOVERNOR SHOW QUEUES; GOVERNOR SET reports.mode = observe")))
        .isEqualTo("42501");
  }

  @Staged(on = Engine.POSTGRESQL, by = WayIn.WRAPPED_POOL)
  void showsWhatTheViewsShowAndFollowsAChange(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, Operator.PAUSED);
    Pending<Long> waiter = stage.actor().start("SELECT count(*) FROM items WHERE id = 4711");
    stage.awaitWaiting(Stage.WORK, 1);

    List<Map<String, String>> queues = operator.rows("GOVERNOR SHOW QUEUES");
    String columns = String.join(", ", queues.get(0).keySet());
    assertThat(queues)
        .isEqualTo(operator.rows("SELECT " + columns + " FROM hologres.hg_query_queues"));
    assertThat(operator.rows("GOVERNOR SHOW ACTIVITY"))
        .singleElement()
        .satisfies(
            row ->
                assertThat(row)
                    .containsEntry("status", "QUEUE")
                    .containsEntry("query_id", "" + operator.idOf("QUEUE"))
                    .containsEntry("query", "SELECT count(*) FROM items WHERE id = ?"));
    Connection guest = stage.connectAs(stage.shop.guest(), Map.of());
    assertThat(Sql.rows(guest, "GOVERNOR SHOW ACTIVITY")).isEmpty();
    assertThat(Sql.rows(guest, "GOVERNOR SHOW DIGESTS")).isEmpty();

    try (Statement script = operator.connection().createStatement()) {
      assertThat(script.execute("GOVERNOR SET work.max_concurrency = 9; GOVERNOR SHOW QUEUES"))
          .isFalse();
      assertThat(script.getMoreResults()).isTrue();
      assertThat(limitOf(Stage.WORK, script.getResultSet())).isEqualTo(9L);
    }
    waiter.get();
  }

  @Staged(on = Engine.H2, by = WayIn.PREFIX)
  void javaGetsLinesAndATypoGetsTheRightWord(Stage stage) throws SQLException {
    stage.governBy("queues: {reports: {}}", pool -> {});
    Connection connection = stage.connect();

    List<String> lines =
        Governor.of(connection)
            .execute("GOVERNOR SET reports.max_concurrency = 7; GOVERNOR SHOW QUEUES");

    assertThat(lines).hasSize(3);
    assertThat(lines.get(0))
        .startsWith("query_queue_name  mode     running  waiting  current_limit");
    assertThat(lines.get(2)).startsWith("reports           enforce  0        0        7");
    Map.of(
            "GOVERNOR SHOW QUEUE", "did you mean \"QUEUES\"?",
            "GOVERNOR SHOW advise", "did you mean \"ADVICE\"?",
            "GOVERNOR SHOW EVERYTHING",
                "expected one of QUEUES, ACTIVITY, CONNECTIONS, CALLERS, DIGESTS, ADVICE",
            "GOVERNOR SHOW", "at its end; expected GOVERNOR SHOW QUEUES | ACTIVITY",
            "GOVERNOR SHOW 'secret'", "at character 15",
            "GOVERNOR SHOW QUEUES WHERE 1", "at character 22",
            "GOVERNOR SHWO QUEUES", "at character 10; expected GOVERNOR SHOW QUEUES")
        .forEach(
            (command, message) ->
                assertThatThrownBy(() -> Sql.run(connection, command))
                    .hasMessageContaining(message)
                    .hasMessageNotContaining("secret"));
  }

  private static void assertListsReports(ResultSet rows) throws SQLException {
    assertThat(rows.getMetaData().getColumnType(rows.findColumn("running")))
        .isEqualTo(Types.BIGINT);
    assertThat(limitOf("reports", rows)).isEqualTo(4L);
  }

  private static Object limitOf(String queue, ResultSet rows) throws SQLException {
    while (rows.next()) {
      if (rows.getString("query_queue_name").equals(queue)) {
        return rows.getObject("current_limit");
      }
    }
    return null;
  }
}
