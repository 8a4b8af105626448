package dev.jdbcgovernor.operating;

import static dev.jdbcgovernor.support.ShopSql.REPORT;
import static dev.jdbcgovernor.support.Stage.ONE_SLOT;
import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import java.lang.reflect.Method;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;

/** Our answers stand the calls that SQL tools and frameworks make. */
class ToolCallsTest {
  private static final String QUEUES =
      "SELECT query_queue_name AS name, max_concurrency FROM hologres.hg_query_queues ORDER BY 1";

  @Staged(
      on = {H2, POSTGRESQL, MARIADB, MYSQL_CONNECTOR},
      by = WRAPPED_POOL)
  void everyQuestionAboutOurRowsHasAnAnswer(Stage stage) throws Exception {
    Statement statement = Operator.withLimits(stage, ONE_SLOT).connection().createStatement();

    for (String sql : List.of(QUEUES, "GOVERNOR EXPLAIN " + REPORT)) {
      ResultSet rows = statement.executeQuery(sql);
      assertThat(rows.isBeforeFirst()).isTrue();
      assertThat(rows.next()).isTrue();
      assertThat(rows.isFirst()).isTrue();
      assertThat(rows.getRow()).isEqualTo(1);
      assertThat(rows.getStatement()).isSameAs(statement);
      assertThat(rows.getConcurrency()).isEqualTo(ResultSet.CONCUR_READ_ONLY);
      assertThat(rows.getHoldability()).isEqualTo(ResultSet.HOLD_CURSORS_OVER_COMMIT);
      assertThat(rows.rowDeleted() || rows.rowInserted() || rows.rowUpdated()).isFalse();
      assertThat(rows.getCharacterStream(1).read()).isEqualTo(rows.getString(1).charAt(0));
      ResultSetMetaData columns = rows.getMetaData();
      for (Method question : ResultSetMetaData.class.getDeclaredMethods()) {
        if (question.getParameterCount() == 1) {
          assertThat(question.invoke(columns, 1)).as(question.getName()).isNotNull();
        }
      }
      assertThat(columns.getColumnClassName(1)).isEqualTo(String.class.getName());
      assertThat(rows.findColumn(columns.getColumnLabel(2).toUpperCase(Locale.ROOT))).isEqualTo(2);
      Operator.failureOf(() -> rows.getString(99));
      Operator.failureOf(() -> rows.getInt(1));
      Operator.failureOf(() -> rows.updateString(1, "other"));
      assertThat(statement.getUpdateCount()).isEqualTo(-1);
      assertThat(statement.getMoreResults()).isFalse();
      assertThat(rows.isClosed()).isTrue();
      Operator.failureOf(rows::next);
    }
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB, MYSQL_CONNECTOR},
      by = PREFIX)
  void valuesReadAsTheyDoFromTheDriver(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, ONE_SLOT);
    String select =
        "SELECT 1 = 1, 12.50, TIMESTAMP '2030-01-02 03:04:05', DATE '2030-01-02', CAST(NULL AS CHAR(1)), "
            + switch (stage.engine) {
              case POSTGRESQL -> "ARRAY['a', 'b'], INTERVAL '1 day', '{}'::json, '\\x01'::bytea";
              case H2 -> "ARRAY['a', 'b'], CAST('c' AS CLOB), JSON '{}', X'41'";
              default -> "JSON_ARRAY('a'), X'41'";
            };
    ResultSet bare = stage.shop.admin().createStatement().executeQuery(select);
    ResultSet ours =
        operator
            .connection()
            .createStatement()
            .executeQuery(select + " FROM hologres.hg_query_queues");

    assertThat(bare.next() && ours.next()).isTrue();
    for (int i = 1; i <= bare.getMetaData().getColumnCount(); i++) {
      assertThat(ours.getString(i)).isEqualTo(bare.getString(i));
      assertThat(ours.wasNull()).isEqualTo(bare.wasNull());
      assertThat(ours.getMetaData().getColumnType(i))
          .isEqualTo(bare.getMetaData().getColumnType(i));
    }
    assertThat(ours.getBoolean(1)).isTrue();
    assertThat(ours.getBigDecimal(2)).isEqualTo("12.50");
    assertThat(ours.getObject(2, Double.class)).isEqualTo(12.5);
    assertThat(ours.getTimestamp(3)).isEqualTo(bare.getTimestamp(3));
    assertThat(ours.getObject(3, LocalDateTime.class)).isEqualTo("2030-01-02T03:04:05");
    assertThat(ours.getDate(4)).isEqualTo(bare.getDate(4));
    assertThat(ours.getLong(5)).isZero();
    assertThat(ours.getObject(5, Long.class)).isNull();
    if (!stage.engine.isMariaDb()) {
      assertThat((Object[]) ours.getArray(6).getArray()).containsExactly("a", "b");
    }
  }

  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void theStatementsSettingsApplyToOurRows(Stage stage) throws SQLException {
    Connection connection = Operator.withLimits(stage, ONE_SLOT).connection();
    Statement statement =
        connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
    statement.setMaxRows(2);

    statement.execute(QUEUES + "; " + QUEUES);
    ResultSet kept = statement.getResultSet();
    assertThat(statement.getMoreResults(Statement.KEEP_CURRENT_RESULT)).isTrue();
    assertThat(kept.last()).isTrue();
    assertThat(kept.getRow()).isEqualTo(2);
    assertThat(kept.previous()).isTrue();
    assertThat(kept.getString("name")).isEqualTo("default_queue");

    statement.closeOnCompletion();
    ResultSet rows = statement.executeQuery(QUEUES);
    assertThat(kept.isClosed()).isTrue();
    assertThat(statement.isClosed()).isFalse();
    rows.close();
    assertThat(statement.isClosed()).isTrue();
  }

  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void aStatementGoesBackAndForthBetweenUsAndTheDriver(Stage stage) throws SQLException {
    Connection connection = Operator.withLimits(stage, ONE_SLOT).connection();
    Statement statement = connection.createStatement();

    ResultSet drivers = statement.executeQuery(REPORT);
    Operator.failureOf(() -> statement.execute("GOVERNOR CANCEL 1"));
    assertThat(statement.getResultSet()).isNull();
    assertThat(drivers.isClosed()).isTrue();
    statement.execute("CALL hg_clear_query_queue('work')");
    assertThat(Operator.warningsOf(statement)).hasSize(1);
    assertThat(ShopSql.run(statement, ShopSql.bump("items", 1))).isEqualTo(1);
    assertThat(Operator.warningsOf(statement)).isEmpty();

    ResultSet ours = statement.executeQuery(QUEUES);
    connection.close();
    assertThat(ours.isClosed()).isTrue();
  }

  @Staged(on = H2)
  void aPreparedCommandDescribesItsParameters(Stage stage) throws SQLException {
    Connection connection = Operator.withLimits(stage, ONE_SLOT).connection();
    CallableStatement call = connection.prepareCall("{call hg_create_query_queue(?, ?)}");

    ParameterMetaData parameters = call.getParameterMetaData();

    assertThat(parameters.getParameterCount()).isEqualTo(2);
    assertThat(parameters.getParameterMode(2)).isEqualTo(ParameterMetaData.parameterModeIn);
    call.setString(1, "q");
    assertThat(Operator.stateOf(call::execute)).isEqualTo("07001");
    call.setNull(2, parameters.getParameterType(2));
    assertThat(Operator.stateOf(call::execute)).isEqualTo("22004");
  }
}
