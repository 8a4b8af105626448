package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.sql.SqlFacts;
import java.sql.CallableStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A callable statement, whose out parameters may be cursors. */
public class GovernedCallableStatement extends ForwardingCallableStatement {

  GovernedCallableStatement(
      GovernedConnection connection, CallableStatement callable, SqlFacts facts)
      throws SQLException {
    super(connection, callable, facts);
  }

  @Override
  public @Nullable Object getObject(int parameterIndex) throws SQLException {
    return connection.governIfCursor(callable.getObject(parameterIndex));
  }

  @Override
  public @Nullable Object getObject(int parameterIndex, Map<String, Class<?>> map)
      throws SQLException {
    return connection.governIfCursor(callable.getObject(parameterIndex, map));
  }

  @Override
  public @Nullable Object getObject(String parameterName) throws SQLException {
    return connection.governIfCursor(callable.getObject(parameterName));
  }

  @Override
  public @Nullable Object getObject(String parameterName, Map<String, Class<?>> map)
      throws SQLException {
    return connection.governIfCursor(callable.getObject(parameterName, map));
  }

  @Override
  public <T> @Nullable T getObject(int parameterIndex, Class<T> type) throws SQLException {
    return connection.governIfCursor(callable.getObject(parameterIndex, type), type);
  }

  @Override
  public <T> @Nullable T getObject(String parameterName, Class<T> type) throws SQLException {
    return connection.governIfCursor(callable.getObject(parameterName, type), type);
  }

  @Override
  void redirect(Statement real) {
    super.redirect(real);
    callable = (CallableStatement) real;
  }
}
