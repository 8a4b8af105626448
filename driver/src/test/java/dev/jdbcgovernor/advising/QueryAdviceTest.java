package dev.jdbcgovernor.advising;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.AdviceSnapshot;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.HypoPg;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.ServerVersions;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.ds.PGSimpleDataSource;

/** An application runs its statements, an operator follows the advice, and the plans improve. */
@ServerVersions
class QueryAdviceTest {
  private static final String BY_CUSTOMER = "SELECT * FROM orders WHERE customer = 4711";
  private static final String BY_PLACE = "SELECT count(*) FROM orders WHERE zip = 42 AND city = 21";

  private TestDatabase db;
  private Governed governed;
  private Connection app;

  @AfterEach
  void close() throws SQLException {
    if (governed != null) {
      app.close();
      governed.close();
    }
    if (db != null) {
      db.close();
    }
  }

  @ParameterizedTest
  @CsvSource({"POSTGRESQL, WRAPPED_POOL, false", "PGBOUNCER, PREFIX, true"})
  void theAdvisedIndexIsUsedByItsQueries(Engine engine, WayIn way, boolean hypoPg)
      throws Exception {
    create(engine);
    if (hypoPg) {
      HypoPg.install(db);
    }
    open(way, db);
    makeCostly(BY_CUSTOMER, "SELECT sum(id) FROM orders WHERE customer = 4711");

    AdviceSnapshot advice =
        await(all -> all.size() == 1 && all.get(0).evidence().contains("2 statements")).get(0);

    assertThat(advice.kind()).isEqualTo("index");
    assertThat(advice.subject()).isEqualTo(db.name() + ".public.orders (customer)");
    assertThat(advice.evidence()).contains("about 100,000 rows").doesNotContain("= 4711");
    assertThat(advice.evidence().contains("HypoPG")).isEqualTo(hypoPg);
    assertThat(advice.action())
        .isEqualTo("CREATE INDEX CONCURRENTLY ON \"public\".\"orders\" (\"customer\");\n");
    assertThat(Sql.column(app, "SELECT name FROM pg_prepared_statements WHERE from_sql")).isEmpty();
    assertThat(planOf(BY_CUSTOMER)).contains("Seq Scan");

    Sql.run(app, advice.action());

    assertThat(planOf(BY_CUSTOMER)).contains("orders_customer_idx").doesNotContain("Seq Scan");
    assertThat(Governor.of(app).advise()).isEmpty();
  }

  @Test
  void theAdvisedStatisticsBringTheEstimateWithinAFactorOfTwo() throws Exception {
    create(Engine.POSTGRESQL);
    db.execute("CREATE INDEX ON orders (zip)");
    open(WayIn.PREFIX, db);
    makeCostly(BY_PLACE);
    assertThat(Sql.column(app, BY_PLACE)).containsExactly("500");
    assertThat(estimateOf(BY_PLACE)).isLessThan(10);

    AdviceSnapshot advice = await(all -> !all.isEmpty()).get(0);
    assertThat(advice.kind()).isEqualTo("statistics");
    assertThat(advice.evidence())
        .contains("finds about 500 rows, where the planner expects about 5 rows");
    Sql.run(app, advice.action());

    // There are more combinations than a list of common values can hold.
    for (int zip = 0; zip < 200; zip++) {
      String sql = "SELECT count(*) FROM orders WHERE zip = " + zip + " AND city = " + zip / 2;
      assertThat(estimateOf(sql)).as(sql).isBetween(250, 1000);
    }
    assertThat(Governor.of(app).advise()).isEmpty();
  }

  /** The last statement needs an index, and so shows that the advisor is at work. */
  @Test
  void goodIndexesTinyTablesUnselectiveAndIndependentColumnsGetNoAdvice() throws Exception {
    create(Engine.POSTGRESQL);
    db.execute(
        "CREATE TABLE tiny AS SELECT * FROM orders LIMIT 200", "CREATE INDEX ON orders (shop)");
    open(WayIn.WRAPPED_POOL, db);
    String slowly = " AND (SELECT pg_sleep(0.05)) IS NOT NULL";
    makeCostly(
        "SELECT * FROM orders WHERE id = 7" + slowly,
        "SELECT * FROM tiny WHERE customer = 7 AND zip = 7 AND city = 3" + slowly,
        "SELECT count(*) FROM orders WHERE status = 1" + slowly,
        "SELECT count(*) FROM orders WHERE status = 1 AND shop = 2" + slowly,
        BY_CUSTOMER);

    assertThat(await(all -> !all.isEmpty()))
        .extracting(AdviceSnapshot::subject)
        .containsExactly(db.name() + ".public.orders (customer)");
  }

  @Test
  void aBorrowedConnectionServesWhereWeCanOpenNone() throws Exception {
    create(Engine.POSTGRESQL);
    PGSimpleDataSource plain = new PGSimpleDataSource();
    plain.setUrl(db.url());
    plain.setUser(db.user());
    plain.setPassword(db.password());
    try (GovernedDataSource wrapped = GovernedDataSource.builder(plain).build();
        Connection connection = wrapped.getConnection()) {
      app = connection;
      makeCostly(BY_CUSTOMER);

      assertThat(await(all -> !all.isEmpty()))
          .extracting(AdviceSnapshot::kind)
          .containsExactly("index");
    }
  }

  @Test
  void aLockedTableIsLeftOutAndTheOthersAreStillInspected() throws Exception {
    create(Engine.POSTGRESQL);
    db.execute("CREATE TABLE locked AS SELECT * FROM orders");
    open(WayIn.WRAPPED_POOL, db);
    makeCostly(BY_CUSTOMER.replace("orders", "locked"), BY_CUSTOMER);
    await(all -> all.size() == 2);

    Sql.run(app, "BEGIN", "LOCK locked");

    assertThat(await(all -> !all.isEmpty())).singleElement().asString().contains("public.orders");
  }

  @Test
  void aMissingPermissionAndAnUncommittedLoadAreSettings() throws Exception {
    create(Engine.POSTGRESQL);
    db.execute("CREATE TABLE t (a int) WITH (autovacuum_enabled = off)");
    TestDatabase guest = db.asNewUser();
    open(WayIn.PREFIX, guest);
    String join = "SELECT count(*) FROM t JOIN t other USING (a)";

    Sql.run(app, "BEGIN", "INSERT INTO t SELECT generate_series(1, 6000)", join, "COMMIT", join);

    List<AdviceSnapshot> advice = await(all -> all.size() == 2);
    assertThat(advice)
        .extracting(AdviceSnapshot::subject)
        .containsExactly("permission for user " + guest.user(), "analyze_in_transaction");
    assertThat(advice).allSatisfy(each -> assertThat(each.evidence()).contains(".public.t"));
    assertThat(advice.get(1).action()).endsWith("statistics:\n  analyze_in_transaction: true\n");
    if (app.getMetaData().getDatabaseMajorVersion() < 17) {
      assertThat(advice.get(0).action()).contains("sql/analyze-function.sql");
    } else {
      db.execute(advice.get(0).action());
      Sql.run(app, "ANALYZE (PREDICATE) t");
      await(all -> all.size() == 1);
    }
  }

  private void create(Engine engine) throws SQLException {
    db = engine.create();
    db.execute(
        "CREATE TABLE orders WITH (autovacuum_enabled = off) AS SELECT i AS id, i % 5000 AS customer, i % 3 AS status,"
            + " i % 7 AS shop, i % 200 AS zip, i % 200 / 2 AS city FROM generate_series(1, 100000) i",
        "ALTER TABLE orders ADD PRIMARY KEY (id)", "ANALYZE orders");
  }

  private void open(WayIn way, TestDatabase user) throws SQLException {
    governed = way.open(user, "queues: {}");
    app = governed.connect();
  }

  /** Runs each statement until it has taken enough time to be looked at. */
  private void makeCostly(String... statements) throws SQLException {
    for (String sql : statements) {
      String digest = Sql.explain(app, sql).get("digest");
      do {
        Sql.run(app, sql, sql, sql, sql, sql);
      } while (Governor.of(app).getDigests().stream()
          .noneMatch(each -> each.digest().equals(digest) && each.totalTimeMs() > 300));
    }
  }

  /** On a busy machine, one look may run out of time. */
  private List<AdviceSnapshot> await(Predicate<List<AdviceSnapshot>> expected) throws SQLException {
    return Poll.until("the advice", Governor.of(app)::advise, expected);
  }

  private String planOf(String sql) throws SQLException {
    return String.join("\n", Sql.column(app, "EXPLAIN " + sql));
  }

  private int estimateOf(String count) throws SQLException {
    String plan = planOf(count.replace("count(*)", "*"));
    return Integer.parseInt(plan.replaceFirst("(?s).*? rows=(\\d+).*", "$1"));
  }
}
