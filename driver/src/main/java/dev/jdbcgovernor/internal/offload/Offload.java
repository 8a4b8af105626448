package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.admission.WaiterLocks;
import dev.jdbcgovernor.internal.execution.Execution;
import dev.jdbcgovernor.internal.execution.OffloadRoute;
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
 * <p>A statement in auto-commit moves by itself. A read-only transaction moves whole, if its first
 * statement does. Whatever only reads runs there in a read-only transaction, so when the endpoint
 * fails it, nothing was written, and it can run here instead. A write is never tried again.
 */
public final class Offload {
  private final Session session;
  private final Connection local;
  private final OffloadPool pool;
  private final OffloadEligibility obstacles;
  private final OffloadSessionState leftBehind = new OffloadSessionState();
  private final OffloadSettings luggage = new OffloadSettings();
  private final Set<OffloadableStatement<?>> seated = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable OffloadedTransaction> transaction =
      new AtomicReference<>();
  private volatile boolean closed;

  /** The session does not know of a savepoint until it has its connection. */
  private boolean hasLocalSavepoint;

  /**
   * @param local the application's connection, whose getters need not borrow
   */
  public Offload(Session session, Connection local, OffloadPool pool) {
    this.session = session;
    this.local = local;
    this.pool = pool;
    this.obstacles = new OffloadEligibility(session, local, pool);
  }

  public OffloadSettings luggage() {
    return luggage;
  }

  public boolean hasMovedTransaction() {
    return transaction.get() != null;
  }

  public void endTransaction(boolean commit) {
    hasLocalSavepoint = false;
    OffloadedTransaction moved = transaction.getAndSet(null);
    if (moved != null) {
      moved.end(commit);
    }
  }

  public void savepointSet(Savepoint here, @Nullable String name) throws SQLException {
    hasLocalSavepoint = !hasMovedTransaction();
    onTransaction(moved -> moved.savepointSet(here, name));
  }

  public void savepointEnded(Savepoint here, boolean rolledBack) throws SQLException {
    onTransaction(moved -> moved.savepointEnded(here, rolledBack));
  }

  /** Has the rest of a transaction that has moved run here. */
  public void returnHome() throws SQLException {
    onTransaction(OffloadedTransaction::returnHome);
  }

  /** Makes a setting in a transaction that has moved as well. */
  public void mirror(SqlConsumer<Connection> setting) throws SQLException {
    onTransaction(moved -> moved.mirror(setting));
  }

  public void close() {
    closed = true;
    seated.forEach(OffloadableStatement::evict);
    endTransaction(false);
  }

  /** Does not wait for a statement that is running there. */
  public void abort(Executor executor) throws SQLException {
    closed = true;
    onTransaction(moved -> moved.seat.abort(executor));
    for (OffloadableStatement<?> statement : seated) {
      statement.abort(executor);
    }
    executor.execute(this::close);
  }

  void seated(OffloadableStatement<?> statement) throws SQLException {
    seated.add(statement);
    if (closed) {
      throw connectionClosed();
    }
  }

  void unseated(OffloadableStatement<?> statement) {
    seated.remove(statement);
  }

  <T extends @Nullable Object> OffloadRoute.Result<T> offer(
      OffloadableStatement<?> statement, Execution run, SqlSupplier<T> call) throws SQLException {
    if (!run.plan().isServerless() && !hasMovedTransaction() && !leftBehind.isAnything()) {
      return new OffloadRoute.Stayed<>();
    }
    StatementTraits work = new StatementTraits(run.plans());
    leftBehind.check(work, hasMovedTransaction());
    try {
      // Some databases let SQL turn auto-commit on.
      if (hasMovedTransaction() && (work.endsTransaction() || local.getAutoCommit())) {
        endTransaction(work.commits() || local.getAutoCommit());
      }
      OffloadedTransaction moved = transaction.get();
      if (moved != null) {
        return moved.run(statement, run, work, call);
      }
      return run.plan().isServerless()
          ? move(statement, run, work, call)
          : new OffloadRoute.Stayed<>();
    } finally {
      // Another thread may have closed the connection before this one had taken all that it holds.
      if (closed) {
        close();
      }
    }
  }

  static <T extends @Nullable Object> OffloadRoute.Result<T> stay(Execution run, String reason) {
    run.placed(reason);
    return new OffloadRoute.Stayed<>();
  }

  static SQLException connectionClosed() {
    return new SQLNonTransientConnectionException("The connection is closed", "08003");
  }

  private <T extends @Nullable Object> OffloadRoute.Result<T> move(
      OffloadableStatement<?> statement, Execution run, StatementTraits work, SqlSupplier<T> call)
      throws SQLException {
    String obstacle =
        hasLocalSavepoint ? OffloadEligibility.BEGAN_LOCALLY : obstacles.find(statement, work);
    if (obstacle != null) {
      return stay(run, obstacle);
    }
    run.placed(null);
    QueueRules queue = run.plan().queueRules();
    OffloadClient client = new OffloadClient(session.holdsConnection() ? session.pool() : null);
    Permit ticket = new Permit(pool.queue(), client, run, queue.serverlessPriority());
    if (!pool.queue().tryEnter(ticket)) {
      // Whoever has the connections may be blocked by that lock, and nobody can be asked.
      try (WaiterLocks holdings = session.beginWait(pool.queue())) {
        if (holdings.mayHoldLock()) {
          return stay(run, "the endpoint is busy, and its thread may hold a lock");
        }
      }
      if (!run.await(ticket, OptionalLong.of(queue.queueTimeoutMs()))) {
        run.placed("the rules changed while it waited");
        return new OffloadRoute.Reclassified<>();
      }
    }
    // A lent slot comes without a connection: its holder keeps that for rows that are still open.
    if (ticket.isOnLoan()) {
      ticket.release();
      return stay(run, "the endpoint's connections are held by open results");
    }
    OffloadConnection seat = OffloadConnection.take(pool, ticket, session.dataSource().vendor());
    if (seat == null) {
      return stay(run, OffloadEligibility.DOWN);
    }
    try {
      String difference = obstacles.differenceFrom(pool.report());
      return difference != null ? stay(run, difference) : runOn(seat, statement, run, work, call);
    } finally {
      ticket.rest();
      seat.leave();
    }
  }

  private <T extends @Nullable Object> OffloadRoute.Result<T> runOn(
      OffloadConnection seat,
      OffloadableStatement<?> statement,
      Execution run,
      StatementTraits work,
      SqlSupplier<T> call)
      throws SQLException {
    boolean autoCommit = local.getAutoCommit();
    boolean writes = work.writes();
    Vendor vendor = session.dataSource().vendor();
    boolean sent = false;
    boolean mayHaveCommitted = false;
    try {
      luggage.unpackOn(seat);
      if (!autoCommit) {
        seat.connection.setTransactionIsolation(local.getTransactionIsolation());
      }
      seat.connection.setReadOnly(!writes);
      seat.connection.setAutoCommit(writes);
      if (!writes) {
        vendor.enforceReadOnly(seat.connection);
      }
      // The transaction is ours, and must not make a driver stream that otherwise would not.
      statement.seat(seat, run, autoCommit && !vendor.streamsInAutoCommit());
      run.handOver();
      sent = true;
      mayHaveCommitted = writes;
      leftBehind.sent(work);
      T result = call.get();
      if (!autoCommit) {
        transaction.set(new OffloadedTransaction(seat.share(), pool));
      } else if (!writes && statement.streams(vendor, result)) {
        seat.commitOnLeaving();
      } else if (!writes) {
        // A driver that takes read-only as a hint may have let a function write.
        mayHaveCommitted = pool.isWritable();
        statement.keepWarnings();
        seat.connection.commit();
      }
      return new OffloadRoute.Moved<>(result);
    } catch (SQLException e) {
      statement.unseat();
      if (closed) {
        throw e;
      }
      if (OffloadFailures.meansDown(e)) {
        pool.failed(e);
      }
      if (sent && (mayHaveCommitted || !OffloadFailures.maySucceedLocally(e))) {
        // The transaction goes on there, failed or not, as it would have here.
        transaction.set(autoCommit ? null : new OffloadedTransaction(seat.share(), pool));
        throw e;
      }
      if (!sent && OffloadFailures.isCancellation(e)) {
        throw e;
      }
      run.takeBack();
      leftBehind.runsHereAfterAll();
      return stay(run, "the endpoint failed it (" + Log.codeOf(e) + ")");
    }
  }

  private void onTransaction(SqlConsumer<OffloadedTransaction> action) throws SQLException {
    OffloadedTransaction moved = transaction.get();
    if (moved != null) {
      action.accept(moved);
    }
  }
}
