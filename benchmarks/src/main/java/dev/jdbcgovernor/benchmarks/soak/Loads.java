package dev.jdbcgovernor.benchmarks.soak;

import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.SplittableRandom;
import org.postgresql.PGConnection;

/** Replaces a clerk's payments in bulk, then joins them, which makes an ANALYZE due. */
record Loads(int clerk, Journal journal) implements Job {
  private static final int ROWS = 2000;
  private static final String JOIN =
      "SELECT count(*) FROM payments p JOIN branches b ON b.id = p.branch WHERE p.clerk = ";

  @Override
  public void run(Connection connection, SplittableRandom random) throws SQLException, IOException {
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      // Waits for an earlier load of this clerk whose connection broke as it committed.
      statement.execute("SELECT pg_advisory_xact_lock(" + clerk + ")");
      statement.execute("DELETE FROM payments WHERE clerk = " + clerk);
      switch (random.nextInt(3)) {
        case 0 ->
            statement.execute(
                "INSERT INTO payments SELECT %d, g %% 10, g FROM generate_series(1, %d) g"
                    .formatted(clerk, ROWS));
        case 1 -> batch(connection);
        default ->
            connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn(
                    "COPY payments FROM STDIN",
                    new StringReader((clerk + "\t1\t1\n").repeat(ROWS)));
      }
      connection.commit();
      try (ResultSet row = statement.executeQuery(JOIN + clerk)) {
        row.next();
        journal.check(row.getInt(1) == ROWS, "A load of " + ROWS + " rows left " + row.getInt(1));
      }
    }
  }

  private void batch(Connection connection) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO payments VALUES (?, ?, 1)")) {
      for (int row = 0; row < ROWS; row++) {
        insert.setInt(1, clerk);
        insert.setInt(2, row % 10);
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }
}
