package dev.jdbcgovernor.benchmarks.soak;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Runs slow queries of several shapes, which may be cancelled or interrupted from outside. */
final class Reports implements Job {
  private static final int SHAPES = 20;

  private @Nullable Statement current;
  private @Nullable Thread thread;

  @Override
  public void run(Connection connection, SplittableRandom random) throws SQLException {
    double seconds = random.nextInt(200) == 0 ? 2 : random.nextInt(30) / 1000.0;
    String sql =
        "SELECT pg_sleep(?) AS report_" + random.nextInt(SHAPES) + " FROM branches WHERE id = 1";
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setDouble(1, seconds);
      statement.setQueryTimeout(random.nextInt(2));
      show(statement, Thread.currentThread());
      try {
        statement.execute();
      } finally {
        show(null, null);
        boolean unused = Thread.interrupted();
      }
    }
  }

  private synchronized void show(@Nullable Statement statement, @Nullable Thread runner) {
    current = statement;
    thread = runner;
  }

  synchronized void cancel() throws SQLException {
    if (current != null) {
      current.cancel();
    }
  }

  synchronized void interrupt() {
    if (thread != null) {
      thread.interrupt();
    }
  }
}
