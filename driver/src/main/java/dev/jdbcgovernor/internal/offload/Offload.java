package dev.jdbcgovernor.internal.offload;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.parser.Control;
import dev.jdbcgovernor.internal.plan.SessionTies;
import dev.jdbcgovernor.internal.queue.Holdings;
import dev.jdbcgovernor.internal.queue.Ticket;
import dev.jdbcgovernor.internal.serverless.ServerlessPool;
import dev.jdbcgovernor.internal.session.Detour;
import dev.jdbcgovernor.internal.session.Run;
import dev.jdbcgovernor.internal.session.Session;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.rules.QueueRules;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides where one connection's statements run.
 *
 * <p>A statement in auto-commit moves by itself. A read-only transaction moves whole, if its first
 * statement does. Whatever only reads runs there in a read-only transaction, so when the endpoint
 * fails it, nothing was written, and it can run here instead. A write is never tried again.
 */
public final class Offload {
  /** Lost connections, a shutdown, a standby's conflict with recovery, and what it cannot do. */
  private static final Pattern FAULT_OF_ENDPOINT =
      Pattern.compile("08.*|57P0.|40001|25006|0A000|90067|90098|90121");

  private static final Pattern ENDPOINT_DOWN = Pattern.compile("08.*|57P0[123]|90067|90098|90121");
  private static final int MAX_SAVEPOINTS = 1000;

  private final Session session;
  private final Connection local;
  private final ServerlessPool pool;
  private final Set<MovableStatement<?>> seated = ConcurrentHashMap.newKeySet();
  private final IdentityHashMap<Savepoint, Savepoint> savepoints = new IdentityHashMap<>();

  /** The seat of a transaction that has moved. */
  private volatile @Nullable Seat transaction;

  private boolean transactionBegunHere;

  /**
   * @param local the application's connection, whose getters need not borrow
   */
  public Offload(Session session, Connection local, ServerlessPool pool) {
    this.session = session;
    this.local = local;
    this.pool = pool;
  }

  public boolean hasMovedTransaction() {
    return transaction != null;
  }

  /** Ends a transaction that has moved. It wrote nothing, so a failure loses nothing. */
  public void endTransaction() {
    Seat seat = transaction;
    transaction = null;
    transactionBegunHere = false;
    savepoints.clear();
    if (seat != null) {
      try {
        seat.connection.rollback();
      } catch (SQLException e) {
        Log.write(Level.DEBUG, "Could not end a serverless transaction: " + Log.codeOf(e));
      } finally {
        seat.leave();
      }
    }
  }

  public void savepointSet(Savepoint here) throws SQLException {
    Seat seat = transaction;
    transactionBegunHere = seat == null;
    if (seat != null) {
      if (savepoints.size() == MAX_SAVEPOINTS) {
        throw new SQLException(
            "A transaction on the serverless endpoint has at most "
                + MAX_SAVEPOINTS
                + " savepoints",
            "54000");
      }
      savepoints.put(here, seat.connection.setSavepoint());
    }
  }

  public void savepointEnded(Savepoint here, boolean rolledBack) throws SQLException {
    Seat seat = transaction;
    Savepoint there = rolledBack ? savepoints.get(here) : savepoints.remove(here);
    if (seat != null && there != null) {
      if (rolledBack) {
        seat.connection.rollback(there);
      } else {
        seat.connection.releaseSavepoint(there);
      }
    }
  }

  /** Makes a setting in a transaction that has moved as well. */
  public void mirror(SqlConsumer<Connection> setting) throws SQLException {
    Seat seat = transaction;
    if (seat != null) {
      seat.sessionChanged();
      setting.accept(seat.connection);
    }
  }

  public void close() {
    seated.forEach(MovableStatement::unseat);
    endTransaction();
  }

  /** Does not wait for a statement that is running there. */
  public void abort(Executor executor) throws SQLException {
    for (Seat seat :
        Stream.concat(Stream.ofNullable(transaction), seated.stream().map(MovableStatement::seat))
            .filter(Objects::nonNull)
            .distinct()
            .toList()) {
      seat.sessionChanged();
      seat.connection.abort(executor);
    }
    executor.execute(this::close);
  }

  void seated(MovableStatement<?> statement, boolean holdsSeat) {
    if (holdsSeat) {
      seated.add(statement);
    } else {
      seated.remove(statement);
    }
  }

  <T extends @Nullable Object> Detour.Result<T> offer(
      MovableStatement<?> statement, Run run, SqlSupplier<T> call) throws SQLException {
    Seat seat = transaction;
    if (seat != null) {
      return continueTransaction(seat, statement, run, call);
    }
    if (!run.plan().isServerless()) {
      return new Detour.Stayed<>();
    }
    boolean autoCommit = local.getAutoCommit();
    String obstacle = obstacle(statement, run, autoCommit);
    if (obstacle != null) {
      return stay(run, obstacle);
    }
    run.placed(null);
    QueueRules queue = run.plan().queueRules();
    Ticket ticket =
        new Ticket(pool.queue(), new SeatClient(session), run, queue.serverlessPriority());
    if (!pool.queue().tryEnter(ticket)) {
      // Whoever has the connections may be blocked by that lock, and nobody can be asked.
      try (Holdings holdings = session.beginWait(pool.queue())) {
        if (holdings.mayHoldLock()) {
          return stay(run, "the endpoint is busy, and its thread may hold a lock");
        }
      }
      if (!run.await(ticket, OptionalLong.of(queue.queueTimeoutMs()))) {
        return new Detour.Reclassified<>();
      }
    }
    return runWith(ticket, statement, run, autoCommit, call);
  }

  private <T extends @Nullable Object> Detour.Result<T> runWith(
      Ticket ticket,
      MovableStatement<?> statement,
      Run run,
      boolean autoCommit,
      SqlSupplier<T> call)
      throws SQLException {
    // A lent slot comes without a connection: its holder keeps that for rows that are still open.
    boolean lent = ticket.isOnLoan();
    Connection connection = lent ? null : pool.borrow(session.endpoint().vendor());
    if (connection == null) {
      ticket.release();
      return stay(
          run,
          lent ? "the endpoint's connections are held by open results" : "the endpoint is down");
    }
    Seat seat = new Seat(pool, ticket, connection);
    boolean writes = writes(run);
    boolean sent = false;
    try {
      if (!isLike(requireNonNull(pool.report()))) {
        return stay(run, "the endpoint has another user, schema or settings");
      }
      int isolation = autoCommit ? Connection.TRANSACTION_NONE : local.getTransactionIsolation();
      if (isolation != Connection.TRANSACTION_NONE) {
        connection.setTransactionIsolation(isolation);
      }
      connection.setReadOnly(!writes);
      connection.setAutoCommit(writes);
      statement.seat(seat, run, autoCommit);
      run.handOver();
      sent = true;
      T result = call.get();
      if (!autoCommit) {
        transaction = seat.share();
      } else if (!writes) {
        connection.commit();
      }
      return new Detour.Moved<>(result);
    } catch (SQLException e) {
      statement.unseat();
      String state = String.valueOf(e.getSQLState());
      if (ENDPOINT_DOWN.matcher(state).matches()) {
        pool.failed(e);
      }
      if ((writes && sent) || !FAULT_OF_ENDPOINT.matcher(state).matches()) {
        // The transaction goes on there, failed or not, as it would have here.
        transaction = sent && !autoCommit ? seat.share() : null;
        throw e;
      }
      run.takeBack();
      return stay(run, "the endpoint failed it (" + Log.codeOf(e) + ")");
    } finally {
      ticket.rest();
      seat.leave();
    }
  }

  private <T extends @Nullable Object> Detour.Result<T> continueTransaction(
      Seat seat, MovableStatement<?> statement, Run run, SqlSupplier<T> call) throws SQLException {
    SessionTies ties = ties(run);
    if (ties == SessionTies.TAKES_LOCK || !statement.isReplayable()) {
      return stay(
          run, ties == SessionTies.TAKES_LOCK ? "it takes a lock" : "it cannot be replayed");
    }
    if (ties == SessionTies.CHANGES_SESSION) {
      seat.sessionChanged();
    }
    run.placed(null);
    seat.ticket().work();
    T result;
    try {
      statement.seat(seat, run, false);
      run.handOver();
      result = call.get();
    } finally {
      seat.ticket().rest();
    }
    if (ties != SessionTies.CHANGES_SESSION && ties != SessionTies.CHANGES_TRANSACTION) {
      return new Detour.Moved<>(result);
    }
    // The session here must follow too, for the statements after this transaction.
    statement.unseat();
    if (run.plan().facts().statements().stream()
        .anyMatch(
            part ->
                part.control() instanceof Control.Commit
                    || part.control() instanceof Control.Rollback)) {
      endTransaction();
    }
    run.takeBack();
    return new Detour.Stayed<>();
  }

  private @Nullable String obstacle(MovableStatement<?> statement, Run run, boolean autoCommit)
      throws SQLException {
    SessionReport remote = pool.report();
    if (session.inTransaction() || transactionBegunHere) {
      return "its transaction began locally";
    } else if (!autoCommit && !local.isReadOnly()) {
      return "its transaction is not read-only";
    } else if (writes(run) && !(autoCommit && pool.isWritable() && !local.isReadOnly())) {
      return "it writes, and the endpoint is not declared writable";
    } else if (ties(run) != SessionTies.NONE) {
      return ties(run) == SessionTies.TAKES_LOCK
          ? "it takes a lock"
          : "it may depend on its session";
    } else if (session.hasOwnState()) {
      return "its session has settings, temporary tables or locks of its own";
    } else if (!statement.isReplayable()) {
      return "it cannot be replayed";
    } else if (remote != null && !isLike(remote)) {
      return "the endpoint has another user, schema or settings";
    }
    return pool.mayBeUp() ? null : "the endpoint is down";
  }

  private boolean isLike(SessionReport remote) {
    return remote.settings().equals(session.endpoint().report().settings())
        && remote
            .context()
            .withApplicationName("")
            .equals(session.planner().context().withApplicationName(""));
  }

  private static boolean writes(Run run) {
    return run.plans().stream().anyMatch(plan -> plan.effects().changesRows());
  }

  private static SessionTies ties(Run run) {
    return Collections.max(run.plans().stream().map(plan -> plan.effects().ties()).toList());
  }

  private static <T extends @Nullable Object> Detour.Result<T> stay(Run run, String reason) {
    run.placed(reason);
    return new Detour.Stayed<>();
  }
}
