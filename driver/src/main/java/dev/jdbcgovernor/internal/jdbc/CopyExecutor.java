package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.execution.Execution;
import dev.jdbcgovernor.internal.execution.ExecutionTarget;
import dev.jdbcgovernor.internal.execution.OffloadRoute;
import dev.jdbcgovernor.internal.execution.OpenCursor;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOperation;
import org.postgresql.copy.CopyOut;

/** Runs one COPY, which holds its slot as a cursor does: until the last row is written or read. */
final class CopyExecutor implements ExecutionTarget {
  private static final Set<String> TRANSFERS = Set.of("writeToCopy", "readFromCopy", "endCopy");

  private final GovernedConnection connection;
  private final Session session;
  private final Execution execution;
  private @Nullable OpenCursor cursor;
  private boolean ended;

  CopyExecutor(GovernedConnection connection, @Nullable String sql) {
    this.connection = connection;
    this.session = connection.session();
    this.execution = new Execution(session, this, sql, session.factsOf(sql), null);
  }

  /** The call starts the COPY in the driver. */
  @Nullable Object start(SqlSupplier<Optional<Object>> call) throws SQLException {
    if (!(execution.run(call).orElse(null) instanceof CopyOperation copy)) {
      return null;
    }
    Plan plan = execution.plan();
    session.statistics().writing(plan.effects().changesRows() ? plan.usage() : null);
    cursor = execution.cursor();
    Reflection.Handler handler = (method, arguments) -> forward(copy, method, arguments);
    if (copy instanceof CopyDual) {
      return Reflection.forwardingProxy(CopyDual.class, handler);
    }
    return copy instanceof CopyIn
        ? Reflection.forwardingProxy(CopyIn.class, handler)
        : Reflection.forwardingProxy(CopyOut.class, handler);
  }

  private @Nullable Object forward(CopyOperation copy, Method method, @Nullable Object[] arguments)
      throws SQLException {
    OpenCursor open = cursor;
    if (ended || open == null) {
      return Reflection.invoke(copy, method, arguments);
    }
    Plan plan = execution.plan();
    try {
      Optional<Object> result =
          open.work(
              () -> {
                if (TRANSFERS.contains(method.getName())) {
                  failIfCancelled(open, copy);
                }
                return Optional.ofNullable(Reflection.invoke(copy, method, arguments));
              });
      ended = !copy.isActive();
      if (ended) {
        session.ran(plan, plan.effects().changesRows() ? copy.getHandledRowCount() : 0);
      }
      return result.orElse(null);
    } catch (SQLException e) {
      ended = true;
      session.failed(plan, e);
      throw e;
    } finally {
      if (ended) {
        session.statistics().writing(null);
        execution.abandon();
      }
    }
  }

  /** Ends the copy in the driver as well, or the connection would wait for it forever. */
  private static void failIfCancelled(OpenCursor cursor, CopyOperation copy) throws SQLException {
    try {
      cursor.requireNotCancelled();
    } catch (SQLException cancelled) {
      try {
        if (copy instanceof CopyIn) {
          copy.cancelCopy();
        }
        // pgjdbc's cancelCopy would leave rows and the server's error for the next statement.
        while (copy.isActive() && copy instanceof CopyOut out) {
          out.readFromCopy();
        }
      } catch (SQLException ofServer) {
        cancelled.addSuppressed(ofServer);
      }
      throw cancelled;
    }
  }

  @Override
  public Kind kind() {
    return Kind.COPY;
  }

  @Override
  public OffloadRoute offloadRoute() {
    return connection.closedRoute();
  }

  @Override
  public int queryTimeoutSeconds() {
    return 0;
  }

  @Override
  public boolean isClosed() throws SQLException {
    return connection.isClosed();
  }

  @Override
  public boolean streams(@Nullable Object result) {
    return result instanceof Optional<?> copy && copy.isPresent();
  }

  @Override
  public boolean isCursorClosed() {
    return ended;
  }

  /** The rows are counted when the copy ends. */
  @Override
  public long rowsChanged(@Nullable Object result, int entry) {
    return 0;
  }

  @Override
  public void abortInDriver() throws SQLException {
    connection.pinned().abort(Runnable::run);
  }

  @Override
  public void cancelInDriver(boolean firmly) throws SQLException {
    connection.pinned().unwrap(PGConnection.class).cancelQuery();
  }
}
