package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.sql.SqlFacts;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A prepared statement, whose facts are found once. */
public class GovernedPreparedStatement extends ForwardingPreparedStatement {
  private final String sql;
  private final SqlFacts facts;

  GovernedPreparedStatement(
      GovernedConnection connection, PreparedStatement prepared, String sql, SqlFacts facts) {
    super(connection, prepared);
    this.sql = sql;
    this.facts = facts;
  }

  @Override
  public @Nullable ResultSet executeQuery() throws SQLException {
    return query(null, facts, () -> prepared.executeQuery());
  }

  @Override
  public boolean execute() throws SQLException {
    return hasResults(null, facts, () -> prepared.execute());
  }

  @Override
  public int executeUpdate() throws SQLException {
    return update(null, facts, 0, () -> prepared.executeUpdate());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return update(null, facts, 0L, () -> prepared.executeLargeUpdate());
  }

  @Override
  public void addBatch() throws SQLException {
    prepared.addBatch();
    if (batch == null) {
      batch = Batch.OF_PARAMETERS;
    } else if (batch != Batch.OF_PARAMETERS) {
      batch.entries.add(facts);
    }
  }

  @Override
  SqlFacts preparedFacts() {
    return facts;
  }

  @Override
  void redirect(Statement real) {
    super.redirect(real);
    prepared = (PreparedStatement) real;
  }

  @Override
  String preparedSql() {
    return sql;
  }
}
