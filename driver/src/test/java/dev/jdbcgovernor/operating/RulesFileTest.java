package dev.jdbcgovernor.operating;

import static dev.jdbcgovernor.support.Operator.PAUSED;
import static dev.jdbcgovernor.support.ShopSql.REPORT;
import static dev.jdbcgovernor.support.Stage.ONE_SLOT;
import static dev.jdbcgovernor.support.Stage.OTHER;
import static dev.jdbcgovernor.support.WayIn.PREFIX;
import static dev.jdbcgovernor.support.WayIn.WRAPPED_POOL;
import static dev.jdbcgovernor.testing.Engine.H2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.GovernorListener;
import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.support.CapturedLog;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Shop;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Poll;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rules file while the application runs: reloading, write-back and listeners. */
class RulesFileTest {
  private static final String LIMIT = "# Ours\nqueues:\n  q:\n    max_concurrency: %d # tuned\n";

  @TempDir Path folder;

  /** Keeps what it hears. */
  private static final class Ears implements GovernorListener {
    final List<Object> heard = new CopyOnWriteArrayList<>();

    @Override
    public void statementLogged(StatementSnapshot statement) {
      heard.add(statement.status());
    }

    @Override
    public void rulesChanged(Rules rules) {
      heard.add(rules);
    }

    @Override
    public void rulesRejected(String problem) {
      heard.add(problem);
    }

    Object await(int number) throws SQLException {
      return Poll.until(number + " events", () -> heard, all -> all.size() >= number)
          .get(number - 1);
    }
  }

  @Test
  void everyWayOfSavingIsNoticed() throws Exception {
    Files.writeString(
        Files.createDirectory(folder.resolve("v1")).resolve("rules.yaml"), LIMIT.formatted(1));
    Files.writeString(
        Files.createDirectory(folder.resolve("v2")).resolve("rules.yaml"), LIMIT.formatted(3));
    Path data = Files.createSymbolicLink(folder.resolve("..data"), Path.of("v1"));
    Path file =
        Files.createSymbolicLink(folder.resolve("rules.yaml"), Path.of("..data/rules.yaml"));
    try (Connection connection = connect(file)) {
      Files.writeString(file, LIMIT.formatted(2));
      awaitLimit(connection, 2);
      Files.move(
          Files.createSymbolicLink(folder.resolve("..new"), Path.of("v2")),
          data,
          StandardCopyOption.ATOMIC_MOVE);
      awaitLimit(connection, 3);
      Files.move(
          Files.writeString(folder.resolve("draft"), LIMIT.formatted(4)),
          file,
          StandardCopyOption.ATOMIC_MOVE);
      awaitLimit(connection, 4);

      Sql.run(connection, "CALL hg_set_query_queue_property('q', 'max_concurrency', 5)");
      assertThat(file).hasContent(LIMIT.formatted(5));
    }
  }

  @Staged(on = H2, by = WRAPPED_POOL)
  void queuesKeepTheirSlotsAndWaitersThroughBadFilesAndGoodOnes(Stage stage) throws Exception {
    Operator operator = Operator.withLimits(stage, "max_concurrency: 1");
    Ears ears = new Ears();
    Pending<Long> holder = stage.occupy();
    Pending<Long> waiter = stage.actor().start(REPORT);
    long id = operator.idOf("QUEUE");
    operator.governor().addListener(ears);

    try (CapturedLog log = new CapturedLog()) {
      Files.writeString(operator.file(), "queues: {work: {max_concurency: 9}}");
      assertThat(ears.await(1)).asString().contains(":1: unknown key");
      Files.writeString(operator.file(), "");
      assertThat(ears.await(2)).asString().contains("empty");
      assertThat(log.lines()).filteredOn(line -> line.contains("last good rules")).hasSize(2);
    }
    Files.writeString(operator.file(), Stage.rules("max_concurrency: 1, max_queue_size: 9"));
    assertThat(ears.await(3)).isEqualTo(operator.governor().rules());

    assertThat(stage.running()).isEqualTo(1);
    assertThat(operator.idOf("QUEUE")).isEqualTo(id);
    stage.vacate(holder);
    assertThat(waiter.get()).isEqualTo(Shop.ROWS);
    assertThat(ears.await(5)).isEqualTo("SUCCESS");
  }

  @Test
  void theLastGoodRulesOutlastTheLastConnection() throws Exception {
    Path file = Files.writeString(folder.resolve("rules.yaml"), LIMIT.formatted(1));
    connect(file).close();
    Files.writeString(file, "");

    try (CapturedLog log = new CapturedLog();
        Connection connection = connect(file)) {
      assertThat(limit(connection)).isEqualTo(1);
      assertThat(log.lines()).anyMatch(line -> line.contains("last good rules"));
    }
  }

  @Test
  void aChangeThatIsNotStoredAppliesHereAndSaysSo() throws Exception {
    Path file = Files.writeString(folder.resolve("rules.yaml"), LIMIT.formatted(1));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r--r--"));
    String set = "CALL hg_set_query_queue_property('q', 'max_concurrency', 2)";

    try (Connection readOnly = connect(file);
        Connection fileless =
            DriverManager.getConnection("jdbc:governor:h2:mem:;governor.admin=true");
        Statement first = readOnly.createStatement();
        Statement second = fileless.createStatement()) {
      first.execute(set);
      second.execute("CALL hg_create_query_queue('passing'); CALL hg_drop_query_queue('passing')");

      assertThat(limit(readOnly)).isEqualTo(2);
      assertThat(file).hasContent(LIMIT.formatted(1));
      for (Statement statement : List.of(first, second)) {
        assertThat(Operator.warningsOf(statement))
            .singleElement()
            .asString()
            .contains("this JVM only", "will not last");
      }
    }
  }

  @Staged(on = H2, by = PREFIX)
  void aListenerThatThrowsOrHangsHarmsNobody(Stage stage) throws Exception {
    Operator operator = Operator.withLimits(stage, PAUSED);
    Governor governor = operator.governor();
    Ears ears = new Ears();
    Semaphore hang = new Semaphore(0);
    governor.addListener(
        new GovernorListener() {
          @Override
          public void rulesChanged(Rules rules) {
            throw new NoClassDefFoundError("gone");
          }
        });
    governor.addListener(ears);
    governor.addListener(
        new GovernorListener() {
          @Override
          public void rulesChanged(Rules rules) {
            hang.acquireUninterruptibly();
          }
        });

    try {
      operator.set(OTHER, "max_concurrency", 1);
      assertThat(ears.await(1)).isEqualTo(governor.rules());
      Pending<Long> waiter = stage.actor().start(REPORT);
      Files.writeString(operator.file(), Stage.rules(ONE_SLOT));
      assertThat(waiter.get()).isEqualTo(Shop.ROWS);
    } finally {
      hang.release(10);
    }
    // The waiter's entry in the query log may come before the change, or after it.
    Poll.until("the second change", () -> ears.heard, all -> all.contains(governor.rules()));
  }

  private static Connection connect(Path rules) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:governor:h2:mem:;governor.admin=true;governor.rules=" + rules);
  }

  private static int limit(Connection connection) throws SQLException {
    return Governor.of(connection).getQueues().get(1).maxConcurrency();
  }

  private static void awaitLimit(Connection connection, int limit) throws SQLException {
    Poll.until("a limit of " + limit, () -> limit(connection), seen -> seen == limit);
  }
}
