package dev.jdbcgovernor.internal.connect;

import dev.jdbcgovernor.internal.admission.Borrow;
import dev.jdbcgovernor.internal.admission.Limits;
import dev.jdbcgovernor.internal.admission.PoolGate;
import dev.jdbcgovernor.internal.admission.PoolUsage;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.execution.SessionPool;
import dev.jdbcgovernor.internal.jdbc.GovernedConnection;
import dev.jdbcgovernor.internal.replay.ConnectionPool;
import dev.jdbcgovernor.internal.replay.FixedConnection;
import dev.jdbcgovernor.internal.runtime.DataSourceContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One database that a wrapped DataSource reaches. Only a routing DataSource has several. */
final class PooledDatabase implements ConnectionPool, SessionPool {
  private static final long RETRY_SPACING = TimeUnit.MILLISECONDS.toNanos(1);
  private static final long MAX_RETRY_DELAY = TimeUnit.MILLISECONDS.toNanos(200);

  private final WrappedPool owner;
  private final DataSourceContext context;
  private final PoolUsage usage;
  private final boolean plainPool;
  private final AtomicLong nextRetry = new AtomicLong(System.nanoTime());

  PooledDatabase(WrappedPool owner, DataSourceContext context, PoolAccess pool) {
    this.owner = owner;
    this.context = context;
    this.usage = new Usage(pool, owner.gate());
    this.plainPool = pool.kind() == PoolKind.INTERCHANGEABLE;
  }

  DataSourceContext context() {
    return context;
  }

  void close() {
    context.close();
  }

  @Override
  public PoolUsage usage() {
    return usage;
  }

  @Override
  public boolean seesReturns() {
    return true;
  }

  @Override
  public boolean mayCommitAfterReturn() {
    return !plainPool;
  }

  @Override
  public Connection borrow(Session session) throws SQLException {
    return owner.borrowFor(session);
  }

  @Override
  public Connection tracked(Connection borrowed, Session session) {
    return GovernedConnection.of(new FixedConnection(borrowed, session, () -> {}), null);
  }

  /**
   * Threads that retry a refusal at once would keep the pool's spare connections to themselves. So
   * past a thousand refusals a second they are slowed down here, where they hold none.
   */
  @Override
  public void afterClose(Session session) {
    Borrow borrow = session.borrow();
    if (borrow != null) {
      borrow.release();
    }
    if (session.wasRefusedForPool()) {
      long now = System.nanoTime();
      long turn =
          nextRetry.updateAndGet(
              next -> now + Math.min(Math.max(next - now, 0) + RETRY_SPACING, MAX_RETRY_DELAY));
      LockSupport.parkNanos(turn - RETRY_SPACING - now);
    }
  }

  private static final class Usage extends PoolUsage {
    private final PoolAccess pool;
    private final @Nullable PoolGate gate;

    Usage(PoolAccess pool, @Nullable PoolGate gate) {
      this.gate = gate;
      this.pool = pool;
    }

    @Override
    protected int size() {
      return pool.maximumSize();
    }

    @Override
    protected boolean isProtectedUnder(Limits limits) {
      return gate == null || gate.needsRefusals();
    }

    @Override
    protected String remedy() {
      return pool.kind() == PoolKind.INTERCHANGEABLE
          ? "This statement would have waited while holding a connection that an earlier statement"
              + " or call has used. Make it the first on its connection, or enlarge the pool"
          : "Statements of this DataSource wait while holding their connection. Wrap a plain pool"
              + " instead, or enlarge the pool";
    }
  }
}
