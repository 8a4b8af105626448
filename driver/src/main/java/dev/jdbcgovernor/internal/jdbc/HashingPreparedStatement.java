package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.sql.SqlFacts;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A prepared statement under rules that look for big queries. It keeps a hash of each parameter of
 * the usual types, so that slow values can be told from quick ones. It keeps no value.
 */
class HashingPreparedStatement extends GovernedPreparedStatement {
  private int[] hashes = new int[4];

  HashingPreparedStatement(
      GovernedConnection connection, PreparedStatement prepared, String sql, SqlFacts facts) {
    super(connection, prepared, sql, facts);
  }

  int parametersHash() {
    return Arrays.hashCode(hashes);
  }

  @Override
  public void setNull(int parameterIndex, int sqlType) throws SQLException {
    super.setNull(parameterIndex, sqlType);
    bound(parameterIndex, 0);
  }

  @Override
  public void setBoolean(int parameterIndex, boolean x) throws SQLException {
    super.setBoolean(parameterIndex, x);
    bound(parameterIndex, Boolean.hashCode(x));
  }

  @Override
  public void setByte(int parameterIndex, byte x) throws SQLException {
    super.setByte(parameterIndex, x);
    bound(parameterIndex, x);
  }

  @Override
  public void setShort(int parameterIndex, short x) throws SQLException {
    super.setShort(parameterIndex, x);
    bound(parameterIndex, x);
  }

  @Override
  public void setInt(int parameterIndex, int x) throws SQLException {
    super.setInt(parameterIndex, x);
    bound(parameterIndex, x);
  }

  @Override
  public void setLong(int parameterIndex, long x) throws SQLException {
    super.setLong(parameterIndex, x);
    bound(parameterIndex, Long.hashCode(x));
  }

  @Override
  public void setFloat(int parameterIndex, float x) throws SQLException {
    super.setFloat(parameterIndex, x);
    bound(parameterIndex, Float.hashCode(x));
  }

  @Override
  public void setDouble(int parameterIndex, double x) throws SQLException {
    super.setDouble(parameterIndex, x);
    bound(parameterIndex, Double.hashCode(x));
  }

  @Override
  public void setBigDecimal(int parameterIndex, BigDecimal x) throws SQLException {
    super.setBigDecimal(parameterIndex, x);
    bound(parameterIndex, Objects.hashCode(x));
  }

  @Override
  public void setString(int parameterIndex, String x) throws SQLException {
    super.setString(parameterIndex, x);
    bound(parameterIndex, Objects.hashCode(x));
  }

  @Override
  public void setNString(int parameterIndex, String x) throws SQLException {
    super.setNString(parameterIndex, x);
    bound(parameterIndex, Objects.hashCode(x));
  }

  @Override
  public void setBytes(int parameterIndex, byte[] x) throws SQLException {
    super.setBytes(parameterIndex, x);
    bound(parameterIndex, Arrays.hashCode(x));
  }

  @Override
  public void setDate(int parameterIndex, Date x) throws SQLException {
    super.setDate(parameterIndex, x);
    bound(parameterIndex, Objects.hashCode(x));
  }

  @Override
  public void setDate(int parameterIndex, Date x, Calendar cal) throws SQLException {
    super.setDate(parameterIndex, x, cal);
    bound(parameterIndex, Objects.hashCode(x));
  }

  @Override
  public void setTime(int parameterIndex, Time x) throws SQLException {
    super.setTime(parameterIndex, x);
    bound(parameterIndex, Objects.hashCode(x));
  }

  @Override
  public void setTime(int parameterIndex, Time x, Calendar cal) throws SQLException {
    super.setTime(parameterIndex, x, cal);
    bound(parameterIndex, Objects.hashCode(x));
  }

  @Override
  public void setTimestamp(int parameterIndex, Timestamp x) throws SQLException {
    super.setTimestamp(parameterIndex, x);
    bound(parameterIndex, Objects.hashCode(x));
  }

  @Override
  public void setTimestamp(int parameterIndex, Timestamp x, Calendar cal) throws SQLException {
    super.setTimestamp(parameterIndex, x, cal);
    bound(parameterIndex, Objects.hashCode(x));
  }

  @Override
  public void setObject(int parameterIndex, Object x) throws SQLException {
    super.setObject(parameterIndex, x);
    bound(parameterIndex, hashOf(x));
  }

  @Override
  public void setObject(int parameterIndex, Object x, int targetSqlType) throws SQLException {
    super.setObject(parameterIndex, x, targetSqlType);
    bound(parameterIndex, hashOf(x));
  }

  /** The driver has accepted the index. */
  private void bound(int index, int hash) {
    if (index >= hashes.length) {
      hashes = Arrays.copyOf(hashes, 2 * Integer.highestOneBit(index));
    }
    hashes[Math.max(index, 0)] = hash;
  }

  /** An array of any type counts by its elements. */
  private static int hashOf(@Nullable Object value) {
    return value != null && value.getClass().isArray()
        ? Arrays.deepHashCode(new Object[] {value})
        : Objects.hashCode(value);
  }
}
