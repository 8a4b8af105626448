package dev.jdbcgovernor.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesWarningsTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          command_tag: SELECT             | command_tag: SELECT, read_table: orders | true
          command_tag: [SELECT, INSERT]   | command_tag: insert                     | true
          command_tag: SELECT             | command_tag: [SELECT, INSERT]           | false
          command_tag: INSERT             | command_tag: COPY                       | false
          command_tag: SELECT, user_name: a | command_tag: SELECT                   | false
          user_name: ann                  | user_name: '"Ann"'                      | true
          user_name: '"Ann"'              | user_name: ann                          | false
          read_table: orders              | read_table: shop.public.orders          | true
          read_table: public.orders       | read_table: orders                      | false
          read_table: "archive.*"         | read_table: "archive.log_*"             | true
          read_table: "log_*"             | read_table: "log*"                      | false
          read_table: "*_log"             | read_table: "a*b_log"                   | true
          read_table: '"a*"'              | read_table: "a*"                        | false
          read_table: orders              | write_table: orders                     | false
          storage_mode: [hot, cold]       | storage_mode: cold                      | false
          storage_mode: cold              | storage_mode: cold, user_name: a        | true
          tag: "route=/export*"           | tag: Route=/exports                     | true
          tag: "route=*"                  | tag: tenant=acme                        | false
          has_where: false                | has_where: no, write_table: orders      | true
          has_where: false                | has_where: true                         | false
          engine_type: [HQE, SQE]         | engine_type: SQE                        | true
          """)
  void aClassifierIsShadowedOnlyIfAllItsStatementsAreTaken(
      String first, String second, boolean shadowed) throws RulesException {
    List<String> warnings =
        warnings(
            """
            tables: {old: {storage_mode: cold}}
            queues:
              a: {classifiers: {second: {%s}}}
              b: {classifiers: {first: {priority: 60, %s}}}
            """
                .formatted(second, first));

    assertThat(warnings)
        .isEqualTo(
            shadowed
                ? List.of(
                    "rules.yaml:3: classifier \"second\" can never match: its statements all go to \"first\" first; raise its priority or remove it")
                : List.of());
  }

  @Test
  void severalClassifiersCanShadowOneTogether() throws RulesException {
    String rules =
        """
        queues:
          q:
            classifiers:
              a: {command_tag: SELECT}
              b: {command_tag: INSERT, user_name: ann}
              c: {command_tag: [SELECT, INSERT], user_name: ann}
              d: {command_tag: [SELECT, INSERT], user_name: [ann, bob]}
        """;

    assertThat(warnings(rules))
        .singleElement()
        .asString()
        .startsWith("rules.yaml:6: classifier \"c\"")
        .contains("\"b\", \"a\"");
  }

  @Test
  void eachWarningHasTheLineOfItsDefinition() throws RulesException {
    String rules =
        """
        Warehouses:
          INIT_WAREHOUSE:
            Queues:
              Default_Queue: &small {max_concurrency: 1}
          etl:
            queues:
              sized: {<<: *small, max_queue_size: 5}
              loads:
                <<: *small
                classifiers:
                  empty:
                  cold: {storage_mode: cold}
                  lake: {engine_type: [HiveQE, PQE]}
                  ends: {command_tag: [COMMIT, ROLLBACK]}
                  foreign: {engine_type: [PQE, SQE]}
                  sets: {command_tag: SET}
        """;

    assertThat(warnings(rules))
        .satisfiesExactly(
            w -> assertThat(w).contains(":4: queue \"default_queue\"", "no max_queue_size"),
            w -> assertThat(w).contains(":8: queue \"loads\"", "no max_queue_size"),
            w -> assertThat(w).contains(":11: classifier \"empty\"", "no condition"),
            w -> assertThat(w).contains(":12: classifier \"cold\"", "storage_mode cold"),
            w -> assertThat(w).contains(":13: classifier \"lake\"", "HiveQE or PQE"),
            w -> assertThat(w).contains(":14: classifier \"ends\"", "never queues"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          max_concurrency: auto                                      | no max_queue_size
          max_rate_per_second: 0.5                                   | no max_queue_size
          fair_by: digest, max_concurrency_per_key: 1                | no max_queue_size
          slot_per: connection, fair_by: digest, max_concurrency: 1, max_queue_size: 1 | before it has a digest
          max_hold_ms: 10, execution_timeout_ms: 10                  | before execution_timeout_ms can
          fair_by: digest                                            | fair_by but no limit
          max_limit: 8                                               | only with max_concurrency
          classifiers: {c: {has_where: false, command_tag: TRUNCATE}} | about UPDATE and DELETE
          """)
  void aPolicyThatCannotWorkAsMeantIsNamed(String queue, String warning) throws RulesException {
    assertThat(warnings("queues: {q: {" + queue + "}}"))
        .singleElement()
        .asString()
        .contains(warning);
  }

  private static List<String> warnings(String text) throws RulesException {
    return RulesDocument.parse("rules.yaml", text.getBytes(UTF_8)).warnings().stream()
        .map(RulesProblem::toString)
        .toList();
  }
}
