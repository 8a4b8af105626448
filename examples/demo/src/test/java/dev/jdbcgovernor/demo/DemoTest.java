package dev.jdbcgovernor.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import dev.jdbcgovernor.testing.WholeMatrixOnly;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemoTest {
  private static final String DEMO_SCHEMAS =
      "SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'governor_demo%'";

  private record Run(int status, String output) {}

  @Test
  @WholeMatrixOnly
  void playsBothActsOnH2() throws IOException {
    assertComplete(run());
  }

  @Test
  void playsBothActsOnPostgresAndLeavesItAsItWas() throws Exception {
    try (TestDatabase db = Engine.POSTGRESQL.create()) {
      db.execute("CREATE TABLE orders AS SELECT 1 AS id");

      Run run = run(urlOf(db));

      assertComplete(run);
      assertThat(run.output())
          .containsPattern("No governor +counts 6.?000 rows in")
          .containsPattern("invoices +tenant_id,invoice_no +bulk_change +6000 ")
          .doesNotContain("detail_", db.password());
      assertThat(count(db, DEMO_SCHEMAS)).isZero();
      assertThat(count(db, "SELECT count(*) FROM orders")).isOne();
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "destroy() runs no shutdown hook there")
  void dropsItsSchemaWhenStoppedInTheFlood() throws Exception {
    try (TestDatabase db = Engine.POSTGRESQL.create()) {
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      String classPath = System.getProperty("java.class.path");
      Process demo =
          new ProcessBuilder(
                  java,
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  classPath,
                  Demo.class.getName(),
                  urlOf(db))
              .start();
      try (BufferedReader output = demo.inputReader(UTF_8)) {
        // That line ends as the flood begins.
        assertThat(output.lines().anyMatch(line -> line.contains("No reports"))).isTrue();
        assertThat(count(db, DEMO_SCHEMAS)).isOne();

        demo.toHandle().destroy();
        demo.waitFor();
      } finally {
        demo.destroyForcibly();
      }
      assertThat(count(db, DEMO_SCHEMAS)).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "postgres://me:hunter2@localhost/shop",
        "jdbc:h2:mem:shop;PASSWORD=hunter2",
        "jdbc:postgresql://me:hunter2@localhost:5432/shop",
        "jdbc:postgresql://localhost:port/shop?password=hunter2"
      })
  void explainsAMalformedUrl(String url) throws IOException {
    assertFailure(run(url), "not a PostgreSQL JDBC URL", "hunter2");
  }

  @Test
  void explainsWhatTheServerRefuses() throws Exception {
    try (TestDatabase db = Engine.POSTGRESQL.create()) {
      TestDatabase guest = db.asNewUser();
      String url = urlOf(db);

      assertFailure(run(url + "x"), "rejected the user or the password", db.password());
      assertFailure(run(url.replace("?", "x?")), "database does not exist", db.password());
      assertFailure(run(url.replace('&', ';')), "Could not connect", db.password());
      assertFailure(run(urlOf(guest)), "needs CREATE", guest.password());
    }
  }

  private static void assertComplete(Run run) {
    assertThat(run.status()).as(run.output()).isZero();
    assertThat(run.output())
        .containsPattern("Reports, no governor +\\d+( +[\\d,.]+ ms){3} +\\d+")
        .containsPattern("Governor, no rules +\\d+( +[\\d,.]+ ms){3} +\\d+")
        .containsPattern("Governor and a rule +\\d+( +[\\d,.]+ ms){3} +\\d+")
        .containsPattern("With governor +counts 6.?000 rows in")
        .containsPattern("(?i)payments .* bulk_change .* done")
        .contains("Dropped the schema");
  }

  private static void assertFailure(Run run, String explanation, String password) {
    assertThat(run.status()).isNotZero();
    assertThat(run.output()).contains(explanation).doesNotContain(password);
  }

  private static Run run(String... args) throws IOException {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    PrintStream stream = new PrintStream(output, true, UTF_8);
    int status = Demo.run(List.of(args), Duration.ofMillis(600), stream, stream);
    return new Run(status, output.toString(UTF_8));
  }

  private static String urlOf(TestDatabase db) {
    return db.url() + "?user=" + db.user() + "&password=" + db.password();
  }

  private static long count(TestDatabase db, String sql) throws SQLException {
    try (Connection connection = db.connect();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      row.next();
      return row.getLong(1);
    }
  }
}
