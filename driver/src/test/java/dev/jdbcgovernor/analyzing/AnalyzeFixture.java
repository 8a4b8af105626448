package dev.jdbcgovernor.analyzing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;

/** A database behind the governor, and ways to see what was analyzed. */
abstract class AnalyzeFixture {
  /** So that a slow machine does not turn a wait into background work. */
  static final String PATIENT = "analyze_wait_ms: 20000";

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  TestDatabase db;
  Governed governed;
  Connection connection;

  <T extends AutoCloseable> T keep(T resource) {
    opened.push(resource);
    return resource;
  }

  void create(Engine engine, String... sql) throws SQLException {
    db = keep(engine.create());
    db.execute(sql);
  }

  void open(WayIn way, String settings) throws SQLException {
    open(way, db, "statistics: {" + PATIENT + ", " + settings + "}");
  }

  void open(WayIn way, TestDatabase as, String rules) throws SQLException {
    if (as.engine().isPostgres()) {
      // Before PostgreSQL 15, this waits until the counters show what the test has set up.
      ask("SELECT pg_stat_force_next_flush()");
    }
    governed = keep(way.open(as, rules, new Properties(), pool -> pool.setMaximumPoolSize(1)));
    connection = keep(governed.connect());
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  void run(String... sql) throws SQLException {
    Sql.run(connection, sql);
  }

  /** Entries such as {@code t(a,b) bulk_change done}, oldest first. */
  List<String> log() throws SQLException {
    return Sql.rows(connection, "SELECT * FROM governor.analyze_log ORDER BY started_at").stream()
        .filter(
            row ->
                row.get("table_name")
                    .toLowerCase(Locale.ROOT)
                    .startsWith(db.name().toLowerCase(Locale.ROOT) + "."))
        .map(
            row ->
                "%s(%s) %s %s"
                    .formatted(
                        row.get("table_name").replaceFirst("(?i)^\\w+\\.(public\\.)?", ""),
                        row.get("column_names"),
                        row.get("reason"),
                        row.get("outcome")))
        .map(entry -> db.engine() == Engine.H2 ? entry.toLowerCase(Locale.ROOT) : entry)
        .toList();
  }

  void awaitLog(String... entries) throws Exception {
    Poll.holds(() -> assertThat(log()).containsExactlyInAnyOrder(entries));
  }

  /** The runs that have succeeded. On a busy machine, a long one may be cancelled at first. */
  void awaitDone(String... entries) throws Exception {
    Poll.holds(
        () ->
            assertThat(log())
                .filteredOn(entry -> entry.endsWith(" done"))
                .containsExactlyInAnyOrder(entries));
  }

  /** The tables in a PostgreSQL plan's section on ANALYZE. */
  List<String> explain(String sql) throws SQLException {
    return Sql.column(connection, "EXPLAIN " + sql).stream()
        .dropWhile(line -> !line.equals("RunTime Analyze Information"))
        .skip(1)
        .map(line -> line.substring(line.indexOf('"') + 1, line.lastIndexOf('"')))
        .toList();
  }

  String ask(String sql) throws SQLException {
    try (Connection bare = db.connectAsAdmin()) {
      return String.join(",", Sql.column(bare, sql));
    }
  }

  /** Before PostgreSQL 15, another process collects the counters, and shows them a little later. */
  void awaitCounters(String sql, String expected) throws Exception {
    Poll.holds(() -> assertThat(ask(sql)).isEqualTo(expected));
  }

  void runAsAdmin(String... sql) throws SQLException {
    try (Connection admin = db.connectAsAdmin()) {
      Sql.run(admin, sql);
    }
  }

  /** The optimizer's row estimate, asked past the governor. */
  long estimate(String query) throws SQLException {
    return Long.parseLong(ask("EXPLAIN " + query).replaceFirst(".*?rows=(\\d+).*", "$1"));
  }

  void assumePostgres(int major) throws SQLException {
    assumeTrue(Integer.parseInt(ask("SHOW server_version_num")) >= major * 10_000);
  }

  /** A table {@code t} whose ANALYZE cannot end while someone holds the advisory lock 1. */
  void createGated(Engine engine) throws SQLException {
    create(
        engine,
        table("t"),
        "CREATE FUNCTION gate(int) RETURNS int IMMUTABLE LANGUAGE plpgsql SET lock_timeout = 0 AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN $1; END'",
        load("t", 1000),
        "CREATE INDEX ON t (gate(a))");
  }

  static String table(String name) {
    return "CREATE TABLE " + name + " (a int, b int, c int) WITH (autovacuum_enabled = false)";
  }

  static String load(String table, int rows) {
    return "INSERT INTO " + table + " SELECT g, g, g FROM generate_series(1, " + rows + ") g";
  }

  static String join(String table) {
    return "SELECT count(*) FROM " + table + " x JOIN " + table + " y ON x.a = y.a";
  }
}
