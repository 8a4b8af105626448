package dev.jdbcgovernor.internal.connect;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.Borrow;
import dev.jdbcgovernor.internal.admission.GateLimits;
import dev.jdbcgovernor.internal.admission.PoolGate;
import dev.jdbcgovernor.internal.admission.Refusal;
import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.execution.ActiveExecutions;
import dev.jdbcgovernor.internal.execution.Refusals;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.plan.Callers;
import dev.jdbcgovernor.internal.plan.ThreadTags;
import dev.jdbcgovernor.internal.plan.TimingSampler;
import dev.jdbcgovernor.internal.tracing.Spans;
import dev.jdbcgovernor.internal.tracing.Spans.Attribute;
import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A pool behind its {@link PoolGate}. It tells the gate about the pool, and speaks as the pool
 * does.
 */
final class GatedPool implements PoolGate.Pool {
  /** After a shorter wait at the gate, the pool gets its whole timeout. */
  private static final long NOTABLE_WAIT_MS = 50;

  private final PoolAccess pool;
  private final Warehouse warehouse;
  private final PoolGate gate;
  private volatile boolean closed;

  GatedPool(PoolAccess pool, Warehouse warehouse) {
    this.pool = pool;
    this.warehouse = warehouse;
    this.gate = new PoolGate(this, System::nanoTime, TimingSampler::now);
  }

  PoolGate gate() {
    return gate;
  }

  /** Waits until the calling thread may borrow. */
  Borrow enter() throws SQLException {
    try {
      Borrow admitted = gate.enter(Callers.tagged());
      if (admitted.parkedNanos() > 0) {
        Spans.waited(Spans.Wait.POOL, admitted.parkedNanos(), subject(admitted.caller()));
      }
      return admitted;
    } catch (Refusal refusal) {
      Spans.Subject subject = subject(Callers.tagged());
      Spans.waited(Spans.Wait.POOL, refusal.parkedNanos(), subject);
      throw Spans.refused(explain(refusal), subject);
    }
  }

  /** As {@link #enter}, for a statement that has given its connection back. That has the spans. */
  Borrow enterAgain(Borrow former) throws SQLException {
    try {
      return gate.enterAgain(former);
    } catch (Refusal refusal) {
      throw explain(refusal);
    }
  }

  /**
   * Gets the connection, within what the wait at the gate has left of the pool's timeout.
   *
   * @param first false for a statement that borrows again, and has the spans itself
   */
  Connection borrow(Borrow admitted, boolean first) throws SQLException {
    long waitedMs = TimeUnit.NANOSECONDS.toMillis(admitted.waitedNanos());
    try {
      return waitedMs < NOTABLE_WAIT_MS || !takesTimeout()
          ? pool.borrow()
          : pool.borrowAfterWait(waitedMs);
    } catch (SQLException | RuntimeException | Error e) {
      admitted.fail();
      // The gate passes a waiter on to a stuck pool, whose timeout then stands for the gate's own.
      if (admitted.parkedNanos() > 0
          && takesTimeout()
          && e instanceof SQLTransientConnectionException timeout) {
        Refusals.mayBeRetried(timeout);
        if (first) {
          Spans.refused(timeout, subject(admitted.caller()));
        }
      }
      throw e;
    }
  }

  /** Lets every waiter go on to the pool, which then gives its own answer. */
  void close() {
    closed = true;
    gate.refresh();
  }

  @Override
  public String name() {
    return pool.name();
  }

  @Override
  public String warehouse() {
    return warehouse.name();
  }

  @Override
  public GateLimits limits() {
    return GateLimits.of(
        pool.maximumSize(),
        closed || pool.isClosed() ? OptionalInt.of(0) : warehouse.ruleset().rules().poolReserve(),
        pool.timeout().millis(),
        warehouse.observesOnly());
  }

  @Override
  public boolean takesTimeout() {
    return pool.takesTimeout();
  }

  @Override
  public boolean isRoute(String caller) {
    return "route".equals(ThreadTags.keyOfCaller(caller));
  }

  @Override
  public String findCaller() {
    return Callers.onStackOf(Thread.currentThread());
  }

  @Override
  public List<Borrow> endReclaimed(List<Borrow> holders) {
    // Some drivers say whether a connection is closed only when its statement has ended.
    Set<Session> atWork = ActiveExecutions.sessions();
    List<Borrow> reclaimed =
        holders.stream()
            .filter(
                holder ->
                    holder.client() instanceof Session session
                        && !atWork.contains(session)
                        && session.hasLostConnection())
            .toList();
    reclaimed.forEach(
        holder -> ((Session) requireNonNull(holder.client())).borrowState().releaseSlot());
    return reclaimed;
  }

  @Override
  public void log(String line) {
    Log.write(Level.INFO, "The gate of pool " + name() + " " + line);
  }

  private Spans.Subject subject(@Nullable String caller) {
    return span -> {
      span.accept(Attribute.POOL, name());
      span.accept(Attribute.CALLER, Callers.orOnStackOf(caller, Thread.currentThread()));
    };
  }

  private SQLException explain(Refusal refusal) {
    String counts = " (pool gate: " + refusal.getMessage() + ")";
    return switch (refusal.reason()) {
      case INTERRUPTED ->
          new SQLException(
              name() + " - Interrupted during connection acquisition" + counts,
              new InterruptedException());
      case CANCELLED ->
          new SQLException(
              name() + " - The wait for a connection was cancelled by an operator" + counts,
              "57014");
      case SERVER_THREADS ->
          Refusals.overloaded(
              name()
                  + " - Refused, because the web server is about to run out of request threads"
                  + counts);
      default ->
          Refusals.mayBeRetried(
              pool.timeout()
                  .exception(
                      "%s - Connection is not available, request timed out after %sms%s"
                          .formatted(name(), gate.limits().timeoutMs(), counts)));
    };
  }
}
