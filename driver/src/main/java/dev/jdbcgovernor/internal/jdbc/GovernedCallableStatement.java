package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.sql.SqlFacts;
import java.sql.Array;
import java.sql.CallableStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A callable statement, whose out parameters may be cursors. */
public class GovernedCallableStatement extends ForwardingCallableStatement {

  GovernedCallableStatement(
      GovernedConnection connection, CallableStatement callable, String sql, SqlFacts facts) {
    super(connection, callable, sql, facts);
  }

  @Override
  public @Nullable Array getArray(int parameterIndex) throws SQLException {
    return connection.govern(callable.getArray(parameterIndex), Array.class);
  }

  @Override
  public @Nullable Array getArray(String parameterName) throws SQLException {
    return connection.govern(callable.getArray(parameterName), Array.class);
  }

  @Override
  public @Nullable Object getObject(int parameterIndex) throws SQLException {
    return connection.govern(callable.getObject(parameterIndex));
  }

  @Override
  public @Nullable Object getObject(int parameterIndex, Map<String, Class<?>> map)
      throws SQLException {
    return connection.govern(callable.getObject(parameterIndex, map));
  }

  @Override
  public @Nullable Object getObject(String parameterName) throws SQLException {
    return connection.govern(callable.getObject(parameterName));
  }

  @Override
  public @Nullable Object getObject(String parameterName, Map<String, Class<?>> map)
      throws SQLException {
    return connection.govern(callable.getObject(parameterName, map));
  }

  @Override
  public <T> @Nullable T getObject(int parameterIndex, Class<T> type) throws SQLException {
    return connection.govern(callable.getObject(parameterIndex, type), type);
  }

  @Override
  public <T> @Nullable T getObject(String parameterName, Class<T> type) throws SQLException {
    return connection.govern(callable.getObject(parameterName, type), type);
  }

  @Override
  void redirect(Statement real) {
    super.redirect(real);
    callable = (CallableStatement) real;
  }
}
