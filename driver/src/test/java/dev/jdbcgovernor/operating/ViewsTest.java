package dev.jdbcgovernor.operating;

import static dev.jdbcgovernor.support.Operator.PAUSED;
import static dev.jdbcgovernor.support.Operator.stateOf;
import static dev.jdbcgovernor.support.ShopSql.LOOKUP;
import static dev.jdbcgovernor.support.ShopSql.REPORT;
import static dev.jdbcgovernor.support.Stage.CLOSED;
import static dev.jdbcgovernor.support.Stage.ONE_SLOT;
import static dev.jdbcgovernor.support.Stage.WORK;
import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.support.CapturedLog;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.ServerVersions;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the views hold, and who sees it. */
@ServerVersions
class ViewsTest {
  private static final List<String> OF_STATEMENTS =
      List.of("hg_stat_activity", "hologres.hg_query_log", "governor.digests");

  @Staged(except = HSQLDB)
  void aWaiterShowsInEveryViewInTurn(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, PAUSED);
    String sql = "UPDATE items SET n = (SELECT count(*) FROM notes) WHERE id = 7";
    String digest = operator.digestOf(sql);
    Connection application =
        stage.connectAs(stage.shop.owner(), Map.of("governor.application_name", "billing"));
    Pending<Long> waiter = Pending.onNewThread(() -> ShopSql.run(application, sql));
    String id = String.valueOf(operator.idOf("QUEUE"));

    assertThat(operator.rows("SELECT * FROM hologres.hg_query_queues WHERE waiting > 0"))
        .singleElement()
        .satisfies(
            row ->
                assertThat(row)
                    .contains(
                        entry("query_queue_name", WORK),
                        entry("max_concurrency", "0"),
                        entry("queue_timeout_ms", "20000")));
    assertThat(operator.rows("SELECT * FROM hologres.hg_classifiers WHERE priority = 55"))
        .singleElement()
        .satisfies(
            row ->
                assertThat(row)
                    .contains(
                        entry("classifier_name", "item_writes"),
                        entry("write_table", "items"),
                        entry("read_table", null)));
    Map<String, String> waiting = operator.rows("SELECT * FROM hg_stat_activity").get(0);
    operator.set(WORK, "max_concurrency", 1);
    waiter.get();
    Map<String, String> logged =
        operator.rows("SELECT * FROM hologres.hg_query_log WHERE query_id = " + id).get(0);

    assertThat(List.of(waiting.get("status"), logged.get("status")))
        .containsExactly("QUEUE", "SUCCESS");
    for (Map<String, String> row : List.of(waiting, logged)) {
      assertThat(row)
          .contains(
              entry("query_id", id),
              entry("query_queue_name", WORK),
              entry("classifier_name", "item_writes"),
              entry("usename", stage.shop.owner().user()),
              entry("command_tag", "UPDATE"),
              entry("digest", digest),
              entry("engine_type", "HQE"),
              entry("message", null));
      assertThat(row.get("application_name")).isIn("billing", "PostgreSQL JDBC Driver");
      assertThat(row.get("datname")).isEqualToIgnoringCase(stage.shop.owner().name());
      assertThat(row.get("query")).containsIgnoringCase("update items").doesNotContain("7");
      assertThat(row.get("table_read")).containsIgnoringCase(".notes");
      assertThat(row.get("table_write")).endsWithIgnoringCase(".items");
      assertThat(row.get("query_start")).matches("\\d{4}-.*");
      assertThat(Long.parseLong(row.get("duration")))
          .isGreaterThanOrEqualTo(Long.parseLong(row.get("queue_time_ms")));
    }
    assertThat(
            operator.column(
                "SELECT calls FROM governor.digests WHERE total_wait_ms > 0 AND p99_ms >= p50_ms AND digest = '"
                    + digest
                    + "'"))
        .containsExactly("1");
    assertThat(operator.rows("SELECT * FROM hg_stat_activity")).isEmpty();
  }

  @Staged(on = POSTGRESQL)
  void hologressQueriesWorkAsWritten(Stage stage) throws SQLException {
    Operator operator =
        Operator.withRules(
            stage,
            "queues: {reports: {max_concurrency: 1, classifiers: {all: {read_table: items}}}}");
    stage.shop.barrier().shut();
    Pending<Long> holder = stage.connectedActor().start(stage.shop.barrier().statementOn("items"));
    operator.idOf("EXECUTE");
    Pending<Long> waiter = stage.actor().start(REPORT);
    long id = operator.idOf("QUEUE");

    assertThat(
            operator.rows(
                """
                SELECT running_info::json -> 'current_stage' ->> 'stage_name' AS stage_name,
                       running_info::json -> 'current_stage' ->> 'queue_time_ms' AS queue_time_ms,
                       running_info::json ->> 'query_queue' AS query_queue, * FROM hg_stat_activity;"""))
        .extracting(row -> row.get("stage_name") + " " + row.get("query_queue"))
        .containsExactly("EXECUTE init_warehouse.reports", "QUEUE init_warehouse.reports");
    stage.shop.barrier().awaitArrivals(1);
    assertThat(
            operator.column(
                """
                SELECT ours.status FROM hg_stat_activity ours JOIN pg_stat_activity USING (pid)
                WHERE pg_stat_activity.state = 'active'"""))
        .containsExactly("EXECUTE");
    stage.vacate(holder);
    waiter.get();
    assertThat(
            operator.column(
                "SELECT * FROM hologres.hg_query_log WHERE query_detail LIKE '%query_queue = init_warehouse.reports%';"))
        .contains(String.valueOf(id));
    assertThat(
            operator.column(
                "SELECT * FROM hologres.hg_query_log WHERE query_detail LIKE '%query_queue = reports%';"))
        .contains(String.valueOf(id));
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB, MYSQL_CONNECTOR},
      by = PREFIX)
  void anySelectWorks(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, PAUSED);
    String cases =
        """
        3 SELECT count(*) FROM HOLOGRES.HG_QUERY_QUEUES -- all of them
        work SELECT q.query_queue_name FROM hologres.hg_query_queues q JOIN hologres.hg_classifiers AS c USING (query_queue_name) GROUP BY q.query_queue_name HAVING count(*) = 3
        work SELECT query_queue_name FROM hologres.hg_query_queues ORDER BY 1 DESC LIMIT 1
        2 WITH high AS (SELECT * FROM hologres.hg_classifiers WHERE priority = 70) SELECT count(*) FROM high
        5 SELECT count(*) FROM items i, hologres.hg_classifiers WHERE i.id = 1 AND hologres.hg_classifiers.priority > 0
        1 SELECT count(*) FROM items WHERE id - 1 IN (SELECT max_concurrency FROM hologres.hg_query_queues)
        0 (SELECT count(*) FROM hg_stat_activity) UNION (SELECT count(*) FROM hologres.hg_query_log)
        0 SELECT count(EXTRACT(YEAR FROM hg_stat_activity.query_start)) FROM hg_stat_activity
        3 SELECT count(*) FROM hologres.hg_query_queues LEFT JOIN hg_stat_activity USING (query_queue_name)
        hg_stat_activity SELECT max('hg_stat_activity') FROM hologres.hg_query_queues
        WORK SELECT {fn ucase(max(query_queue_name))} FROM hologres.hg_query_queues
        """;

    for (String line : cases.lines().toList()) {
      String[] expectedAndSql = line.split(" ", 2);
      assertThat(operator.column(expectedAndSql[1])).as(line).containsExactly(expectedAndSql[0]);
    }
    assertThat(stateOf(() -> operator.run("SELECT nothing FROM hg_stat_activity")))
        .startsWith("42");
    assertThat(
            stateOf(
                () -> operator.run("INSERT INTO items SELECT 99, 1 FROM hologres.hg_query_queues")))
        .isEqualTo("42809");
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB},
      by = PREFIX)
  void withoutAdminAUserSeesOnlyItsOwnStatements(Stage stage) throws SQLException {
    Operator operator = Operator.withRules(stage, Stage.rules(PAUSED) + "log_min_duration_ms: 0\n");
    Connection guest = stage.connectAs(stage.shop.guest(), Map.of());
    operator.run(LOOKUP);
    Sql.run(guest, LOOKUP);
    Connection secondGuest = stage.connectAs(stage.shop.guest(), Map.of());
    List<Pending<Long>> waiters =
        List.of(
            stage.actor().start(REPORT),
            Pending.onNewThread(() -> ShopSql.run(secondGuest, REPORT)));
    stage.awaitWaiting(WORK, 2);

    for (String view : OF_STATEMENTS) {
      String users = "SELECT DISTINCT usename FROM " + view;
      assertThat(Sql.column(guest, users)).containsExactly(stage.shop.guest().user());
      assertThat(operator.column(users)).hasSize(2);
    }
    operator.run("CALL hg_clear_query_queue('work')");
    waiters.forEach(Pending::failure);
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB},
      by = WRAPPED_POOL)
  void noValueOrPasswordShowsAnywhere(Stage stage) throws Exception {
    try (CapturedLog log = new CapturedLog()) {
      Operator operator =
          Operator.withRules(stage, Stage.rules(ONE_SLOT) + "log_min_duration_ms: 0\n");
      operator.run("SELECT 's3cret' FROM items /* s3cret */ WHERE n = 8675309");
      for (String failing :
          List.of(
              "INSERT INTO items VALUES ('s3cret', 8675309)",
              "ALTER USER nobody PASSWORD 's3cret'",
              "not SQL at all 's3cret' 8675309",
              "SELECT 's3cret FROM items")) {
        Operator.failureOf(() -> operator.run(failing));
      }
      PreparedStatement prepared =
          operator.connection().prepareStatement("SELECT concat(?, n) FROM items");
      prepared.setString(1, "s3cret");
      prepared.executeQuery().close();

      assertThat(
              operator.column("SELECT message FROM hologres.hg_query_log WHERE status = 'FAILED'"))
          .hasSize(4)
          .allMatch(message -> message.startsWith("SQLState "));
      Governor governor = operator.governor();
      List<Object> shown =
          new ArrayList<>(List.of(governor.getQueryLog(), governor.getDigests(), log.lines()));
      for (String view : OF_STATEMENTS) {
        shown.add(operator.rows("SELECT * FROM " + view));
      }
      assertThat(shown.toString())
          .doesNotContain("s3cret", "8675309", stage.shop.owner().password());
    }
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB, MYSQL_CONNECTOR},
      by = PREFIX)
  void hostileNamesStayText(Stage stage) throws SQLException {
    Operator operator =
        Operator.withRules(stage, "queues: {default_queue: {log_min_duration_ms: 0}}");
    List<String> names =
        List.of(
            "'); DROP TABLE items; --",
            "a\\\"b\\",
            "{NULL,?}",
            "NULL",
            "$$ \u00e9 \ud83d\ude00 #: *x");
    PreparedStatement create =
        operator.connection().prepareStatement("CALL hg_create_query_queue(?)");
    for (String name : names) {
      create.setString(1, name);
      create.execute();
    }
    Operator.failureOf(() -> operator.run("SELECT * FROM \"a\0b\", c\0d"));

    assertThat(operator.column("SELECT query_queue_name FROM hologres.hg_query_queues"))
        .containsAll(names);
    assertThat(operator.rows("SELECT * FROM hologres.hg_query_log")).hasSize(1);
    assertThat(operator.file()).content(StandardCharsets.UTF_8).contains("DROP TABLE");
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB},
      by = PREFIX)
  void theLogAndTheDigestsAreBounded(Stage stage) throws SQLException {
    Operator operator = Operator.withRules(stage, "queues: {default_queue: {" + CLOSED + "}}");
    Statement statement = operator.connection().createStatement();

    for (int shape = 1; shape <= 5200; shape++) {
      String sql = "CALL p" + shape + "()";
      Operator.failureOf(() -> statement.execute(sql));
    }

    assertThat(
            operator.column(
                "SELECT count(*) FROM hologres.hg_query_log WHERE message LIKE '%53400%'"))
        .containsExactly("5000");
    assertThat(operator.governor().getQueryLog().get(4999).query()).containsIgnoringCase("p5200");
    assertThat(ShopSql.run(statement, "SELECT count(*) FROM governor.digests"))
        .isBetween(4000L, 5000L);
  }

  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void explainNamesTheQueueOfAStatementThatAClassifierMatches(Stage stage) throws SQLException {
    Operator operator =
        Operator.withRules(
            stage,
            "queues: {work: {classifiers: {reads: {read_table: [items, hg_stat_activity]}}}}\nstatistics: {analyze_predicate_column_threshold: 0}");
    String note = "Query Queue: init_warehouse.work.reads";

    for (String sql : List.of(REPORT, "SELECT * FROM hg_stat_activity")) {
      if (stage.engine == POSTGRESQL) {
        assertThat(operator.column("EXPLAIN " + sql)).hasSizeGreaterThan(1).endsWith(note);
        assertThat(operator.column("EXPLAIN ANALYZE " + sql)).endsWith(note);
        assertThat(operator.run("EXPLAIN (FORMAT JSON) " + sql)).containsExactly(note);
      } else {
        assertThat(operator.run("EXPLAIN " + sql)).containsExactly(note);
      }
    }
    assertThat(operator.column("EXPLAIN " + LOOKUP))
        .noneMatch(line -> line.contains("Query Queue"));
    assertThat(operator.run("EXPLAIN " + LOOKUP)).isEmpty();
    assertThat(operator.run("GOVERNOR EXPLAIN SELECT * FROM hg_stat_activity"))
        .singleElement()
        .asString()
        .contains("never waits");
  }

  @Test
  void viewsWorkOnAPrivateDatabaseWithoutRules() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:governor:h2:mem:")) {
      assertThat(Sql.column(connection, "SELECT query_queue_name FROM hologres.hg_query_queues"))
          .contains("default_queue");
    }
  }
}
