package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.admin.OwnCall;
import dev.jdbcgovernor.internal.admin.ScriptPart;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.util.Reflection;
import java.lang.reflect.Method;
import java.sql.CallableStatement;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A prepared statement whose SQL is the governor's own, and must not reach the driver. */
final class OwnPreparedStatement extends GovernedCallableStatement {
  private final String sql;
  private final Map<Integer, OwnCall.Parameter> parameters;

  OwnPreparedStatement(GovernedConnection connection, String sql, SqlFacts facts)
      throws SQLException {
    this(connection, sql, facts, new HashMap<>());
  }

  private OwnPreparedStatement(
      GovernedConnection connection,
      String sql,
      SqlFacts facts,
      Map<Integer, OwnCall.Parameter> parameters)
      throws SQLException {
    super(connection, keepingParameters(connection.createStatement(), parameters), sql, facts);
    this.sql = sql;
    this.parameters = parameters;
  }

  @Override
  public @Nullable ResultSet executeQuery() throws SQLException {
    return executeQuery(sql);
  }

  @Override
  public boolean execute() throws SQLException {
    return execute(sql);
  }

  @Override
  public int executeUpdate() throws SQLException {
    return executeUpdate(sql);
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return executeLargeUpdate(sql);
  }

  /** Frameworks ask before they bind. Any value is taken, so each parameter passes for text. */
  @Override
  public ParameterMetaData getParameterMetaData() {
    int count =
        ScriptPart.of(sql, session().planner().context().dialect()).stream()
            .mapToInt(ScriptPart::parameterCount)
            .sum();
    return Reflection.proxy(
        ParameterMetaData.class,
        (method, arguments) ->
            switch (method.getName()) {
              case "getParameterCount" -> count;
              case "getParameterType" -> Types.VARCHAR;
              case "getParameterTypeName" -> "text";
              case "getParameterClassName" -> String.class.getName();
              case "getParameterMode" -> ParameterMetaData.parameterModeIn;
              case "isNullable" -> ParameterMetaData.parameterNullableUnknown;
              case "getPrecision", "getScale" -> 0;
              case "isSigned", "isWrapperFor" -> false;
              default -> throw new SQLException("It wraps nothing", "HY000");
            });
  }

  @Override
  Map<Integer, OwnCall.Parameter> ownParameters() {
    return Map.copyOf(parameters);
  }

  private static CallableStatement keepingParameters(
      Statement plain, Map<Integer, OwnCall.Parameter> parameters) {
    return Reflection.proxy(
        CallableStatement.class,
        (method, arguments) -> {
          String name = method.getName();
          if (method.getDeclaringClass().isInstance(plain)) {
            return Reflection.invoke(plain, method, arguments);
          } else if (name.startsWith("set") && arguments[0] instanceof Integer index) {
            parameters.put(index, parameter(method, arguments));
          } else if (name.equals("clearParameters")) {
            parameters.clear();
          } else if (!name.equals("getMetaData")) {
            throw new SQLException("A statement of the governor's own has no " + name, "HY000");
          }
          return null;
        });
  }

  private static OwnCall.Parameter parameter(Method setter, @Nullable Object[] arguments) {
    return new OwnCall.Parameter() {
      @Override
      public void bindTo(PreparedStatement statement, int index) throws SQLException {
        @Nullable Object[] moved = arguments.clone();
        moved[0] = index;
        Reflection.invoke(statement, setter, moved);
      }

      @Override
      public @Nullable Object value() {
        return setter.getName().equals("setNull") ? null : arguments[1];
      }
    };
  }
}
