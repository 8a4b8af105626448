package dev.jdbcgovernor.support;

import dev.jdbcgovernor.Mode;
import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.QueueStatus;
import dev.jdbcgovernor.internal.connect.RuntimeLease;
import dev.jdbcgovernor.internal.runtime.RulesSource;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.testing.Poll;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Looks into the queues that a rules file defines for its default warehouse. */
public final class Queues {
  private Queues() {}

  public static QueueStatus status(Path rulesFile, String queue) throws SQLException {
    return Objects.requireNonNull(all(rulesFile).get(queue), queue);
  }

  public static AdmissionQueue find(Path rulesFile, String queue) throws SQLException {
    return Objects.requireNonNull(queues(rulesFile).get(queue), queue);
  }

  public static Map<String, QueueStatus> all(Path rulesFile) throws SQLException {
    Map<String, QueueStatus> all = new TreeMap<>();
    queues(rulesFile).forEach((name, queue) -> all.put(name, queue.status()));
    return all;
  }

  private static Map<String, AdmissionQueue> queues(Path rulesFile) throws SQLException {
    RuntimeLease lease =
        RuntimeLease.take(
            RulesSource.at(rulesFile.toString()), Rules.DEFAULT_WAREHOUSE, Mode.ENFORCE, true);
    try {
      return lease.warehouse().ruleset().queues();
    } finally {
      lease.release();
    }
  }

  public static void awaitWaiting(Path rulesFile, String queue, int count) throws SQLException {
    Poll.until(
        count + " waiting in " + queue, () -> status(rulesFile, queue), s -> s.waiting() == count);
  }

  public static void awaitRunning(Path rulesFile, String queue, int count) throws SQLException {
    Poll.until(
        count + " running in " + queue, () -> status(rulesFile, queue), s -> s.running() == count);
  }

  /** Fails at once if any queue has a slot in use or a waiter. */
  public static void assertIdle(Path rulesFile) throws SQLException {
    Map<String, QueueStatus> all = all(rulesFile);
    if (all.values().stream().anyMatch(status -> status.running() != 0 || status.waiting() != 0)) {
      throw new AssertionError("A slot is held or somebody waits: " + all);
    }
  }
}
