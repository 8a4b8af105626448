package dev.jdbcgovernor.offloading;

import static dev.jdbcgovernor.offloading.App.beginReadOnly;
import static dev.jdbcgovernor.offloading.App.stateOf;
import static dev.jdbcgovernor.offloading.App.value;
import static dev.jdbcgovernor.offloading.Replicated.PRIMARY;
import static dev.jdbcgovernor.offloading.Replicated.REPLICA;
import static dev.jdbcgovernor.offloading.Replicated.WHERE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Sql;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What needs its session runs locally, under the queue's limits, and the log says why. */
class StayingLocalTest {
  @RegisterExtension static final Replicated DB = new Replicated();

  private record Case(String before, String query, String reason) {}

  private static final String OWN_STATE = "settings, temporary tables or locks";
  private static final String SESSION = "depend on its session";
  private static final List<Case> CASES =
      List.of(
          new Case("BEGIN", WHERE, "began locally"),
          new Case("BEGIN READ ONLY", WHERE, "began locally"),
          new Case("SET work_mem = '5MB'", WHERE, OWN_STATE),
          new Case("SET work_mem = '5MB' | BEGIN | RESET ALL | ROLLBACK", WHERE, OWN_STATE),
          new Case("SELECT set_config('app.tenant', 'a', false)", WHERE, OWN_STATE),
          new Case("PREPARE mine AS SELECT 1", WHERE, OWN_STATE),
          new Case("CREATE TEMP TABLE scratch (id int)", WHERE, OWN_STATE),
          new Case("SELECT pg_advisory_lock(2)", WHERE, OWN_STATE),
          new Case("SET search_path = tenant, public", WHERE, "another user, schema"),
          new Case(
              "SET ROLE pg_database_owner", "SELECT place() FROM orders", "another user, schema"),
          new Case("", WHERE + " FOR UPDATE", "takes a lock"),
          new Case("", "SELECT place(), pg_try_advisory_xact_lock(3) FROM orders", "takes a lock"),
          new Case("", "SELECT place(), current_setting('work_mem') FROM orders", SESSION),
          new Case("", "SELECT place(), \"pg_backend_pid\"() FROM orders", SESSION),
          new Case(
              "SELECT nextval('attempts')",
              "SELECT place(), currval('attempts') FROM orders",
              SESSION),
          new Case(
              "",
              "INSERT INTO notes (body) VALUES ('x') RETURNING place()",
              "not declared writable"),
          new Case("", "WITH gone AS (DELETE FROM notes) " + WHERE, "not declared writable"),
          new Case("", "SELECT place(), take_note() FROM orders WHERE id = 1", "25006"),
          new Case(
              "SELECT run_unseen('CREATE TEMP TABLE unseen AS SELECT 1')",
              "SELECT place() FROM orders, unseen",
              "42P01"));

  @BothWaysIn
  void eachReasonIsLogged(App.Way way) throws Exception {
    DB.primary.execute("GRANT SELECT ON orders TO PUBLIC");
    try (App app = DB.app(way).start()) {
      for (Case each : CASES) {
        try (Connection connection = app.connect()) {
          if (!each.before().isEmpty()) {
            Sql.run(connection, each.before().split(" \\| ", -1));
          }
          assertThat(value(connection, each.query())).as("%s", each).isEqualTo(PRIMARY);
          assertThat(app.whyLocal()).as("%s", each).contains(each.reason());
          // The next case must not get this session from the pool.
          app.discard(connection);
        }
      }
      assertThat(value(app.connect(), WHERE)).isEqualTo(REPLICA);
    }
  }

  @BothWaysIn
  void aTransactionStaysUnlessItIsReadOnlyAndItsFirstStatementMoves(App.Way way) throws Exception {
    try (App app = DB.app(way).start();
        Connection connection = app.connect()) {
      connection.setAutoCommit(false);
      assertThat(value(connection, WHERE)).isEqualTo(PRIMARY);
      assertThat(Sql.column(app.connect(), "SELECT query_detail FROM hologres.hg_query_log"))
          .anyMatch(detail -> detail.contains("local, because its transaction is not read-only"));
      connection.commit();

      connection.setReadOnly(true);
      Sql.run(connection, "SELECT id FROM other");
      assertThat(value(connection, WHERE)).isEqualTo(PRIMARY);
      assertThat(app.whyLocal()).contains("began locally");

      Connection marked = beginReadOnly(app.connect());
      marked.setSavepoint();
      assertThat(value(marked, WHERE)).isEqualTo(PRIMARY);
    }
  }

  @BothWaysIn
  void aSchemaSetThroughJdbcKeepsItLocal(App.Way way) throws Exception {
    try (App app = DB.app(way).start();
        Connection connection = app.connect()) {
      connection.setSchema("tenant");
      assertThat(value(connection, "SELECT public.place() || count(*) FROM orders"))
          .isEqualTo("primary1");
    }
  }

  @BothWaysIn
  void itMovesAgainOnceTheTieIsGone(App.Way way) throws Exception {
    try (App app = DB.app(way).start();
        Connection connection = app.connect();
        PreparedStatement prepared =
            connection.prepareStatement("SELECT place() || ? FROM orders")) {
      Sql.run(connection, "SET work_mem = '5MB'", "RESET ALL");
      Sql.run(connection, "SELECT pg_advisory_lock(2)", "SELECT pg_advisory_unlock(2)");
      Sql.run(connection, "CREATE TEMP TABLE scratch (id int)", "DROP TABLE scratch");
      prepared.setCharacterStream(1, new StringReader("A"), 1);
      assertThat(value(prepared)).isEqualTo("primaryA");
      assertThat(app.whyLocal()).contains("cannot be replayed");
      prepared.setString(1, "B");
      assertThat(value(prepared)).isEqualTo("replicaB");
    }
  }

  @BothWaysIn
  void updatableRowsStay(App.Way way) throws Exception {
    try (App app = DB.app(way).start();
        Statement statement =
            app.connect().createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE);
        ResultSet rows = statement.executeQuery("SELECT id FROM orders WHERE id >= 100")) {
      rows.next();
      int next = rows.getInt(1) + 1;
      rows.updateInt(1, next);
      rows.updateRow();
      assertThat(DB.onPrimary("SELECT max(id) FROM orders")).isEqualTo(Integer.toString(next));
    }
  }

  @BothWaysIn
  void whatStaysKeepsTheQueuesLimits(App.Way way) throws Exception {
    try (App app = DB.app(way).closedQueue().start()) {
      assertThat(stateOf(() -> value(app.connect(), WHERE + " FOR UPDATE"))).isEqualTo("53400");
    }
  }
}
