package dev.jdbcgovernor.benchmarks.soak;

import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.testing.RestartablePostgres;
import dev.jdbcgovernor.testing.TcpProxy.Link;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * What operators and accidents do to the bank. They come in shuffled rounds, so none is left out.
 */
final class Disturbances {
  private interface Action {
    void run() throws Exception;
  }

  /** No socket of the wanted kind is open just now. */
  private static final class NoSocket extends Exception {
    private static final long serialVersionUID = 1;
  }

  private record Disturbance(String name, Action action) {}

  private static final String WAREHOUSE = "init_warehouse";

  /** Longer than the governor's timeouts, so that it is they that end the wait. */
  private static final Duration LONG_STALL = Duration.ofSeconds(8);

  private final Bank bank;
  private final Network network;
  private final Journal journal;
  private final Random random;
  private final List<Disturbance> small;
  private final List<Disturbance> stalls;
  private final List<Disturbance> outages;
  private final Duration betweenOutages;
  private final List<Disturbance> round = new ArrayList<>();
  private long lastOutage = System.nanoTime();
  private int outagesSoFar;
  private long lastStall = System.nanoTime();
  private int stallsSoFar;

  Disturbances(
      Bank bank,
      RestartablePostgres server,
      Network network,
      List<Reports> reports,
      Journal journal,
      long seed,
      Duration betweenOutages) {
    this.bank = bank;
    this.network = network;
    this.journal = journal;
    this.random = new Random(seed);
    this.betweenOutages = betweenOutages;
    small =
        List.of(
            new Disturbance(
                "limit changed",
                () -> limit(pick(Bank.QUEUES), pick(List.of("1", "1", "2", "4", "-1", "auto")))),
            new Disturbance("queue paused and cleared", this::pauseAndClear),
            new Disturbance("queue created and dropped", this::createAndDrop),
            new Disturbance("rules file saved", this::saveRules),
            new Disturbance(
                "digest blocked",
                () ->
                    withAnyStatement(
                        each ->
                            bank.governor.execute(
                                "GOVERNOR BLOCK '"
                                    + each.digest()
                                    + "' FOR 100ms CANCEL RUNNING"))),
            new Disturbance(
                "GOVERNOR CANCEL",
                () -> withAnyStatement(each -> bank.governor.cancel(each.queryId()))),
            new Disturbance("Statement.cancel", () -> pick(reports).cancel()),
            new Disturbance("thread interrupted", () -> pick(reports).interrupt()),
            new Disturbance(
                "views read",
                () -> execute("SELECT count(*) FROM hg_stat_activity, hologres.hg_query_queues")),
            new Disturbance("session killed", this::killSession),
            new Disturbance("pool's socket cut", () -> anySocket(false).cut()),
            new Disturbance("governor's socket cut", () -> anySocket(true).cut()));
    stalls =
        List.of(
            new Disturbance("governor's socket stalled", () -> stall(true, LONG_STALL)),
            new Disturbance(
                "pool's socket stalled briefly", () -> stall(false, Duration.ofMillis(500))),
            new Disturbance("new sockets stalled", this::stallNewSockets),
            new Disturbance("pool's socket stalled", () -> stall(false, LONG_STALL)));
    outages =
        List.of(
            new Disturbance("server restarted", server::restart),
            new Disturbance("server crashed", server::crash));
  }

  void next() throws InterruptedException {
    if (System.nanoTime() - lastOutage > betweenOutages.toNanos()) {
      cause(outages.get(outagesSoFar++ % outages.size()));
      lastOutage = System.nanoTime();
    } else if (System.nanoTime() - lastStall > betweenOutages.toNanos() / 3) {
      // A stall that found no socket keeps its turn.
      stallsSoFar += cause(stalls.get(stallsSoFar % stalls.size())) ? 1 : 0;
      lastStall = System.nanoTime();
    } else {
      if (round.isEmpty()) {
        round.addAll(small);
        Collections.shuffle(round, random);
      }
      cause(round.remove(0));
    }
    Thread.sleep(random.nextInt(100));
  }

  /** Whether each kind has happened. */
  boolean areAllDone() {
    return Stream.of(small, stalls, outages)
        .flatMap(List::stream)
        .allMatch(each -> journal.countOf("Caused: " + each.name()) > 0);
  }

  /** Returns whether it happened. */
  private boolean cause(Disturbance disturbance) {
    try {
      disturbance.action().run();
      journal.count("Caused: " + disturbance.name());
      return true;
    } catch (NoSocket e) {
      return false;
    } catch (Exception e) {
      journal.failed(disturbance.name(), e);
      return false;
    }
  }

  private void limit(String queue, String limit) throws SQLException {
    bank.governor.setQueueProperty(WAREHOUSE, queue, "max_concurrency", limit);
  }

  private void pauseAndClear() throws SQLException, InterruptedException {
    String queue = pick(Bank.QUEUES);
    limit(queue, "0");
    try {
      Thread.sleep(50);
      bank.governor.execute("CALL hg_clear_query_queue('" + queue + "')");
    } finally {
      limit(queue, "2");
    }
  }

  /** The new queue takes the transfers, and goes while they run and wait in it. */
  private void createAndDrop() throws SQLException, InterruptedException {
    bank.governor.execute(
        """
        CALL hg_create_query_queue('detour', 1);
        CALL hg_create_classifier('detour', 'diverted', 90);
        CALL hg_set_classifier_rule_condition_value('detour', 'diverted', 'write_table', 'accounts')""");
    Thread.sleep(100);
    bank.governor.execute("CALL hg_drop_query_queue('detour')");
  }

  /** Waits for the reload, or the next command would apply the file first. */
  private void saveRules() throws IOException, InterruptedException {
    int limit = transfersLimit() == 3 ? 2 : 3;
    bank.saveRules(limit);
    journal.check(
        Leaks.soon(() -> transfersLimit() == limit), "A saved rules file was not applied");
  }

  private int transfersLimit() {
    return bank.governor.getQueues().stream()
        .filter(queue -> queue.name().equals("transfers"))
        .findFirst()
        .orElseThrow()
        .maxConcurrency();
  }

  private interface StatementAction {
    void run(StatementSnapshot statement) throws SQLException;
  }

  private void withAnyStatement(StatementAction action) throws SQLException {
    List<StatementSnapshot> activity = bank.governor.getActivity();
    try {
      if (!activity.isEmpty()) {
        action.run(pick(activity));
      }
    } catch (SQLException e) {
      boolean endedMeanwhile = "42704".equals(e.getSQLState());
      if (!endedMeanwhile) {
        throw e;
      }
    }
  }

  /** The governor's own connections are among the victims. */
  private void killSession() throws SQLException {
    bank.ask(
        """
        SELECT count(pg_terminate_backend(pid))
        FROM (SELECT pid FROM pg_stat_activity WHERE usename = '%s' ORDER BY pid OFFSET %d LIMIT 1) victim"""
            .formatted(bank.db.user(), random.nextInt(17)));
  }

  private void stall(boolean governors, Duration length) throws SQLException, NoSocket {
    network.stall(anySocket(governors), length);
  }

  /** The governor's socket is cut first, so that its next connect is among them. */
  private void stallNewSockets() throws SQLException, InterruptedException, NoSocket {
    Link governors = anySocket(true);
    network.stallNewConnections(governors::cut, Duration.ofMillis(500), LONG_STALL);
  }

  private Link anySocket(boolean governors) throws SQLException, NoSocket {
    long port =
        bank.ask(
            """
            SELECT coalesce((array_agg(client_port ORDER BY pid))[1 + %d %% greatest(count(*), 1)], 0)
            FROM pg_stat_activity WHERE usename = '%s' AND application_name %s '%s'"""
                .formatted(
                    random.nextInt(1000),
                    bank.db.user(),
                    governors ? "<>" : "=",
                    Bank.APPLICATION_NAME));
    return network.linkFrom(port).orElseThrow(NoSocket::new);
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection = pick(bank.doors).dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
