package dev.jdbcgovernor.analyzing;

import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.vendor.Analyzer;
import dev.jdbcgovernor.internal.vendor.Vendors;
import dev.jdbcgovernor.support.CapturedLog;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.EngineSource;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.ServerVersions;
import dev.jdbcgovernor.testing.TcpProxy;
import dev.jdbcgovernor.testing.WholeMatrixOnly;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Here our ANALYZE cannot end by itself, so whatever waits for it would wait for good. */
@Timeout(120)
@ServerVersions
class GivingWayTest extends AnalyzeFixture {
  private static final String LOOK_UP = "SELECT * FROM t WHERE b = 1";

  private Connection gate;

  private void closeGate(Engine engine) throws SQLException {
    createGated(engine);
    gate = keep(db.connectAsAdmin());
    Sql.run(gate, "SELECT pg_advisory_lock(1)");
  }

  private List<String> analyzing(String column) throws SQLException {
    return Sql.column(
        gate,
        "SELECT "
            + column
            + " FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'");
  }

  private String awaitRun(String column) throws SQLException {
    return Poll.until("a run", () -> analyzing(column), runs -> !runs.isEmpty()).get(0);
  }

  @ParameterizedTest
  @EngineSource({POSTGRESQL, PGBOUNCER})
  void aRunIsCancelledForASessionThatWaitsAndIsRepeatedLater(Engine engine) throws Exception {
    closeGate(engine);
    open(WayIn.WRAPPED_POOL, "");
    run(LOOK_UP);

    // On a busy machine, a run may also be cancelled because the first check comes too late.
    Poll.holds(
        () -> {
          awaitRun("pid");
          Sql.run(gate, "ALTER TABLE t ADD COLUMN IF NOT EXISTS d int");
          assertThat(log()).contains("t() never_analyzed skipped");
        });

    gate.close();
    awaitDone("t() never_analyzed done");
  }

  @Test
  void aRunThatCannotBeWatchedEndsByItself() throws Exception {
    closeGate(POSTGRESQL);
    runAsAdmin("ALTER ROLE " + db.user() + " CONNECTION LIMIT 2");
    open(WayIn.PREFIX, "");
    try (CapturedLog lines = new CapturedLog()) {
      run(LOOK_UP);
      Poll.holds(
          () -> assertThat(lines.lines()).anyMatch(line -> line.contains("public.t failed")));
    }

    assertThat(log()).contains("t() never_analyzed failed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"prefix", "wrapper", "pool"})
  void aRunEndsWithTheApplication(String closed) throws Exception {
    closeGate(POSTGRESQL);
    open(closed.equals("prefix") ? WayIn.PREFIX : WayIn.WRAPPED_POOL, "");
    run(LOOK_UP);
    awaitRun("pid");

    connection.close();
    (closed.equals("pool") ? governed.pool() : governed).close();

    Poll.until("no run", () -> analyzing("pid"), List::isEmpty);
  }

  @Test
  @WholeMatrixOnly
  void runsResumeWhenOurConnectionGoesSilent() throws Exception {
    closeGate(POSTGRESQL);
    TcpProxy network = keep(new TcpProxy(db.url()));
    String url =
        WayIn.prefixed(network.url()) + "?governor.rules=" + WayIn.writeRules("queues: {}");
    connection = keep(DriverManager.getConnection(url, db.user(), db.password()));
    run(LOOK_UP);
    int port = Integer.parseInt(awaitRun("client_port"));

    try (CapturedLog lines = new CapturedLog()) {
      network.links().stream().filter(link -> link.port() == port).forEach(TcpProxy.Link::stall);
      gate.close();
      Poll.holds(
          () -> assertThat(lines.lines()).anyMatch(line -> line.contains("public.t failed")));
    }

    // The server ends the silent session, whose transaction still holds the lock.
    Poll.holds(
        () -> {
          run(LOOK_UP);
          assertThat(ask("SELECT count(*) FROM pg_stats WHERE tablename = 't'")).isEqualTo("3");
        });
  }

  /** Nothing can hold MariaDB's ANALYZE up, so a query that has the same lock stands in. */
  @Test
  void mariaDbShowsWhoWaitsForTheTable() throws SQLException {
    create(MARIADB, "CREATE TABLE watched (a int)", "INSERT INTO watched VALUES (1)");
    Connection observer = keep(db.connect());
    Connection reader = keep(db.connect());
    Connection other = keep(db.connect());
    Vendors.Description server = Vendors.describe(Vendors.of(reader), reader);
    Analyzer analyzer = server.vendor().analyzer(server.report());
    Poll.Look<Analyzer.Activity> activity =
        () ->
            analyzer.activity(
                observer, server.report().id(), new QualifiedName(db.name(), "", "watched"));
    Poll.until("rest", activity, Analyzer.Activity.NOT_RUNNING::equals);

    Sql.run(observer, "SELECT GET_LOCK(DATABASE(), 0)");
    Pending<?> read =
        Pending.onNewThread(
            () -> Sql.column(reader, "SELECT GET_LOCK(DATABASE(), 600) FROM watched"));
    String waiting = "SELECT id FROM information_schema.processlist WHERE state = 'User lock'";
    Poll.until("a reader", () -> Sql.column(observer, waiting), ids -> !ids.isEmpty());
    assertThat(activity.get()).isEqualTo(Analyzer.Activity.RUNNING);
    Pending<?> alter =
        Pending.onNewThread(() -> other.createStatement().execute("ALTER TABLE watched ADD b int"));
    Poll.until("a waiter", activity, Analyzer.Activity.BLOCKING::equals);

    Sql.run(observer, "SELECT RELEASE_LOCK(DATABASE())");
    read.get();
    alter.get();
  }
}
