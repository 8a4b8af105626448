package dev.jdbcgovernor.transparency;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Limits;
import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Queues;
import dev.jdbcgovernor.testing.Poll;
import java.sql.SQLException;

/**
 * Pauses the default queue until a statement waits in it. A pool then drops its connections, so
 * that a statement which has given its connection back goes on with a new one.
 */
final class ForcedWait implements AutoCloseable {
  private final AdmissionQueue queue;
  private final Limits usual;
  private final Pending<Boolean> resuming;
  private volatile boolean scenarioOver;

  ForcedWait(Governed governed) throws SQLException {
    queue = Queues.find(governed.rulesFile(), "default_queue");
    usual = queue.limits();
    queue.setLimits(new Limits(0, Limits.NONE, Limits.NONE, false));
    resuming =
        Pending.onNewThread(
            () -> {
              Poll.until("a waiter", queue::status, status -> scenarioOver || status.waiting() > 0);
              if (governed.pool() != null && !scenarioOver) {
                governed.pool().getHikariPoolMXBean().softEvictConnections();
              }
              queue.setLimits(usual);
              return true;
            });
  }

  @Override
  public void close() throws SQLException {
    scenarioOver = true;
    resuming.get();
  }
}
