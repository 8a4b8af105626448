package dev.jdbcgovernor.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admin.ResultTable;
import dev.jdbcgovernor.internal.util.Reflection;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result set over rows of the governor's own: in memory, scrollable and read-only. */
final class OwnRows {
  private final GovernedStatement statement;
  private final List<ResultTable.Column> columns;
  private final List<List<ResultTable.Cell>> rows;
  private final ResultSet resultSet = Reflection.proxy(ResultSet.class, this::handle);

  /** From 0, before the first row, to one past the last. */
  private int position;

  private boolean wasNull;
  private boolean closed;

  /**
   * @param maxRows 0 for all
   */
  OwnRows(GovernedStatement statement, ResultTable table, long maxRows) {
    this.statement = statement;
    this.columns = table.columns();
    this.rows = maxRows > 0 ? table.rows().stream().limit(maxRows).toList() : table.rows();
  }

  ResultSet resultSet() {
    return resultSet;
  }

  /** Closes it for its statement, which is not then complete. */
  void discard() {
    closed = true;
  }

  boolean isClosed() {
    return closed || statement.session().isClosed();
  }

  private @Nullable Object handle(Method method, @Nullable Object[] arguments) throws SQLException {
    String name = method.getName();
    if (name.equals("isClosed")) {
      return isClosed();
    }
    if (name.equals("close")) {
      if (!closed) {
        closed = true;
        statement.results().ownRowsClosed();
      }
      return null;
    }
    if (isClosed()) {
      throw new SQLException("The result set is closed", "24000");
    }
    Object first = arguments.length == 0 ? null : arguments[0];
    int end = rows.size() + 1;
    return switch (name) {
      case "next" -> moveTo(position + 1L);
      case "previous" -> moveTo(position - 1L);
      case "first" -> moveTo(1);
      case "last" -> moveTo(end - 1L);
      case "beforeFirst" -> moveTo(0);
      case "afterLast" -> moveTo(end);
      case "relative" -> moveTo(position + number(first));
      case "absolute" -> moveTo(number(first) < 0 ? end + number(first) : number(first));
      case "getRow" -> isOnRow() ? position : 0;
      case "isBeforeFirst" -> !rows.isEmpty() && position == 0;
      case "isAfterLast" -> !rows.isEmpty() && position == end;
      case "isFirst" -> isOnRow() && position == 1;
      case "isLast" -> isOnRow() && position == end - 1;
      case "wasNull" -> wasNull;
      case "findColumn" -> indexOf(first) + 1;
      case "getMetaData" -> Reflection.proxy(ResultSetMetaData.class, this::describe);
      case "getStatement" -> statement;
      case "getType" -> ResultSet.TYPE_SCROLL_INSENSITIVE;
      case "getConcurrency" -> ResultSet.CONCUR_READ_ONLY;
      case "getHoldability" -> ResultSet.HOLD_CURSORS_OVER_COMMIT;
      case "getFetchDirection" -> ResultSet.FETCH_FORWARD;
      case "getFetchSize" -> 0;
      case "rowDeleted", "rowInserted", "rowUpdated" -> false;
      case "getWarnings", "clearWarnings", "getCursorName", "setFetchSize", "setFetchDirection" ->
          null;
      case "isWrapperFor" -> first == ResultSet.class;
      case "unwrap" -> first == ResultSet.class ? resultSet : unsupported(name);
      default -> name.startsWith("get") ? read(method, arguments) : unsupported(name);
    };
  }

  private @Nullable Object describe(Method method, @Nullable Object[] arguments)
      throws SQLException {
    return switch (method.getName()) {
      case "getColumnCount" -> columns.size();
      case "isWrapperFor" -> false;
      case "unwrap" -> unsupported("unwrap");
      default -> columns.get(indexOf(arguments[0])).answers().get(method.getName());
    };
  }

  private @Nullable Object read(Method getter, @Nullable Object[] arguments) throws SQLException {
    int column = indexOf(arguments[0]);
    if (!isOnRow()) {
      throw new SQLException("The result set is not on a row", "24000");
    }
    ResultTable.Cell cell = rows.get(position - 1).get(column);
    wasNull = cell.value() == null;
    return OwnValues.as(
        arguments[arguments.length - 1] instanceof Class<?> type ? type : getter.getReturnType(),
        cell);
  }

  private boolean moveTo(long row) {
    position = (int) Math.max(0, Math.min(row, rows.size() + 1L));
    return isOnRow();
  }

  private boolean isOnRow() {
    return position >= 1 && position <= rows.size();
  }

  private int indexOf(@Nullable Object numberOrLabel) throws SQLException {
    if (numberOrLabel instanceof Integer number && number >= 1 && number <= columns.size()) {
      return number - 1;
    }
    for (int i = 0; i < columns.size(); i++) {
      if (numberOrLabel instanceof String label && label.equalsIgnoreCase(columns.get(i).label())) {
        return i;
      }
    }
    throw new SQLException("The result has no column " + numberOrLabel, "42703");
  }

  private static long number(@Nullable Object argument) {
    return (Integer) requireNonNull(argument);
  }

  private static Object unsupported(String method) throws SQLException {
    throw new SQLFeatureNotSupportedException("The governor's own rows have no " + method, "0A000");
  }
}
