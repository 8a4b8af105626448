package dev.jdbcgovernor.policies;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlRunnable;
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
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

class MaxRowsTest {
  private static final String FIVE_ROWS = "max_rows: 5";
  private static final String ALL = "SELECT id FROM items";
  private static final String UP_TO = "SELECT id FROM items WHERE id <= ? ORDER BY id";

  private static void assertTooMany(SqlRunnable call) {
    SQLException failure = Operator.failureOf(call);
    assertThat(failure.getSQLState()).isEqualTo("54000");
    assertThat(failure.getMessage()).contains("more rows than the max_rows of 5");
  }

  private static ResultSet upTo(PreparedStatement statement, int id) throws SQLException {
    statement.setInt(1, id);
    return statement.executeQuery();
  }

  private static DigestSnapshot digestOf(Operator operator, String sql) throws SQLException {
    String digest = operator.digestOf(sql);
    return operator.governor().getDigests().stream()
        .filter(each -> each.digest().equals(digest))
        .findAny()
        .orElseThrow();
  }

  @Staged
  void oneRowTooManyFailsTheQueryAndNothingElse(Stage stage) throws Exception {
    Operator operator = Recipe.named("Stop a query that returns").on(stage);
    operator.set("default_queue", "max_rows", 5);
    Connection connection = stage.connect();
    connection.setAutoCommit(false);
    ShopSql.run(connection, ShopSql.bump("items", 1));
    PreparedStatement statement = connection.prepareStatement(UP_TO);

    assertThat(ShopSql.drain(upTo(statement, 5))).isEqualTo(5);
    ResultSet rows = upTo(statement, 6);
    assertTooMany(() -> ShopSql.drain(rows));
    assertTooMany(rows::next);

    connection.commit();
    assertThat(stage.total("items")).isEqualTo(1);
    assertThat(Recipe.queue(operator, "default_queue").overruns()).isEqualTo(1);
    assertThat(digestOf(operator, UP_TO))
        .extracting(DigestSnapshot::calls, DigestSnapshot::failures)
        .containsExactly(2L, 1L);
    assertThat(operator.governor().getQueryLog())
        .anyMatch(entry -> String.valueOf(entry.message()).startsWith("SQLState 54000"));
    operator.set("default_queue", "max_rows", -1);
    assertThat(ShopSql.drain(upTo(statement, Shop.ROWS))).isEqualTo(Shop.ROWS);
  }

  @Staged
  void theDriverHoldsOnlyOneRowPastTheLimit(Stage stage) throws Exception {
    Operator.withLimits(stage, FIVE_ROWS);
    for (String sql : List.of(ALL, "SELECT abs(id) FROM items LIMIT 15")) {
      ResultSet rows = stage.connect().prepareStatement(sql).executeQuery();
      assertThat(ShopSql.drain(((ResultSet) Reflection.field(rows, "rows")))).as(sql).isEqualTo(6);
    }
  }

  @Staged
  void theApplicationsOwnLimitStaysItsOwn(Stage stage) throws Exception {
    Operator.withLimits(stage, FIVE_ROWS);
    Statement statement = stage.connect().createStatement();
    for (int own : List.of(0, 6, 10)) {
      statement.setMaxRows(own);
      ResultSet rows = statement.executeQuery(ALL);
      assertThat(statement.getMaxRows()).isEqualTo(own);
      assertTooMany(() -> ShopSql.drain(rows));
      assertThat(ShopSql.drain(statement.executeQuery("SELECT id FROM notes")))
          .isEqualTo(own == 0 ? Shop.ROWS : own);
    }
    statement.setMaxRows(5);
    assertThat(ShopSql.drain(statement.executeQuery(ALL))).isEqualTo(5);
  }

  @Staged(by = WayIn.PREFIX)
  void noWayOfScrollingSeesACutResult(Stage stage) throws Exception {
    Operator.withLimits(stage, FIVE_ROWS);
    PreparedStatement statement =
        stage
            .connect()
            .prepareStatement(UP_TO, ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
    List<SqlConsumer<ResultSet>> moves =
        List.of(
            ResultSet::last,
            ResultSet::afterLast,
            rows -> rows.absolute(-2),
            rows -> rows.absolute(15),
            rows -> rows.relative(15),
            rows -> {
              rows.absolute(5);
              rows.next();
            });
    for (SqlConsumer<ResultSet> move : moves) {
      ResultSet tooLong = upTo(statement, Shop.ROWS);
      tooLong.next();
      assertTooMany(() -> move.accept(tooLong));

      ResultSet fits = upTo(statement, 5);
      fits.next();
      move.accept(fits);
      fits.previous();
      ShopSql.drain(fits);
      fits.beforeFirst();
      assertThat(ShopSql.drain(fits)).isEqualTo(5);
    }
  }

  @Staged(except = HSQLDB)
  void aStreamingCursorFailsAndFreesItsSlot(Stage stage) throws Exception {
    Operator operator = Operator.withLimits(stage, Stage.ONE_SLOT + ", " + FIVE_ROWS);
    Connection connection = stage.connect();
    ResultSet rows = ShopSql.cursor(connection, stage.engine, "items");

    assertTooMany(() -> ShopSql.drain(rows));

    assertThat(stage.running()).isZero();
    assertThat(digestOf(operator, ALL).failures()).isEqualTo(1);
    assertThat(ShopSql.run(connection, ShopSql.REPORT)).isEqualTo(Shop.ROWS);
  }

  @Staged(on = POSTGRESQL)
  void eachResultOfAStringHasTheLimitToItself(Stage stage) throws Exception {
    Operator.withLimits(stage, FIVE_ROWS);
    Statement statement = stage.connect().createStatement();
    statement.execute(ALL + " LIMIT 5; " + ALL + " LIMIT 4; " + ALL);

    assertThat(ShopSql.drain(statement.getResultSet())).isEqualTo(5);
    statement.getMoreResults();
    assertThat(ShopSql.drain(statement.getResultSet())).isEqualTo(4);
    statement.getMoreResults();
    assertTooMany(() -> ShopSql.drain(statement.getResultSet()));
  }

  @Staged(on = {POSTGRESQL, MARIADB, MYSQL_CONNECTOR, H2})
  void writesAreNeverLimited(Stage stage) throws Exception {
    Operator.withLimits(stage, FIVE_ROWS);
    Statement statement = stage.connect().createStatement();
    assertTooMany(() -> ShopSql.drain(statement.executeQuery(ALL)));

    assertThat(statement.executeUpdate("UPDATE items SET n = 1")).isEqualTo(Shop.ROWS);
    assertThat(statement.executeUpdate("INSERT INTO notes SELECT id + 100, n FROM items"))
        .isEqualTo(Shop.ROWS);
    statement.execute(
        switch (stage.engine) {
          case H2 -> "SELECT id FROM OLD TABLE (DELETE FROM items)";
          case POSTGRESQL -> "WITH gone AS (DELETE FROM items RETURNING id) SELECT id FROM gone";
          default -> "DELETE FROM items RETURNING id";
        });
    assertThat(ShopSql.drain(statement.getResultSet())).isEqualTo(Shop.ROWS);
  }

  @Staged(on = POSTGRESQL)
  void aQueryWithEffectsRunsToItsEnd(Stage stage) throws Exception {
    Operator.withLimits(stage, FIVE_ROWS);
    Connection connection = stage.connect();
    Sql.run(
        connection,
        "CREATE OR REPLACE FUNCTION mark(key int) RETURNS int LANGUAGE sql"
            + " AS 'UPDATE notes SET n = 1 WHERE id = key RETURNING id'");
    connection.setAutoCommit(false);

    Sql.run(connection, "SELECT mark(id) FROM items", ALL + " FOR UPDATE");

    assertThat(Sql.column(stage.shop.admin(), ALL + " FOR UPDATE SKIP LOCKED")).isEmpty();
    assertTooMany(() -> Sql.column(connection, ALL + " FOR UPDATE"));
    connection.commit();
    assertThat(stage.total("notes")).isEqualTo(Shop.ROWS);
  }

  @Staged(on = POSTGRESQL, by = WayIn.WRAPPED_POOL)
  void theLimitAfterAWaitIsTheOneThatTheDriverGets(Stage stage) throws Exception {
    Operator operator = Operator.withLimits(stage, Operator.PAUSED + ", " + FIVE_ROWS);
    Pending<List<String>> waiter = stage.actor().start(own -> Sql.column(own, ALL));
    stage.awaitWaiting(Stage.WORK, 1);

    operator.run("CALL hg_drop_query_queue('work')");

    assertThat(waiter.get()).hasSize(Shop.ROWS);
  }

  @Staged(on = POSTGRESQL)
  void aQueueThatObservesOnlyCounts(Stage stage) throws Exception {
    Operator operator = Operator.withLimits(stage, "mode: observe, " + FIVE_ROWS);

    assertThat(Sql.column(stage.connect(), ALL)).hasSize(Shop.ROWS);

    assertThat(Recipe.queue(operator, Stage.WORK).overruns()).isEqualTo(1);
  }

  @Staged(on = {POSTGRESQL, H2})
  void digestsCountRowsHoweverTheApplicationLetsGoOfThem(Stage stage) throws Exception {
    Operator operator = Operator.withLimits(stage, Operator.UNLIMITED);
    try (PreparedStatement statement = stage.connect().prepareStatement(UP_TO)) {
      ShopSql.drain(upTo(statement, 7));
      try (ResultSet closed = upTo(statement, 7)) {
        closed.next();
      }
      upTo(statement, 7).next();
      upTo(statement, 7).next();
    }

    assertThat(
            operator.column(
                "SELECT rows_returned FROM governor.digests WHERE digest = '%s'"
                    .formatted(operator.digestOf(UP_TO))))
        .containsExactly("10");
  }
}
