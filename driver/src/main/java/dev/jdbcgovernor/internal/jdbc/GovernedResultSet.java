package dev.jdbcgovernor.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.execution.Execution;
import dev.jdbcgovernor.internal.replay.StandIn;
import dev.jdbcgovernor.internal.util.SqlFunction;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Leads back to the governed statement, and frees a streaming cursor's slot when it ends. */
public class GovernedResultSet extends ForwardingResultSet {
  private GovernedConnection connection;
  private @Nullable GovernedStatement statement;

  /** Null unless the database works as the rows are read. */
  @Nullable Permit ticket;

  GovernedResultSet(
      GovernedConnection connection,
      @Nullable GovernedStatement statement,
      ResultSet rows,
      @Nullable Permit ticket) {
    super(rows);
    this.connection = connection;
    this.statement = statement;
    this.ticket = ticket;
  }

  @Override
  public boolean next() throws SQLException {
    return ticket == null ? rows.next() : move(ticket, ResultSet::next, true);
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    return ticket == null ? rows.absolute(row) : move(ticket, r -> r.absolute(row), row > 0);
  }

  @Override
  public boolean relative(int count) throws SQLException {
    return ticket == null ? rows.relative(count) : move(ticket, r -> r.relative(count), count > 0);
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
      if (statement != null && statement.detour != null && statement.rows == this) {
        statement.detour.rowsClosed();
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
  public @Nullable Object getObject(int columnIndex) throws SQLException {
    return connection.governIfCursor(rows.getObject(columnIndex));
  }

  @Override
  public @Nullable Object getObject(int columnIndex, Map<String, Class<?>> map)
      throws SQLException {
    return connection.governIfCursor(rows.getObject(columnIndex, map));
  }

  @Override
  public @Nullable Object getObject(String columnLabel) throws SQLException {
    return connection.governIfCursor(rows.getObject(columnLabel));
  }

  @Override
  public @Nullable Object getObject(String columnLabel, Map<String, Class<?>> map)
      throws SQLException {
    return connection.governIfCursor(rows.getObject(columnLabel, map));
  }

  @Override
  public <T> @Nullable T getObject(int columnIndex, Class<T> type) throws SQLException {
    return connection.governIfCursor(rows.getObject(columnIndex, type), type);
  }

  @Override
  public <T> @Nullable T getObject(String columnLabel, Class<T> type) throws SQLException {
    return connection.governIfCursor(rows.getObject(columnLabel, type), type);
  }

  @Override
  public void updateArray(int columnIndex, Array x) throws SQLException {
    rows.updateArray(columnIndex, StandIn.real(x));
  }

  @Override
  public void updateArray(String columnLabel, Array x) throws SQLException {
    rows.updateArray(columnLabel, StandIn.real(x));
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

  private boolean move(Permit slot, SqlFunction<ResultSet, Boolean> step, boolean forward)
      throws SQLException {
    boolean onRow = false;
    boolean failed = false;
    slot.work();
    try {
      ((Execution) slot.request()).requireNotStopped();
      onRow = step.apply(rows);
      // A cancel that came too late for the fetch has left the slot to this call.
      ((Execution) slot.request()).requireNotStopped();
      return onRow;
    } catch (SQLException e) {
      // The ticket stays, so that a cursor which was cancelled keeps failing.
      requireNonNull(statement).execution.cursorEnded(slot, e);
      failed = true;
      throw ((Execution) slot.request()).explain(e);
    } finally {
      slot.rest();
      ((Execution) slot.request()).awaitCancel();
      if (!onRow && forward && !failed) {
        endCursor();
      }
    }
  }

  private void endCursor() {
    Permit slot = ticket;
    if (slot != null && statement != null) {
      ticket = null;
      statement.execution.cursorEnded(slot, null);
    }
  }
}
