package dev.jdbcgovernor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.rules.ComputingResource;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.RulesDocument;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunTest {
  private static final String BEFORE =
      "# Ours.\nqueues:\n  reports:\n    max_concurrency: 2 # why\n";
  private static final String RAISE =
      "CALL hg_set_query_queue_property('reports', 'max_concurrency', 3)";

  @TempDir Path folder;
  private Path rules;

  @BeforeEach
  void writeRules() throws IOException {
    rules = Files.writeString(folder.resolve("rules.yaml"), BEFORE);
  }

  @Test
  void onlyTheEntryConcernedChanges() {
    assertThat(Cli.run("run", rules, "-c", RAISE).exit()).isZero();
    assertThat(rules).hasContent(BEFORE.replace('2', '3'));
  }

  @Test
  void aMigrationCreatesItsFileAndWarehouses() throws Exception {
    Path fresh = folder.resolve("new.yaml");
    String script =
        """
        CALL hg_create_query_queue('etl', 'loads', 1, 5);
        CALL hg_clear_query_queue('etl', 'loads');
        CALL hg_create_query_queue('big');
        CALL hg_set_query_queue_property('big', 'computing_resource', 'serverless');
        """;

    Cli run = Cli.run("run", "--json", "--warehouse=bi", fresh, "-c", script);

    assertThat(run.json().at("/changes").asInt()).isEqualTo(3);
    assertThat(run.json().at("/warnings/0/line").asInt()).isEqualTo(2);
    assertThat(RulesDocument.read(fresh).rules())
        .isEqualTo(
            Rules.builder()
                .warehouse("etl", w -> w.queue("loads", q -> q.maxConcurrency(1).maxQueueSize(5)))
                .warehouse(
                    "bi",
                    w -> w.queue("big", q -> q.computingResource(ComputingResource.SERVERLESS)))
                .build());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          CALL hg_drop_query_queue('report')      | did you mean "reports"
          CALL hg_create_query_queue('REPORTS')   | exists
          CALL hg_create_query_queue('b', -2)     | must be
          CALL hg_create_query_queue(?)           | Parameters
          CALL hg_create_query_queue('b' 'c', ()  | cannot be read
          SELECT 1                                | not a CALL
          """)
  void aWrongCommandIsNamedByItsLineAndNothingChanges(String wrong, String message)
      throws IOException {
    Path script = Files.writeString(folder.resolve("a.sql"), RAISE + ";\r\n-- next\r\n" + wrong);

    Cli run = Cli.run("run", rules, script);

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).startsWith(script + ":3: error: ").contains(message);
    assertThat(rules).hasContent(BEFORE);
  }

  @Test
  void aFileThatCannotBeWrittenIsAnError() throws IOException {
    Files.setPosixFilePermissions(rules, PosixFilePermissions.fromString("r--r--r--"));

    Cli run = Cli.run("run", "--json", rules, "-c", RAISE);

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.json().at("/error/message").asText()).contains("read-only");
    assertThat(rules).hasContent(BEFORE);
  }

  @Test
  void aBrokenFileIsNeverOverwritten() throws IOException {
    Files.writeString(rules, "queues: [");

    assertThat(Cli.run("run", rules, "-c", "CALL hg_create_query_queue('b')").exit()).isEqualTo(1);
    assertThat(rules).hasContent("queues: [");
  }
}
