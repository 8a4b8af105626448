package dev.jdbcgovernor.internal.util;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Runs the governor's own SQL, with every value bound. */
public final class Queries {
  private Queries() {}

  public static <T> List<T> list(
      Connection connection, String sql, SqlFunction<ResultSet, T> row, Object... parameters)
      throws SQLException {
    List<T> rows = new ArrayList<>();
    forEach(connection, sql, result -> rows.add(row.apply(result)), parameters);
    return rows;
  }

  /** The first row of a query that always has one. */
  public static <T> T first(
      Connection connection, String sql, SqlFunction<ResultSet, T> row, Object... parameters)
      throws SQLException {
    List<T> rows = list(connection, sql, row, parameters);
    if (rows.isEmpty()) {
      throw new SQLException("The query returned no row", "02000");
    }
    return rows.get(0);
  }

  public static void forEach(
      Connection connection, String sql, SqlConsumer<ResultSet> row, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      try (ResultSet result = statement.executeQuery()) {
        while (result.next()) {
          row.accept(result);
        }
      }
    }
  }

  public static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Reads a column of text, with SQL NULL as the empty string. */
  public static String text(ResultSet row, int column) throws SQLException {
    return Objects.requireNonNullElse(row.getString(column), "");
  }
}
