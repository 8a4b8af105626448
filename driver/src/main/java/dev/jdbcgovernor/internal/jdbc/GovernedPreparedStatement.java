package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.sql.SqlFacts;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A prepared statement, whose facts are found once. */
public class GovernedPreparedStatement extends ForwardingPreparedStatement {
  GovernedPreparedStatement(
      GovernedConnection connection, PreparedStatement prepared, String sql, SqlFacts facts) {
    super(connection, prepared, sql, facts);
  }

  @Override
  public @Nullable ResultSet executeQuery() throws SQLException {
    return query(null, preparedFacts(), () -> prepared.executeQuery());
  }

  @Override
  public boolean execute() throws SQLException {
    return hasResults(null, preparedFacts(), () -> prepared.execute());
  }

  @Override
  public int executeUpdate() throws SQLException {
    return update(null, preparedFacts(), 0, () -> prepared.executeUpdate());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return update(null, preparedFacts(), 0L, () -> prepared.executeLargeUpdate());
  }

  @Override
  public void addBatch() throws SQLException {
    prepared.addBatch();
    if (batch == null) {
      batch = Batch.OF_PARAMETERS;
    } else if (batch != Batch.OF_PARAMETERS) {
      batch.entries.add(preparedFacts());
    }
  }

  @Override
  void redirect(Statement real) {
    super.redirect(real);
    prepared = (PreparedStatement) real;
  }
}
