package dev.jdbcgovernor.cli;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.EngineSource;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainTest {
  @TempDir Path folder;
  private Path rules;

  @BeforeEach
  void writeRules() throws IOException {
    rules =
        Files.writeString(
            folder.resolve("rules.yaml"),
            """
            queues:
              anns: {classifiers: {by_user: {priority: 90, user_name: ann, db_name: shop}}}
              exports: {classifiers: {by_app: {priority: 80, application_name: exporter}}}
              old: {classifiers: {archived: {priority: 70, read_table: "archive.*"}}}
              reports:
                computing_resource: serverless
                classifiers: {scans: {command_tag: SELECT, read_table: orders}}
            warehouses:
              etl: {queues: {loads: {classifiers: {inserts: {command_tag: INSERT}}}}}
            """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT * FROM orders           | --dialect=h2                  | reports
          SELECT * FROM orders           | --user=Ann                    | reports
          SELECT * FROM orders           | --user=Ann --database=shop    | anns
          SELECT * FROM orders           | --application=exporter        | exports
          SELECT * FROM orders           | --schema=archive              | old
          SELECT * FROM `archive`.orders | --dialect=mariadb             | old
          SELECT * FROM archive.orders   | --dialect=other               | old
          COPY orders FROM STDIN         | --warehouse=ETL               | loads
          DELETE FROM orders             | --user=bob                    | default_queue
          """)
  void theOptionsDescribeTheSession(String sql, String options, String queue) throws IOException {
    List<Object> args = new ArrayList<>(List.of("explain", "--json", rules, sql));
    args.addAll(List.of(options.split(" ")));

    assertThat(Cli.run(args.toArray()).json().at("/0/queue").asText()).isEqualTo(queue);
  }

  @Test
  void eachConditionSaysWhatItWantedAndFound() throws IOException {
    JsonNode trial =
        Cli.run("explain", "--json", "--user=ann", "--database=crm", rules, "TABLE orders")
            .json()
            .at("/0/classifiers/0");

    assertThat(trial.toString().replace('"', '\''))
        .isEqualTo(
            "{'queue':'anns','classifier':'by_user','priority':90,'matches':false,'conditions':["
                + "{'condition':'user_name','wanted':['ann'],'actual':['ann'],'holds':true},"
                + "{'condition':'db_name','wanted':['shop'],'actual':['crm'],'holds':false}]}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileHasEachStatementExplainedWithItsLine(String charset) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("a.sql"),
            "\uFEFFCOMMIT;\r\n\r\n-- one; two\r\nSELECT 'se;cret'\r\nFROM orders;\r\n",
            Charset.forName(charset));

    Cli run = Cli.run("explain", rules, "--file", script);

    assertThat(run.out())
        .containsSubsequence(
            script + ":1: ", "never waits", script + ":4: ", "reports, by classifier scans")
        .doesNotContain("cret");
  }

  @Test
  void tagsComeFromCommentsAndOptionsAndAWhereCounts() throws IOException {
    Files.writeString(
        rules,
        """
        queues:
          guard: {classifiers: {no_where: {priority: 60, has_where: false}}}
          slow: {classifiers: {exports: {tag: "route=/export*"}}}
        """);
    String script = "TABLE a; /*route='%2Fexports'*/\nTABLE b /*route='home'*/; DELETE FROM c";

    JsonNode each = Cli.run("explain", "--json", rules, script).json();
    JsonNode tagged = Cli.run("explain", "--json", "--tag=route=/export", rules, "TABLE b").json();

    assertThat(each)
        .extracting(statement -> statement.get("queue").asText())
        .containsExactly("slow", "default_queue", "guard");
    assertThat(each.at("/1/classifiers/1/conditions/0/actual/0").asText()).isEqualTo("route=home");
    assertThat(each.at("/2/classifiers/0/conditions/0/actual/0").asText()).isEqualTo("false");
    assertThat(tagged.at("/0/queue").asText()).isEqualTo("slow");
  }

  @Test
  void aBlockIsShownUntilItEnds() throws IOException {
    JsonNode both = Cli.run("explain", "--json", rules, "TABLE a; TABLE b").json();
    Files.writeString(
        rules,
        "blocks: {%s: '2999-01-01T00:00:00Z', %s: '2001-01-01T00:00:00Z'}"
            .formatted(both.at("/0/digest"), both.at("/1/digest")),
        StandardOpenOption.APPEND);

    assertThat(Cli.run("explain", rules, "TABLE a; TABLE b").out())
        .containsOnlyOnce("blocked until")
        .contains("2999");
  }

  @ParameterizedTest
  @EngineSource({H2, POSTGRESQL, MARIADB})
  void theCatalogShowsWhatIsBehindAView(Engine engine) throws Exception {
    try (TestDatabase database = engine.create()) {
      database.execute(
          "CREATE TABLE orders (id int, status int)", "CREATE VIEW recent AS SELECT * FROM orders");
      String sql = "SELECT id FROM recent WHERE status = 1; DROP VIEW recent";
      String url = database.urlWith(database.url(), "password", database.password());

      JsonNode online =
          Cli.run("explain", "--json", "--url", url, "--user", database.user(), rules, sql).json();
      JsonNode offline = Cli.run("explain", "--json", rules, sql).json();

      assertThat(online.at("/0/queue").asText()).as(online.toString()).isEqualTo("reports");
      assertThat(online.at("/0/predicate_columns/0").asText())
          .endsWithIgnoringCase("orders.status");
      assertThat(offline.at("/0/queue").asText()).isEqualTo("default_queue");
      assertThat(offline.at("/0/digest")).isEqualTo(online.at("/0/digest"));
      database.execute("SELECT * FROM recent");
    }
  }

  @Test
  void badInputIsNamed() throws IOException {
    Path latin =
        Files.writeString(folder.resolve("a.sql"), "TABLE café", StandardCharsets.ISO_8859_1);

    assertThat(Cli.run("explain", rules, "-f", latin).err()).contains("a.sql", "not valid UTF-8");
    assertThat(Cli.run("explain", rules, " ;").err()).contains("no statement");
    assertThat(Cli.run("explain", rules, "x", "--warehouse=elt").err()).contains("\"etl\"?");
    assertThat(Cli.run("explain", rules, "x", "--url=db").err()).contains("must be a JDBC URL");
    assertThat(Cli.run("explain", rules, "x", "--url=jdbc:h2:mem:;governor.rules=b").err())
        .contains("leave governor.rules");
    assertThat(Cli.run("explain", rules, "x", "--url=jdbc:none:a?password=secret").err())
        .startsWith("error: ")
        .doesNotContain("secret");
    assertThat(Cli.run("explain", rules).exit()).isEqualTo(2);
    assertThat(Cli.run("explain", rules, "x", "--url=jdbc:h2:mem:", "--schema=s").exit())
        .isEqualTo(2);
  }
}
