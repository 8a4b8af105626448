package dev.jdbcgovernor.operating;

import static dev.jdbcgovernor.support.ShopSql.REPORT;
import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Classifiers that commands have built decide which statements a closed queue refuses. */
class ConditionsTest {
  private static final String RULES =
      """
      queues: {closed: {max_concurrency: 0, max_queue_size: 0}}
      tables: {orders: {storage_mode: cold, engine_type: PQE}}
      """;
  private static final String COLD = "SELECT count(*) FROM orders";
  private static final String HOT_AND_COLD =
      "SELECT count(*) FROM items JOIN orders ON items.id = orders.id";
  private static final String WRITE = ShopSql.bump("items", 1);
  private static final List<String> ALL = List.of(REPORT, COLD, HOT_AND_COLD, WRITE);

  private record Case(String condition, String value, List<String> refused) {}

  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void eachConditionPicksItsStatements(Stage stage) throws SQLException {
    Operator operator = Operator.withRules(stage, RULES);
    if (stage.engine != H2) {
      // H2 takes no client info, and gets its name from the settings.
      operator.connection().setClientInfo("ApplicationName", "Billing");
    }
    operator.run("CALL hg_create_classifier('closed', 'c')");
    assertThat(refused(operator)).isEmpty();

    for (Case each :
        List.of(
            new Case("user_name", stage.shop.owner().user(), ALL),
            new Case("user_name", "nobody", List.of()),
            new Case("db_name", stage.shop.owner().name(), ALL),
            new Case("db_name", "another", List.of()),
            new Case("command_tag", "update", List.of(WRITE)),
            new Case("digest", operator.digestOf(ShopSql.bump("items", 9)), List.of(WRITE)),
            new Case("read_table", "orders", List.of(COLD, HOT_AND_COLD)),
            new Case("write_table", "items", List.of(WRITE)),
            new Case("engine_type", "PQE", List.of(COLD, HOT_AND_COLD)),
            new Case("storage_mode", "cold", List.of(COLD)),
            new Case("storage_mode", "hot", List.of(REPORT, WRITE)),
            new Case("application_name", "\"billing\"", List.of()),
            new Case("application_name", "billing", ALL))) {
      add(operator, "c", each.condition(), each.value());
      assertThat(refused(operator)).as("%s", each).isEqualTo(each.refused());
      operator.run(
          "CALL hg_remove_classifier_rule_condition_value('closed', 'c', '%s', '%s')"
              .formatted(each.condition(), each.value()));
    }
    assertThat(refused(operator)).isEmpty();
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB},
      by = WRAPPED_POOL)
  void conditionsMeanAndWhileClassifiersMeanOr(Stage stage) throws SQLException {
    Operator operator = Operator.withRules(stage, RULES);
    operator.run(
        "CALL hg_create_classifier('closed', 'a'); CALL hg_create_classifier('closed', 'b')");

    add(operator, "a", "read_table", "orders");
    add(operator, "a", "engine_type", "HQE");
    assertThat(refused(operator)).containsExactly(HOT_AND_COLD);

    add(operator, "b", "command_tag", "UPDATE");
    assertThat(refused(operator)).containsExactly(HOT_AND_COLD, WRITE);
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB},
      by = PREFIX)
  void hotAndColdMatchOnlyAStatementOnBoth(Stage stage) throws SQLException {
    Operator operator = Operator.withRules(stage, RULES);
    operator.run("CALL hg_create_classifier('closed', 'c')");

    add(operator, "c", "storage_mode", "hot");
    add(operator, "c", "storage_mode", "cold");

    assertThat(refused(operator)).containsExactly(HOT_AND_COLD);
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB},
      by = PREFIX)
  void aTieGoesByQueueNameAndThenByClassifierName(Stage stage) throws SQLException {
    Operator operator = Operator.withRules(stage, RULES);
    operator.run("CALL hg_create_query_queue('open')");
    for (String names : List.of("'open', 'a'", "'closed', 'z'", "'closed', 'y'")) {
      operator.run(
          "CALL hg_create_classifier(%1$s); CALL hg_set_classifier_rule_condition_value(%1$s, 'command_tag', 'UPDATE')"
              .formatted(names));
    }
    assertThat(Operator.failureOf(() -> operator.run(WRITE)).getMessage())
        .contains("\"closed\"", "\"y\"");

    operator.run("CALL hg_set_classifier_property('open', 'a', 'priority', 51)");
    assertThat(refused(operator)).isEmpty();
  }

  private static void add(Operator operator, String classifier, String condition, String value)
      throws SQLException {
    operator.run(
        "CALL hg_set_classifier_rule_condition_value('closed', '%s', '%s', '%s')"
            .formatted(classifier, condition, value));
  }

  private static List<String> refused(Operator operator) {
    List<String> refused = new ArrayList<>();
    for (String sql : ALL) {
      try {
        operator.run(sql);
      } catch (SQLException e) {
        assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo("53400");
        refused.add(sql);
      }
    }
    return refused;
  }
}
