package dev.jdbcgovernor.benchmarks.overhead;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.QueueSnapshot;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;

/** Fails a fork in which the governor did less than the published conditions say. */
final class Conditions {
  private static final Duration TRACING_PATIENCE = Duration.ofSeconds(30);

  private final Governor governor;
  private final long missesAfterFirst;
  private final long executionsBefore;

  /** Checks what one statement can show. */
  Conditions(Connection connection) throws SQLException {
    governor = Governor.of(connection);
    long before = queue().executions();
    try (PreparedStatement statement = connection.prepareStatement(Shop.LOOKUP)) {
      statement.setInt(1, 1);
      try (ResultSet rows = statement.executeQuery()) {
        require(!rows.isClosed() && queue().running() == 0, "the result counts as streaming");
      }
    }
    executionsBefore = queue().executions();
    require(executionsBefore == before + 1, "the statement missed its queue");
    require(queue().limit() > 0 && queue().peakConcurrency() > 0, "the statement took no slot");
    require(
        governor.getDigests().stream().anyMatch(digest -> digest.calls() > 0),
        "activity is not tracked");
    missesAfterFirst = governor.getCounters().cacheMisses();
  }

  /** Checks what only shows once the workload has run. */
  void checkAfter(Workload workload) throws InterruptedException {
    QueueSnapshot queue = queue();
    require(
        queue.executions() > executionsBefore && queue.refusals() == 0,
        "the workload missed its queue");
    require(
        governor.getQueues().stream()
            .allMatch(other -> other.name().equals(Shop.QUEUE) || other.executions() == 0),
        "a statement went to another queue");
    if (workload == Workload.LITERALS) {
      // The shape was met in the constructor, and nothing is parsed without a miss.
      require(
          governor.getCounters().cacheMisses() == missesAfterFirst, "a shape was looked at twice");
    }
    if (workload == Workload.HAND_OFFS) {
      require(
          queue.peakConcurrency() == Workload.HAND_OFF_SLOTS,
          "the limit did not hold, or was not reached");
      require(queue.waits() > queue.executions() / 2, "most slots were not handed over");
    }
    long deadline = System.nanoTime() + TRACING_PATIENCE.toNanos();
    while (governor.getPredicateColumns().stream()
        .noneMatch(column -> column.column().equalsIgnoreCase("active"))) {
      require(System.nanoTime() - deadline < 0, "predicate columns are not recorded");
      Thread.sleep(50);
    }
  }

  private QueueSnapshot queue() {
    return governor.getQueues().stream()
        .filter(queue -> queue.name().equals(Shop.QUEUE))
        .findFirst()
        .orElseThrow();
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException("The measurement would mislead: " + otherwise);
    }
  }
}
