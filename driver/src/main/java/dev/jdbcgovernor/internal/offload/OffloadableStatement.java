package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.execution.Execution;
import dev.jdbcgovernor.internal.execution.OffloadRoute;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.replay.RecordedStatement;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A statement that may run on either endpoint. Every call goes to the local statement, and is
 * recorded. An offloaded execution repeats those calls on the second endpoint, and its results then
 * come from there.
 */
public final class OffloadableStatement<S extends Statement>
    implements OffloadRoute, Reflection.Handler {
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

  private static final Method IS_CLOSED = Reflection.method(Statement.class, "isClosed");
  private static final Method CLOSE = Reflection.method(Statement.class, "close");
  private static final Method CLEAR_BATCH = Reflection.method(Statement.class, "clearBatch");

  private record Remote(Statement statement, OffloadConnection connection, boolean hasOneResult) {}

  private final Offload offload;
  private final RecordedStatement<S> local;
  private final AtomicReference<@Nullable Remote> remote = new AtomicReference<>();
  private volatile boolean runningRemotely;
  private boolean closesOnCompletion;
  private boolean batchRanRemotely;

  /** The last rows that were handed out, by either statement. */
  private @Nullable ResultSet rows;

  /** The last execution was offloaded, so it has no results once its remote statement is closed. */
  private boolean offloaded;

  private @Nullable SQLWarning lastWarnings;

  public OffloadableStatement(Offload offload, RecordedStatement<S> local) {
    this.offload = offload;
    this.local = local;
  }

  @Override
  public <T extends @Nullable Object> @Nullable Offloaded<T> offer(
      Execution execution, SqlSupplier<T> call) throws SQLException {
    closeRemote();
    offloaded = false;
    lastWarnings = null;
    batchRanRemotely = false;
    try {
      Offloaded<T> result = offload.offer(this, execution, call);
      offloaded = result != null;
      return result;
    } finally {
      // A statement that goes on to run locally still needs its batch.
      if (offloaded && batchRanRemotely && !isClosed()) {
        local.handle(CLEAR_BATCH, new Object[0]);
      }
    }
  }

  @Override
  public @Nullable Object handle(Method method, @Nullable Object[] arguments) throws SQLException {
    String name = method.getName();
    Remote current = remote.get();
    if (name.startsWith("execute")) {
      return noteRows(execute(current, method, arguments));
    }
    if (ABOUT_RESULTS.contains(name) || (current != null && name.equals("getMetaData"))) {
      return askAboutResults(current, method, arguments);
    }
    if (name.equals("close")) {
      closeRemote();
    }
    Object result = local.handle(method, arguments);
    closesOnCompletion |= name.equals("closeOnCompletion");
    return result;
  }

  /**
   * The application has closed rows of this statement, which may be those of an earlier execution.
   */
  public void rowsClosed() throws SQLException {
    Remote current = remote.get();
    if (current != null && current.hasOneResult() && rows != null && rows.isClosed()) {
      keepWarnings();
      closeRemote();
      if (closesOnCompletion) {
        local.handle(CLOSE, new Object[0]);
      }
    }
  }

  /** The second endpoint's statement, while it has one. */
  public @Nullable Statement remoteStatement() {
    Remote current = remote.get();
    return current == null ? null : current.statement();
  }

  boolean isClosed() throws SQLException {
    return Boolean.TRUE.equals(local.handle(IS_CLOSED, new Object[0]));
  }

  /** Closing on completion is left to the driver, which knows when several results are complete. */
  boolean isRepeatable() {
    return local.isRepeatable() && !closesOnCompletion;
  }

  /**
   * Makes the statement on the second endpoint.
   *
   * @param wholeResult whether to fetch all rows at once, whatever the fetch size
   */
  void openOn(OffloadConnection connection, Execution execution, boolean wholeResult)
      throws SQLException {
    // An execution closes the last rows, but the statement that has them will not hear of this one.
    if (rows != null) {
      rows.close();
      rows = null;
    }
    S statement = local.repeatOn(connection.connection);
    Plan plan = execution.plan();
    boolean oneResult = plan.facts().statements().size() == 1 && !plan.effects().changesRows();
    remote.set(new Remote(statement, connection.retain(), oneResult));
    offloaded = true;
    offload.opened(this);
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
    return vendor.streams(
        current.statement(), result instanceof ResultSet returned ? returned : null);
  }

  /** Call it before what would clear the warnings: a commit, or closing the remote statement. */
  void keepWarnings() {
    Remote current = remote.get();
    if (current != null && lastWarnings == null) {
      OffloadConnection.succeeds(() -> lastWarnings = current.statement().getWarnings());
    }
  }

  void closeRemote() {
    Remote current = remote.getAndSet(null);
    if (current != null) {
      offload.closed(this);
      try {
        OffloadConnection.succeeds(current.statement()::close);
      } finally {
        current.connection().release();
      }
    }
  }

  /** For a connection that is closing, which must not wait for a running statement. */
  void cancelAndCloseRemote() {
    Remote current = remote.get();
    if (current != null && runningRemotely) {
      OffloadConnection.succeeds(current.statement()::cancel);
    }
    closeRemote();
  }

  /** Aborts the endpoint's connection, and says whether the statement had one. */
  public boolean abort(SqlConsumer<Connection> how) throws SQLException {
    Remote current = remote.get();
    if (current != null) {
      current.connection().abort(how);
    }
    return current != null;
  }

  private @Nullable Object askAboutResults(
      @Nullable Remote current, Method method, @Nullable Object[] arguments) throws SQLException {
    String name = method.getName();
    if (name.equals("clearWarnings")) {
      lastWarnings = null;
    } else if (name.equals("getWarnings") && lastWarnings != null && !isClosed()) {
      return lastWarnings;
    }
    if (current == null && offloaded && !isClosed()) {
      return noResult(name);
    }
    Object result =
        current == null
            ? local.handle(method, arguments)
            : Reflection.invoke(current.statement(), method, arguments);
    return name.equals("getResultSet") ? noteRows(result) : result;
  }

  private @Nullable Object execute(
      @Nullable Remote current, Method method, @Nullable Object[] arguments) throws SQLException {
    if (current == null) {
      // Another thread has just closed the remote statement, and there is no slot to run it
      // locally.
      if (offloaded && !isClosed()) {
        throw Offload.connectionClosed();
      }
      return local.handle(method, arguments);
    }
    batchRanRemotely = method.getName().endsWith("Batch");
    runningRemotely = true;
    try {
      return Reflection.invoke(current.statement(), method, arguments);
    } finally {
      runningRemotely = false;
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
