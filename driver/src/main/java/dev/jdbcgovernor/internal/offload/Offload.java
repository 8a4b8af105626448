package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.admission.WaiterLocks;
import dev.jdbcgovernor.internal.execution.Execution;
import dev.jdbcgovernor.internal.execution.OffloadRoute;
import dev.jdbcgovernor.internal.execution.OffloadRoute.Offloaded;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.internal.vendor.Vendor;
import dev.jdbcgovernor.rules.QueueRules;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Savepoint;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Decides where one connection's statements run.
 *
 * <p>A statement in auto-commit is offloaded by itself. A read-only transaction is offloaded whole,
 * if its first statement is. Whatever only reads runs on the endpoint in a read-only transaction.
 * So when the endpoint fails it, nothing was written, and it can run locally instead. A write is
 * never tried again.
 */
public final class Offload {
  private static final OffloadRoute NOT_REPEATABLE =
      new OffloadRoute.Closed(OffloadEligibility.NOT_REPEATABLE);

  private final Session session;
  private final Connection local;
  private final OffloadPool pool;
  private final OffloadEligibility eligibility;
  private final OffloadSessionState remoteState = new OffloadSessionState();
  private final OffloadSettings settings = new OffloadSettings();
  private final Set<OffloadableStatement<?>> openRemotely = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable OffloadedTransaction> transaction =
      new AtomicReference<>();
  private volatile boolean closed;

  /** How the application has set its connection up for the statement. */
  private record Mode(boolean autoCommit, int isolation) {}

  /**
   * @param local the application's connection
   */
  public Offload(Session session, Connection local, OffloadPool pool) {
    this.session = session;
    this.local = local;
    this.pool = pool;
    this.eligibility = new OffloadEligibility(session, local, pool);
    session.noteRoutineCalls();
  }

  /**
   * The route of a call, a COPY or updatable rows. They always run locally and may change the local
   * session, so an offloaded transaction continues locally too.
   */
  public OffloadRoute localRoute() {
    return new OffloadRoute() {
      @Override
      public <T extends @Nullable Object> @Nullable Offloaded<T> offer(
          Execution execution, SqlSupplier<T> call) throws SQLException {
        continueLocally();
        return NOT_REPEATABLE.offer(execution, call);
      }
    };
  }

  public OffloadSettings settings() {
    return settings;
  }

  public void endTransaction(boolean commit) {
    OffloadedTransaction offloaded = transaction.getAndSet(null);
    if (offloaded != null) {
      offloaded.end(commit);
    }
  }

  public void savepointSet(Savepoint savepoint, @Nullable String name) throws SQLException {
    onTransaction(offloaded -> offloaded.savepointSet(savepoint, name));
  }

  public void savepointEnded(Savepoint savepoint, boolean rolledBack) throws SQLException {
    onTransaction(offloaded -> offloaded.savepointEnded(savepoint, rolledBack));
  }

  /** Has the rest of an offloaded transaction run locally. */
  public void continueLocally() throws SQLException {
    onTransaction(OffloadedTransaction::continueLocally);
  }

  /** Makes a setting in an offloaded transaction as well. */
  public void mirror(SqlConsumer<Connection> setting) throws SQLException {
    onTransaction(offloaded -> offloaded.mirror(setting));
  }

  public void close() {
    closed = true;
    openRemotely.forEach(OffloadableStatement::cancelAndCloseRemote);
    endTransaction(false);
  }

  /** Does not wait for a statement that is running on the endpoint. */
  public void abort(Executor executor) throws SQLException {
    closed = true;
    onTransaction(offloaded -> offloaded.abort(executor));
    for (OffloadableStatement<?> statement : openRemotely) {
      statement.abort(remote -> remote.abort(executor));
    }
    executor.execute(this::close);
  }

  void opened(OffloadableStatement<?> statement) throws SQLException {
    openRemotely.add(statement);
    if (closed) {
      throw connectionClosed();
    }
  }

  void closed(OffloadableStatement<?> statement) {
    openRemotely.remove(statement);
  }

  /**
   * Returns null, with the session's own connection in place, if the statement is to run locally.
   */
  <T extends @Nullable Object> @Nullable Offloaded<T> offer(
      OffloadableStatement<?> statement, Execution execution, SqlSupplier<T> call)
      throws SQLException {
    boolean inTransaction = transaction.get() != null;
    if ((!execution.plan().isServerless() && !inTransaction && remoteState.isEmpty())
        || statement.isClosed()) {
      return null;
    }
    StatementTraits traits = new StatementTraits(execution.plans());
    remoteState.check(traits, inTransaction);
    try {
      // Some databases let SQL turn auto-commit on.
      if (inTransaction && (traits.endsTransaction() || local.getAutoCommit())) {
        endTransaction(traits.commits() || local.getAutoCommit());
      }
      OffloadedTransaction current = transaction.get();
      Offloaded<T> result =
          current != null
              ? current.run(statement, execution, traits, call)
              : offloadIfEligible(statement, execution, traits, call);
      if (result == null) {
        execution.borrowAgain();
      }
      return result;
    } finally {
      // Another thread may have closed the connection before this one had taken all that it holds.
      if (closed) {
        close();
      }
    }
  }

  static <T extends @Nullable Object> @Nullable Offloaded<T> stayLocal(
      Execution execution, String reason) {
    execution.noteLocal(reason);
    return null;
  }

  static SQLException connectionClosed() {
    return new SQLNonTransientConnectionException("The connection is closed", "08003");
  }

  private <T extends @Nullable Object> @Nullable Offloaded<T> offloadIfEligible(
      OffloadableStatement<?> statement,
      Execution execution,
      StatementTraits traits,
      SqlSupplier<T> call)
      throws SQLException {
    if (!execution.plan().isServerless()) {
      return null;
    }
    String obstacle = eligibility.findObstacle(statement, traits);
    if (obstacle != null) {
      return stayLocal(execution, obstacle);
    }
    execution.noteOffloaded();
    boolean autoCommit = local.getAutoCommit();
    Mode mode =
        new Mode(
            autoCommit, autoCommit ? Connection.TRANSACTION_NONE : local.getTransactionIsolation());
    QueueRules queue = execution.plan().queueRules();
    Permit permit =
        new Permit(pool.queue(), new OffloadClient(session), execution, queue.serverlessPriority());
    if (!pool.queue().tryAcquire(permit)) {
      // Whoever has the connections may be blocked by that lock, and nobody can be asked.
      try (WaiterLocks locks = session.beginWait(pool.queue())) {
        if (locks.mayHoldLock()) {
          return stayLocal(execution, "the endpoint is busy, and its thread may hold a lock");
        }
      }
      session.giveBackConnection();
      if (!execution.acquire(permit, OptionalLong.of(queue.queueTimeoutMs()))) {
        execution.noteLocal("the rules changed while it waited");
        execution.borrowAgain();
        execution.reclassify();
        return offloadIfEligible(statement, execution, traits, call);
      }
    }
    // A lent slot comes without a connection, because its holder keeps that for its open rows.
    if (permit.isOnLoan()) {
      permit.release();
      return stayLocal(execution, "the endpoint's connections are held by open results");
    }
    OffloadConnection remote =
        OffloadConnection.borrow(pool, permit, session.dataSource().vendor());
    if (remote == null) {
      return stayLocal(execution, OffloadEligibility.DOWN);
    }
    try {
      String difference = eligibility.differenceFrom(pool.report());
      if (difference != null) {
        return stayLocal(execution, difference);
      }
      // Once a write is done, its execution must not fail for want of a pooled connection.
      if (traits.writes()) {
        execution.borrowAgain();
      } else {
        session.giveBackConnection();
      }
      return runOn(remote, mode, statement, execution, traits, call);
    } finally {
      permit.markIdle();
      remote.release();
    }
  }

  private <T extends @Nullable Object> @Nullable Offloaded<T> runOn(
      OffloadConnection remote,
      Mode mode,
      OffloadableStatement<?> statement,
      Execution execution,
      StatementTraits traits,
      SqlSupplier<T> call)
      throws SQLException {
    boolean writes = traits.writes();
    Vendor vendor = session.dataSource().vendor();
    boolean sent = false;
    boolean mayHaveCommitted = false;
    try {
      settings.applyTo(remote);
      if (writes) {
        remote.beginWrite();
      } else {
        remote.beginRead(mode.isolation());
      }
      // The transaction is ours, and must not make a driver stream that otherwise would not.
      statement.openOn(remote, execution, mode.autoCommit() && !vendor.streamsInAutoCommit());
      execution.enterDriver();
      sent = true;
      mayHaveCommitted = writes;
      remoteState.sent(traits);
      T result = call.get();
      if (!mode.autoCommit()) {
        transaction.set(new OffloadedTransaction(eligibility, remote.retain()));
      } else if (writes) {
        remote.endWrite();
      } else if (statement.streams(vendor, result)) {
        remote.commitOnRelease();
      } else {
        // A driver that takes read-only as a hint may have let a function write.
        mayHaveCommitted = pool.isWritable();
        statement.keepWarnings();
        remote.endTransaction(true);
      }
      return new Offloaded<>(result);
    } catch (SQLException e) {
      statement.closeRemote();
      if (closed) {
        throw e;
      }
      if (OffloadFailures.meansDown(e)) {
        pool.failed(e);
      }
      if (sent && (mayHaveCommitted || !OffloadFailures.maySucceedLocally(e))) {
        // The transaction goes on there, failed or not, as it would have locally.
        transaction.set(
            mode.autoCommit() ? null : new OffloadedTransaction(eligibility, remote.retain()));
        throw e;
      }
      if (!sent && OffloadFailures.isCancellation(e)) {
        throw e;
      }
      execution.leaveDriver();
      remoteState.runsLocallyAfterAll();
      return stayLocal(execution, "the endpoint failed it (" + Log.codeOf(e) + ")");
    }
  }

  private void onTransaction(SqlConsumer<OffloadedTransaction> action) throws SQLException {
    OffloadedTransaction offloaded = transaction.get();
    if (offloaded != null) {
      action.accept(offloaded);
    }
  }
}
