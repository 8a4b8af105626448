package dev.jdbcgovernor.operating;

import static dev.jdbcgovernor.support.Operator.stateOf;
import static dev.jdbcgovernor.support.ShopSql.REPORT;
import static dev.jdbcgovernor.support.Stage.ONE_SLOT;
import static dev.jdbcgovernor.support.Stage.WORK;
import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Barrier;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Engine;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;

/** {@code GOVERNOR CANCEL} ends one statement, wherever it is, and no other. */
class CancelTest {
  private static final byte[] ROW = "100\t7\n".getBytes(StandardCharsets.UTF_8);

  /** Works on {@code items} for longer than any test waits, and can be cancelled. */
  static String endless(Engine engine) {
    return engine.isPostgres()
        ? "SELECT pg_sleep(60) FROM items WHERE id = 1"
        : "SELECT sum(a.n + b.n + c.n + d.n + e.n + f.n + g.n + h.n) FROM items a, items b, items c, items d, items e, items f, items g, items h";
  }

  @Staged(except = HSQLDB)
  void endsAWaiterAndThenTheStatementThatItWaitedFor(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, ONE_SLOT);
    Actor runner = stage.connectedActor();
    Actor patient = stage.actor();
    Pending<Long> running = runner.start(endless(stage.engine));
    long runningId = operator.idOf("EXECUTE");
    Pending<Long> waiting = patient.start(REPORT);

    operator.run("GOVERNOR CANCEL " + operator.idOf("QUEUE"));
    assertThat(waiting.failure().getSQLState()).isEqualTo("57014");
    assertThat(running.isDone()).isFalse();
    assertThat(operator.run("GOVERNOR CANCEL '" + runningId + "'")).isEmpty();

    running.failure();
    assertThat(runner.run(REPORT)).isEqualTo(Shop.ROWS);
    assertThat(patient.run(REPORT)).isEqualTo(Shop.ROWS);
    assertThat(stateOf(() -> operator.run("GOVERNOR CANCEL " + runningId))).isEqualTo("42704");
    assertThat(operator.column("SELECT message FROM hologres.hg_query_log WHERE status = 'FAILED'"))
        .hasSize(2)
        .allMatch(message -> message.contains("operator"));
  }

  @Staged(on = {H2, POSTGRESQL, MARIADB})
  void aCancelledCursorFailsAndFreesItsSlot(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, ONE_SLOT);
    Connection application = stage.connect();
    ResultSet rows = ShopSql.cursor(application, stage.engine, "items");

    operator.run("GOVERNOR CANCEL " + operator.idOf("EXECUTE"));

    stage.assertIdle();
    assertThat(stateOf(rows::next)).isEqualTo("57014");
    assertThat(stateOf(rows::next)).isEqualTo("57014");
    rows.close();
    assertThat(ShopSql.run(application, REPORT)).isEqualTo(Shop.ROWS);
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB},
      by = PREFIX)
  void cancellingACursorSparesWhatItsConnectionRunsMeanwhile(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, ONE_SLOT);
    Actor actor = stage.actor();
    actor.call(own -> ShopSql.cursor(own, stage.engine, "items"));
    long cursor = operator.idOf("EXECUTE");
    Barrier barrier = stage.shop.barrier();
    barrier.shut();
    long arrived = barrier.arrivals();
    Pending<Long> bystander = actor.start(barrier.statementOn("notes"));
    barrier.awaitArrivals(arrived + 1);

    operator.governor().cancel(cursor);

    barrier.open();
    assertThat(bystander.get()).isEqualTo(arrived + 1);
  }

  @Staged(
      on = {H2, POSTGRESQL, MARIADB},
      by = PREFIX)
  void aCancelThatComesLateNeverHitsTheNextStatement(Stage stage) throws SQLException {
    Governor governor = Operator.withLimits(stage, Operator.UNLIMITED).governor();
    String slow =
        switch (stage.engine) {
          case POSTGRESQL -> "SELECT count(pg_sleep(0.0001)) FROM %s WHERE id < 3";
          default -> "SELECT sum(a.n + b.n + c.n + rand()) FROM %1$s a, %1$s b, %1$s c";
        };
    AtomicBoolean over = new AtomicBoolean();
    Pending<Integer> application =
        stage
            .actor()
            .start(
                own -> {
                  Statement reused = own.createStatement();
                  int rounds = 0;
                  for (; !over.get(); rounds++) {
                    try {
                      ShopSql.run(reused, slow.formatted("items"));
                    } catch (SQLException cancelled) {
                      assertThat(cancelled.getSQLState()).isIn("57014", "70100");
                    }
                    ShopSql.run(reused, slow.formatted("notes"));
                  }
                  return rounds;
                });

    for (int cancels = 0; cancels < 60 && !application.isDone(); ) {
      for (StatementSnapshot statement : governor.getActivity()) {
        if (statement.queue().equals(WORK)) {
          cancels++;
          try {
            governor.cancel(statement.queryId());
          } catch (SQLException ended) {
            assertThat(ended.getSQLState()).isEqualTo("42704");
          }
        }
      }
    }
    over.set(true);

    assertThat(application.get()).isPositive();
  }

  @Staged(on = POSTGRESQL)
  void aCancelledCopyFailsAndLeavesItsConnectionUsable(Stage stage) throws SQLException {
    Operator operator = Operator.withLimits(stage, ONE_SLOT);
    Actor loader = stage.actor();
    CopyManager copies = loader.call(own -> own.unwrap(PGConnection.class).getCopyAPI());

    for (int limit : List.of(1, -1)) {
      operator.set(WORK, "max_concurrency", limit);
      CopyIn in = loader.call(own -> copies.copyIn("COPY items (id, n) FROM STDIN"));
      in.writeToCopy(ROW, 0, ROW.length);
      operator.run("GOVERNOR CANCEL " + operator.idOf("EXECUTE"));
      assertThat(stateOf(in::endCopy)).isEqualTo("57014");
      assertThat(loader.run(REPORT)).isEqualTo(Shop.ROWS);

      for (String source : List.of("items", "(SELECT generate_series(1, 1000000000) FROM items)")) {
        CopyOut out = loader.call(own -> copies.copyOut("COPY " + source + " TO STDOUT"));
        assertThat(out.readFromCopy()).isNotNull();
        operator.run("GOVERNOR CANCEL " + operator.idOf("EXECUTE"));
        assertThat(stateOf(out::readFromCopy)).isEqualTo("57014");
        assertThat(loader.run(REPORT)).isEqualTo(Shop.ROWS);
      }
    }
  }
}
