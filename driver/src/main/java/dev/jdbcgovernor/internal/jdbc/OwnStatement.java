package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.parser.GovernorCommand;
import dev.jdbcgovernor.internal.parser.SqlFacts;
import dev.jdbcgovernor.internal.parser.StatementFacts;
import dev.jdbcgovernor.internal.util.Reflection;
import java.sql.CallableStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A prepared statement whose SQL is the governor's own, and must not reach the driver. */
final class OwnStatement extends GovernedCallableStatement {

  private final String sql;

  OwnStatement(GovernedConnection connection, String sql, SqlFacts facts) throws SQLException {
    super(connection, ignoringParameters(connection.createStatement()), facts);
    this.sql = sql;
  }

  static boolean isOurs(SqlFacts facts) {
    List<StatementFacts> statements = facts.statements();
    return statements.size() == 1 && statements.get(0).commandTag().equals(GovernorCommand.TAG);
  }

  @Override
  public @Nullable ResultSet executeQuery() throws SQLException {
    return executeQuery(sql);
  }

  @Override
  public boolean execute() throws SQLException {
    return execute(sql);
  }

  /** Values make no difference to how a statement is classified. */
  private static CallableStatement ignoringParameters(Statement plain) {
    return Reflection.proxy(
        CallableStatement.class,
        (method, arguments) -> {
          if (method.getDeclaringClass().isInstance(plain)) {
            return Reflection.invoke(plain, method, arguments);
          }
          if (method.getName().matches("set.*|clearParameters|getMetaData")) {
            return null;
          }
          throw new SQLException("A GOVERNOR statement has no " + method.getName(), "HY000");
        });
  }
}
