package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.admin.OwnStatements;
import dev.jdbcgovernor.internal.offload.Offload;
import dev.jdbcgovernor.internal.offload.OffloadableStatement;
import dev.jdbcgovernor.internal.plan.Planner;
import dev.jdbcgovernor.internal.replay.RecordedStatement;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlFunction;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Makes a connection's statements. Only one that may wait or be offloaded has its calls recorded.
 *
 * @param concurrency that of their results
 */
record StatementFactory(GovernedConnection connection, int concurrency) {
  /** It takes the SQL, so that the usual one captures nothing and is never allocated. */
  interface Preparer {
    PreparedStatement prepare(Connection real, String sql) throws SQLException;
  }

  Statement create(SqlFunction<Connection, Statement> maker) throws SQLException {
    if (connection.hasSteppedAside()) {
      return maker.apply(connection.delegate());
    }
    return connection.mayRepeatCalls()
        ? recorded(Statement.class, maker, this::govern)
        : govern(maker.apply(connection.pinned()));
  }

  PreparedStatement prepare(String sql, Preparer maker) throws SQLException {
    if (connection.hasSteppedAside()) {
      return maker.prepare(connection.delegate(), sql);
    }
    Planner planner = connection.planner();
    SqlFacts facts = planner.factsOf(sql);
    if (OwnStatements.handles(connection.session(), planner, facts, sql)) {
      return new OwnPreparedStatement(connection, sql, facts);
    }
    return mayBeRepeated(sql, facts)
        ? recorded(
            PreparedStatement.class,
            real -> maker.prepare(real, sql),
            inner -> govern(inner, sql, facts))
        : govern(maker.prepare(connection.pinned(), sql), sql, facts);
  }

  CallableStatement call(String sql, SqlFunction<Connection, CallableStatement> maker)
      throws SQLException {
    if (connection.hasSteppedAside()) {
      return maker.apply(connection.delegate());
    }
    SqlFacts facts = connection.session().factsOf(sql);
    if (OwnStatements.handles(connection.session(), facts, sql)) {
      return new OwnPreparedStatement(connection, sql, facts);
    }
    return mayBeRepeated(sql, facts)
        ? recorded(CallableStatement.class, maker, inner -> governCall(inner, sql, facts))
        : governCall(maker.apply(connection.pinned()), sql, facts);
  }

  private GovernedStatement govern(Statement inner) {
    return connection.hasPgStatements()
        ? GovernedPgStatement.Plain.of(connection, inner)
        : new GovernedStatement(connection, inner);
  }

  private GovernedPreparedStatement govern(PreparedStatement inner, String sql, SqlFacts facts) {
    boolean hashes =
        !connection.session().dataSource().warehouse().ruleset().bigQueries().isEmpty();
    if (connection.hasPgStatements()) {
      return hashes
          ? GovernedPgStatement.Hashing.of(connection, inner, sql, facts)
          : GovernedPgStatement.Prepared.of(connection, inner, sql, facts);
    }
    return hashes
        ? new HashingPreparedStatement(connection, inner, sql, facts)
        : new GovernedPreparedStatement(connection, inner, sql, facts);
  }

  private GovernedCallableStatement governCall(
      CallableStatement inner, String sql, SqlFacts facts) {
    return connection.hasPgStatements()
        ? GovernedPgStatement.Callable.of(connection, inner, sql, facts)
        : new GovernedCallableStatement(connection, inner, sql, facts);
  }

  private boolean mayBeRepeated(String sql, SqlFacts facts) {
    if (!connection.mayRepeatCalls()) {
      return false;
    }
    Planner planner = connection.planner();
    return connection.offload() != null
        || connection.session().borrowState().isProvisional()
        || planner.tagged(planner.tagsOf(sql)).plan(facts).mayWait();
  }

  private <S extends Statement, G extends GovernedStatement> G recorded(
      Class<S> type, SqlFunction<Connection, S> maker, SqlFunction<S, G> govern)
      throws SQLException {
    RecordedStatement<S> recorded = connection.handle().record(maker);
    OffloadableStatement<S> offloadable = null;
    Offload offload = connection.offload();
    // A call may write without our seeing it, and updatable rows write without a statement.
    if (offload != null
        && (type == CallableStatement.class || concurrency == ResultSet.CONCUR_UPDATABLE)) {
      offload.continueLocally();
    } else if (offload != null) {
      offloadable = new OffloadableStatement<>(offload, recorded);
    }
    G statement =
        govern.apply(
            Reflection.forwardingProxy(type, offloadable == null ? recorded : offloadable));
    statement.recordedBy(recorded, offloadable);
    return statement;
  }
}
