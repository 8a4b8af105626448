package dev.jdbcgovernor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.MemberJvm;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.RedisServer;
import dev.jdbcgovernor.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An operator reaches one application, both by its process id and through its fleet. */
class AdviseIT {
  private static final String INDEX =
      "CREATE INDEX CONCURRENTLY ON \"public\".\"orders\" (\"id\");\n";

  @TempDir Path folder;

  @Test
  void adviseShowAndSetReachTheApplication() throws Exception {
    Path rules = Files.writeString(folder.resolve("rules.yaml"), "queues: {reports: {}}");
    try (RedisServer redis = RedisServer.startWithPassword("s3cret");
        TestDatabase database = Engine.POSTGRESQL.create()) {
      database.execute("CREATE TABLE orders AS SELECT generate_series(1, 30000) AS id");
      String fleet = "--fleet=redis://:s3cret@" + redis.address();
      assertThat(Cli.run("advise", fleet).err()).contains("the fleet has no members");
      Map<String, String> settings =
          Map.of("governor.fleet", fleet.split("=", 2)[1], "governor.rules", rules.toString());
      try (MemberJvm app =
          MemberJvm.start(database, settings, "-Djava.rmi.server.hostname=127.0.0.1")) {
        String name = app.name();
        String pid = "--pid=" + app.pid();
        Poll.holds(
            () -> assertThat(Cli.run("advise", pid).out()).isEqualTo("There is no advice.\n"));
        for (int i = 0; i < 5; i++) {
          app.run("a", "SELECT id FROM orders, pg_sleep(0.06) WHERE id = 4711");
        }

        Poll.holds(
            () ->
                assertThat(Cli.java(folder, Map.of(), "", "-jar", JarIT.JAR, "advise", pid).out())
                    .startsWith("index: " + database.name() + ".public.orders (id)\n5 executions")
                    .contains("\n\n" + INDEX)
                    .doesNotContain("= 4711"));
        Poll.holds(
            () -> {
              JsonNode advice = Cli.run("advise", "--json", fleet).json().at("/advice/0");
              assertThat(advice.path("action").asText()).isEqualTo(INDEX);
              assertThat(advice.at("/from/0").asText()).isEqualTo(name);
            });
        Poll.holds(
            () ->
                assertThat(Cli.run("exec", fleet, "GOVERNOR SHOW ADVICE").out())
                    .contains("kind: index\n", "action:\n" + INDEX));

        assertThat(Cli.run("exec", pid, "GOVERNOR SET reports.max_concurrency = 7").exit())
            .isZero();
        for (String target : new String[] {pid, fleet}) {
          Poll.holds(
              () ->
                  assertThat(Cli.run("exec", target, "GOVERNOR SHOW QUEUES").out())
                      .containsPattern(name + " +reports +enforce +0 +0 +7 "));
          assertThat(Cli.run("exec", target, "GOVERNOR SHOW QUEUE").err())
              .isEqualTo(
                  "error: unknown word \"QUEUE\" in GOVERNOR SHOW; did you mean \"QUEUES\"?\n");
        }
      }
    }
  }

  @Test
  void aProcessThatIsNoJvmIsLeftAlone() throws Exception {
    Process other = new ProcessBuilder("sleep", "600").start();
    try {
      Cli run = Cli.run("advise", "--pid", other.pid());

      assertThat(run.exit()).isOne();
      assertThat(run.err()).contains("no JVM with the process id " + other.pid());
      assertThat(other.isAlive()).isTrue();
    } finally {
      other.destroy();
    }
  }
}
