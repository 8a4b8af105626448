package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.deferred.StatementRecord;
import dev.jdbcgovernor.internal.jdbc.Deferred;
import dev.jdbcgovernor.internal.session.Detour;
import dev.jdbcgovernor.internal.session.Run;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.util.SqlRunnable;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.lang.System.Logger.Level;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A statement that may run on either endpoint. Every call goes to the local one and is recorded; an
 * execution that moves replays the record there, and results then come from there.
 */
public final class MovableStatement<S extends Statement> implements Deferred<S>, Detour {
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

  private record Remote(Statement statement, Seat seat, boolean hasOneResult) {}

  private final Offload offload;
  private final SqlFunction<Connection, S> make;
  private final @Nullable Deferred<S> deferred;
  private final S local;
  private final S standIn;
  private final StatementRecord record = new StatementRecord();
  private final AtomicReference<@Nullable Remote> remote = new AtomicReference<>();
  private boolean replayable = true;

  /** The last execution moved, and its rows have been closed. */
  private boolean spent;

  /**
   * @param local the real statement, or the stand-in of {@code deferred}
   */
  public MovableStatement(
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
  public <T extends @Nullable Object> Result<T> offer(Run run, SqlSupplier<T> call)
      throws SQLException {
    unseat();
    spent = false;
    return offload.offer(this, run, call);
  }

  @Override
  public void rowsClosed() {
    Remote current = remote.get();
    if (current != null && current.hasOneResult()) {
      spent = true;
      unseat();
    }
  }

  @Nullable Seat seat() {
    Remote current = remote.get();
    return current == null ? null : current.seat();
  }

  boolean isReplayable() {
    return replayable;
  }

  /**
   * Makes the statement on the second endpoint.
   *
   * @param wholeResult whether its transaction ends before its rows are read
   */
  void seat(Seat seat, Run run, boolean wholeResult) throws SQLException {
    S statement = make.apply(seat.connection);
    boolean oneResult =
        run.plan().facts().statements().size() == 1 && !run.plan().effects().changesRows();
    remote.set(new Remote(statement, seat.share(), oneResult));
    offload.seated(this, true);
    record.replayOn(statement, seat.connection);
    if (wholeResult) {
      statement.setFetchSize(0);
    }
  }

  void unseat() {
    Remote current = remote.getAndSet(null);
    if (current != null) {
      offload.seated(this, false);
      try {
        current.statement().close();
      } catch (SQLException e) {
        Log.write(Level.DEBUG, "Could not close a serverless statement: " + Log.codeOf(e));
      } finally {
        current.seat().leave();
      }
    }
  }

  private @Nullable Object handle(Method method, @Nullable Object[] arguments) throws SQLException {
    String name = method.getName();
    Remote current = remote.get();
    if (name.startsWith("execute")) {
      return execute(current == null ? local : current.statement(), method, arguments);
    }
    if (ABOUT_RESULTS.contains(name)) {
      if (current == null && spent && !local.isClosed()) {
        return noResult(method.getReturnType());
      }
      return Reflection.invoke(current == null ? local : current.statement(), method, arguments);
    }
    if (name.equals("close")) {
      unseat();
    }
    Object result = Reflection.invoke(local, method, arguments);
    if (method.getReturnType() == void.class && !name.equals("close")) {
      replayable &= !name.equals("closeOnCompletion") && record.add(method, arguments);
    }
    return result;
  }

  private @Nullable Object execute(Statement target, Method method, @Nullable Object[] arguments)
      throws SQLException {
    try {
      return Reflection.invoke(target, method, arguments);
    } finally {
      if (method.getName().endsWith("Batch")) {
        record.clearBatch();
        if (target != local) {
          local.clearBatch();
        }
      }
    }
  }

  private static @Nullable Object noResult(Class<?> type) {
    return Map.<Class<?>, Object>of(int.class, -1, long.class, -1L, boolean.class, false).get(type);
  }
}
