package dev.jdbcgovernor.benchmarks.soak;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.benchmarks.Crew;
import dev.jdbcgovernor.benchmarks.Heap;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Samples;
import dev.jdbcgovernor.testing.RestartablePostgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.logging.Handler;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs the bank's jobs under disturbances, and then checks its books and looks for leaks. The seed
 * fixes what each thread chooses, but not how the threads interleave.
 */
final class Soak {
  record Result(String markdown, List<String> faults) {}

  private static final int HEAP_SAMPLES = 30;
  private static final Duration MOST_BETWEEN_OUTAGES = Duration.ofSeconds(30);

  /** One thread's job, at one way in. */
  private record Clerk(Job job, Bank.Door door, SplittableRandom random, Journal journal) {
    boolean work() throws InterruptedException {
      String name = job.getClass().getSimpleName() + ", " + door.route();
      try (Connection connection = door.dataSource().getConnection()) {
        job.run(connection, random);
      } catch (SQLException | IOException | RuntimeException e) {
        journal.failed(name, e);
        Thread.sleep(10);
        return false;
      }
      journal.count("Done: " + name);
      return true;
    }
  }

  private final Journal journal = new Journal();
  private final List<Clerk> clerks = new ArrayList<>();
  private final List<Reports> reports = new ArrayList<>();
  private final List<Samples> heapByThird = List.of(new Samples(), new Samples(), new Samples());
  private final Duration length;
  private final long seed;

  private Soak(Duration length, long seed) {
    this.length = length;
    this.seed = seed;
  }

  static Result run(Duration length, long seed) throws Exception {
    Soak soak = new Soak(length, seed);
    Logger root = Logger.getLogger("");
    List<Handler> usual = List.of(root.getHandlers());
    usual.forEach(root::removeHandler);
    root.addHandler(soak.journal);
    try {
      RestartablePostgres server = new RestartablePostgres();
      try (Network network = new Network(server.database().url())) {
        return new Result(soak.run(server, network), soak.journal.faults());
      }
    } finally {
      root.removeHandler(soak.journal);
      usual.forEach(root::addHandler);
    }
  }

  private String run(RestartablePostgres server, Network network) throws Exception {
    Leaks leaks = new Leaks(journal, Leaks.PATIENCE);
    Bank bank = new Bank(server.database(), network.url());
    String totals;
    try (bank) {
      hire(bank);
      disturb(bank, server, network);
      leaks.checkIdle(bank);
      checkRecovery(bank);
      totals = totals(bank.governor);
    }
    leaks.checkClosed(bank);
    long money = bank.ask("SELECT sum(balance) FROM accounts");
    journal.check(money == Bank.MONEY, "The accounts hold " + money + ", not " + Bank.MONEY);
    for (Clerk clerk : clerks) {
      clerk.job().checkAtEnd(bank);
    }
    double growth = heapByThird.get(2).median() - heapByThird.get(1).median();
    journal.check(
        growth <= Leaks.HEAP_TOLERANCE_MEGABYTES, "The heap grew by " + decimal(growth, 1) + " MB");

    MarkdownTable table = new MarkdownTable(1, "Event", "Times");
    journal.counts().forEach((event, times) -> table.row(event, decimal(times.doubleValue(), 0)));
    return "%s%n%d s with seed %d: %s%nLive heap in each third: %s MB of %d. Money: %,d of %,d. Faults: %d.%n"
        .formatted(
            table,
            length.toSeconds(),
            seed,
            totals,
            heapByThird.stream()
                .map(third -> decimal(third.median(), 1))
                .collect(Collectors.joining(", ")),
            Runtime.getRuntime().maxMemory() >> 20,
            money,
            Bank.MONEY,
            journal.faults().size());
  }

  private void hire(Bank bank) {
    SplittableRandom seeds = new SplittableRandom(seed);
    for (Bank.Door door : bank.doors) {
      int id = clerks.size();
      List<Reports> slow = List.of(new Reports(), new Reports(), new Reports());
      reports.addAll(slow);
      List<Job> jobs = new ArrayList<>(slow);
      IntStream.range(id, id + 4).forEach(teller -> jobs.add(new Transfers(teller, journal)));
      jobs.addAll(List.of(new Audits(journal), new Audits(journal), new Loads(id, journal)));
      jobs.forEach(job -> clerks.add(new Clerk(job, door, seeds.split(), journal)));
    }
  }

  private void disturb(Bank bank, RestartablePostgres server, Network network) throws Exception {
    Duration betweenOutages = Collections.min(List.of(length.dividedBy(4), MOST_BETWEEN_OUTAGES));
    Disturbances disturbances =
        new Disturbances(bank, server, network, reports, journal, seed, betweenOutages);
    // A slow machine goes on until every kind of disturbance has had its turn.
    Crew crew = new Crew(length, disturbances::areAllDone);
    clerks.forEach(clerk -> crew.add(1, clerk::work));
    crew.add(1, disturbances::next);
    for (int sample = 0; sample < HEAP_SAMPLES; sample++) {
      Thread.sleep(length.toMillis() / HEAP_SAMPLES);
      heapByThird.get(3 * sample / HEAP_SAMPLES).add(Heap.liveMegabytes());
    }
    crew.await();
  }

  /** With one slot in each queue, a slot that has leaked stops its job for good. */
  private void checkRecovery(Bank bank) throws SQLException, InterruptedException {
    for (String queue : Bank.QUEUES) {
      bank.governor.setQueueProperty("init_warehouse", queue, "max_concurrency", "1");
    }
    for (Clerk clerk : clerks) {
      journal.check(
          Leaks.soon(clerk::work), clerk.job().getClass().getSimpleName() + " did not recover");
    }
  }

  private String totals(Governor governor) {
    List<QueueSnapshot> queues = governor.getQueues();
    long waits = queues.stream().mapToLong(QueueSnapshot::waits).sum();
    journal.check(
        waits > 0 && journal.countOf("Failed: connection lost") > 0,
        "The soak put no strain on the governor");
    return "%,d statements, %,d waits, %,d loans, ANALYZE runs %s."
        .formatted(
            queues.stream().mapToLong(QueueSnapshot::executions).sum(),
            waits,
            queues.stream().mapToLong(QueueSnapshot::loans).sum(),
            new TreeMap<>(governor.getCounters().analyzeRuns()));
  }
}
