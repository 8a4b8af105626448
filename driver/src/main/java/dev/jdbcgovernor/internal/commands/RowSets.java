package dev.jdbcgovernor.internal.commands;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import javax.sql.rowset.CachedRowSet;
import javax.sql.rowset.RowSetMetaDataImpl;
import javax.sql.rowset.RowSetProvider;
import org.jspecify.annotations.Nullable;

/** Rows that outlive any connection, in the JDK's row set. */
final class RowSets {
  private RowSets() {}

  static ResultSet ofText(List<String> columns, List<List<@Nullable String>> rows)
      throws SQLException {
    RowSetMetaDataImpl metaData = new RowSetMetaDataImpl();
    metaData.setColumnCount(columns.size());
    for (int i = 1; i <= columns.size(); i++) {
      metaData.setColumnName(i, columns.get(i - 1));
      metaData.setColumnLabel(i, columns.get(i - 1));
      metaData.setColumnType(i, Types.VARCHAR);
      metaData.setColumnTypeName(i, "text");
      metaData.setColumnDisplaySize(i, Integer.MAX_VALUE);
      metaData.setNullable(i, ResultSetMetaData.columnNullable);
    }
    CachedRowSet set = RowSetProvider.newFactory().createCachedRowSet();
    set.setMetaData(metaData);
    for (List<@Nullable String> row : rows) {
      // A row goes in after the current one.
      set.last();
      set.moveToInsertRow();
      for (int i = 1; i <= row.size(); i++) {
        set.updateString(i, row.get(i - 1));
      }
      set.insertRow();
      set.moveToCurrentRow();
    }
    set.beforeFirst();
    return set;
  }

  static ResultSet copyOf(ResultSet rows) throws SQLException {
    CachedRowSet set = RowSetProvider.newFactory().createCachedRowSet();
    set.populate(rows);
    // It finds columns by name, where JDBC means the label.
    RowSetMetaDataImpl metaData = (RowSetMetaDataImpl) set.getMetaData();
    for (int i = 1; i <= metaData.getColumnCount(); i++) {
      metaData.setColumnName(i, metaData.getColumnLabel(i));
    }
    return set;
  }
}
