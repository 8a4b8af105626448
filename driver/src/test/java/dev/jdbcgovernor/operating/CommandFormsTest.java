package dev.jdbcgovernor.operating;

import static dev.jdbcgovernor.support.Operator.stateOf;
import static dev.jdbcgovernor.support.Stage.ONE_SLOT;
import static dev.jdbcgovernor.support.Stage.WORK;
import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.rules.ClassifierRules;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Every procedure, in every way that it can be sent. */
class CommandFormsTest {
  private static final String EMPTY = "queues: {}\nwarehouses: {etl: {queues: {}}}\n";
  private static final String QUEUE =
      "SELECT concat(warehouse_name, ' ', max_concurrency, ' ', max_queue_size) FROM hologres.hg_query_queues WHERE query_queue_name = 'q'";

  private enum Form {
    STATEMENT,
    UPDATE,
    ESCAPED,
    PREPARED,
    CALLABLE;

    void send(Connection connection, String procedure, List<Object> arguments) throws SQLException {
      boolean binds = this == PREPARED || this == CALLABLE;
      String call =
          arguments.stream()
              .map(value -> binds ? "?" : value instanceof String ? "'" + value + "'" : "" + value)
              .collect(Collectors.joining(", ", "call " + procedure + " (", ")"));
      try (Statement statement =
          switch (this) {
            case PREPARED -> connection.prepareStatement(call);
            case CALLABLE -> connection.prepareCall("{" + call + "}");
            default -> connection.createStatement();
          }) {
        for (int i = 0; binds && i < arguments.size(); i++) {
          ((PreparedStatement) statement).setObject(i + 1, arguments.get(i));
        }
        switch (this) {
          case STATEMENT -> assertThat(statement.execute(call + ";")).isFalse();
          case UPDATE -> assertThat(statement.executeUpdate("/* now */ " + call)).isZero();
          case ESCAPED -> assertThat(statement.execute("{ " + call + " }")).isFalse();
          case PREPARED -> assertThat(((PreparedStatement) statement).executeUpdate()).isZero();
          case CALLABLE -> assertThat(((PreparedStatement) statement).execute()).isFalse();
        }
      }
    }
  }

  private record Caller(Operator operator, Form form, List<Object> warehouse) {
    void call(String procedure, Object... arguments) throws SQLException {
      List<Object> all = new ArrayList<>(warehouse);
      all.addAll(List.of(arguments));
      form.send(operator.connection(), procedure, all);
    }
  }

  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void everyProcedureWorksWithAndWithoutAWarehouse(Stage stage) throws SQLException {
    Operator operator = Operator.withRules(stage, EMPTY);
    for (Form form : Form.values()) {
      buildAndDrop(new Caller(operator, form, List.of()), "init_warehouse");
      buildAndDrop(new Caller(operator, form, List.of("etl")), "etl");
    }
  }

  private static void buildAndDrop(Caller caller, String warehouse) throws SQLException {
    Governor governor = caller.operator().governor();
    Rules before = governor.rules();
    SqlSupplier<QueueRules> queue =
        () -> governor.rules().warehouses().get(warehouse).queues().get("q");
    SqlSupplier<ClassifierRules> classifier = () -> queue.get().classifiers().get("c");

    caller.call("hg_create_query_queue", "q", 3, 7);
    assertThat(List.of(queue.get().maxConcurrency(), queue.get().maxQueueSize()))
        .containsExactly(3, 7);
    caller.call("hg_set_query_queue_property", "q", "max_concurrency", -1);
    assertThat(queue.get().maxConcurrency()).isEqualTo(-1);
    caller.call("hg_set_query_queue_property", "q", "max_concurrency", "2147483646");
    assertThat(queue.get().maxConcurrency()).isEqualTo(2147483646);
    caller.call("hg_remove_query_queue_property", "q", "max_queue_size");
    assertThat(queue.get().maxQueueSize()).isEqualTo(-1);
    caller.call("hg_create_classifier", "q", "c", 1);
    assertThat(classifier.get().priority()).isEqualTo(1);
    caller.call("hg_set_classifier_property", "q", "c", "priority", 100);
    assertThat(classifier.get().priority()).isEqualTo(100);
    caller.call("hg_set_classifier_rule_condition_value", "q", "c", "user_name", "ann");
    caller.call("hg_set_classifier_rule_condition_value", "q", "c", "user_name", "\"BASIC$Bob\"");
    assertThat(classifier.get().conditions().get(Condition.USER_NAME))
        .containsExactlyInAnyOrder("ann", "\"BASIC$Bob\"");
    caller.call("hg_remove_classifier_rule_condition_value", "q", "c", "user_name", "ann");
    assertThat(classifier.get().conditions().get(Condition.USER_NAME)).hasSize(1);
    caller.call("hg_drop_classifier", "q", "c");
    assertThat(queue.get().classifiers()).isEmpty();
    caller.call("hg_create_classifier", "q", "c");
    assertThat(classifier.get().priority()).isEqualTo(50);
    caller.call("hg_clear_query_queue", "q");
    caller.call("hg_drop_query_queue", "q");
    caller.call("hg_create_query_queue", "q");
    assertThat(queue.get().maxConcurrency()).isEqualTo(-1);
    caller.call("hg_drop_query_queue", "q");
    caller.call("hg_create_query_queue", "q", 4);
    assertThat(queue.get().maxConcurrency()).isEqualTo(4);
    caller.call("hg_drop_query_queue", "q");
    assertThat(governor.rules()).isEqualTo(before);
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB},
      by = PREFIX)
  void aCallWithoutAWarehouseMeansTheConnectionsOwn(Stage stage) throws SQLException {
    Operator operator = Operator.withRules(stage, EMPTY);
    Connection etl =
        stage.connectAs(
            stage.shop.owner(), Map.of("governor.admin", "true", "governor.warehouse", "etl"));

    Sql.run(etl, "CALL hg_create_query_queue('q', 1, 2)");

    assertThat(operator.column(QUEUE)).containsExactly("etl 1 2");
  }

  @Staged
  void aScriptWithCommentsGivesOneCountForEachCommand(Stage stage) throws SQLException {
    Operator operator = Operator.withRules(stage, EMPTY);
    Statement statement = operator.connection().createStatement();

    assertThat(
            statement.execute(
                """
                -- Create a queue; it's for reports
                CALL hg_create_query_queue ('q', 2, 20);
                /* a classifier; 'c' */
                call HG_CREATE_CLASSIFIER('init_warehouse', 'q', 'c', 60);;
                CALL hg_set_classifier_rule_condition_value('q', 'c', 'application_name', 'it''s; mine');
                -- the end"""))
        .isFalse();

    for (int command = 0; command < 3; command++) {
      assertThat(statement.getUpdateCount()).isZero();
      assertThat(statement.getMoreResults()).isFalse();
    }
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    assertThat(Operator.warningsOf(statement)).isEmpty();
    assertThat(
            operator
                .governor()
                .rules()
                .warehouses()
                .get("init_warehouse")
                .queues()
                .get("q")
                .classifiers()
                .get("c")
                .conditions()
                .get(Condition.APPLICATION_NAME))
        .containsExactly("it's; mine");
  }

  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void aMixedScriptRunsInOrderWithItsParameters(Stage stage) throws SQLException {
    Operator operator = Operator.withRules(stage, EMPTY);
    PreparedStatement script =
        operator
            .connection()
            .prepareStatement(
                "UPDATE items SET n = ? WHERE id <= 3; CALL hg_create_query_queue('q', ?, ?); "
                    + "SELECT max_queue_size FROM hologres.hg_query_queues WHERE query_queue_name = ?; "
                    + "SELECT sum(n) FROM items");
    script.setInt(1, 5);
    script.setLong(2, 1);
    script.setString(3, "9");
    script.setString(4, "q");

    assertThat(script.execute()).isFalse();

    assertThat(script.getUpdateCount()).isEqualTo(3);
    assertThat(script.getMoreResults()).isFalse();
    for (int expected : List.of(9, 15)) {
      assertThat(script.getMoreResults()).isTrue();
      assertThat(script.getResultSet().next()).isTrue();
      assertThat(script.getResultSet().getInt(1)).isEqualTo(expected);
    }
    assertThat(script.getMoreResults()).isFalse();
    assertThat(script.getUpdateCount()).isEqualTo(-1);
  }

  @Staged(on = POSTGRESQL, by = PREFIX)
  void aQuestionMarkInAPlainStatementIsAnOperator(Stage stage) throws SQLException {
    Operator operator = Operator.withRules(stage, EMPTY);

    operator.run(
        "CALL hg_create_query_queue('q'::text, '3'::int); UPDATE items SET n = 1 WHERE '[\"a\"]'::jsonb ? 'a'");

    assertThat(stage.total("items")).isEqualTo(Shop.ROWS);
    assertThat(
            operator.column(
                QUEUE + " AND '[\"a\"]'::jsonb ? 'a' AND '[\"a\"]'::jsonb ?| array['a']"))
        .containsExactly("init_warehouse 3 -1");
  }

  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void aCommandNeitherEndsNorJoinsATransaction(Stage stage) throws SQLException {
    Operator operator = Operator.withRules(stage, EMPTY);
    operator.connection().setAutoCommit(false);
    operator.run("UPDATE items SET n = 1");

    operator.run("CALL hg_create_query_queue('q', 1, 2)");
    assertThat(stateOf(() -> operator.run("CALL hg_create_query_queue('q')"))).isEqualTo("42710");
    assertThat(ShopSql.run(operator.connection(), "SELECT sum(n) FROM items")).isEqualTo(Shop.ROWS);
    Operator.failureOf(() -> operator.run("SELECT * FROM missing"));
    operator.set("q", "max_queue_size", 5);
    operator.connection().rollback();

    assertThat(operator.column(QUEUE)).containsExactly("init_warehouse 1 5");
    assertThat(stage.total("items")).isZero();
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB},
      by = PREFIX)
  void aProcedureThatTheServerHasIsTheServers(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, ONE_SLOT);
    Connection admin = stage.shop.admin();
    String kind = stage.engine == H2 ? "ALIAS " : "PROCEDURE ";
    String definition =
        switch (stage.engine) {
          case H2 -> " FOR 'java.lang.System.getenv(java.lang.String)'";
          case POSTGRESQL -> "(q text) LANGUAGE sql AS 'SELECT 1'";
          default -> "(q text) DO 1";
        };
    Sql.run(
        admin,
        "CREATE SCHEMA elsewhere",
        "CREATE " + kind + "elsewhere.hg_drop_query_queue" + definition);
    try {
      operator.run("CALL hg_drop_query_queue('other')");
      stage.shop.owner().execute("CREATE " + kind + "hg_drop_query_queue" + definition);
      operator.run("CALL hg_drop_query_queue('work')");

      assertThat(operator.governor().getQueues())
          .extracting(QueueSnapshot::name)
          .containsExactly("default_queue", WORK);
    } finally {
      Sql.run(
          admin,
          "DROP " + kind + "IF EXISTS hg_drop_query_queue",
          "DROP " + kind + "elsewhere.hg_drop_query_queue",
          "DROP SCHEMA elsewhere");
    }
  }
}
