package dev.jdbcgovernor.transparency;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import dev.jdbcgovernor.testing.WholeMatrixOnly;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/**
 * Applications that generate SQL never run out of new statements, so nothing may be kept per one.
 */
class RetentionTest {
  /** More than any cache of the governor's holds. */
  private static final int STATEMENTS = 30_000;

  /** Less than the smallest map entry with a digest for its key. */
  private static final int BYTES_PER_STATEMENT = 50;

  @Test
  @WholeMatrixOnly
  void endlessDistinctStatementsDoNotGrowTheHeap() throws SQLException {
    String rules = "queues: {reads: {max_concurrency: 1, classifiers: {all: {read_table: t}}}}";
    try (TestDatabase db = Engine.H2.create();
        Governed governed = WayIn.PREFIX.open(db, rules);
        Connection connection = governed.connect()) {
      db.execute("CREATE TABLE t (id INT)");
      long whenFull = heapAfterRunning(connection, "first");
      long later = heapAfterRunning(connection, "second");

      assertThat((later - whenFull) / STATEMENTS).isLessThan(BYTES_PER_STATEMENT);
    }
  }

  private static long heapAfterRunning(Connection connection, String alias) throws SQLException {
    for (int i = 0; i < STATEMENTS; i++) {
      try (Statement statement = connection.createStatement()) {
        statement.executeQuery("SELECT id AS " + alias + i + " FROM t");
      }
    }
    System.gc();
    // As the collector left it, without the buffers that threads have taken since.
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }
}
