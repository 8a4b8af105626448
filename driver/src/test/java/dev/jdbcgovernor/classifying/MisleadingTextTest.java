package dev.jdbcgovernor.classifying;

import static dev.jdbcgovernor.support.Operator.stateOf;
import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import java.sql.SQLException;

/** Columns that look like verbs, and strings whose end is not certain. */
class MisleadingTextTest {
  @Staged(on = POSTGRESQL, by = PREFIX)
  void theGuardTellsColumnsFromVerbs(Stage stage) throws SQLException {
    Operator operator =
        Operator.withRules(
            stage,
            "queues: {forbidden: {%s, classifiers: {no_where: {has_where: false}}}}"
                .formatted(Stage.CLOSED));
    operator.run("CREATE TEMP TABLE rights (id int, update bool, delete bool)");

    operator.run("SELECT id, update, delete FROM rights ORDER BY delete DESC");
    operator.run("UPDATE rights SET update = true WHERE id = 1 AND delete IS NULL");
    assertThat(stateOf(() -> operator.run("UPDATE rights SET delete = update"))).isEqualTo("53400");
  }

  @Staged(
      on = {HSQLDB, POSTGRESQL},
      by = PREFIX)
  void partsOfAStringAreShownNeitherAsTextNorAsTables(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, Stage.ONE_SLOT);

    stateOf(() -> operator.run("SELECT n FROM items WHERE n = 'O\\'Brien' AND id = 'hunter2'"));

    StatementSnapshot logged = operator.governor().getQueryLog().get(0);
    assertThat(logged.toString())
        .contains("SELECT n FROM items WHERE n = ? ...")
        .doesNotContainIgnoringCase("brien", "hunter2");
    assertThat(logged.readTables()).anyMatch(table -> table.matches("(?i).*items"));
  }
}
