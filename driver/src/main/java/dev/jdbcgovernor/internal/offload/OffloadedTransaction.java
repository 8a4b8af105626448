package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.execution.Execution;
import dev.jdbcgovernor.internal.execution.OffloadRoute.Offloaded;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.plan.SessionDependency;
import dev.jdbcgovernor.internal.sql.SessionUse;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.IdentityHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A read-only transaction on the second endpoint.
 *
 * <p>To some drivers read-only is only a hint, so a write must not follow it there. A write or a
 * lock runs locally, and so does everything after it, which must see its effect. The same holds for
 * a function that may have side effects.
 *
 * <p>On a wrapped pool the session may get another physical connection between two statements. What
 * earlier borrowers left on that one is not this transaction's, so the transaction stays offloaded.
 */
final class OffloadedTransaction {
  private final Session session;
  private final OffloadConnection remote;
  private final OffloadPool pool;
  private final OffloadEligibility eligibility;

  /** The endpoint's savepoint for each of the application's. */
  private final IdentityHashMap<Savepoint, Savepoint> savepoints = new IdentityHashMap<>();

  private boolean continuesLocally;

  OffloadedTransaction(OffloadEligibility eligibility, OffloadConnection remote) {
    this.session = eligibility.session();
    this.pool = eligibility.pool();
    this.eligibility = eligibility;
    this.remote = remote;
  }

  /** It wrote nothing on the endpoint, so a failure loses nothing. */
  void end(boolean commit) {
    try {
      OffloadConnection.succeeds(() -> remote.endTransaction(commit));
    } finally {
      remote.release();
    }
  }

  void abort(Executor executor) throws SQLException {
    remote.abort(connection -> connection.abort(executor));
  }

  /** From now on its statements run locally. Cursors that are open on the endpoint stay open. */
  void continueLocally() {
    continuesLocally = true;
  }

  void savepointSet(Savepoint local, @Nullable String name) throws SQLException {
    if (!continuesLocally) {
      Connection connection = remote.connection;
      savepoints.put(
          local, name == null ? connection.setSavepoint() : connection.setSavepoint(name));
    }
  }

  void savepointEnded(Savepoint local, boolean rolledBack) throws SQLException {
    Savepoint savepoint = rolledBack ? savepoints.get(local) : savepoints.remove(local);
    if (savepoint != null && rolledBack) {
      remote.connection.rollback(savepoint);
    } else if (savepoint != null) {
      remote.connection.releaseSavepoint(savepoint);
    }
  }

  void mirror(SqlConsumer<Connection> setting) throws SQLException {
    remote.sessionChanged();
    setting.accept(remote.connection);
  }

  /** Returns null if the statement is to run locally, instead or as well. */
  <T extends @Nullable Object> @Nullable Offloaded<T> run(
      OffloadableStatement<?> statement,
      Execution execution,
      StatementTraits traits,
      SqlSupplier<T> call)
      throws SQLException {
    String obstacle = findObstacle(statement, traits);
    if (obstacle != null) {
      return Offload.stayLocal(execution, obstacle);
    }
    SessionDependency dependency = traits.sessionDependency();
    if (dependency.compareTo(SessionDependency.CHANGES_TRANSACTION) < 0) {
      session.giveBackConnection();
      return new Offloaded<>(runRemotely(statement, execution, call));
    }
    if (dependency == SessionDependency.CHANGES_SESSION) {
      remote.sessionChanged();
    }
    runRemotely(statement, execution, call);
    // The local session must get the setting too, for the statements that run locally.
    statement.closeRemote();
    execution.leaveDriver();
    return null;
  }

  private @Nullable String findObstacle(OffloadableStatement<?> statement, StatementTraits traits) {
    if (continuesLocally) {
      return "its transaction has come back to write or lock";
    } else if (traits.mayWrite() || traits.usesLock()) {
      continueLocally();
      return traits.usesLock() ? OffloadEligibility.LOCK : "it may write";
    }
    String sideEffects = eligibility.findSideEffects(traits);
    if (sideEffects != null) {
      continueLocally();
      return sideEffects;
    } else if (traits.uses(SessionUse.READS_LAST_VALUE) || traits.uses(SessionUse.DRAWS_VALUE)) {
      return OffloadEligibility.SESSION;
    } else if (!statement.isRepeatable()) {
      // The statements on the endpoint would miss a setting that only the local session gets.
      continuesLocally =
          traits.sessionDependency().compareTo(SessionDependency.CHANGES_TRANSACTION) >= 0;
      return OffloadEligibility.NOT_REPEATABLE;
    }
    return null;
  }

  private <T extends @Nullable Object> T runRemotely(
      OffloadableStatement<?> statement, Execution execution, SqlSupplier<T> call)
      throws SQLException {
    if (!remote.tryRetain()) {
      throw Offload.connectionClosed();
    }
    execution.noteOffloaded();
    remote.permit.markWorking();
    try {
      statement.openOn(remote, execution, false);
      execution.enterDriver();
      return call.get();
    } catch (SQLException e) {
      if (OffloadFailures.meansDown(e) && !remote.isAborted()) {
        pool.failed(e);
      }
      throw e;
    } finally {
      remote.permit.markIdle();
      remote.release();
    }
  }
}
