package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.execution.Execution;
import dev.jdbcgovernor.internal.execution.OffloadRoute;
import dev.jdbcgovernor.internal.execution.StatementExecutor;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.replay.ConnectionHandle;
import dev.jdbcgovernor.internal.sql.SqlFacts;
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

/** One COPY, which holds its slot as a cursor does: until the last row is written or read. */
final class CopyExecution extends StatementExecutor {
  private static final Set<String> TRANSFERS = Set.of("writeToCopy", "readFromCopy", "endCopy");

  private final ConnectionHandle link;
  private final SqlFacts facts;
  private @Nullable Permit ticket;
  private boolean ended;

  CopyExecution(ConnectionHandle link, @Nullable String sql) throws SQLException {
    super(link.session());
    this.link = link;
    this.facts = session().factsOf(sql);
    setText(sql);
  }

  @Nullable Object start(SqlSupplier<Optional<Object>> call) throws SQLException {
    if (!(run(facts, call).orElse(null) instanceof CopyOperation copy)) {
      return null;
    }
    Plan plan = session().planner().plan(facts);
    session().statistics().writing(plan.effects().changesRows() ? plan.usage() : null);
    ticket = cursorTicket();
    Reflection.Handler handler = (method, arguments) -> forward(copy, method, arguments);
    if (copy instanceof CopyDual) {
      return Reflection.proxy(CopyDual.class, handler);
    }
    return copy instanceof CopyIn
        ? Reflection.proxy(CopyIn.class, handler)
        : Reflection.proxy(CopyOut.class, handler);
  }

  @Override
  protected void connect() throws SQLException {
    link.connect();
  }

  @Override
  protected int queryTimeoutSeconds() {
    return 0;
  }

  @Override
  protected boolean streams(@Nullable Object result) {
    return result instanceof Optional<?> copy && copy.isPresent();
  }

  @Override
  protected boolean isCursorClosed() {
    return ended;
  }

  /** They are counted when the copy ends. */
  @Override
  protected long rowsChanged(@Nullable Object result, int entry) {
    return 0;
  }

  private @Nullable Object forward(CopyOperation copy, Method method, @Nullable Object[] arguments)
      throws SQLException {
    if (ended) {
      return Reflection.invoke(copy, method, arguments);
    }
    Permit ticket = this.ticket;
    if (ticket != null) {
      ticket.work();
    }
    try {
      if (ticket != null && TRANSFERS.contains(method.getName())) {
        failIfStopped((Execution) ticket.request(), copy);
      }
      Object result = Reflection.invoke(copy, method, arguments);
      ended = !copy.isActive();
      if (ended) {
        Plan plan = session().planner().plan(facts);
        session().ran(plan, plan.effects().changesRows() ? copy.getHandledRowCount() : 0);
      }
      return result;
    } catch (SQLException e) {
      ended = true;
      if (ticket != null) {
        cursorEnded(ticket, e);
      }
      session().failed(session().planner().plan(facts), e);
      throw ticket == null ? e : ((Execution) ticket.request()).explain(e);
    } finally {
      if (ended) {
        session().statistics().writing(null);
        abandon();
      } else if (ticket != null) {
        ticket.rest();
      }
    }
  }

  /** Ends the copy in the driver as well, or the connection would wait for it forever. */
  private static void failIfStopped(Execution run, CopyOperation copy) throws SQLException {
    try {
      run.requireNotStopped();
    } catch (SQLException stopped) {
      try {
        if (copy instanceof CopyIn) {
          copy.cancelCopy();
        }
        // pgjdbc's cancelCopy would leave rows and the server's error for the next statement.
        while (copy.isActive() && copy instanceof CopyOut out) {
          out.readFromCopy();
        }
      } catch (SQLException cancelled) {
        stopped.addSuppressed(cancelled);
      }
      throw stopped;
    }
  }

  @Override
  protected boolean keepsConnection() {
    return true;
  }

  @Override
  protected boolean isClosedInDriver() throws SQLException {
    return link.target().isClosed();
  }

  @Override
  protected void cancelInDriver(boolean again) throws SQLException {
    link.connect().unwrap(PGConnection.class).cancelQuery();
  }

  @Override
  protected @Nullable OffloadRoute detour() {
    return null;
  }
}
