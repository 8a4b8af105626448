package dev.jdbcgovernor.internal.jdbc;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Types;
import java.util.Map;
import javax.sql.rowset.CachedRowSet;
import javax.sql.rowset.RowSetMetaDataImpl;
import javax.sql.rowset.RowSetProvider;
import org.jspecify.annotations.Nullable;

/** One row of text. The JDK's row set holds it, and lacks the few methods that are added here. */
final class TextRow extends GovernedResultSet {
  private final GovernedStatement statement;
  private boolean closed;

  TextRow(GovernedStatement statement, Map<String, @Nullable String> columns) throws SQLException {
    super(statement.connection, statement, rowSetOf(columns), null);
    this.statement = statement;
  }

  @Override
  public Statement getStatement() {
    return statement;
  }

  @Override
  public void close() throws SQLException {
    closed = true;
    super.close();
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  public String getNString(int columnIndex) throws SQLException {
    return getString(columnIndex);
  }

  @Override
  public String getNString(String columnLabel) throws SQLException {
    return getString(columnLabel);
  }

  @Override
  public <T> @Nullable T getObject(int columnIndex, Class<T> type) throws SQLException {
    if (!type.isAssignableFrom(String.class)) {
      throw new SQLException("Column " + columnIndex + " is text, not " + type.getName(), "22018");
    }
    return type.cast(getString(columnIndex));
  }

  @Override
  public <T> @Nullable T getObject(String columnLabel, Class<T> type) throws SQLException {
    return getObject(findColumn(columnLabel), type);
  }

  private static ResultSet rowSetOf(Map<String, @Nullable String> columns) throws SQLException {
    RowSetMetaDataImpl metaData = new RowSetMetaDataImpl();
    metaData.setColumnCount(columns.size());
    int index = 0;
    for (Map.Entry<String, @Nullable String> column : columns.entrySet()) {
      String value = column.getValue();
      metaData.setColumnName(++index, column.getKey());
      metaData.setColumnLabel(index, column.getKey());
      metaData.setColumnType(index, Types.VARCHAR);
      metaData.setColumnTypeName(index, "VARCHAR");
      metaData.setColumnDisplaySize(index, value == null ? 0 : value.length());
      metaData.setNullable(index, ResultSetMetaData.columnNullable);
    }
    CachedRowSet rows = RowSetProvider.newFactory().createCachedRowSet();
    rows.setMetaData(metaData);
    rows.moveToInsertRow();
    for (Map.Entry<String, @Nullable String> column : columns.entrySet()) {
      rows.updateString(column.getKey(), column.getValue());
    }
    rows.insertRow();
    rows.moveToCurrentRow();
    rows.beforeFirst();
    return rows;
  }
}
