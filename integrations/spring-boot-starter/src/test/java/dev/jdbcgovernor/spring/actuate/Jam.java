package dev.jdbcgovernor.spring.actuate;

import static dev.jdbcgovernor.spring.actuate.WebApp.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The queue {@code writes} behind a locked row: one runs, two wait, and one has been refused. */
final class Jam implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> writers = new ArrayList<>();
  private final Connection blocker;

  Jam(TestDatabase db, WebApp app, String update) throws SQLException {
    blocker = db.connect();
    blocker.setAutoCommit(false);
    try (Statement statement = blocker.createStatement()) {
      statement.execute(update);
    }
    for (int i = 0; i < 3; i++) {
      writers.add(threads.submit(() -> app.jdbc().update(update)));
    }
    eventually(() -> assertThat(app.governor().getActivity()).hasSize(3));
    assertThatThrownBy(() -> app.jdbc().update(update)).hasMessageContaining("is full");
  }

  @Override
  public void close() throws Exception {
    threads.shutdown();
    blocker.close();
    for (Future<?> writer : writers) {
      writer.get(60, SECONDS);
    }
  }
}
