package dev.jdbcgovernor.policies;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.internal.util.SqlRunnable;
import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.support.WayIn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

class TagsTest {
  private static final String EXPORT =
      ShopSql.REPORT + " /*route='%2Fexport%2F7',password='secret'*/";

  private static Operator closedRecipe(Stage stage) throws Exception {
    Operator operator = Recipe.named("Queue by route").on(stage);
    operator.set("exports", "max_queue_size", 0);
    operator.set("exports", "max_concurrency", 0);
    return operator;
  }

  private static void assertRefused(SqlRunnable call) {
    assertThat(Operator.failureOf(call).getMessage()).startsWith("Queue \"exports\"");
  }

  @Staged(on = {POSTGRESQL, MARIADB, H2})
  void aCommentChoosesTheQueueOfEveryKindOfStatement(Stage stage) throws Exception {
    Operator operator = closedRecipe(stage);
    Statement plain = stage.connect().createStatement();

    assertRefused(() -> plain.executeQuery(EXPORT));
    assertThat(ShopSql.run(plain, ShopSql.REPORT)).isEqualTo(Shop.ROWS);
    assertRefused(() -> stage.connect().prepareStatement(EXPORT).executeQuery());
    plain.addBatch(ShopSql.bump("items", 1) + " /*job=nightly*/");
    plain.addBatch(ShopSql.bump("items", 2));
    assertRefused(plain::executeBatch);
    plain.addBatch(ShopSql.bump("items", 2));
    assertThat(plain.executeBatch()).containsExactly(1);

    assertThat(Sql.explain(operator.connection(), EXPORT))
        .containsEntry("query_queue", "exports")
        .containsEntry("digest", operator.digestOf(ShopSql.REPORT));
    assertThat(
            operator.column(
                "SELECT tags FROM hologres.hg_query_log WHERE status = 'FAILED' ORDER BY query_id"))
        .containsExactly("route=/export/7", "route=/export/7", "job=nightly");
  }

  @Staged(on = H2)
  void aScopeCoversItsThreadAtTheTimeOfExecution(Stage stage) throws Exception {
    closedRecipe(stage);
    PreparedStatement prepared = stage.connect().prepareStatement(ShopSql.REPORT);

    try (var scope = Governor.tag("Job", "nightly")) {
      assertRefused(prepared::executeQuery);
      assertThat(stage.actor().run(ShopSql.REPORT)).isEqualTo(Shop.ROWS);
      try (var inner = Governor.tag("job", 7)) {
        assertThat(ShopSql.run(stage.connect(), ShopSql.REPORT + " /*job=nightly*/"))
            .isEqualTo(Shop.ROWS);
      }
      assertRefused(prepared::executeQuery);
    }

    assertThat(prepared.executeQuery().next()).isTrue();
  }

  @Staged(on = H2, by = WayIn.PREFIX)
  void scopesCloseInAnyOrderAndCannotPileUp(Stage stage) throws Exception {
    closedRecipe(stage);
    Connection connection = stage.connect();
    Governor.Scope outer = Governor.tag("job", "nightly");
    Governor.Scope inner = Governor.tag("route", "/");
    Pending.onNewThread(
            () -> {
              outer.close();
              return true;
            })
        .get();
    assertThat(ShopSql.run(connection, ShopSql.REPORT)).isEqualTo(Shop.ROWS);
    inner.close();
    inner.close();

    List<Governor.Scope> leaked = new ArrayList<>();
    assertThatThrownBy(
            () -> IntStream.range(0, 2000).forEach(i -> leaked.add(Governor.tag("a", i))))
        .hasMessageContaining("1000 scopes open");
    leaked.forEach(Governor.Scope::close);
    assertThat(leaked).hasSize(1000);
  }

  @Staged(on = POSTGRESQL, by = WayIn.WRAPPED_POOL)
  void aTaggedStatementWaitsWithoutAConnection(Stage stage) throws Exception {
    Operator operator = Recipe.named("Queue by route").on(stage);
    operator.set("exports", "max_concurrency", 0);
    int before = stage.governed().pool().getHikariPoolMXBean().getActiveConnections();

    Actor actor = stage.actor();
    Pending<Boolean> export = actor.start(own -> own.prepareStatement(EXPORT).execute());
    actor.awaitParked();

    assertThat(stage.governed().pool().getHikariPoolMXBean().getActiveConnections())
        .isEqualTo(before);
    operator.set("exports", "max_concurrency", 1);
    assertThat(export.get()).isTrue();
  }
}
