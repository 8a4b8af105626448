package dev.jdbcgovernor.demo;

import java.io.PrintStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** Shows the view {@code governor.analyze_log}, which any governed connection can query. */
final class AnalyzeLog {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final String QUERY =
      """
      SELECT * FROM governor.analyze_log
      WHERE lower(table_name) LIKE '%.invoices' OR lower(table_name) LIKE '%.payments'
      ORDER BY started_at""";
  private static final String LINE = "   %-10s  %-20s  %-14s  %7s  %-5s  %11s  %s";

  private AnalyzeLog() {}

  /** On a slow machine a run outlasts the query's wait, so this waits for the rest. */
  static void print(DataSource pool, int expectedRuns, PrintStream out)
      throws SQLException, InterruptedException, DemoException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    List<String> lines = read(pool);
    while (lines.size() < expectedRuns) {
      if (System.nanoTime() - deadline > 0) {
        throw new DemoException(
            "The tables were not analyzed within %d s.".formatted(PATIENCE.toSeconds()));
      }
      Thread.sleep(200);
      lines = read(pool);
    }
    out.println(
        LINE.formatted(
            "table_name", "column_names", "reason", "changes", "mode", "duration_ms", "outcome"));
    lines.forEach(out::println);
  }

  private static List<String> read(DataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(QUERY)) {
      List<String> lines = new ArrayList<>();
      while (row.next()) {
        String table = row.getString("table_name");
        String columns = row.getString("column_names");
        lines.add(
            LINE.formatted(
                table.substring(table.lastIndexOf('.') + 1),
                columns.isEmpty() ? "(all)" : columns,
                row.getString("reason"),
                row.getLong("changes"),
                row.getString("mode"),
                Math.round(row.getDouble("duration_ms")),
                row.getString("outcome")));
      }
      return lines;
    }
  }
}
