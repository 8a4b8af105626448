package dev.jdbcgovernor.policies;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.rules.RulesDocument;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Poll;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class RecipesTest {
  private static final String DEFAULT = "default_queue";

  @Test
  void noExampleDrawsAWarningOrChoosesByTable() throws Exception {
    List<String> examples = Recipe.allRules();
    assertThat(examples).isNotEmpty();
    for (String yaml : examples) {
      assertThat(RulesDocument.read(WayIn.writeRules(yaml)).warnings()).as(yaml).isEmpty();
      assertThat(yaml).doesNotContain("read_table");
    }
  }

  @Staged(on = {POSTGRESQL, MARIADB, H2})
  void aWriteWithoutWhereNeverReachesTheDatabase(Stage stage) throws Exception {
    Recipe.named("Stop an UPDATE").on(stage);
    Statement statement = stage.connect().createStatement();
    String accident = "UPDATE items SET n = (SELECT count(*) FROM orders WHERE id = 1)";

    assertThat(Operator.stateOf(() -> statement.execute(accident))).isEqualTo("53400");
    assertThat(
            Operator.stateOf(
                () -> statement.execute(ShopSql.bump("items", 1) + "; DELETE FROM items")))
        .isEqualTo("53400");
    statement.addBatch(ShopSql.bump("items", 1));
    statement.addBatch(accident);
    assertThat(Operator.stateOf(statement::executeBatch)).isEqualTo("53400");
    assertThat(statement.executeUpdate(accident + " WHERE id = 2")).isEqualTo(1);

    assertThat(stage.total("items")).isEqualTo(1);
  }

  @Staged(on = POSTGRESQL)
  void aFloodingTenantLeavesRoomForAnother(Stage stage) throws Exception {
    Operator operator = Recipe.named("Share a queue").on(stage);
    stage.shop.barrier().shut();
    List<Pending<Long>> flood = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      flood.add(
          stage
              .actor()
              .start(
                  stage.shop.barrier().statementOn("items")
                      + Recipe.REPORTS
                      + " /*tenant='acme'*/"));
    }
    stage.awaitWaiting("reports", 3);

    assertThat(stage.actor().run(ShopSql.REPORT + Recipe.REPORTS + " /*tenant='zenith'*/"))
        .isEqualTo(Shop.ROWS);

    assertThat(
            operator.column(
                "SELECT status FROM hg_stat_activity WHERE tags LIKE '%tenant=acme' ORDER BY 1"))
        .containsExactly("EXECUTE", "EXECUTE", "EXECUTE", "QUEUE", "QUEUE", "QUEUE");
    assertThat(operator.rows("SELECT * FROM hologres.hg_query_queues").get(1))
        .containsEntry("fair_by", "tag:tenant")
        .containsEntry("max_concurrency_per_key", "3");
    for (Pending<Long> each : flood) {
      stage.vacate(each);
    }
  }

  @Staged(on = {POSTGRESQL, H2})
  void statementsOverTheRateWaitAndThenRun(Stage stage) throws Exception {
    Operator operator = Recipe.named("Limit a rate").on(stage);
    String backfill = ShopSql.REPORT + " /*job=backfill*/";
    operator.set("backfill", "max_rate_per_second", 0.001);
    stage.actor().run(backfill);
    List<Pending<Long>> waiters = new ArrayList<>();
    for (int i = 0; i < 7; i++) {
      waiters.add(stage.actor().start(backfill));
    }
    stage.awaitWaiting("backfill", 7);

    operator.set("backfill", "max_rate_per_second", 20);

    for (Pending<Long> waiter : waiters) {
      assertThat(waiter.get()).isEqualTo(Shop.ROWS);
    }
    assertThat(Recipe.queue(operator, "backfill"))
        .extracting(QueueSnapshot::waits, QueueSnapshot::executions)
        .containsExactly(7L, 8L);
  }

  @Staged(on = POSTGRESQL)
  void aSlowDigestLeavesTheFastLaneAndReturnsWhenQuick(Stage stage) throws Exception {
    Operator operator = Recipe.named("Move slow queries").on(stage);
    operator.set(DEFAULT, "big_query_threshold_ms", 100);
    Connection connection = stage.connect();
    String report = "SELECT pg_sleep(%s * (1 - n)) FROM items WHERE id = 1";
    Poll.Look<String> queue = () -> Sql.explain(connection, report.formatted(0)).get("query_queue");
    for (int i = 0; i < 3; i++) {
      assertThat(queue.get()).isEqualTo(DEFAULT);
      ShopSql.run(connection, report.formatted(0.1));
    }
    assertThat(operator.column("SELECT digest FROM governor.digests WHERE big_query = 'true'"))
        .containsExactly(operator.digestOf(report.formatted(0)));

    operator.set("slow", "max_concurrency", 0);
    Pending<Long> demoted = stage.actor().start(report.formatted(0.1));
    stage.awaitWaiting("slow", 1);
    assertThat(ShopSql.run(connection, ShopSql.LOOKUP)).isEqualTo(Shop.ROWS);
    assertThat(
            Operator.failureOf(() -> operator.run("CALL hg_drop_query_queue('slow')")).getMessage())
        .contains("big_query_queue of queue \"default_queue\"");
    operator.set("slow", "max_concurrency", 1);
    demoted.get();

    ShopSql.run(connection, ShopSql.bump("items", 1));
    Poll.until(
        "its return",
        () -> {
          ShopSql.run(connection, report.formatted(0.1));
          return queue.get();
        },
        DEFAULT::equals);
  }

  @Staged(on = POSTGRESQL)
  void quickCallsOfADemotedDigestStayInTheirQueue(Stage stage) throws Exception {
    Operator operator =
        Operator.withRules(
            stage,
            "queues: {default_queue: {big_query_threshold_ms: 20, big_query_queue: slow}, slow: {%s}}"
                .formatted(Stage.CLOSED));
    PreparedStatement orders =
        stage.connect().prepareStatement("SELECT pg_sleep(n / 50.0) FROM orders WHERE id = ?");
    ShopSql.run(stage.shop.admin(), ShopSql.bump("orders", 1));
    orders.setInt(1, 1);
    for (int i = 0; i < 3; i++) {
      orders.execute();
    }
    assertThat(Operator.stateOf(orders::execute)).isEqualTo("53400");

    orders.setObject(1, 2);
    assertThat(ShopSql.drain(orders.executeQuery())).isEqualTo(1);
    orders.setLong(1, 3);
    assertThat(ShopSql.drain(orders.executeQuery())).isEqualTo(1);
    orders.setInt(1, 1);
    orders.setFloat(1, 2);
    assertThat(ShopSql.drain(orders.executeQuery())).isEqualTo(1);

    orders.setShort(1, (short) 1);
    assertThat(Operator.stateOf(orders::execute)).isEqualTo("53400");
    assertThat(Recipe.queue(operator, "slow").refusals()).isEqualTo(2);
  }

  @Staged(on = POSTGRESQL)
  void aDigestsWaitersFollowItToTheBigQueue(Stage stage) throws Exception {
    Operator operator =
        Operator.withRules(
            stage,
            "queues: {default_queue: {max_concurrency: 1, big_query_threshold_ms: 1, big_query_queue: slow}, slow: {max_concurrency: 0}}");
    String report = "SELECT hold_on(), pg_sleep(0.002) FROM items WHERE id = 1";
    stage.shop.barrier().shut();
    List<Pending<Long>> reports = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      reports.add(stage.actor().start(report));
    }
    stage.awaitWaiting(DEFAULT, 5);

    stage.shop.barrier().open();

    stage.awaitWaiting("slow", 3);
    operator.set("slow", "max_concurrency", 1);
    for (Pending<Long> each : reports) {
      each.get();
    }
  }

  @Staged(on = POSTGRESQL, by = WayIn.PREFIX)
  void anAutomaticLimitHoldsAndGrowsWhileStatementsStayQuick(Stage stage) throws Exception {
    Operator operator = Recipe.named("Let the limit find itself").on(stage);
    assertThat(
            operator
                .rows("SELECT current_limit, min_limit, max_limit FROM hologres.hg_query_queues")
                .get(1)
                .values())
        .containsExactly("4", "2", "8");
    AtomicBoolean over = new AtomicBoolean();
    List<Pending<Boolean>> clients = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      clients.add(
          stage
              .actor()
              .start(
                  own -> {
                    while (!over.get()) {
                      ShopSql.run(own, "SELECT pg_sleep(0.02) /*route='%2Fsearch'*/");
                    }
                    return true;
                  }));
    }
    try {
      Poll.until(
          "a higher limit", () -> Recipe.queue(operator, "searches"), queue -> queue.limit() >= 8);
    } finally {
      over.set(true);
    }
    for (Pending<Boolean> client : clients) {
      client.get();
    }
    assertThat(Recipe.queue(operator, "searches").waits()).isPositive();
  }

  @Staged(on = H2, by = WayIn.PREFIX)
  void commandsSetEveryPolicyAndTheFileKeepsThem(Stage stage) throws Exception {
    Operator operator = Operator.withLimits(stage, Operator.UNLIMITED);
    Map<String, String> properties = new LinkedHashMap<>();
    for (String pair :
        ("mode=observe max_concurrency=auto min_limit=2 max_limit=9 fair_by=tag:tenant max_concurrency_per_key=2 max_rate_per_second=2.5"
                + " execution_timeout_ms=5000 big_query_queue=other big_query_threshold_ms=70 big_query_ttl_ms=900")
            .split(" ", -1)) {
      String[] parts = pair.split("=", 2);
      properties.put(parts[0], parts[1]);
      operator.set(Stage.WORK, parts[0], parts[1]);
    }
    operator.run(
        "CALL hg_set_classifier_rule_condition_value('work', 'calls', 'tag', 'route=/a*'); CALL hg_set_classifier_rule_condition_value('work', 'calls', 'has_where', 'false')");

    assertThat(Recipe.queue(operator, Stage.WORK).properties()).containsAllEntriesOf(properties);
    assertThat(RulesDocument.read(operator.file()).rules()).isEqualTo(operator.governor().rules());
    assertThat(
            operator
                .rows(
                    "SELECT tag, has_where FROM hologres.hg_classifiers WHERE classifier_name = 'calls'")
                .get(0)
                .values())
        .containsExactly("route=/a*", "false");
    assertThat(
            operator
                .rows("SELECT * FROM hologres.hg_query_queues WHERE query_queue_name = 'work'")
                .get(0))
        .containsEntry("mode", "observe")
        .containsEntry("execution_timeout_ms", "5000")
        .containsEntry("big_query_queue", "other");
  }
}
