package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.admin.OwnStatements;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.offload.Offload;
import dev.jdbcgovernor.internal.offload.OffloadableStatement;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.plan.Planner;
import dev.jdbcgovernor.internal.replay.ConnectionHandle;
import dev.jdbcgovernor.internal.replay.Deferred;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.util.SqlFunction;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * Makes a connection's statements: now or once they are admitted, and movable or not.
 *
 * @param concurrency that of their results
 */
record StatementFactory(GovernedConnection connection, int concurrency) {

  Statement create(SqlFunction<Connection, Statement> make) throws SQLException {
    if (connection.hasSteppedAside()) {
      return make.apply(connection.delegate());
    }
    if (makesAtOnce(connection.link.session())) {
      return new GovernedStatement(connection, make.apply(connection.link.connect()));
    }
    return statement(
        Statement.class, make, true, inner -> new GovernedStatement(connection, inner));
  }

  /** It takes the SQL, so that the usual one captures nothing and is never allocated. */
  interface Preparer {
    PreparedStatement prepare(Connection real, String sql) throws SQLException;
  }

  PreparedStatement prepare(String sql, Preparer make) throws SQLException {
    if (connection.hasSteppedAside()) {
      return make.prepare(connection.delegate(), sql);
    }
    Session session = connection.link.session();
    Planner planner = session.planner();
    SqlFacts facts = planner.factsOf(sql);
    if (OwnStatements.claims(session, planner, facts, sql)) {
      return new OwnPreparedStatement(connection, sql, facts);
    }
    if (makesAtOnce(session)) {
      return withText(
          sql,
          new GovernedPreparedStatement(
              connection, make.prepare(connection.link.connect(), sql), facts));
    }
    return statement(
        PreparedStatement.class,
        real -> make.prepare(real, sql),
        mayNotRunAtOnce(session, sql, facts),
        inner -> withText(sql, new GovernedPreparedStatement(connection, inner, facts)));
  }

  CallableStatement call(String sql, SqlFunction<Connection, CallableStatement> make)
      throws SQLException {
    if (connection.hasSteppedAside()) {
      return make.apply(connection.delegate());
    }
    Session session = connection.link.session();
    SqlFacts facts = session.factsOf(sql);
    return OwnStatements.claims(session, facts, sql)
        ? new OwnPreparedStatement(connection, sql, facts)
        : statement(
            CallableStatement.class,
            make,
            mayNotRunAtOnce(session, sql, facts),
            inner -> withText(sql, new GovernedCallableStatement(connection, inner, facts)));
  }

  private static boolean makesAtOnce(Session session) {
    return session.holdsConnection() && session.dataSource().serverless() == null;
  }

  private static <G extends GovernedStatement> G withText(String sql, G statement) {
    statement.execution.setText(sql);
    return statement;
  }

  /** A statement of an unlimited queue is admitted already, and so is prepared at once. */
  private boolean mayNotRunAtOnce(Session session, String sql, SqlFacts facts) throws SQLException {
    if (session.holdsConnection()) {
      return false;
    }
    Planner planner = session.planner();
    Plan plan = planner.tagged(planner.tagsOf(sql)).plan(facts);
    Offload offload = connection.offload();
    return plan.mayWait()
        || plan.isServerless()
        || plan.activeBlock() != null
        || (offload != null && offload.hasMovedTransaction());
  }

  private <S extends Statement, G extends GovernedStatement> G statement(
      Class<S> type, SqlFunction<Connection, S> make, boolean defer, SqlFunction<S, G> govern)
      throws SQLException {
    ConnectionHandle link = connection.link;
    Deferred<S> deferred = defer ? link.defer(type, make) : null;
    S inner = deferred != null ? deferred.standIn() : make.apply(link.connect());
    OffloadableStatement<S> movable = movable(type, make, inner, deferred);
    G statement = govern.apply(movable == null ? inner : movable.standIn());
    statement.detour = movable;
    if (deferred != null) {
      statement.await(movable == null ? deferred : movable);
    }
    return statement;
  }

  private <S extends Statement> @Nullable OffloadableStatement<S> movable(
      Class<S> type, SqlFunction<Connection, S> make, S inner, @Nullable Deferred<S> deferred)
      throws SQLException {
    Offload offload = connection.offload();
    if (offload == null) {
      return null;
    }
    // A call may write unseen, and updatable rows write without a statement.
    if (type == CallableStatement.class || concurrency == ResultSet.CONCUR_UPDATABLE) {
      offload.returnHome();
      return null;
    }
    return new OffloadableStatement<>(offload, type, make, inner, deferred);
  }
}
