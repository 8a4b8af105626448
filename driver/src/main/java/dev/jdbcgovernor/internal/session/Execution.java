package dev.jdbcgovernor.internal.session;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.analyze.Usage;
import dev.jdbcgovernor.internal.parser.SqlFacts;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.plan.Planner;
import dev.jdbcgovernor.internal.queue.Limits;
import dev.jdbcgovernor.internal.queue.QueryQueue;
import dev.jdbcgovernor.internal.queue.Refusal;
import dev.jdbcgovernor.internal.queue.Request;
import dev.jdbcgovernor.internal.queue.Ticket;
import dev.jdbcgovernor.internal.queue.Wait;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Takes the SQL of one JDBC statement through its queue: admit, borrow, run, free the slot, record.
 *
 * <p>A ticket belongs to the frame of {@link #run}, which releases it whatever happens, unless it
 * is put to rest for an open cursor or an early admission. A resting ticket is released by whoever
 * takes it out of {@code resting} first.
 */
public abstract class Execution {
  private static final AtomicReferenceFieldUpdater<Execution, @Nullable Resting> RESTING =
      AtomicReferenceFieldUpdater.newUpdater(Execution.class, Resting.class, "resting");

  /**
   * @param cursor false for a slot that was taken before the execution
   */
  private record Resting(Ticket ticket, Backend backend, boolean cursor) {}

  /** An execution whose results need more attention than usual. */
  public record FollowUp(Plan plan, List<AnalyzeRun> analyzed) {}

  /** What the ticket of a batch with several shapes is for. The first plan decides the queue. */
  record Batch(List<Plan> plans) implements Request {
    @Override
    public @Nullable String classifier() {
      return plans.get(0).classifier();
    }
  }

  protected final Session session;
  private @Nullable FollowUp followUp;
  private @Nullable Batch batched;

  /** Results of a string of statements that are yet to be reached, up to its last query. */
  private int resultsLeft;

  private volatile @Nullable Ticket waiting;
  private volatile @Nullable Resting resting;
  private volatile boolean abandoned;

  /** Set while it waits for the pool or for an ANALYZE, when no driver can cancel it. */
  private volatile boolean beforeDriver;

  private volatile boolean cancelled;

  protected Execution(Session session) {
    this.session = session;
  }

  /** Borrows the real connection and makes the real statement, where that was put off. */
  protected abstract void connect() throws SQLException;

  /** Zero for none. */
  protected abstract int queryTimeoutSeconds();

  /** Whether the database goes on working while the application reads this result. */
  protected abstract boolean streams(@Nullable Object result);

  protected abstract boolean isCursorClosed();

  protected abstract boolean isClosedInDriver() throws SQLException;

  /** The rows changed by the statement; by that entry, if the result is a batch's. */
  protected abstract long rowsChanged(@Nullable Object result, int entry);

  public final <T extends @Nullable Object> T run(SqlFacts sql, SqlSupplier<T> call)
      throws SQLException {
    return run(sql, null, call);
  }

  /** A batch takes one slot: that of the first classifier that any entry matches. */
  public final <T extends @Nullable Object> T runBatch(List<SqlFacts> batch, SqlSupplier<T> call)
      throws SQLException {
    Planner planner = session.planner();
    List<Plan> plans = new ArrayList<>();
    for (SqlFacts entry : new LinkedHashSet<>(batch)) {
      Plan plan = planner.plan(entry);
      plans.add(!plans.isEmpty() && plan.outranks(plans.get(0)) ? 0 : plans.size(), plan);
    }
    batched = plans.size() > 1 ? new Batch(plans) : null;
    try {
      return run(plans.isEmpty() ? planner.factsOf(null) : plans.get(0).facts(), batch, call);
    } finally {
      batched = null;
    }
  }

  /** Takes the slot now, for a call that needs the real statement before it is executed. */
  public final void admitEarly(SqlFacts sql) throws SQLException {
    if (session.holdsConnection()) {
      connect();
      return;
    }
    Ticket ticket = admit(session.planner().plan(sql));
    if (ticket != null) {
      putToRest(ticket, false);
    }
  }

  /** The slot that the statement's cursor holds, if any. */
  public final @Nullable Ticket cursorTicket() {
    Resting held = resting;
    return held != null && held.cursor() ? held.ticket() : null;
  }

  public final @Nullable FollowUp takeFollowUp() {
    FollowUp last = followUp;
    followUp = null;
    return last;
  }

  /** Frees the slot of a cursor that has ended. */
  public final void cursorEnded(Ticket ticket) {
    if (resultsLeft <= 0) {
      release(ticket);
    }
  }

  private void release(Ticket ticket) {
    Resting held = resting;
    if (held != null && held.ticket() == ticket && wake(held)) {
      ticket.release();
    }
  }

  /** Moves on to a statement's next result, which inherits the slot if it streams as well. */
  public final boolean nextResult(SqlSupplier<Boolean> call) throws SQLException {
    Resting held = resting;
    if (held == null || !held.cursor() || !wake(held)) {
      return call.get();
    }
    held.ticket().work();
    boolean streams = false;
    try {
      Boolean more = call.get();
      resultsLeft--;
      streams = streams(resultsLeft > 0 || more);
      return more;
    } finally {
      finish(held.ticket(), streams);
    }
  }

  /** Returns whether the statement had not reached the driver, which then need not be told. */
  public final boolean cancel() {
    boolean early = beforeDriver;
    if (early) {
      cancelled = true;
    }
    Ticket ticket = waiting;
    return (ticket != null && ticket.cancel()) || early;
  }

  /** The statement is about to be closed. */
  public final void stopWaiting() {
    abandoned = true;
    cancel();
  }

  /** The statement or its connection is closed. */
  public final void abandon() {
    stopWaiting();
    releaseResting();
  }

  final void transactionEnded() {
    Resting held = resting;
    if (held != null
        && held.cursor()
        && (session.endpoint().vendor().streamsEndWithTransaction() || isCursorClosed())) {
      release(held.ticket());
    }
  }

  private <T extends @Nullable Object> T run(
      SqlFacts sql, @Nullable List<SqlFacts> batch, SqlSupplier<T> call) throws SQLException {
    if (abandoned || session.isClosed()) {
      // The driver words the error, unless it has ignored an abort and would run the statement.
      if (!isClosedInDriver()) {
        throw new SQLNonTransientConnectionException("The connection was aborted", "08003");
      }
      return call.get();
    }
    Plan plan = session.planner().plan(sql);
    Ticket ticket = admit(plan);
    Usage writing = null;
    List<AnalyzeRun> analyzed = List.of();
    boolean streams = false;
    T result;
    try {
      plan = plan.isFor(session.planner()) ? plan : session.planner().plan(sql);
      Usage usage = plan.usage();
      if (usage != null) {
        usage.executing();
        analyzed = usage.mayWait() ? analyzeFirst(usage, plan.analyzeWaitMs()) : analyzed;
        writing = plan.effects().changesRows() ? usage : null;
      }
      result = execute(plan, batch, writing, call);
      resultsLeft = batch == null ? plan.effects().lastQuery() : 0;
      streams = ticket != null && streams(resultsLeft > 0 ? true : result);
    } finally {
      if (ticket != null) {
        finish(ticket, streams);
      }
    }
    if (batch != null) {
      record(batch, result);
      return result;
    }
    session.ran(plan, writing == null ? 0 : rowsChanged(result, -1));
    boolean countsFollow =
        writing != null
            && (result instanceof ResultSet
                || Boolean.TRUE.equals(result)
                || sql.statements().size() > 1);
    if (countsFollow || (!analyzed.isEmpty() && requireNonNull(plan.usage()).explains())) {
      followUp = new FollowUp(plan, requireNonNull(plan.usage()).explains() ? analyzed : List.of());
    }
    return result;
  }

  private <T extends @Nullable Object> T execute(
      Plan plan, @Nullable List<SqlFacts> batch, @Nullable Usage writing, SqlSupplier<T> call)
      throws SQLException {
    if (writing != null) {
      session.writing(writing);
    }
    try {
      return call.get();
    } catch (SQLException e) {
      for (SqlFacts entry : batch == null ? List.of(plan.facts()) : new LinkedHashSet<>(batch)) {
        session.failed(session.planner().plan(entry), e);
      }
      throw e;
    } finally {
      if (writing != null) {
        session.writing(null);
      }
    }
  }

  private List<AnalyzeRun> analyzeFirst(Usage usage, long waitMs) throws SQLException {
    List<AnalyzeRun> analyzed;
    cancelled = false;
    beforeDriver = true;
    try {
      analyzed = session.analyzeFor(usage, waitMs);
    } finally {
      beforeDriver = false;
    }
    if (cancelled) {
      throw Refusals.cancelledEarly();
    }
    return analyzed;
  }

  /** Plain entries of one shape are summed, so that a batch counts as one change. */
  private void record(List<SqlFacts> batch, @Nullable Object counts) {
    Map<Plan, Long> sums = new LinkedHashMap<>();
    for (int i = 0; i < batch.size(); i++) {
      Plan plan = session.planner().plan(batch.get(i));
      Usage usage = plan.usage();
      if (usage != null) {
        usage.executing();
      }
      sums.merge(plan, rowsChanged(counts, i), Long::sum);
      boolean plain =
          plan.facts().statements().stream()
              .allMatch(part -> part.control() == null && !part.changesCatalog());
      if (!plain || i == batch.size() - 1) {
        sums.forEach(session::ran);
        sums.clear();
      }
    }
  }

  /** Returns with the real statement in place, and with its slot if it needs one. */
  private @Nullable Ticket admit(Plan plan) throws SQLException {
    Ticket ticket = reclaim(plan);
    try {
      if (session.holdsConnection()) {
        ticket = ticket != null ? ticket : enter(plan);
        connect();
        return ticket;
      }
      cancelled = false;
      beforeDriver = true;
      try {
        ticket = enter(plan);
        connect();
      } finally {
        beforeDriver = false;
      }
      if (cancelled) {
        throw Refusals.cancelledEarly();
      }
      // A pooled connection may bring a search path that an earlier borrower left on it.
      Plan actual = session.planner().plan(plan.facts());
      if (ticket != null && ticket.queue() == actual.gate()) {
        Ticket again = ticket.queue().connected(ticket);
        return again == null ? ticket : await(again);
      }
      if (ticket != null) {
        ticket.release();
      }
      return enter(actual);
    } catch (SQLException | RuntimeException | Error e) {
      if (ticket != null) {
        ticket.release();
      }
      throw e;
    }
  }

  /** Takes back a slot that was taken early. That of an earlier execution's cursor is freed. */
  private @Nullable Ticket reclaim(Plan plan) {
    Resting held = resting;
    if (held == null || !wake(held)) {
      return null;
    }
    if (!held.cursor() && held.ticket().queue() == plan.gate()) {
      held.ticket().work();
      return held.ticket();
    }
    held.ticket().release();
    return null;
  }

  private @Nullable Ticket enter(Plan plan) throws SQLException {
    QueryQueue queue = plan.gate();
    if (queue == null) {
      return null;
    }
    Ticket ticket = new Ticket(queue, session, batched != null ? batched : plan);
    if (queue.tryEnter(ticket)) {
      return ticket;
    }
    // A pool kills a connection whose test query is refused.
    return session.isPoolsOwnStatement() ? null : await(ticket);
  }

  private Ticket await(Ticket ticket) throws SQLException {
    int seconds = queryTimeoutSeconds();
    waiting = ticket;
    session.track(this);
    try {
      QueryQueue.Entry entry = ticket.queue().enter(ticket);
      if (entry == QueryQueue.Entry.OBSERVED) {
        Refusals.logObserved(ticket);
      } else if (entry == QueryQueue.Entry.WAITING) {
        if (abandoned || session.isClosed() || (beforeDriver && cancelled)) {
          ticket.cancel();
        }
        Wait.forSlot(ticket, seconds > 0 ? seconds * 1000L : Limits.NONE);
      }
      return ticket;
    } catch (Refusal refusal) {
      session.refusedForPool |= refusal.reason() == Refusal.Reason.POOL_TIED_UP;
      throw Refusals.toSqlException(refusal);
    } finally {
      waiting = null;
      session.untrack(this);
    }
  }

  private void finish(Ticket ticket, boolean streams) {
    if (streams) {
      putToRest(ticket, true);
    } else {
      ticket.release();
    }
  }

  private void putToRest(Ticket ticket, boolean cursor) {
    Backend backend = session.backend();
    if (backend == null
        || !RESTING.compareAndSet(this, null, new Resting(ticket, backend, cursor))) {
      ticket.release();
      return;
    }
    backend.restingSlots.incrementAndGet();
    ticket.rest();
    session.track(this);
    if (abandoned || session.isClosed()) {
      releaseResting();
    }
  }

  private void releaseResting() {
    Resting held = resting;
    if (held != null) {
      release(held.ticket());
    }
  }

  /** Makes the caller the owner of a resting ticket, unless another thread was quicker. */
  private boolean wake(Resting held) {
    if (!RESTING.compareAndSet(this, held, null)) {
      return false;
    }
    held.backend().restingSlots.decrementAndGet();
    session.untrack(this);
    return true;
  }
}
