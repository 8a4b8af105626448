package dev.jdbcgovernor.micrometer;

import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.SQLException;
import java.util.concurrent.CountDownLatch;

/**
 * Holds statements inside H2 until it is closed. A holder that waited for a lock would lend its
 * slot.
 */
public final class Gate implements AutoCloseable {
  private static volatile CountDownLatch released;

  Gate(TestDatabase db) throws SQLException {
    reset();
    db.execute("CREATE ALIAS at_gate FOR '" + Gate.class.getName() + ".pass'");
  }

  private static void reset() {
    released = new CountDownLatch(1);
  }

  /** H2 calls this. */
  public static int pass() throws InterruptedException {
    released.await();
    return 1;
  }

  String write() {
    return "UPDATE t SET a = 1 WHERE at_gate() = 1";
  }

  @Override
  public void close() {
    released.countDown();
  }
}
