package dev.jdbcgovernor.internal.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Rows of the governor's own. The JDK's row set holds them, and lacks the methods added here. */
final class OwnRows extends GovernedResultSet {
  private final GovernedStatement statement;
  private boolean closed;

  OwnRows(GovernedStatement statement, ResultSet rowSet) {
    super(statement.connection, statement, rowSet, null);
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

  /** Connector/J's objects are not the timestamps that the row set expects. */
  @Override
  public Timestamp getTimestamp(int columnIndex) throws SQLException {
    return getObject(columnIndex) instanceof LocalDateTime time
        ? Timestamp.valueOf(time)
        : super.getTimestamp(columnIndex);
  }

  @Override
  public Timestamp getTimestamp(String columnLabel) throws SQLException {
    return getTimestamp(findColumn(columnLabel));
  }

  @Override
  public <T> @Nullable T getObject(int columnIndex, Class<T> type) throws SQLException {
    Object value = getObject(columnIndex);
    if (value == null || type.isInstance(value)) {
      return type.cast(value);
    }
    return type.cast(
        switch (type.getName()) {
          case "java.lang.String" -> getString(columnIndex);
          case "java.lang.Integer" -> getInt(columnIndex);
          case "java.lang.Long" -> getLong(columnIndex);
          case "java.lang.Double" -> getDouble(columnIndex);
          case "java.math.BigDecimal" -> getBigDecimal(columnIndex);
          case "java.time.Instant" -> getTimestamp(columnIndex).toInstant();
          case "java.time.LocalDateTime" -> getTimestamp(columnIndex).toLocalDateTime();
          case "java.time.OffsetDateTime" ->
              getTimestamp(columnIndex).toInstant().atOffset(ZoneOffset.UTC);
          default ->
              throw new SQLException("Column " + columnIndex + " is no " + type.getName(), "22018");
        });
  }

  @Override
  public <T> @Nullable T getObject(String columnLabel, Class<T> type) throws SQLException {
    return getObject(findColumn(columnLabel), type);
  }
}
