package dev.jdbcgovernor.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.MemberJvm;
import dev.jdbcgovernor.testing.RedisServer;
import dev.jdbcgovernor.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three JVMs run the application. An operator has the jar, in a process of its own each time. */
class FleetIT {
  private static final String RULES =
      "queues: {reports: {max_concurrency: 0, max_queue_size: 5, queue_timeout_ms: -1,"
          + " classifiers: {scans: {read_table: orders}}}}";

  @TempDir Path folder;

  @Test
  void aFourthProcessSeesAMembersWaitingStatementAndCancelsIt() throws Exception {
    try (RedisServer redis = RedisServer.startWithPassword("s3cret");
        TestDatabase database = Engine.POSTGRESQL.create()) {
      database.execute("CREATE TABLE orders (id int)");
      String uri = "redis://:s3cret@" + redis.address();
      Map<String, String> environment = Map.of("GOVERNOR_FLEET", uri);
      Files.writeString(folder.resolve("rules.yaml"), RULES);
      assertThat(governor(environment, "push", "rules.yaml").out()).startsWith("0 of 0 members");

      Map<String, String> settings = Map.of("governor.fleet", uri, "governor.rules", "fleet");
      try (MemberJvm first = MemberJvm.start(database, settings);
          MemberJvm second = MemberJvm.start(database, settings);
          MemberJvm third = MemberJvm.start(database, settings)) {
        var older = first.submit("a", "SELECT * FROM orders WHERE id = 4711");
        awaitFrame(uri, frame -> frame.get("waiting").size() == 1);
        var newer = second.submit("a", "SELECT count(*) FROM orders");
        var spared = third.submit("a", "SELECT max(id) FROM orders");
        JsonNode frame = awaitFrame(uri, each -> each.get("waiting").size() == 3);
        assertThat(frame.at("/waiting/0/member").asText()).isEqualTo(first.name());
        assertThat(frame.at("/queues/1/waiting").asInt()).isEqualTo(3);

        String screen = governor(environment, "top", "--once").out();
        assertThat(screen).contains("3 members, 0 running, 3 waiting").doesNotContain("= 4711");
        String id = frame.at("/waiting/0/statement/query_id").asText();
        assertThat(screen).containsPattern(id + " +reports +" + first.name() + " .* MemberMain");
        assertThat(frame.at("/waiting/0/statement/thread_name").asText()).isNotEmpty();
        assertThat(governor(environment, "exec", "GOVERNOR CANCEL " + id).exit()).isZero();
        assertCancelled(older);

        String seen =
            sqlTool(
                environment,
                database,
                "SELECT 'id=' || query_id FROM hg_stat_activity WHERE status = 'QUEUE' AND member = '"
                    + second.name()
                    + "'");
        sqlTool(
            environment, database, "GOVERNOR CANCEL " + seen.replaceAll("(?s).*id=(\\d+).*", "$1"));
        assertCancelled(newer);

        assertThat(spared).isNotDone();
        governor(
            environment,
            "exec",
            "CALL hg_set_query_queue_property('reports', 'max_concurrency', 1)");
        assertThat(MemberJvm.await(spared)).hasSize(1);
      }
    }
  }

  /** The renamed libraries' loggers are below ours, and would log all that Redis sends. */
  @Test
  void theLibrariesInTheJarLogNothingUnderOurLogger() throws Exception {
    Files.writeString(
        folder.resolve("logging.properties"),
        """
        handlers=java.util.logging.ConsoleHandler
        java.util.logging.ConsoleHandler.level=ALL
        java.util.logging.SimpleFormatter.format=%3$s: %5$s%n
        dev.jdbcgovernor.level=ALL
        """);
    try (RedisServer redis = RedisServer.startWithPassword("s3cret")) {
      Cli run =
          Cli.java(
              folder,
              Map.of("GOVERNOR_FLEET", "redis://:s3cret@" + redis.address()),
              "",
              "-Djava.util.logging.config.file=logging.properties",
              "-cp",
              JarIT.JAR,
              "org.h2.tools.Shell",
              "-url",
              "jdbc:governor:h2:mem:",
              "-sql",
              "SELECT 1");

      assertThat(run.err())
          .contains("dev.jdbcgovernor: ", "fleet jdbc-governor")
          .doesNotContain("s3cret", "dev.jdbcgovernor.shaded");
    }
  }

  private Cli governor(Map<String, String> environment, String... args) throws Exception {
    Object[] all = Stream.concat(Stream.of("-jar", JarIT.JAR), Stream.of(args)).toArray();
    Cli run = Cli.java(folder, environment, "", all);
    assertThat(run.err()).isEmpty();
    return run;
  }

  /** H2's shell, with nothing but the jar on its class path. */
  private String sqlTool(Map<String, String> environment, TestDatabase database, String sql)
      throws Exception {
    String url = database.url().replace("jdbc:", "jdbc:governor:");
    url =
        database.urlWith(
            database.urlWith(url, "governor.rules", "fleet"), "governor.admin", "true");
    Cli run =
        Cli.java(
            folder,
            environment,
            "",
            "-cp",
            JarIT.JAR,
            "org.h2.tools.Shell",
            "-url",
            url,
            "-user",
            database.user(),
            "-password",
            database.password(),
            "-sql",
            sql);
    assertThat(run.out() + run.err()).doesNotContain("Error", "Exception", "s3cret");
    return run.out();
  }

  private static JsonNode awaitFrame(String uri, Predicate<JsonNode> wanted) throws Exception {
    while (true) {
      JsonNode frame = Cli.run("top", "--once", "--json", "--fleet", uri).json();
      if (wanted.test(frame)) {
        return frame;
      }
      Thread.sleep(100);
    }
  }

  private static void assertCancelled(CompletableFuture<?> statement) {
    assertThatThrownBy(() -> MemberJvm.await(statement))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
  }
}
