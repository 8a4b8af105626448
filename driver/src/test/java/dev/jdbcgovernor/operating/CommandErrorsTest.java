package dev.jdbcgovernor.operating;

import static dev.jdbcgovernor.support.Operator.stateOf;
import static dev.jdbcgovernor.support.Stage.ONE_SLOT;
import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Commands that are refused. */
class CommandErrorsTest {
  @Staged(
      on = {H2, POSTGRESQL, MARIADB},
      by = PREFIX)
  void aWrongCommandChangesNothing(Stage stage) throws Exception {
    Operator operator = Operator.withLimits(stage, ONE_SLOT);
    Rules rules = operator.governor().rules();
    String file = Files.readString(operator.file());
    String cases =
        """
        42710 CALL hg_create_query_queue('WORK')
        42710 CALL hg_create_query_queue('default_queue')
        42710 CALL hg_create_classifier('other', 'item_reads')
        42704 CALL hg_create_query_queue('nowhere', 'q')
        42704 CALL hg_drop_query_queue('missing')
        42704 CALL hg_clear_query_queue('missing')
        42704 CALL hg_create_classifier('missing', 'c')
        42704 CALL hg_drop_classifier('other', 'item_reads')
        42704 CALL hg_remove_classifier_rule_condition_value('work', 'calls', 'command_tag', 'INSERT')
        42704 GOVERNOR CANCEL 12
        42704 GOVERNOR UNBLOCK '9f86d081884c7d659a2feaa0c55ad015'
        22023 CALL hg_create_query_queue('q', -2)
        22023 CALL hg_create_query_queue('q', 1, 2147483647)
        22023 CALL hg_create_query_queue('q', 1.5)
        22023 CALL hg_create_query_queue('')
        22023 CALL hg_drop_query_queue('default_queue')
        22023 CALL hg_create_classifier('default_queue', 'c')
        22023 CALL hg_create_classifier('work', 'c', 0)
        22023 CALL hg_set_classifier_property('work', 'calls', 'priority', 101)
        22023 CALL hg_set_classifier_property('work', 'calls', 'colour', 1)
        22023 CALL hg_set_query_queue_property('work', 'max_concurency', 1)
        22023 CALL hg_set_query_queue_property('work', 'max_concurrency', 'many')
        22023 CALL hg_remove_query_queue_property('work', 'colour')
        22023 CALL hg_set_classifier_rule_condition_value('work', 'calls', 'colour', 'red')
        22023 CALL hg_set_classifier_rule_condition_value('work', 'calls', 'storage_mode', 'warm')
        22023 GOVERNOR BLOCK 'abc' FOR 30m
        22023 GOVERNOR BLOCK '9f86d081884c7d659a2feaa0c55ad015' FOR 0s
        55000 CALL hg_set_query_queue_property('work', 'computing_resource', 'serverless')
        42883 CALL hg_drop_classifier('work')
        42883 CALL hg_drop_query_queue()
        42883 CALL hg_drop_query_queue('a', 'b', 'c')
        42601 CALL hg_drop_query_queue('work'
        42601 CALL hg_drop_query_queue('work') now
        42601 CALL hg_create_query_queue(NULL)
        42601 GOVERNOR
        42601 GOVERNOR CANCEL soon
        42601 GOVERNOR BLOCK '9f86d081884c7d659a2feaa0c55ad015'
        42601 GOVERNOR BLOCK '9f86d081884c7d659a2feaa0c55ad015' FOR 30m CANCEL
        42601 CALL hg_create_query_queue('q'); CALL hg_create_query_queue(
        42704 CALL hg_create_query_queue('q'); CALL hg_drop_query_queue('missing')
        07001 CALL hg_drop_query_queue(?)
        """;

    assertThat(
            cases
                .lines()
                .map(line -> line.substring(6))
                .map(sql -> stateOf(() -> operator.run(sql)) + " " + sql))
        .containsExactlyElementsOf(cases.lines().toList());

    assertThat(operator.governor().rules()).isEqualTo(rules);
    assertThat(operator.file()).hasContent(file);
  }

  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void commandsNeedAnAdmin(Stage stage) throws SQLException {
    stage.govern(ONE_SLOT);
    Connection connection = stage.connect();

    for (String sql :
        List.of(
            "CALL hg_drop_query_queue('work')",
            "CALL hg_clear_query_queue('work')",
            "UPDATE items SET n = 1; CALL hg_create_query_queue('q')",
            "GOVERNOR CANCEL 1",
            "GOVERNOR BLOCK '9f86d081884c7d659a2feaa0c55ad015' FOR 1h")) {
      SQLException refusal = Operator.failureOf(() -> Sql.run(connection, sql));
      assertThat(refusal.getSQLState()).isEqualTo("42501");
      assertThat(refusal.getMessage()).contains("governor.admin=true");
    }
    assertThat(stage.total("items")).isZero();
  }
}
