package dev.jdbcgovernor.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Sql;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.h2.tools.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An operator types into H2's shell, while the application runs in this JVM. */
class SqlToolIT {
  private static final String RULES =
      "queues: {reports: {max_concurrency: 0, classifiers: {ranges: {command_tag: SELECT}}}}\n";
  private static final String COUNT = "SELECT count(*) FROM system_range(1, 3)";

  @TempDir Path scratch;

  static final class Typist {
    public static void main(String[] args) throws SQLException {
      Shell shell = new Shell();
      shell.setIn(
          new ByteArrayInputStream(System.getenv("TYPED").getBytes(StandardCharsets.UTF_8)));
      shell.runTool(
          "-url", "jdbc:governor:h2:mem:tool;governor.admin=true", "-user", "ops", "-password", "");
    }
  }

  @Test
  void theShellReadsViewsAndReachesTheApplicationThroughTheFile() throws Exception {
    Path rules = Files.writeString(scratch.resolve("rules.yaml"), RULES);
    try (Connection application =
        DriverManager.getConnection("jdbc:governor:h2:mem:;governor.rules=" + rules)) {
      String digest = Sql.explain(application, COUNT).get("digest");
      Pending<Long> waiter = Pending.onNewThread(() -> ShopSql.run(application, COUNT));
      String typed =
          """
          list
          GOVERNOR EXPLAIN %s;
          CALL hg_set_query_queue_property('reports', 'max_concurrency', 1);
          SELECT max_concurrency AS slots FROM hologres.hg_query_queues WHERE query_queue_name = 'reports';
          SELECT query_id, status, query_queue_name, duration, digest, query FROM hg_stat_activity ORDER BY duration DESC;
          CALL hg_drop_query_queue('report');
          quit
          """
              .formatted(COUNT);

      SeparateJvm.Output output =
          SeparateJvm.run(
              Typist.class,
              List.of(Shell.class),
              Map.of("GOVERNOR_RULES", rules.toString(), "TYPED", typed),
              scratch);

      assertThat(String.join("\n", output.out()))
          .contains(digest, "(Update count: 0", "SLOTS: 1", "(0 rows", "did you mean \"reports\"")
          .containsOnlyOnce("Error");
      assertThat(waiter.get()).isEqualTo(3);
    }
  }
}
