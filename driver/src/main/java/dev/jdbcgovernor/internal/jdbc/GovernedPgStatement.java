package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.sql.SqlFacts;
import java.sql.CallableStatement;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGStatement;

/**
 * Lets a governed statement be cast to {@link PGStatement}. The factory methods return our own
 * types, so that their callers load without pgjdbc.
 */
@SuppressWarnings("deprecation")
public interface GovernedPgStatement extends PGStatement {

  /** A plain statement. */
  final class Plain extends GovernedStatement implements GovernedPgStatement {
    private Plain(GovernedConnection connection, Statement inner) {
      super(connection, inner);
    }

    static GovernedStatement of(GovernedConnection connection, Statement inner) {
      return new Plain(connection, inner);
    }
  }

  /** A prepared statement. */
  final class Prepared extends GovernedPreparedStatement implements GovernedPgStatement {
    private Prepared(
        GovernedConnection connection, PreparedStatement inner, String sql, SqlFacts facts) {
      super(connection, inner, sql, facts);
    }

    static GovernedPreparedStatement of(
        GovernedConnection connection, PreparedStatement inner, String sql, SqlFacts facts) {
      return new Prepared(connection, inner, sql, facts);
    }
  }

  /** A prepared statement that hashes its parameters. */
  final class Hashing extends HashingPreparedStatement implements GovernedPgStatement {
    private Hashing(
        GovernedConnection connection, PreparedStatement inner, String sql, SqlFacts facts) {
      super(connection, inner, sql, facts);
    }

    static GovernedPreparedStatement of(
        GovernedConnection connection, PreparedStatement inner, String sql, SqlFacts facts) {
      return new Hashing(connection, inner, sql, facts);
    }
  }

  /** A callable statement. */
  final class Callable extends GovernedCallableStatement implements GovernedPgStatement {
    private Callable(
        GovernedConnection connection, CallableStatement inner, String sql, SqlFacts facts) {
      super(connection, inner, sql, facts);
    }

    static GovernedCallableStatement of(
        GovernedConnection connection, CallableStatement inner, String sql, SqlFacts facts) {
      return new Callable(connection, inner, sql, facts);
    }
  }

  @Override
  default long getLastOID() throws SQLException {
    return postgres().getLastOID();
  }

  @Override
  default void setUseServerPrepare(boolean on) throws SQLException {
    postgres().setUseServerPrepare(on);
  }

  @Override
  default boolean isUseServerPrepare() {
    return unchecked().isUseServerPrepare();
  }

  @Override
  default void setPrepareThreshold(int threshold) throws SQLException {
    postgres().setPrepareThreshold(threshold);
  }

  @Override
  default int getPrepareThreshold() {
    return unchecked().getPrepareThreshold();
  }

  @Override
  default void setAdaptiveFetch(boolean on) {
    unchecked().setAdaptiveFetch(on);
  }

  @Override
  default boolean getAdaptiveFetch() {
    return unchecked().getAdaptiveFetch();
  }

  private PGStatement postgres() throws SQLException {
    return ((GovernedStatement) this).statement.unwrap(PGStatement.class);
  }

  private PGStatement unchecked() {
    try {
      return postgres();
    } catch (SQLException e) {
      throw new IllegalStateException("The statement is closed", e);
    }
  }
}
