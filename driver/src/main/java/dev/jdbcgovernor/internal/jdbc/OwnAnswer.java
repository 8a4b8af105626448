package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.parser.GovernorCommand;
import dev.jdbcgovernor.internal.parser.SqlFacts;
import dev.jdbcgovernor.internal.plan.Explanation;
import dev.jdbcgovernor.internal.plan.Planner;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/** The result of a statement that the governor answers itself. */
final class OwnAnswer {
  private @Nullable ResultSet rows;
  private @Nullable SQLWarning warnings;

  private OwnAnswer(ResultSet rows, @Nullable SQLWarning warnings) {
    this.rows = rows;
    this.warnings = warnings;
  }

  static OwnAnswer to(String sql, GovernedStatement statement, Planner planner)
      throws SQLException {
    String explained = GovernorCommand.explained(sql, planner.context().dialect());
    SqlFacts facts = planner.factsOf(explained);
    if (facts.statements().isEmpty()) {
      throw new SQLSyntaxErrorException("Expected GOVERNOR EXPLAIN and a statement", "42601");
    }
    Explanation explanation = planner.explain(facts);
    return new OwnAnswer(
        new TextRow(statement, explanation.columns()),
        explanation.neverQueues()
            ? new SQLWarning("A statement of this kind never waits in its queue", "01000")
            : null);
  }

  static void refuseAsUpdate(SqlFacts facts) throws SQLException {
    if (OwnStatement.isOurs(facts)) {
      throw new SQLException(
          "GOVERNOR EXPLAIN returns a row; use executeQuery or execute", "07003");
    }
  }

  @Nullable ResultSet rows() {
    return rows;
  }

  /** There is never a second result. */
  boolean next() throws SQLException {
    if (rows != null) {
      rows.close();
      rows = null;
    }
    return false;
  }

  @Nullable SQLWarning warnings() {
    return warnings;
  }

  void clearWarnings() {
    warnings = null;
  }
}
