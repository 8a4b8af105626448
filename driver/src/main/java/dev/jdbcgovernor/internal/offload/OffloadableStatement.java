package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.execution.Execution;
import dev.jdbcgovernor.internal.execution.OffloadRoute;
import dev.jdbcgovernor.internal.replay.Deferred;
import dev.jdbcgovernor.internal.replay.StatementRecord;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.util.SqlRunnable;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A statement that may run on either endpoint. Every call goes to the local one and is recorded; an
 * execution that moves replays the record there, and results then come from there.
 */
public final class OffloadableStatement<S extends Statement> implements Deferred<S>, OffloadRoute {
  private static final Set<String> ABOUT_RESULTS =
      Set.of(
          "getResultSet",
          "getUpdateCount",
          "getLargeUpdateCount",
          "getMoreResults",
          "getGeneratedKeys",
          "getWarnings",
          "clearWarnings",
          "cancel");

  /** Either statement can answer these, and the local one might borrow a connection to do it. */
  private static final Set<String> ABOUT_ITSELF =
      Set.of("getMetaData", "getResultSetType", "getResultSetConcurrency");

  private record Remote(Statement statement, OffloadConnection seat, boolean hasOneResult) {}

  private final Offload offload;
  private final SqlFunction<Connection, S> make;
  private final @Nullable Deferred<S> deferred;
  private final S local;
  private final S standIn;
  private final StatementRecord record = new StatementRecord();
  private final AtomicReference<@Nullable Remote> remote = new AtomicReference<>();
  private volatile boolean runningThere;
  private boolean closesOnCompletion;
  private boolean batchRanThere;

  /** The last that were handed out, by either statement. */
  private @Nullable ResultSet rows;

  /** The last execution moved, so once its statement there is closed it has no results. */
  private boolean moved;

  private @Nullable SQLWarning lastWarnings;

  /**
   * @param local the real statement, or the stand-in of {@code deferred}
   */
  public OffloadableStatement(
      Offload offload,
      Class<S> type,
      SqlFunction<Connection, S> make,
      S local,
      @Nullable Deferred<S> deferred) {
    this.offload = offload;
    this.make = make;
    this.local = local;
    this.deferred = deferred;
    this.standIn = Reflection.proxy(type, this::handle);
  }

  @Override
  public S standIn() {
    return standIn;
  }

  @Override
  public void whenForced(SqlRunnable force) {
    if (deferred != null) {
      deferred.whenForced(force);
    }
  }

  @Override
  public S makeOn(Connection connection) throws SQLException {
    if (deferred != null) {
      deferred.makeOn(connection);
    }
    return standIn;
  }

  @Override
  public <T extends @Nullable Object> Result<T> offer(Execution run, SqlSupplier<T> call)
      throws SQLException {
    unseat();
    moved = false;
    lastWarnings = null;
    batchRanThere = false;
    try {
      Result<T> result = offload.offer(this, run, call);
      moved = result instanceof Moved;
      return result;
    } finally {
      // One that goes on to run here still needs its batch.
      if (moved && batchRanThere && !local.isClosed()) {
        record.clearBatch();
        local.clearBatch();
      }
    }
  }

  @Override
  public void rowsClosed() throws SQLException {
    Remote current = remote.get();
    // They may be those of an earlier execution.
    if (current != null && current.hasOneResult() && rows != null && rows.isClosed()) {
      keepWarnings();
      unseat();
      if (closesOnCompletion) {
        local.close();
      }
    }
  }

  /** As the driver describes it. */
  @Override
  public String toString() {
    return local.toString();
  }

  /** Closing on completion is left to the driver, which knows when several results are complete. */
  boolean isReplayable() {
    return record.isComplete() && !closesOnCompletion;
  }

  /**
   * Makes the statement on the second endpoint.
   *
   * @param wholeResult whether to fetch all rows at once, whatever the fetch size
   */
  void seat(OffloadConnection seat, Execution run, boolean wholeResult) throws SQLException {
    // Executing closes the last rows, and the statement that has them will not hear of it.
    if (rows != null) {
      rows.close();
      rows = null;
    }
    S statement = make.apply(seat.connection);
    boolean oneResult =
        run.plan().facts().statements().size() == 1 && !run.plan().effects().changesRows();
    remote.set(new Remote(statement, seat.share(), oneResult));
    moved = true;
    offload.seated(this);
    record.replayOn(statement, seat.connection);
    if (wholeResult) {
      statement.setFetchSize(0);
    }
  }

  /** Whether the second endpoint goes on working while the rows of this result are read. */
  boolean streams(Vendor vendor, @Nullable Object result) throws SQLException {
    Remote current = remote.get();
    if (current == null || !(result instanceof ResultSet || Boolean.TRUE.equals(result))) {
      return false;
    }
    Statement there = current.statement();
    return vendor.streams(there, result instanceof ResultSet rows ? rows : null);
  }

  /** Before what would clear them there: a commit, or closing the statement. */
  void keepWarnings() {
    Remote current = remote.get();
    if (current != null && lastWarnings == null) {
      OffloadConnection.succeeds(() -> lastWarnings = current.statement().getWarnings());
    }
  }

  void unseat() {
    Remote current = remote.getAndSet(null);
    if (current != null) {
      offload.unseated(this);
      try {
        OffloadConnection.succeeds(current.statement()::close);
      } finally {
        current.seat().leave();
      }
    }
  }

  /** For a connection that is closing, which must not wait for a running statement. */
  void evict() {
    Remote current = remote.get();
    if (current != null && runningThere) {
      OffloadConnection.succeeds(current.statement()::cancel);
    }
    unseat();
  }

  void abort(Executor executor) throws SQLException {
    Remote current = remote.get();
    if (current != null) {
      current.seat().abort(executor);
    }
  }

  private @Nullable Object handle(Method method, @Nullable Object[] arguments) throws SQLException {
    String name = method.getName();
    Remote current = remote.get();
    if (name.startsWith("execute")) {
      return noteRows(execute(current, method, arguments));
    }
    if (ABOUT_RESULTS.contains(name) || (current != null && ABOUT_ITSELF.contains(name))) {
      return ask(current, method, arguments);
    }
    if (name.equals("close")) {
      unseat();
    }
    Object result = Reflection.invoke(local, method, arguments);
    if (name.equals("closeOnCompletion")) {
      closesOnCompletion = true;
    } else if (method.getReturnType() == void.class && !name.equals("close")) {
      record.add(method, offload.luggage().portable(arguments));
    }
    return result;
  }

  private @Nullable Object ask(
      @Nullable Remote current, Method method, @Nullable Object[] arguments) throws SQLException {
    String name = method.getName();
    if (name.equals("clearWarnings")) {
      lastWarnings = null;
    } else if (name.equals("getWarnings") && lastWarnings != null && !local.isClosed()) {
      return lastWarnings;
    }
    if (current == null && moved && !local.isClosed()) {
      return noResult(name);
    }
    Object result =
        Reflection.invoke(current == null ? local : current.statement(), method, arguments);
    return name.equals("getResultSet") ? noteRows(result) : result;
  }

  private @Nullable Object execute(
      @Nullable Remote current, Method method, @Nullable Object[] arguments) throws SQLException {
    boolean isBatch = method.getName().endsWith("Batch");
    if (current == null) {
      // Another thread has just closed it there, and it has no slot to run here.
      if (moved && !local.isClosed()) {
        throw Offload.connectionClosed();
      }
      if (isBatch) {
        record.clearBatch();
      }
      return Reflection.invoke(local, method, arguments);
    }
    batchRanThere = isBatch;
    runningThere = true;
    try {
      return Reflection.invoke(current.statement(), method, arguments);
    } finally {
      runningThere = false;
    }
  }

  private @Nullable Object noteRows(@Nullable Object result) {
    if (result instanceof ResultSet handedOut) {
      rows = handedOut;
    }
    return result;
  }

  private static @Nullable Object noResult(String methodName) throws SQLException {
    return switch (methodName) {
      case "getUpdateCount" -> Integer.valueOf(-1);
      case "getLargeUpdateCount" -> Long.valueOf(-1);
      case "getMoreResults" -> false;
      case "getGeneratedKeys" -> throw new SQLException("No keys were generated", "55000");
      default -> null;
    };
  }
}
