package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.vendor.ViewEngine;
import java.lang.reflect.Method;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a result set that needs no connection. Each value keeps the text that its driver gave
 * for it.
 */
public record ResultTable(List<Column> columns, List<List<Cell>> rows) {
  private static final List<Method> METADATA_GETTERS =
      Stream.of(ResultSetMetaData.class.getDeclaredMethods())
          .filter(method -> method.getParameterCount() == 1)
          .toList();

  /** The answers of {@link ResultSetMetaData} about one column, by the method's name. */
  public record Column(Map<String, @Nullable Object> answers) {
    public String label() {
      return String.valueOf(answers.get("getColumnLabel"));
    }
  }

  /** Both parts are null for SQL NULL. */
  public record Cell(@Nullable Object value, @Nullable String text) {}

  static ResultTable ofText(Map<String, @Nullable String> row) {
    List<Column> columns = new ArrayList<>();
    List<Cell> cells = new ArrayList<>();
    row.forEach(
        (label, text) -> {
          columns.add(columnOf(label, false, text == null ? 0 : text.length()));
          cells.add(new Cell(text, text));
        });
    return new ResultTable(columns, List.of(cells));
  }

  /** Some columns of a view. A column that has no whole numbers is text. */
  static ResultTable of(
      List<String> names, List<ViewEngine.Column> all, List<List<@Nullable Object>> values) {
    List<Column> columns = new ArrayList<>();
    List<List<Cell>> rows = values.stream().<List<Cell>>map(row -> new ArrayList<>()).toList();
    for (String name : names) {
      int place = all.stream().map(ViewEngine.Column::name).toList().indexOf(name);
      boolean isNumber = all.get(place).type() == ViewEngine.Type.INTEGER;
      int length = 0;
      for (int row = 0; row < rows.size(); row++) {
        Object value = values.get(row).get(place);
        String text = value == null ? null : value.toString();
        rows.get(row).add(new Cell(isNumber && text != null ? Long.valueOf(text) : text, text));
        length = Math.max(length, text == null ? 0 : text.length());
      }
      columns.add(columnOf(name, isNumber, length));
    }
    return new ResultTable(columns, rows);
  }

  /** Reads the rows to their end. */
  public static ResultTable copyOf(ResultSet source) throws SQLException {
    ResultSetMetaData metaData = source.getMetaData();
    int width = metaData.getColumnCount();
    List<Column> columns = new ArrayList<>();
    for (int i = 1; i <= width; i++) {
      Map<String, @Nullable Object> answers = new HashMap<>();
      for (Method question : METADATA_GETTERS) {
        answers.put(question.getName(), Reflection.invoke(metaData, question, new Object[] {i}));
      }
      columns.add(new Column(answers));
    }
    List<List<Cell>> rows = new ArrayList<>();
    while (source.next()) {
      List<Cell> row = new ArrayList<>(width);
      for (int i = 1; i <= width; i++) {
        row.add(new Cell(detached(source.getObject(i)), source.getString(i)));
      }
      rows.add(row);
    }
    return new ResultTable(columns, rows);
  }

  /** For a table of one text column. */
  ResultTable withLines(List<String> lines) {
    List<List<Cell>> all = new ArrayList<>(rows);
    lines.forEach(line -> all.add(List.of(new Cell(line, line))));
    return new ResultTable(columns, all);
  }

  /** Drivers read these through their connection. */
  private static @Nullable Object detached(@Nullable Object value) throws SQLException {
    if (value instanceof Clob clob) {
      return clob.getSubString(1, (int) clob.length());
    }
    if (value instanceof Blob blob) {
      return blob.getBytes(1, (int) blob.length());
    }
    return value instanceof Array array ? detachedArray(array) : value;
  }

  private static Array detachedArray(Array array) throws SQLException {
    Map<String, Object> answers =
        Map.of(
            "getArray", array.getArray(),
            "getBaseType", array.getBaseType(),
            "getBaseTypeName", array.getBaseTypeName());
    return Reflection.proxy(
        Array.class,
        (method, arguments) -> {
          if (arguments.length > 0 || method.getReturnType() == ResultSet.class) {
            throw new SQLFeatureNotSupportedException("This array can only be read whole", "0A000");
          }
          return answers.get(method.getName());
        });
  }

  private static Column columnOf(String label, boolean isNumber, int length) {
    Map<String, @Nullable Object> answers = new HashMap<>();
    for (Method question : METADATA_GETTERS) {
      answers.put(
          question.getName(),
          switch (question.getName()) {
            case "getColumnLabel", "getColumnName" -> label;
            case "getColumnType" -> isNumber ? Types.BIGINT : Types.VARCHAR;
            case "getColumnTypeName" -> isNumber ? "bigint" : "text";
            case "getColumnClassName" -> (isNumber ? Long.class : String.class).getName();
            case "getColumnDisplaySize", "getPrecision" -> Math.max(length, label.length());
            case "getScale" -> 0;
            case "isNullable" -> ResultSetMetaData.columnNullable;
            case "isReadOnly" -> true;
            case "isCaseSensitive" -> !isNumber;
            case "isSigned" -> isNumber;
            default -> question.getReturnType() == String.class ? "" : false;
          });
    }
    return new Column(answers);
  }
}
