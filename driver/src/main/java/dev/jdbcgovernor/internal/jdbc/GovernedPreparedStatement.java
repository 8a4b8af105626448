package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.replay.StandIn;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.Array;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A prepared statement, whose facts are found once. */
public class GovernedPreparedStatement extends ForwardingPreparedStatement {
  private SqlFacts facts;

  GovernedPreparedStatement(
      GovernedConnection connection, PreparedStatement prepared, SqlFacts facts)
      throws SQLException {
    super(connection, prepared);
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
  public void setArray(int parameterIndex, Array x) throws SQLException {
    prepared.setArray(parameterIndex, bindable(x));
  }

  @Override
  public void setObject(int parameterIndex, Object x) throws SQLException {
    prepared.setObject(parameterIndex, bindable(x));
  }

  @Override
  public void setObject(int parameterIndex, Object x, int targetSqlType) throws SQLException {
    prepared.setObject(parameterIndex, bindable(x), targetSqlType);
  }

  @Override
  public void setObject(int parameterIndex, Object x, int targetSqlType, int scaleOrLength)
      throws SQLException {
    prepared.setObject(parameterIndex, bindable(x), targetSqlType, scaleOrLength);
  }

  @Override
  public void setObject(int parameterIndex, Object x, SQLType targetSqlType) throws SQLException {
    prepared.setObject(parameterIndex, bindable(x), targetSqlType);
  }

  @Override
  public void setObject(int parameterIndex, Object x, SQLType targetSqlType, int scaleOrLength)
      throws SQLException {
    prepared.setObject(parameterIndex, bindable(x), targetSqlType, scaleOrLength);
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
  <T> T runAsBatch(SqlSupplier<T> call) throws SQLException {
    return batch == Batch.OF_PARAMETERS ? execution.run(facts, call) : super.runAsBatch(call);
  }

  /** A deferred statement exchanges stand-ins itself, once there is a connection. */
  private <T> T bindable(T value) throws SQLException {
    return isDeferred() ? value : StandIn.real(value);
  }
}
