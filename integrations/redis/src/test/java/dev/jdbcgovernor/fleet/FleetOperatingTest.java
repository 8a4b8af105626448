package dev.jdbcgovernor.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.FleetOperator;
import dev.jdbcgovernor.rules.RulesDocument;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.MemberJvm;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.RedisServer;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** This JVM is the operator's SQL tool, and two others are the application. */
class FleetOperatingTest {
  private static final String RULES =
      "queues: {paused: {max_concurrency: 0, queue_timeout_ms: -1, classifiers: {c: {read_table: t}}}}";
  private static final String WAITERS =
      "SELECT member FROM hg_stat_activity WHERE status = 'QUEUE'";

  private static TestDatabase database;
  private static Map<String, String> settings;
  private static MemberJvm one;
  private static MemberJvm two;
  private static Connection tool;

  @BeforeAll
  static void start() throws Exception {
    database = Engine.POSTGRESQL.create();
    database.execute("CREATE TABLE t (id int)");
    settings =
        Map.of(
            "governor.fleet", RedisServer.shared().uri(),
            "governor.fleet_prefix", "operating",
            "governor.rules", "fleet");
    push();
    one = MemberJvm.start(database, settings);
    two = MemberJvm.start(database, settings);
    tool = connect(database, true);
  }

  @BeforeEach
  void reset() throws Exception {
    Poll.holds(() -> assertThat(push()).startsWith("3 of 3"));
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable each : new AutoCloseable[] {tool, one, two, database}) {
      if (each != null) {
        each.close();
      }
    }
  }

  @Test
  void theViewsNameTheMemberAndClearReachesAllBeforeANewLimitCanAdmitThem() throws Exception {
    var first = one.submit("a", "SELECT * FROM t WHERE id = 4711");
    var second = two.submit("a", "SELECT * FROM t WHERE id = 4711");
    String[] both = {one.name(), two.name()};
    Poll.holds(() -> assertThat(column(tool, WAITERS)).containsExactlyInAnyOrder(both));
    assertThat(column(tool, "SELECT member FROM hologres.hg_query_queues WHERE waiting = 1"))
        .containsExactlyInAnyOrder(both);
    try (Connection stranger = connect(database.asNewUser(), false)) {
      assertThat(column(stranger, WAITERS)).isEmpty();
    }

    List<String> said =
        warningsOf(
            "CALL hg_set_query_queue_property('paused', 'max_concurrency', 2);"
                + " CALL hg_clear_query_queue('paused')");

    assertThat(said).singleElement().asString().startsWith("3 of 3 members applied");
    assertFails(first, "57014");
    assertFails(second, "57014");
    for (String view : List.of("hologres.hg_query_log", "governor.digests")) {
      assertThat(column(tool, "SELECT member FROM " + view + " WHERE query LIKE '%t WHERE id = ?'"))
          .containsExactlyInAnyOrder(both);
    }
  }

  @Test
  void aBlockCancelsWhatRunsOnOneMemberAndRefusesItOnAnother() throws Exception {
    var running = one.submit("a", "SELECT pg_sleep(600)");
    String sleeping = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    Poll.holds(() -> assertThat(column(tool, sleeping)).isNotEmpty());
    String digest =
        column(tool, "SELECT digest FROM hg_stat_activity WHERE query LIKE '%pg_sleep%'").get(0);

    assertThat(warningsOf("GOVERNOR BLOCK '" + digest + "' FOR 1h CANCEL RUNNING")).hasSize(1);

    assertFails(running, "57014");
    assertFails(two.submit("a", "SELECT pg_sleep(0)"), "42501");
  }

  @Test
  void anUnknownStatementFailsItsWholeScript() throws Exception {
    assertThatThrownBy(() -> warningsOf("CALL hg_drop_query_queue('paused'); GOVERNOR CANCEL 1"))
        .hasMessage("No statement 1 waits or runs in the fleet.");
    assertThat(one.run("a", "GOVERNOR EXPLAIN TABLE t").get(0)).contains("paused");
  }

  @Test
  void aFrozenMemberIsNamedAndIgnoresTheCommandWhenItWakes() throws Exception {
    var waiter = two.submit("a", "TABLE t");
    String name = two.name();
    Poll.holds(() -> assertThat(column(tool, WAITERS)).containsExactly(name));

    two.freeze();
    try {
      assertThat(warningsOf("CALL hg_clear_query_queue('paused')"))
          .contains("No answer from " + name);
      Poll.holds(() -> assertThat(one.members()).doesNotContain(name));
    } finally {
      two.thaw();
    }

    Poll.holds(() -> assertThat(column(tool, WAITERS)).containsExactly(name));
    warningsOf("CALL hg_set_query_queue_property('paused', 'max_concurrency', 1)");
    assertThat(MemberJvm.await(waiter)).isEmpty();
  }

  private static String push() throws Exception {
    try (FleetOperator operator = FleetOperator.connect(RedisServer.shared().uri(), "operating")) {
      return operator.push(RulesDocument.parse("rules.yaml", RULES.getBytes(UTF_8))).get(0);
    }
  }

  private static Connection connect(TestDatabase as, boolean admin) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(settings);
    properties.putAll(
        Map.of("user", as.user(), "password", as.password(), "governor.admin", "" + admin));
    return DriverManager.getConnection(as.url().replace("jdbc:", "jdbc:governor:"), properties);
  }

  private static List<String> column(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }

  private static List<String> warningsOf(String script) throws SQLException {
    try (Statement statement = tool.createStatement()) {
      statement.execute(script);
      List<String> warnings = new ArrayList<>();
      for (SQLWarning w = statement.getWarnings(); w != null; w = w.getNextWarning()) {
        warnings.add(w.getMessage());
      }
      return warnings;
    }
  }

  private static void assertFails(CompletableFuture<?> statement, String state) {
    assertThatThrownBy(() -> MemberJvm.await(statement))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(state));
  }
}
