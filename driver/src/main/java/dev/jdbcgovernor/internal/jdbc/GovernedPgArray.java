package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import org.postgresql.jdbc.PgArray;

/**
 * A pgjdbc array whose rows lead back to the governed connection. The arrays of other drivers lead
 * nowhere. It is a subclass because pgjdbc and applications cast arrays to {@link PgArray}.
 */
final class GovernedPgArray extends PgArray {
  private final GovernedConnection owner;
  private final SqlSupplier<Array> real;

  private GovernedPgArray(GovernedConnection owner, SqlSupplier<Array> real) throws SQLException {
    super(null, 0, (String) null);
    this.owner = owner;
    this.real = real;
  }

  /** Its type is {@link Array}, so that callers load without pgjdbc. */
  static Array of(GovernedConnection owner, SqlSupplier<Array> real) throws SQLException {
    return new GovernedPgArray(owner, real);
  }

  @Override
  public Object getArray() throws SQLException {
    return real.get().getArray();
  }

  @Override
  public Object getArray(long index, int count) throws SQLException {
    return real.get().getArray(index, count);
  }

  /** The superclass sends the methods that take a map to this one and the next. */
  @Override
  public Object getArrayImpl(Map<String, Class<?>> map) throws SQLException {
    return real.get().getArray(map);
  }

  @Override
  public Object getArrayImpl(long index, int count, Map<String, Class<?>> map) throws SQLException {
    return real.get().getArray(index, count, map);
  }

  @Override
  public int getBaseType() throws SQLException {
    return real.get().getBaseType();
  }

  @Override
  public String getBaseTypeName() throws SQLException {
    return real.get().getBaseTypeName();
  }

  /** The superclass sends every way of getting rows to this method. */
  @Override
  public ResultSet getResultSetImpl(long index, int count, Map<String, Class<?>> map)
      throws SQLException {
    owner.pinned();
    return owner.governRows(real.get().getResultSet(index, count, map));
  }

  @Override
  public void free() throws SQLException {
    real.get().free();
  }

  @Override
  public boolean isBinary() {
    return unchecked().isBinary();
  }

  @Override
  public byte[] toBytes() {
    return unchecked().toBytes();
  }

  @Override
  public String toString() {
    return unchecked().toString();
  }

  private PgArray unchecked() {
    try {
      return (PgArray) real.get();
    } catch (SQLException e) {
      throw new IllegalStateException("The array's connection is closed", e);
    }
  }
}
