package dev.jdbcgovernor.spring.actuate;

import static dev.jdbcgovernor.spring.WebApp.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.spring.WebApp;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.h2.api.Trigger;

/**
 * The queue {@code writes} behind a slow update: one runs, two wait, and one has been refused. The
 * update is held up by a trigger, because a holder that waits for a lock would lend its slot.
 */
final class Jam implements AutoCloseable {
  private static final Semaphore GATE = new Semaphore(0);

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> writers = new ArrayList<>();

  /** Lets an update through once the jam is closed. */
  public static final class Gate implements Trigger {
    @Override
    public void fire(Connection connection, Object[] oldRow, Object[] newRow) {
      GATE.acquireUninterruptibly();
      GATE.release();
    }
  }

  Jam(TestDatabase db, WebApp app, String update) throws SQLException {
    GATE.drainPermits();
    db.execute(
        "CREATE TRIGGER IF NOT EXISTS gate BEFORE UPDATE ON t CALL '" + Gate.class.getName() + "'");
    for (int i = 0; i < 3; i++) {
      writers.add(threads.submit(() -> app.jdbc().update(update)));
    }
    eventually(() -> assertThat(app.governor().getActivity()).hasSize(3));
    assertThatThrownBy(() -> app.jdbc().update(update)).hasMessageContaining("is full");
  }

  @Override
  public void close() throws Exception {
    threads.shutdown();
    GATE.release();
    for (Future<?> writer : writers) {
      writer.get(60, SECONDS);
    }
  }
}
