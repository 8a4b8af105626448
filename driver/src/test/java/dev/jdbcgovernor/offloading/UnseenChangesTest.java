package dev.jdbcgovernor.offloading;

import static dev.jdbcgovernor.offloading.App.beginReadOnly;
import static dev.jdbcgovernor.offloading.App.stateOf;
import static dev.jdbcgovernor.offloading.App.value;
import static dev.jdbcgovernor.offloading.Replicated.PRIMARY;
import static dev.jdbcgovernor.offloading.Replicated.REPLICA;
import static dev.jdbcgovernor.offloading.Replicated.WHERE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A session that a routine may have changed keeps its statements, whoever borrows it next. */
class UnseenChangesTest {
  @RegisterExtension static final Replicated DB = new Replicated();

  private static final String SEEN =
      "SELECT place() || ':' || coalesce(string_agg(owner, ','), '') FROM orders, docs WHERE id = 1";

  @BeforeAll
  static void createTenants() throws Exception {
    DB.primary.execute(
        """
        CREATE TABLE docs AS VALUES ('a'), ('b');
        ALTER TABLE docs RENAME column1 TO owner;
        ALTER TABLE docs ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
        CREATE POLICY own ON docs USING (owner = current_setting('app.tenant', true));
        CREATE FUNCTION set_tenant(t text) RETURNS text LANGUAGE plpgsql
          AS $$ BEGIN EXECUTE format('SET app.tenant = %L', t); RETURN t; END $$;
        CREATE FUNCTION tenant."Enter"(t text) RETURNS text LANGUAGE sql AS $$ SELECT set_tenant(t) $$;
        CREATE FUNCTION mislabelled(t text) RETURNS text STABLE LANGUAGE sql
          AS $$ SELECT set_config('app.tenant', t, false) $$;
        CREATE PROCEDURE enter(t text) LANGUAGE sql AS $$ SELECT set_tenant(t) $$""");
    DB.replica.catchUp();
  }

  @BothWaysIn
  void aTenantKeepsItsRowsHoweverItWasSet(App.Way way) throws Exception {
    try (App app = DB.app(way).start()) {
      for (String setting :
          List.of(
              "CALL enter('a')",
              "DO $$ BEGIN PERFORM set_tenant('a'); END $$",
              "SELECT SET_TENANT('a')",
              "SELECT set_tenant('a') FROM orders WHERE id = 1",
              "SELECT tenant.\"Enter\"('a')",
              "SELECT mislabelled('a')",
              "UPDATE other SET id = length(set_tenant('a'))",
              "SELECT 1; SELECT * FROM set_tenant('a')")) {
        try (Connection connection = app.connect()) {
          assertThat(value(connection, SEEN)).isEqualTo("replica:");
          Sql.run(connection, setting);
          assertThat(value(connection, SEEN)).as(setting).isEqualTo("primary:a");
          assertThat(app.whyLocal()).contains("may have changed its session");
          app.discard(connection);
        }
      }
    }
  }

  @BothWaysIn
  void aStringThatFailedCountsToo(App.Way way) throws Exception {
    try (App app = DB.app(way).start()) {
      for (String setting : List.of("SELECT set_tenant('a')", "SET app.tenant = 'a'")) {
        try (Connection connection = app.connect()) {
          String failing = "BEGIN; " + setting + "; COMMIT; SELECT 1 / 0";
          assertThat(stateOf(() -> value(connection, failing))).isEqualTo("22012");
          Sql.run(connection, "ROLLBACK");
          assertThat(value(connection, SEEN)).as(setting).isEqualTo("primary:a");
          app.discard(connection);
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"WRAPPED_POOL", "PREFIX_UNDER_POOL"})
  void anEarlierBorrowCountsUntilTheSessionIsDiscarded(App.Way way) throws Exception {
    try (App app = DB.app(way).pool(config -> config.setMaximumPoolSize(1)).start()) {
      try (Connection first = app.connect()) {
        Sql.run(first, "SELECT set_tenant('a')");
      }
      Connection second = app.connect();
      assertThat(value(second, SEEN)).isEqualTo("primary:a");
      Sql.run(second, "RESET ALL");
      assertThat(value(second, SEEN)).isEqualTo("primary:");
      Sql.run(second, "DISCARD ALL");
      assertThat(value(second, SEEN)).isEqualTo("replica:");
    }
  }

  @Test
  void aCallCountsForTheConnectionThatRanItAndNotForOneThatWasGivenBack() throws Exception {
    try (App app = DB.app(App.Way.WRAPPED_POOL).queue("max_concurrency: 0").start()) {
      Future<String> waiter =
          App.inBackground(
              () -> {
                Connection connection = app.connect();
                Sql.run(connection, "SELECT set_tenant('a') FROM orders WHERE id = 1");
                return value(connection, SEEN);
              });
      app.await(1, "QUEUE");
      Poll.until("the connection given back", app::borrowed, count -> count == 0);
      Connection other = app.connect();
      // This pins the connection that the waiter gave back.
      Sql.run(other, "SELECT 1");
      app.governor.setQueueProperty("init_warehouse", "reports", "max_concurrency", "5");
      assertThat(waiter.get()).isEqualTo("primary:a");
      assertThat(value(other, SEEN)).isEqualTo("replica:");
    }
  }

  @BothWaysIn
  void anOffloadedTransactionComesBackForAFunctionOrACall(App.Way way) throws Exception {
    try (App app = DB.app(way).endpointPoolSize(1).start()) {
      Connection first = beginReadOnly(app.connect());
      assertThat(value(first, SEEN)).isEqualTo("replica:");
      Sql.run(first, "SELECT set_tenant('a')");
      assertThat(value(first, SEEN)).isEqualTo("primary:a");
      first.commit();

      Connection second = beginReadOnly(app.connect());
      CallableStatement preparedEarlier = second.prepareCall("CALL enter('b')");
      assertThat(value(second, SEEN)).isEqualTo("replica:");
      preparedEarlier.execute();
      assertThat(value(second, SEEN)).isEqualTo("primary:b");
    }
  }

  @BothWaysIn
  void builtInFunctionsKeepNothingLocal(App.Way way) throws Exception {
    try (App app = DB.app(way).start();
        Connection connection = app.connect()) {
      Sql.run(
          connection,
          "INSERT INTO notes (id, body) VALUES (nextval('attempts'), gen_random_uuid())",
          "SELECT pg_advisory_xact_lock(5), current_setting('work_mem'), version()");
      String report =
          """
          WITH recent (n) AS (SELECT id FROM orders TABLESAMPLE bernoulli (100))
          SELECT place(), count(*) FILTER (WHERE n > random()), coalesce(sum(n), 0)::numeric(9, 2),
                 date_trunc('day', now()), clock_timestamp(), rank() OVER (ORDER BY max(n)),
                 pg_size_pretty(pg_total_relation_size('orders')), extract(year FROM now())
          FROM recent""";
      assertThat(value(connection, report)).isEqualTo(REPLICA);
    }
  }

  @Test
  void aFunctionThatIsRedefinedIsJudgedAgain() throws Exception {
    String define =
        "CREATE OR REPLACE FUNCTION changing() RETURNS int %s AS 'SELECT 1' LANGUAGE sql";
    String query = "SELECT place(), changing() FROM orders";
    DB.primary.execute(define.formatted("STABLE"));
    DB.replica.catchUp();
    try (App app = DB.app(App.Way.PREFIX).start()) {
      assertThat(value(app.connect(), query)).isEqualTo(REPLICA);
      Sql.run(app.connect(), define.formatted("VOLATILE"));
      assertThat(value(app.connect(), query)).isEqualTo(PRIMARY);
      assertThat(app.whyLocal()).contains("may have side effects");
      assertThat(value(app.connect(), WHERE)).isEqualTo(REPLICA);
    }
  }

  @Test
  void whileTheCatalogCannotBeReadOnlyStatementsWithoutFunctionsAreOffloaded() throws Exception {
    String count = "SELECT count(*) FROM orders";
    try (TestDatabase database = Engine.POSTGRESQL.create();
        Connection admin = database.connectAsAdmin();
        App app = new App.Builder(App.Way.PREFIX, database, database.url()).closedQueue().start()) {
      database.execute("CREATE TABLE orders AS SELECT 1 AS id");
      Sql.run(admin, "REVOKE SELECT ON pg_language FROM PUBLIC");
      Connection connection = app.connect();
      assertStaysLocal(connection, count);
      assertThat(app.whyLocal()).contains("could not be read");
      assertThat(value(connection, "SELECT id FROM orders")).isEqualTo("1");
      Sql.run(connection, "SELECT md5('a')");
      assertStaysLocal(connection, "SELECT id FROM orders");

      Sql.run(admin, "GRANT SELECT ON pg_language TO PUBLIC");
      assertThat(value(connection, count)).isEqualTo("1");
    }
  }

  /** The endpoint is the same database, and the closed queue refuses whatever stays local. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          MARIADB | FUNCTION pure(x int) RETURNS int NO SQL RETURN x | FUNCTION impure(x int) RETURNS int RETURN x
          MYSQL_CONNECTOR | FUNCTION pure(x int) RETURNS int READS SQL DATA RETURN x | FUNCTION impure(x int) RETURNS int NO SQL RETURN @tenant := x
          H2 | ALIAS pure DETERMINISTIC FOR 'java.lang.Math.abs(int)' | ALIAS impure FOR 'java.lang.Math.abs(int)'
          HSQLDB | TABLE unused (id int) | FUNCTION impure(x int) RETURNS int RETURN x
          """)
  void otherCatalogsAreAskedToo(Engine engine, String pure, String impure) throws Exception {
    try (TestDatabase database = engine.create()) {
      database.execute(
          "CREATE TABLE orders (id int)",
          "INSERT INTO orders VALUES (1)",
          "CREATE " + pure,
          "CREATE " + impure);
      String report =
          "SELECT coalesce(max(%s(id)), length(upper('a'))) FROM orders"
              .formatted(engine == Engine.HSQLDB ? "abs" : "pure");
      try (App app =
          new App.Builder(App.Way.PREFIX, database, database.url()).closedQueue().start()) {
        Connection connection = app.connect();
        assertThat(value(connection, report)).isEqualTo("1");
        assertStaysLocal(connection, "SELECT impure(id) FROM orders");
        assertThat(value(connection, report)).isEqualTo("1");
        Sql.run(connection, "VALUES (impure(1))");
        assertStaysLocal(connection, report);
      }
    }
  }

  private static void assertStaysLocal(Connection connection, String query) throws SQLException {
    assertThat(stateOf(() -> value(connection, query))).isEqualTo("53400");
  }
}
