package dev.jdbcgovernor.transparency;

import java.sql.Array;
import java.sql.BatchUpdateException;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Turns what JDBC returns into text that is equal when an application could not tell it apart. */
final class Rendering {
  private Rendering() {}

  static String of(Object value) throws SQLException {
    if (value == null || value instanceof String || value instanceof Boolean) {
      return String.valueOf(value);
    } else if (value instanceof ResultSet rows) {
      return rows(rows);
    } else if (value instanceof ResultSetMetaData columns) {
      return columns(columns);
    } else if (value instanceof SQLWarning warning) {
      return "%s %s, then %s"
          .formatted(exception(warning), warning.getMessage(), of(warning.getNextWarning()));
    } else if (value instanceof SQLException e) {
      return exception(e);
    } else if (value instanceof Throwable e) {
      return e.getClass().getName();
    } else if (value instanceof Clob clob) {
      return "clob " + clob.getSubString(1, (int) clob.length());
    } else if (value instanceof Blob blob) {
      return "blob " + of(blob.getBytes(1, (int) blob.length()));
    } else if (value instanceof Array array) {
      return "array " + of(array.getArray());
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    // The outer array lets one call print scalars and arrays of any type.
    return value.getClass().getSimpleName() + Arrays.deepToString(new Object[] {value});
  }

  /** Leaves out the message, which can hold a session's id. */
  private static String exception(SQLException e) {
    String counts =
        e instanceof BatchUpdateException batch
            ? " counts " + Arrays.toString(batch.getLargeUpdateCounts())
            : "";
    return "%s state %s code %d%s"
        .formatted(e.getClass().getName(), e.getSQLState(), e.getErrorCode(), counts);
  }

  private static String rows(ResultSet rows) throws SQLException {
    try (rows) {
      ResultSetMetaData columns = rows.getMetaData();
      List<List<String>> table = new ArrayList<>();
      while (rows.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          row.add(columns.getColumnLabel(i) + "=" + of(rows.getObject(i)));
        }
        table.add(row);
      }
      return table.toString();
    }
  }

  private static String columns(ResultSetMetaData columns) throws SQLException {
    List<String> described = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      described.add(columns.getColumnLabel(i) + " " + columns.getColumnTypeName(i));
    }
    return described.toString();
  }
}
