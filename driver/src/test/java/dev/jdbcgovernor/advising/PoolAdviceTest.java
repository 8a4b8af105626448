package dev.jdbcgovernor.advising;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.AdviceSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.GovernorListener;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.rules.QueueMode;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Advice about callers and statements that tie up a pool of ten. */
class PoolAdviceTest {
  private static final String RULES =
      "queues:\n  loads: {classifiers: {all: {command_tag: COPY}}}\n";
  private static final String LOOKUP = "SELECT id FROM items";
  private static final String NAP = "SELECT count(*) FROM items, pg_sleep(0.06)";
  private static final int THREADS = 6;

  private TestDatabase db;
  private Governed governed;
  private Connection operator;

  @AfterEach
  void close() throws SQLException {
    operator.close();
    governed.close();
    db.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "route | /reports/{id}      | /reports/7",
        "route | /it's/*/\"a\", #b: | /it's/x/\"a\", #b:",
        "job   | Cleaner.sweep      | cleaner.sweep"
      })
  void aHeavyCallerGetsAQueueThatMatchesItAlone(String key, String caller, String similar)
      throws Exception {
    open(WayIn.WRAPPED_POOL);
    flood(key, caller, connection -> Sql.run(connection, LOOKUP, NAP));

    AdviceSnapshot advice = only("rule");
    assertThat(advice.subject()).isEqualTo(key + " " + caller);
    assertThat(advice.evidence()).contains("up to 6 of the 10 connections", "Its 12 borrows");

    QueueRules queue = follow(advice);
    assertThat(queue.mode()).isEqualTo(QueueMode.OBSERVE);
    assertThat(queue.maxConcurrency()).isEqualTo(3);
    assertThat(queueOf(key, caller, LOOKUP)).isEqualTo(queue.name());
    assertThat(queueOf(key, similar, LOOKUP)).isEqualTo("default_queue");
    assertThat(queueOf(key, caller, "COPY items FROM STDIN")).isEqualTo("loads");
    assertThat(ofKind("rule")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(WayIn.class)
  void withoutARouteTheQueueIsForTheSlowDigest(WayIn way) throws Exception {
    open(way);
    floodTheDatabase();

    AdviceSnapshot advice = only("rule");
    assertThat(advice.evidence()).contains("up to 6 of", "pg_sleep(?)").doesNotContain("0.06");

    QueueRules queue = follow(advice);
    assertThat(queueOf("route", null, NAP)).isEqualTo(queue.name());
    assertThat(queueOf("route", null, LOOKUP)).isEqualTo("default_queue");
    assertThat(ofKind("rule")).isEmpty();
  }

  @Test
  void aDigestThatQuickCallersSendTooGetsNoQueue() throws Exception {
    open(WayIn.WRAPPED_POOL);
    floodTheDatabase();
    only("rule");

    // These are too few to change the median.
    Sql.run(operator, Collections.nCopies(20, NAP.replace("0.06", "0")).toArray(String[]::new));

    assertThat(ofKind("rule")).isEmpty();
  }

  @Test
  void aRouteWithManyQuickRequestsGetsNoQueue() throws Exception {
    open(WayIn.WRAPPED_POOL);
    flood("route", "/graphql", connection -> pause(60));
    only("rule");

    lookUpAs("/graphql");

    assertThat(ofKind("rule")).isEmpty();
  }

  @Test
  void idleTransactionsAndLoopsAreNamedAndSlowQueriesAreNotMistakenForThem() throws Exception {
    open(WayIn.WRAPPED_POOL);
    for (int i = 0; i < 10; i++) {
      try (Governor.Scope unused = Governor.tag("job", "slow query");
          Connection connection = governed.connect()) {
        Sql.run(connection, NAP.replace("0.06", "0.26"));
      }
    }
    flood(
        "job",
        "loop",
        connection -> {
          Sql.run(connection, Collections.nCopies(50, LOOKUP).toArray(String[]::new));
          pause(60);
        });
    flood(
        "job",
        "idle",
        connection -> {
          connection.setAutoCommit(false);
          long start = System.nanoTime();
          Sql.run(connection, LOOKUP);
          pause(300 + 2 * TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
        });

    List<AdviceSnapshot> settings = ofKind("setting");
    assertThat(about("job idle", settings)).singleElement().asString().contains("was idle");
    assertThat(about("job loop", settings))
        .singleElement()
        .asString()
        .contains("ran 50 statements");
    assertThat(about("job slow query", settings)).isEmpty();
    for (AdviceSnapshot setting : settings) {
      Sql.run(operator, setting.action());
    }
  }

  @Test
  void theViewShowsAUserOnlyItsOwnStatements() throws Exception {
    open(WayIn.PREFIX);
    floodTheDatabase();
    String query =
        "SELECT kind, subject, evidence, action FROM governor.advice WHERE kind = 'rule'";

    AdviceSnapshot advice = only("rule");
    assertThat(Sql.rows(operator, query))
        .containsExactly(
            Map.of(
                "kind", "rule",
                "subject", advice.subject(),
                "evidence", advice.evidence(),
                "action", advice.action()));
    TestDatabase guest = db.asNewUser();
    String url = db.urlWith(WayIn.prefixed(db.url()), "governor.rules", "" + governed.rulesFile());
    try (Connection other = DriverManager.getConnection(url, guest.user(), guest.password())) {
      assertThat(Sql.rows(other, query)).isEmpty();
    }
  }

  private void open(WayIn way) throws SQLException {
    db = Engine.POSTGRESQL.create();
    db.execute("CREATE TABLE items AS SELECT 1 AS id");
    governed = way.open(db, RULES);
    operator = governed.connect();
    if (way == WayIn.PREFIX) {
      Sql.run(operator, Collections.nCopies(100, LOOKUP).toArray(String[]::new));
    } else {
      lookUpAs("/items");
    }
  }

  private void lookUpAs(String route) throws SQLException {
    for (int i = 0; i < 100; i++) {
      try (Governor.Scope unused = Governor.tag("route", route);
          Connection connection = governed.connect()) {
        Sql.run(connection, LOOKUP);
      }
    }
  }

  /** A lock keeps the statements in the database until all of them are there. */
  private void floodTheDatabase() throws Exception {
    ExecutorService background = Executors.newSingleThreadExecutor();
    try (Connection admin = db.connectAsAdmin()) {
      Sql.run(admin, "BEGIN", "LOCK items");
      Future<?> flood =
          background.submit(
              () -> {
                flood("route", null, each -> Sql.run(each, NAP, NAP.replace("0.06", "0.11")));
                return null;
              });
      Poll.until(
          "all threads to wait",
          () ->
              Sql.column(
                  admin,
                  "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'items'::regclass"),
          List.of("" + THREADS)::equals);
      pause(60);
      Sql.run(admin, "COMMIT");
      flood.get();
    } finally {
      background.shutdown();
    }
  }

  private void flood(String key, String caller, SqlConsumer<Connection> work) throws Exception {
    CyclicBarrier allHoldOne = new CyclicBarrier(THREADS);
    Callable<Void> thread =
        () -> {
          for (int i = 0; i < 2; i++) {
            try (Governor.Scope unused = Governor.tag(key, caller);
                Connection connection = governed.connect()) {
              allHoldOne.await(1, TimeUnit.MINUTES);
              work.accept(connection);
            }
          }
          return null;
        };
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<Void> result : threads.invokeAll(Collections.nCopies(THREADS, thread))) {
        result.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  /** Stands for work outside the database. */
  private static void pause(long millis) throws SQLException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new SQLException(e);
    }
  }

  /** Appends the action to the rules file, and returns the new queue. */
  private QueueRules follow(AdviceSnapshot advice) throws Exception {
    CompletableFuture<Rules> changed = new CompletableFuture<>();
    governor()
        .addListener(
            new GovernorListener() {
              @Override
              public void rulesChanged(Rules rules) {
                changed.complete(rules);
              }
            });
    Files.writeString(governed.rulesFile(), advice.action(), StandardOpenOption.APPEND);
    return changed
        .get(1, TimeUnit.MINUTES)
        .warehouses()
        .get("init_warehouse")
        .queues()
        .values()
        .stream()
        .filter(queue -> queue.name().startsWith("slow_"))
        .findAny()
        .orElseThrow();
  }

  private String queueOf(String key, String caller, String sql) throws SQLException {
    try (Governor.Scope unused = Governor.tag(key, caller)) {
      return Sql.explain(operator, sql).get("query_queue");
    }
  }

  private static List<String> about(String subject, List<AdviceSnapshot> all) {
    return all.stream().filter(a -> a.subject().equals(subject)).map(a -> a.evidence()).toList();
  }

  private AdviceSnapshot only(String kind) throws SQLException {
    List<AdviceSnapshot> advice = ofKind(kind);
    assertThat(advice).hasSize(1);
    return advice.get(0);
  }

  private List<AdviceSnapshot> ofKind(String kind) throws SQLException {
    return governor().advise().stream().filter(each -> each.kind().equals(kind)).toList();
  }

  private Governor governor() throws SQLException {
    return Governor.of(operator);
  }
}
