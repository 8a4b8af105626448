package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.execution.Execution;
import dev.jdbcgovernor.internal.execution.ExecutionReports;
import dev.jdbcgovernor.internal.execution.OpenCursor;
import dev.jdbcgovernor.internal.util.SqlFunction;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Leads back to the governed statement, and frees a streaming cursor's slot when it ends. */
public class GovernedResultSet extends ForwardingResultSet {
  private final GovernedConnection connection;
  private @Nullable GovernedStatement statement;

  /** Null unless the database works as the rows are read. */
  @Nullable OpenCursor cursor;

  /** Null for rows that no execution of the application's has returned. */
  private @Nullable Execution source;

  /** The rows that have been read, and that the digest does not have yet. */
  private long uncounted;

  GovernedResultSet(
      GovernedConnection connection,
      @Nullable GovernedStatement statement,
      ResultSet rows,
      @Nullable OpenCursor cursor) {
    super(rows);
    this.connection = connection;
    this.statement = statement;
    this.cursor = cursor;
  }

  @Override
  public boolean next() throws SQLException {
    boolean onRow;
    try {
      onRow = cursor == null ? rows.next() : move(cursor, ResultSet::next, true);
    } catch (SQLException e) {
      throw connection.session().borrowState().explain(e);
    }
    if (onRow) {
      uncounted++;
    } else {
      countRows();
    }
    return onRow;
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    return cursor == null ? rows.absolute(row) : move(cursor, r -> r.absolute(row), row > 0);
  }

  @Override
  public boolean relative(int count) throws SQLException {
    return cursor == null ? rows.relative(count) : move(cursor, r -> r.relative(count), count > 0);
  }

  @Override
  public boolean last() throws SQLException {
    boolean found = rows.last();
    endCursor();
    return found;
  }

  @Override
  public void afterLast() throws SQLException {
    rows.afterLast();
    endCursor();
  }

  @Override
  public void close() throws SQLException {
    try {
      rows.close();
    } finally {
      endCursor();
      countRows();
      if (statement != null && statement.offloadable != null && statement.rows == this) {
        statement.offloadable.rowsClosed();
      }
    }
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    Statement inner = rows.getStatement();
    if (inner != null && statement == null) {
      statement = new GovernedStatement(connection, inner);
    }
    return inner == null ? null : statement;
  }

  @Override
  public @Nullable Array getArray(int columnIndex) throws SQLException {
    return connection.govern(rows.getArray(columnIndex), Array.class);
  }

  @Override
  public @Nullable Array getArray(String columnLabel) throws SQLException {
    return connection.govern(rows.getArray(columnLabel), Array.class);
  }

  @Override
  public @Nullable Object getObject(int columnIndex) throws SQLException {
    return connection.govern(rows.getObject(columnIndex));
  }

  @Override
  public @Nullable Object getObject(int columnIndex, Map<String, Class<?>> map)
      throws SQLException {
    return connection.govern(rows.getObject(columnIndex, map));
  }

  @Override
  public @Nullable Object getObject(String columnLabel) throws SQLException {
    return connection.govern(rows.getObject(columnLabel));
  }

  @Override
  public @Nullable Object getObject(String columnLabel, Map<String, Class<?>> map)
      throws SQLException {
    return connection.govern(rows.getObject(columnLabel, map));
  }

  @Override
  public <T> @Nullable T getObject(int columnIndex, Class<T> type) throws SQLException {
    return connection.govern(rows.getObject(columnIndex, type), type);
  }

  @Override
  public <T> @Nullable T getObject(String columnLabel, Class<T> type) throws SQLException {
    return connection.govern(rows.getObject(columnLabel, type), type);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return Wrappers.isInstance(type, this) ? type.cast(this) : rows.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return Wrappers.isInstance(type, this) || rows.isWrapperFor(type);
  }

  @Override
  public String toString() {
    return rows.toString();
  }

  final void returnedBy(@Nullable Execution execution) {
    source = execution;
  }

  final boolean wasReturnedBy(@Nullable Execution execution) {
    return source == execution;
  }

  /** Call it once the application has let go of the rows. */
  final void countRows() {
    if (uncounted > 0 && source != null) {
      ExecutionReports.addRows(source, uncounted);
      uncounted = 0;
    }
  }

  /** After a failure the cursor is kept, so that one which was cancelled keeps failing. */
  private boolean move(OpenCursor open, SqlFunction<ResultSet, Boolean> step, boolean forward)
      throws SQLException {
    boolean onRow = open.fetch(() -> step.apply(rows));
    if (!onRow && forward) {
      endCursor();
    }
    return onRow;
  }

  private void endCursor() {
    OpenCursor open = cursor;
    if (open != null) {
      cursor = null;
      open.rowsEnded();
    }
  }
}
