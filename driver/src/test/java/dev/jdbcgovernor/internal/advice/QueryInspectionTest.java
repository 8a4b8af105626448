package dev.jdbcgovernor.internal.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.internal.advice.QueryInspection.Wish;
import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.FactsCache;
import dev.jdbcgovernor.internal.vendor.PlanInspector;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.internal.vendor.postgres.Postgres;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.HypoPg;
import dev.jdbcgovernor.testing.ServerVersions;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a statement that is known to be costly gets, from a real planner and real samples. */
@ServerVersions
class QueryInspectionTest {
  private static final String SCHEMA =
      """
      CREATE TABLE customers AS SELECT i AS id, 'c' || i AS email, i % 3 AS tier FROM generate_series(0, 999) i;
      ALTER TABLE customers ADD PRIMARY KEY (id);
      CREATE TABLE orders WITH (autovacuum_enabled = off) AS
        SELECT i AS id, i % 1000 AS customer, i % 3 AS status, ('o' || i)::varchar(20) AS code, i / 4 AS batch,
          i % 23 AS shop, i % 29 AS clerk, i % 100 AS zip, i % 100 / 2 AS city, (i % 2 * i) AS mostly_zero,
          timestamp '2020-01-01' + i * interval '1 minute' AS placed,
          CASE WHEN i % 50 = 0 THEN repeat(md5(i::text), 20) ELSE i::text END AS note
        FROM generate_series(1, 20000) i;
      ALTER TABLE orders ADD PRIMARY KEY (id);
      CREATE VIEW open_orders AS SELECT id, customer AS buyer FROM orders WHERE status <> 2;
      CREATE TABLE tuned AS SELECT id, customer, status, code, batch, zip, city, shop FROM orders;
      CREATE INDEX ON tuned (customer, id);
      CREATE INDEX ON tuned (id) WHERE status = 1;
      CREATE INDEX ON tuned (substr(code, 2));
      CREATE INDEX ON tuned (shop);
      CREATE INDEX ON tuned (zip);
      CREATE STATISTICS tuned_places ON zip, city, shop FROM tuned;
      CREATE TABLE events (day int, customer int, zip int, city int) PARTITION BY LIST (day);
      CREATE TABLE events_a PARTITION OF events FOR VALUES IN (0);
      CREATE TABLE events_b PARTITION OF events FOR VALUES IN (1);
      CREATE TABLE events_c PARTITION OF events FOR VALUES IN (2);
      INSERT INTO events SELECT i % 3, i % 1000, i % 50, i % 50 FROM generate_series(1, 36000) i;
      CREATE INDEX ON events_a (customer);
      CREATE SCHEMA "Odd ""one\""";
      CREATE TABLE "Odd ""one\"""."Order; Lines" AS SELECT id AS "user", zip AS "a.b", city AS "$1", placed FROM orders;
      ANALYZE""";

  private static TestDatabase db;

  @BeforeAll
  static void create() throws SQLException {
    db = Engine.POSTGRESQL.create();
    db.execute(SCHEMA);
  }

  @AfterAll
  static void drop() throws SQLException {
    db.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM orders WHERE customer = 7                                            | orders[customer]
          SELECT * FROM orders WHERE 7 = customer AND status = 1 AND note LIKE '%x'          | orders[customer]
          SELECT * FROM orders WHERE customer IN (1, 2, 3) ORDER BY 1                        | orders[customer]
          SELECT * FROM orders WHERE customer = ANY (?)                                      | orders[customer]
          SELECT * FROM orders WHERE code = ? ORDER BY id LIMIT 10                           | orders[code]
          SELECT * FROM orders WHERE batch = ?                                               | orders[batch]
          SELECT * FROM orders WHERE shop = ? AND clerk = ?                                  | orders[clerk, shop]
          SELECT * FROM orders WHERE placed BETWEEN ? AND ?                                  | orders[placed]
          SELECT * FROM orders WHERE shop = 1 AND placed > now() - interval '1 day'          | orders[shop, placed]
          SELECT * FROM orders WHERE placed >= DATE '2020-01-05' - interval '1' day          | orders[placed]
          SELECT * FROM open_orders WHERE buyer = ?                                          | orders[customer]
          SELECT date_trunc('day', placed) FROM orders WHERE customer = 1 GROUP BY date_trunc('day', placed) | orders[customer]
          SELECT * FROM orders WHERE customer IN (?) AND code NOT IN (?)                     | orders[customer]
          UPDATE orders SET status = 2 WHERE code = 'o7'                                     | orders[code]
          DELETE FROM orders WHERE customer = ? AND note IS NOT NULL                         | orders[customer]
          SELECT cast(id AS varchar(9)), id::numeric(9, 2), concat(?, id) FROM orders WHERE customer = ? AND (? IS NULL OR shop = ?) | orders[customer]
          SELECT * FROM customers c JOIN orders o ON o.customer = c.id WHERE c.email = ?     | orders[customer]
          SELECT * FROM customers c LEFT JOIN orders o ON o.customer = c.id WHERE c.id = ?   | orders[customer]
          SELECT (SELECT count(*) FROM orders o WHERE o.customer = c.id) FROM customers c    | orders[customer]
          SELECT * FROM tuned WHERE batch = ? AND shop = ?                                   | tuned[batch]
          SELECT * FROM tuned WHERE id = ?                                                   | tuned[id]
          SELECT * FROM events WHERE customer = ? AND day = ?                                | events[customer]
          SELECT * FROM events e JOIN customers c ON c.id = e.customer WHERE c.email = ?     | events[customer]
          SELECT * FROM events_b WHERE customer = ?                                          | events_b[customer]
          SELECT * FROM orders WHERE id = ? AND customer = ?                                 |
          SELECT * FROM customers WHERE email = ?                                            |
          SELECT * FROM orders WHERE status = ?                                              |
          SELECT * FROM orders WHERE mostly_zero = ?                                         |
          SELECT * FROM orders WHERE customer = ? OR shop = ?                                |
          SELECT * FROM orders WHERE code LIKE '%7'                                          |
          SELECT * FROM orders WHERE customer <> ?                                           |
          SELECT * FROM orders WHERE customer NOT IN (?, ?)                                  |
          SELECT * FROM orders WHERE lower(code) = ?                                         |
          SELECT * FROM orders WHERE customer::text = ?                                      |
          SELECT * FROM orders WHERE customer = batch                                        |
          SELECT * FROM orders WHERE note = ?                                                |
          SELECT count(*) FROM orders WHERE placed > ?                                       |
          SELECT * FROM orders WHERE placed > ? AND code LIKE ?                              |
          SELECT customer FROM orders GROUP BY customer HAVING customer + count(*) = ?       |
          SELECT count(*) FROM customers c JOIN orders o ON o.customer = c.id                |
          SELECT * FROM orders o LEFT JOIN customers c ON o.customer = c.id AND c.email = ?  |
          SELECT * FROM tuned WHERE customer = ?                                             |
          SELECT * FROM tuned WHERE id = ? AND status = 1                                    |
          SELECT * FROM tuned WHERE substr(code, 2) = ? AND batch = ?                        |
          SELECT * FROM events WHERE day = ?                                                 |
          """)
  void index(String sql, String expected) throws SQLException {
    assertThat(describe("index", inspect(sql))).isEqualTo(expected == null ? "" : expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT * FROM orders WHERE zip = ? AND city = ?                  | orders[city, zip]
          SELECT * FROM orders WHERE zip = ? AND shop = ? AND city IN (?)  | orders[city, zip]
          SELECT * FROM tuned WHERE customer = ? AND zip = ?               | tuned[customer, zip]
          SELECT * FROM orders WHERE shop = ? AND clerk = ?                |
          SELECT * FROM orders WHERE id = ? AND code = ?                   |
          SELECT * FROM orders WHERE zip = ? OR city = ?                   |
          SELECT * FROM orders WHERE zip > ? AND city > ?                  |
          SELECT * FROM tuned WHERE zip = ? AND city = ?                   |
          SELECT * FROM events WHERE zip = ? AND city = ?                  |
          """)
  void statistics(String sql, String expected) throws SQLException {
    assertThat(describe("statistics", inspect(sql))).isEqualTo(expected == null ? "" : expected);
  }

  @Test
  void columnsThatMostlyAgreeGetAListOfCommonValues() throws SQLException {
    db.execute(
        "CREATE TABLE payments AS SELECT id, id % 10 AS country,"
            + " (id + (id % 19 = 0)::int) % 10 AS currency FROM orders");
    String sql = "SELECT * FROM payments WHERE country = 3 AND currency = 3";

    List<Wish> wishes = inspect(sql);
    assertThat(describe("statistics", wishes)).isEqualTo("payments[country, currency]");
    db.execute(wishes.get(0).action());

    try (Connection own = db.connect()) {
      int rows = Sql.rows(own, sql).size();
      assertThat(Sql.column(own, "EXPLAIN " + sql).get(0)).contains(" rows=" + rows + " ");
    }
  }

  @Test
  void aStatementThatIsTooLongToShowIsInspectedWhole() throws SQLException {
    String sql = "SELECT " + "customer + shop, ".repeat(200) + "id FROM orders WHERE code = 'x'";

    assertThat(describe("index", inspect(sql))).isEqualTo("orders[code]");
  }

  @Test
  void aLargeResultOrAQuickStatementShowsThatNoIndexIsNeeded() throws SQLException {
    String sql = "SELECT * FROM orders WHERE customer IN (?)";
    try (Connection own = db.connect()) {
      assertThat(inspect(own, sql, 50, 5000, Duration.ofMinutes(1))).isEmpty();
      assertThat(inspect(own, sql, 0.2, 20, Duration.ofMinutes(1))).isEmpty();
    }
  }

  @Test
  void theActionsRunForOddNamesAndForPartitionsAndThenTheAdviceEnds() throws SQLException {
    String odd =
        "SELECT * FROM \"Odd \"\"one\"\"\".\"Order; Lines\" WHERE \"user\" = ? AND \"a.b\" = ? AND \"$1\" = ?";
    db.execute(
        "CREATE TABLE logs (day int, id int) PARTITION BY HASH (day)",
        "CREATE TABLE logs_a PARTITION OF logs FOR VALUES WITH (MODULUS 2, REMAINDER 0)",
        "CREATE TABLE logs_b PARTITION OF logs FOR VALUES WITH (MODULUS 2, REMAINDER 1)",
        "INSERT INTO logs SELECT i, i FROM generate_series(1, 30000) i",
        "CREATE INDEX ON logs_a (id)",
        "ANALYZE logs");
    String partitioned = "SELECT * FROM logs WHERE id = ?";
    List<Wish> wishes = new ArrayList<>(inspect(odd));
    wishes.addAll(inspect(partitioned));

    assertThat(wishes).extracting(Wish::kind).containsExactly("statistics", "index", "index");
    assertThat(wishes.get(2).action())
        .endsWith(
            """
            CREATE INDEX CONCURRENTLY ON "public"."logs_b" ("id");
            CREATE INDEX ON "public"."logs" ("id");
            """);
    for (Wish wish : wishes) {
      db.execute(wish.action().split(";\n", 0));
    }
    assertThat(inspect(odd)).isEmpty();
    assertThat(inspect(partitioned)).isEmpty();
    try (Connection own = db.connect()) {
      assertThat(Sql.column(own, "SELECT tablename FROM pg_indexes WHERE tablename LIKE 'logs%'"))
          .containsExactlyInAnyOrder("logs", "logs_a", "logs_b");
    }
  }

  @Test
  void anInvalidIndexDoesNotCountAndIsNamed() throws SQLException {
    db.execute("CREATE TABLE broken AS SELECT * FROM orders");
    assertThatThrownBy(
            () -> db.execute("CREATE UNIQUE INDEX CONCURRENTLY half ON broken (customer)"))
        .hasMessageContaining("half");

    assertThat(inspect("SELECT * FROM broken WHERE customer = ?"))
        .singleElement()
        .satisfies(wish -> assertThat(wish.reason()).contains("The index half is not valid"));
  }

  @Test
  void aLockAMissingRightAPolicyAndTheDeadlineEndItAndLeaveNoTrace() throws SQLException {
    db.execute("CREATE TABLE guarded AS SELECT * FROM orders");
    TestDatabase guest = db.asNewUser();
    String sql = "SELECT * FROM guarded WHERE customer = ?";
    Duration minute = Duration.ofMinutes(1);
    try (Connection own = guest.connect();
        Connection other = db.connect()) {
      List<String> before = sessionState(own);
      assertThat(inspect(own, sql, 50, 1, minute)).hasSize(1);

      Sql.run(other, "BEGIN", "LOCK guarded");
      assertFails("55P03", own, sql, minute);
      Sql.run(other, "ALTER TABLE guarded ENABLE ROW LEVEL SECURITY", "COMMIT");
      assertFails("42501", own, sql, minute);
      Sql.run(
          other,
          "ALTER TABLE guarded DISABLE ROW LEVEL SECURITY",
          "REVOKE ALL ON guarded FROM " + guest.user());
      assertFails("42501", own, sql, minute);
      assertFails("57014", own, "SELECT * FROM orders WHERE customer = ?", Duration.ZERO);

      assertThat(sessionState(own)).isEqualTo(before);
    }
  }

  @Test
  void hypoPgConfirmsOrRejectsTheIndexAndKeepsNoneOfOurs() throws SQLException {
    try (TestDatabase tried = Engine.POSTGRESQL.create();
        Connection own = tried.connect()) {
      HypoPg.install(tried);
      tried.execute(
          "CREATE TABLE t (id int, n int) PARTITION BY RANGE (n)",
          "CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (15000)",
          "CREATE TABLE high PARTITION OF t DEFAULT",
          "INSERT INTO t SELECT i, i FROM generate_series(1, 30000) i",
          "ANALYZE t");
      Sql.run(own, "SELECT hypopg_create_index('CREATE INDEX ON low (n)')");

      for (String sql : List.of("SELECT * FROM low WHERE id = ?", "SELECT * FROM t WHERE id = ?")) {
        Sql.run(own, "RESET random_page_cost");
        assertThat(inspect(own, sql, 50, 1, Duration.ofMinutes(1)))
            .singleElement()
            .satisfies(wish -> assertThat(wish.reason()).contains("HypoPG confirms"));
        Sql.run(own, "SET random_page_cost = 10000");
        assertThat(inspect(own, sql, 50, 1, Duration.ofMinutes(1))).isEmpty();
      }

      assertThat(Sql.column(own, "SELECT indexname FROM hypopg()"))
          .singleElement()
          .asString()
          .endsWith("low_n");
    }
  }

  private static void assertFails(String state, Connection own, String sql, Duration limit) {
    assertThatThrownBy(() -> inspect(own, sql, 50, 1, limit))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(state));
  }

  private static List<String> sessionState(Connection own) throws SQLException {
    return Sql.column(
        own,
        "SELECT name || setting FROM pg_settings UNION ALL SELECT name FROM pg_prepared_statements WHERE from_sql"
            + " UNION ALL SELECT mode FROM pg_locks"
            + " WHERE pid = pg_backend_pid() AND relation = 'guarded'::regclass");
  }

  private static String describe(String kind, List<Wish> wishes) {
    return wishes.stream()
        .filter(wish -> wish.kind().equals(kind))
        .map(wish -> wish.table().name() + wish.columns())
        .collect(Collectors.joining(" "));
  }

  private static List<Wish> inspect(String sql) throws SQLException {
    try (Connection own = db.connect()) {
      return inspect(own, sql, 50, 20, Duration.ofMinutes(1));
    }
  }

  private static List<Wish> inspect(
      Connection own, String sql, double p50Ms, long rows, Duration limit) throws SQLException {
    Postgres vendor = new Postgres();
    SessionReport report = vendor.readSession(own);
    PlanInspector inspector =
        vendor.planInspector(report, report.context(), System.nanoTime() + limit.toNanos());
    FactsCache cache = FactsCache.shared(Dialect.POSTGRESQL);
    String text = cache.wholeText(cache.of(sql)).orElseThrow();
    var digest =
        new DigestSnapshot("", "", text, 1, 0, p50Ms, 0, p50Ms, p50Ms, false, rows, List.of());
    List<Wish> wishes = new ArrayList<>();
    new QueryInspection(inspector, digest, text).run(own, wishes::add);
    return wishes;
  }
}
