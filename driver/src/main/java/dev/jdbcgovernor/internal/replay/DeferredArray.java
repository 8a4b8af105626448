package dev.jdbcgovernor.internal.replay;

import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An array that is created when it is first bound to a real statement, or read. */
public final class DeferredArray implements Array, StandIn {
  private final ConnectionHandle link;
  private final String typeName;
  private final Object[] elements;
  private @Nullable Array real;

  private DeferredArray(ConnectionHandle link, String typeName, Object[] elements) {
    this.link = link;
    this.typeName = typeName;
    this.elements = elements;
  }

  /** Null if an argument is missing, or the elements cannot be copied. */
  public static @Nullable DeferredArray of(
      ConnectionHandle link, @Nullable Object... typeAndElements) {
    @Nullable Object[] copies = Snapshots.of(typeAndElements);
    return copies != null
            && copies[0] instanceof String type
            && copies[1] instanceof Object[] elements
        ? new DeferredArray(link, type, elements)
        : null;
  }

  @Override
  public Array real() throws SQLException {
    if (real == null) {
      real = makeOn(link.connect());
    }
    return real;
  }

  Array makeOn(Connection connection) throws SQLException {
    return connection.createArrayOf(typeName, elements);
  }

  @Override
  public String getBaseTypeName() throws SQLException {
    return real().getBaseTypeName();
  }

  @Override
  public int getBaseType() throws SQLException {
    return real().getBaseType();
  }

  @Override
  public Object getArray() throws SQLException {
    return real().getArray();
  }

  @Override
  public Object getArray(Map<String, Class<?>> map) throws SQLException {
    return real().getArray(map);
  }

  @Override
  public Object getArray(long index, int count) throws SQLException {
    return real().getArray(index, count);
  }

  @Override
  public Object getArray(long index, int count, Map<String, Class<?>> map) throws SQLException {
    return real().getArray(index, count, map);
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    return real().getResultSet();
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> map) throws SQLException {
    return real().getResultSet(map);
  }

  @Override
  public ResultSet getResultSet(long index, int count) throws SQLException {
    return real().getResultSet(index, count);
  }

  @Override
  public ResultSet getResultSet(long index, int count, Map<String, Class<?>> map)
      throws SQLException {
    return real().getResultSet(index, count, map);
  }

  /** One that is not made yet may be bound already, and holds nothing of the driver's. */
  @Override
  public void free() throws SQLException {
    if (real != null) {
      real.free();
    }
  }

  /** pgjdbc sends another connection's array as this text. */
  @Override
  public String toString() {
    try {
      return real().toString();
    } catch (SQLException e) {
      return typeName + "[]";
    }
  }
}
