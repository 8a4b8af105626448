package dev.jdbcgovernor.benchmarks.soak;

import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.StatementSnapshot;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** What must be gone once the work has stopped, and once the pools are closed. */
final class Leaks {
  interface Condition<E extends Exception> {
    boolean holds() throws E;
  }

  /** From the second third to the last. The query log, as it fills, stays under this. */
  static final double HEAP_TOLERANCE_MEGABYTES = 3;

  static final Duration PATIENCE = Duration.ofSeconds(30);

  /** The JDK's and pgjdbc's, which linger for a time by design, and the proxy's. */
  private static final List<String> LINGERING =
      List.of(
          "process reaper",
          "PostgreSQL-JDBC-",
          "ForkJoinPool.commonPool",
          "Attach Listener",
          Network.THREADS);

  private final Set<Thread> threadsBefore = Set.copyOf(Thread.getAllStackTraces().keySet());
  private final Journal journal;
  private final Duration patience;

  Leaks(Journal journal, Duration patience) {
    this.journal = journal;
    this.patience = patience;
  }

  static <E extends Exception> boolean soon(Condition<E> condition) throws E, InterruptedException {
    return within(PATIENCE, condition);
  }

  private static <E extends Exception> boolean within(Duration limit, Condition<E> condition)
      throws E, InterruptedException {
    long start = System.nanoTime();
    while (!condition.holds()) {
      if (System.nanoTime() - start > limit.toNanos()) {
        return false;
      }
      Thread.sleep(20);
    }
    return true;
  }

  /** Slots and connections are not waited for: a statement gives them back before it returns. */
  void checkIdle(Bank bank) throws SQLException, InterruptedException {
    for (QueueSnapshot queue : bank.governor.getQueues()) {
      journal.check(
          queue.running() == 0 && queue.waiting() == 0,
          "Queue %s is left with %d running and %d waiting"
              .formatted(queue.name(), queue.running(), queue.waiting()));
    }
    List<StatementSnapshot> activity = bank.governor.getActivity();
    journal.check(activity.isEmpty(), "Still shown as active: " + activity);
    for (Bank.Door door : bank.doors) {
      int borrowed = door.hikari().getHikariPoolMXBean().getActiveConnections();
      journal.check(
          borrowed == 0, door.route() + ": " + borrowed + " connections were not returned");
    }
    journal.check(
        within(patience, () -> sessions(bank, "state LIKE 'idle in%'") == 0),
        "A transaction was left open");
  }

  void checkClosed(Bank bank) throws SQLException, InterruptedException {
    journal.check(
        within(patience, () -> sessions(bank, "true") == 0), "A session outlived the pools");
    boolean ended = within(patience, () -> newThreads().isEmpty());
    journal.check(ended, "Threads outlived the pools: " + newThreads());
  }

  private static long sessions(Bank bank, String condition) throws SQLException {
    return bank.ask(
        "SELECT count(*) FROM pg_stat_activity WHERE usename = '"
            + bank.db.user()
            + "' AND "
            + condition);
  }

  private List<String> newThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !threadsBefore.contains(thread))
        .map(Thread::getName)
        .filter(name -> LINGERING.stream().noneMatch(name::startsWith))
        .toList();
  }
}
