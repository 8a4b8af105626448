package dev.jdbcgovernor.support;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Short ways to run SQL in a test. */
public final class Sql {
  private Sql() {}

  public static void run(Connection connection, String... statements) throws SQLException {
    for (String sql : statements) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  /** Each row by its column labels in lower case. */
  public static List<Map<String, String>> rows(Connection connection, String sql)
      throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<Map<String, String>> rows = new ArrayList<>();
      while (result.next()) {
        Map<String, String> row = new LinkedHashMap<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.put(
              result.getMetaData().getColumnLabel(i).toLowerCase(Locale.ROOT), result.getString(i));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  /** The first column. */
  public static List<String> column(Connection connection, String sql) throws SQLException {
    return rows(connection, sql).stream().map(row -> row.values().iterator().next()).toList();
  }

  public static Map<String, String> explain(Connection connection, String sql) throws SQLException {
    return rows(connection, "GOVERNOR EXPLAIN " + sql).get(0);
  }
}
