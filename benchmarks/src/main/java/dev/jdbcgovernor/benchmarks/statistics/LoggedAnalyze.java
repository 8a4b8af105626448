package dev.jdbcgovernor.benchmarks.statistics;

import dev.jdbcgovernor.benchmarks.Route;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A row of {@code governor.analyze_log}. */
record LoggedAnalyze(Instant start, String columns, boolean awaited, double millis) {

  /** Oldest first. Throws if a run failed or was not permitted, which would flatter the figures. */
  static List<LoggedAnalyze> readAll(Route.Pool pool) throws SQLException {
    try (Connection connection = pool.connect();
        Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery("SELECT * FROM governor.analyze_log ORDER BY started_at")) {
      List<LoggedAnalyze> runs = new ArrayList<>();
      while (row.next()) {
        String outcome = row.getString("outcome");
        if (!outcome.equals("done") && !outcome.equals("skipped")) {
          throw new IllegalStateException("An ANALYZE ended as " + outcome);
        }
        runs.add(
            new LoggedAnalyze(
                row.getTimestamp("started_at").toInstant(),
                row.getString("column_names"),
                row.getString("mode").equals("sync"),
                row.getDouble("duration_ms")));
      }
      return runs;
    }
  }

  static double totalMillis(List<LoggedAnalyze> runs) {
    return runs.stream().mapToDouble(LoggedAnalyze::millis).sum();
  }
}
