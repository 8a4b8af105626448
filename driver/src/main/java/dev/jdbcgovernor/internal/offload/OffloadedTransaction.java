package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.execution.Execution;
import dev.jdbcgovernor.internal.execution.OffloadRoute;
import dev.jdbcgovernor.internal.plan.SessionDependency;
import dev.jdbcgovernor.internal.sql.SessionUse;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A read-only transaction on the second endpoint.
 *
 * <p>To some drivers read-only is only a hint, so a write must not follow it there. A write or a
 * lock runs locally, and so does all that comes after, which must see its effect.
 */
final class OffloadedTransaction {
  final OffloadConnection seat;
  private final OffloadPool pool;
  private final IdentityHashMap<Savepoint, Savepoint> savepoints = new IdentityHashMap<>();
  private boolean returned;

  OffloadedTransaction(OffloadConnection seat, OffloadPool pool) {
    this.seat = seat;
    this.pool = pool;
  }

  /** It wrote nothing there, so a failure loses nothing. */
  void end(boolean commit) {
    try {
      OffloadConnection.succeeds(commit ? seat.connection::commit : seat.connection::rollback);
    } finally {
      seat.leave();
    }
  }

  /** From now on its statements run locally. Cursors that are open there stay so. */
  void returnHome() {
    returned = true;
  }

  void savepointSet(Savepoint here, @Nullable String name) throws SQLException {
    if (!returned) {
      Connection there = seat.connection;
      savepoints.put(here, name == null ? there.setSavepoint() : there.setSavepoint(name));
    }
  }

  void savepointEnded(Savepoint here, boolean rolledBack) throws SQLException {
    Savepoint there = rolledBack ? savepoints.get(here) : savepoints.remove(here);
    if (there != null && rolledBack) {
      seat.connection.rollback(there);
    } else if (there != null) {
      seat.connection.releaseSavepoint(there);
    }
  }

  void mirror(SqlConsumer<Connection> setting) throws SQLException {
    seat.sessionChanged();
    setting.accept(seat.connection);
  }

  <T extends @Nullable Object> OffloadRoute.Result<T> run(
      OffloadableStatement<?> statement, Execution run, StatementTraits work, SqlSupplier<T> call)
      throws SQLException {
    String obstacle = obstacle(statement, work);
    if (obstacle != null) {
      return Offload.stay(run, obstacle);
    }
    SessionDependency sessionDependency = work.sessionDependency();
    if (sessionDependency == SessionDependency.CHANGES_SESSION) {
      seat.sessionChanged();
    }
    T result = runThere(statement, run, call);
    if (sessionDependency != SessionDependency.CHANGES_SESSION
        && sessionDependency != SessionDependency.CHANGES_TRANSACTION) {
      return new OffloadRoute.Moved<>(result);
    }
    // The session here must follow too, for the statements that run here.
    statement.unseat();
    run.takeBack();
    return new OffloadRoute.Stayed<>();
  }

  private @Nullable String obstacle(OffloadableStatement<?> statement, StatementTraits work) {
    if (returned) {
      return "its transaction has come back to write or lock";
    } else if (work.mayWrite() || work.usesLock()) {
      returnHome();
      return work.usesLock() ? OffloadEligibility.LOCK : "it may write";
    } else if (work.uses(SessionUse.READS_LAST_VALUE) || work.uses(SessionUse.DRAWS_VALUE)) {
      return OffloadEligibility.SESSION;
    } else if (!statement.isReplayable()) {
      // A setting that only the session here gets would be missed by the statements there.
      returned = work.sessionDependency().compareTo(SessionDependency.CHANGES_TRANSACTION) >= 0;
      return OffloadEligibility.NOT_REPLAYABLE;
    }
    return null;
  }

  private <T extends @Nullable Object> T runThere(
      OffloadableStatement<?> statement, Execution run, SqlSupplier<T> call) throws SQLException {
    if (!seat.tryShare()) {
      throw Offload.connectionClosed();
    }
    run.placed(null);
    Permit listing = new Permit(pool.laterStatements(), new OffloadClient(null), run);
    seat.ticket.work();
    try {
      pool.laterStatements().tryEnter(listing);
      statement.seat(seat, run, false);
      run.handOver();
      return call.get();
    } catch (SQLException e) {
      if (OffloadFailures.meansDown(e) && !seat.isAborted()) {
        pool.failed(e);
      }
      throw e;
    } finally {
      listing.release();
      seat.ticket.rest();
      seat.leave();
    }
  }
}
