package dev.jdbcgovernor.internal.session;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.analyze.Usage;
import dev.jdbcgovernor.internal.parser.SqlFacts;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.plan.Planner;
import dev.jdbcgovernor.internal.queue.Ticket;
import dev.jdbcgovernor.internal.side.CoarseClock;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Takes the SQL of one JDBC statement through its queue: admit, borrow, analyze, run, free the
 * slot, record.
 *
 * <p>A {@link Run} belongs to the frame that made it, which ends it whatever happens, unless it is
 * put to rest for an open cursor or an early admission. A resting run is ended by whoever takes it
 * out of {@code resting} first.
 */
public abstract class Execution {
  private static final AtomicReferenceFieldUpdater<Execution, @Nullable Resting> RESTING =
      AtomicReferenceFieldUpdater.newUpdater(Execution.class, Resting.class, "resting");
  private static final VarHandle CURRENT =
      Reflection.field(MethodHandles.lookup(), "current", Run.class);
  private static final VarHandle ABANDONED =
      Reflection.field(MethodHandles.lookup(), "abandoned", boolean.class);

  /**
   * @param cursor false for a slot that was taken before the execution
   */
  private record Resting(Run run, Ticket ticket, Backend backend, boolean cursor) {}

  /** An execution whose results need more attention than usual. */
  public record FollowUp(Plan plan, List<AnalyzeRun> analyzed, boolean countsFollow) {}

  Session session;
  private @Nullable FollowUp followUp;

  /** The SQL as written, for its comments; of a batch, the last entry that has tags. */
  private @Nullable String text;

  boolean batching;

  private volatile @Nullable Run current;
  private volatile @Nullable Resting resting;
  private volatile boolean abandoned;

  protected Execution(Session session) {
    this.session = session;
  }

  /** Borrows the real connection and makes the real statement, where that was put off. */
  protected abstract void connect() throws SQLException;

  /** Whether the real statement is made, and runs nowhere but on its own connection. */
  protected boolean isReady() {
    return false;
  }

  /** Zero for none. */
  protected abstract int queryTimeoutSeconds();

  /** Whether the database goes on working while the application reads this result. */
  protected abstract boolean streams(@Nullable Object result);

  protected abstract boolean isCursorClosed();

  /** Whether it is the kind of statement with which pools test and set up connections. */
  protected boolean isPlainStatement() {
    return false;
  }

  protected abstract boolean isClosedInDriver() throws SQLException;

  protected abstract void cancelInDriver(boolean again) throws SQLException;

  /** Whether the connection can do nothing else until its result ends, as with a COPY. */
  protected boolean keepsConnection() {
    return false;
  }

  /** The rows changed by the statement; by that entry, if the result is a batch's. */
  protected abstract long rowsChanged(@Nullable Object result, int entry);

  /** Null where the statement cannot run on a second endpoint. */
  protected abstract @Nullable Detour detour();

  public final Session session() {
    return session;
  }

  public final void setText(@Nullable String sql) {
    text = sql;
  }

  /** Says whether what runs from now on is a batch. */
  public final void setBatching(boolean on) {
    batching = on;
  }

  /** As they are on the calling thread now. */
  final Map<String, String> tags(Planner planner) {
    return planner.tagsOf(text);
  }

  public final <T extends @Nullable Object> T run(SqlFacts sql, SqlSupplier<T> call)
      throws SQLException {
    return run(begin(sql, null), null, call);
  }

  /** A batch takes one slot: that of the first classifier that any entry matches. */
  public final <T extends @Nullable Object> T runBatch(List<SqlFacts> batch, SqlSupplier<T> call)
      throws SQLException {
    return run(begin(batch.isEmpty() ? session.factsOf(null) : batch.get(0), batch), batch, call);
  }

  /** Takes the slot now, for a call that needs the real statement before it is executed. */
  public final void admitEarly(SqlFacts sql) throws SQLException {
    if (session.holdsConnection()) {
      connect();
      return;
    }
    Run run = begin(sql, null);
    current = run;
    try {
      while (!run.admit()) {
        run.requireUnblocked();
      }
    } catch (SQLException | RuntimeException | Error e) {
      run.end(e);
      throw e;
    }
    putToRest(run, false);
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
  public final void cursorEnded(Ticket ticket, @Nullable SQLException failure) {
    Resting held = resting;
    if (held != null
        && held.ticket() == ticket
        && (held.run().known().resultsLeft <= 0 || failure != null)) {
      end(held, failure);
    }
  }

  /** Moves on to a statement's next result, which inherits the slot if it streams as well. */
  public final boolean nextResult(SqlSupplier<Boolean> call) throws SQLException {
    Resting held = resting;
    if (held == null || !held.cursor() || !wake(held)) {
      return call.get();
    }
    held.ticket().work();
    try {
      boolean more = call.get();
      finish(held.run(), streams(--held.run().details().resultsLeft > 0 || more));
      return more;
    } catch (SQLException e) {
      held.run().end(e);
      throw held.run().explain(e);
    } catch (RuntimeException | Error e) {
      held.run().end(e);
      throw e;
    }
  }

  /** Returns whether the statement had not reached the driver, which then need not be told. */
  public final boolean cancel() {
    Run run = current;
    return run != null && resting == null && run.cancelIfNotInDriver();
  }

  /** The statement is about to be closed. */
  public final void stopWaiting() {
    Run run = current;
    if (run == null || run.hasEnded()) {
      // Nothing waits, so the usual close needs no fence.
      ABANDONED.setOpaque(this, true);
    } else {
      abandoned = true;
      cancel();
    }
  }

  /** The statement or its connection is closed. */
  public final void abandon() {
    stopWaiting();
    endResting();
  }

  final boolean isAbandoned() {
    return abandoned || session.isClosed();
  }

  final void stopIfResting(Run run, Stop reason) {
    Resting held = resting;
    // During a fetch the database is still at work, and the fetch ends the run.
    if (held != null && held.run() == run && held.ticket().isResting()) {
      end(held, reason.toSqlException());
    }
  }

  final void transactionEnded() {
    Resting held = resting;
    if (held != null
        && held.cursor()
        && (session.endpoint().vendor().streamsEndWithTransaction() || isCursorClosed())) {
      end(held, null);
    }
  }

  private <T extends @Nullable Object> T run(
      Run run, @Nullable List<SqlFacts> batch, SqlSupplier<T> call) throws SQLException {
    try {
      if (!isAbandoned() && isReady() && run.hurry()) {
        CURRENT.set(this, run);
        return runInDriver(run, batch, call, List.of());
      }
      return admitAndRun(run, batch, call);
    } catch (SQLException e) {
      run.end(e);
      throw run.explain(e);
    } catch (RuntimeException | Error e) {
      run.end(e);
      throw e;
    }
  }

  private <T extends @Nullable Object> T admitAndRun(
      Run run, @Nullable List<SqlFacts> batch, SqlSupplier<T> call) throws SQLException {
    current = run;
    if (isAbandoned()) {
      run.end(null);
      // The driver words the error, unless it has ignored an abort and would run the statement.
      if (!isClosedInDriver()) {
        throw new SQLNonTransientConnectionException("The connection was aborted", "08003");
      }
      return call.get();
    }
    Detour.Result<T> detoured;
    do {
      run.requireUnblocked();
      detoured = offer(run, call);
      if (detoured instanceof Detour.Moved<T> moved) {
        run.end(null);
        noteFollowUp(run.plan(), List.of(), false);
        return moved.value();
      }
    } while (detoured instanceof Detour.Reclassified ? !run.replan() : !run.admit());
    run.publish();
    List<AnalyzeRun> analyzed = run.analyzeFirst();
    run.handOver();
    return runInDriver(run, batch, call, analyzed);
  }

  /** It takes no new slot, so a failure before the caller's {@code try} leaks none. */
  private Run begin(SqlFacts sql, @Nullable List<SqlFacts> batch) {
    long tick = CoarseClock.lastTick();
    boolean exact = tick == CoarseClock.STOPPED;
    long now = exact ? System.nanoTime() : tick;
    Planner untagged = session.planner();
    Map<String, String> tags = tags(untagged);
    Planner planner = tags.isEmpty() ? untagged : untagged.tagged(tags);
    List<Plan> entries = batch == null || batch.size() < 2 ? null : planner.planBatch(batch);
    Plan plan = entries == null ? planner.plan(sql, now) : entries.get(0);
    List<Plan> others = entries == null ? List.of() : entries.subList(1, entries.size());
    Run run = resting == null ? null : takeUpRestingSlot(plan);
    if (run == null) {
      run = new Run(this, plan, now, exact);
      if (entries == null && tags.isEmpty()) {
        return run;
      }
    }
    run.setEntriesAndTags(others, tags);
    return run;
  }

  /** Goes on with a slot that was taken early. That of an earlier execution's cursor is freed. */
  private @Nullable Run takeUpRestingSlot(Plan plan) {
    Resting held = resting;
    if (held != null && !held.cursor() && wake(held)) {
      held.run().resume(plan);
      return held.run();
    }
    endResting();
    return null;
  }

  private <T extends @Nullable Object> Detour.@Nullable Result<T> offer(
      Run run, SqlSupplier<T> call) throws SQLException {
    Detour detour = detour();
    if (detour == null && run.plan().isServerless()) {
      run.placed(
          session.endpoint().serverless() == null
              ? "no endpoint is configured"
              : "it cannot be replayed");
    }
    return detour == null ? null : detour.offer(run, call);
  }

  private <T extends @Nullable Object> T runInDriver(
      Run run, @Nullable List<SqlFacts> batch, SqlSupplier<T> call, List<AnalyzeRun> analyzed)
      throws SQLException {
    Plan plan = run.plan();
    Usage writing = plan.effects().changesRows() ? plan.usage() : null;
    T result = execute(run, writing, call);
    int resultsLeft = batch == null ? plan.effects().lastQuery() : 0;
    if (resultsLeft > 0) {
      run.details().resultsLeft = resultsLeft;
    }
    finish(run, run.hasSlot() && streams(resultsLeft > 0 ? true : result));

    if (batch != null) {
      session.ranBatch(batch, entry -> rowsChanged(result, entry));
    } else {
      session.ran(plan, writing == null ? 0 : rowsChanged(result, -1));
      boolean hasRows = result instanceof ResultSet || Boolean.TRUE.equals(result);
      noteFollowUp(
          plan, analyzed, writing != null && (hasRows || plan.facts().statements().size() > 1));
    }
    return result;
  }

  private <T extends @Nullable Object> T execute(
      Run run, @Nullable Usage writing, SqlSupplier<T> call) throws SQLException {
    if (writing != null) {
      session.statistics().writing(writing);
    }
    try {
      return call.get();
    } catch (SQLException e) {
      run.plans().forEach(plan -> session.failed(plan, e));
      throw e;
    } finally {
      if (writing != null) {
        session.statistics().writing(null);
      }
    }
  }

  private void noteFollowUp(Plan plan, List<AnalyzeRun> analyzed, boolean countsFollow) {
    boolean explainsAnalysis = !analyzed.isEmpty() && requireNonNull(plan.usage()).explains();
    if (countsFollow || explainsAnalysis || plan.explainedQueue() != null) {
      followUp = new FollowUp(plan, explainsAnalysis ? analyzed : List.of(), countsFollow);
    }
  }

  private void finish(Run run, boolean streams) {
    if (streams) {
      putToRest(run, true);
    } else {
      run.end(null);
    }
  }

  private void putToRest(Run run, boolean cursor) {
    Ticket ticket = run.ticket();
    Backend backend = session.backend();
    if (ticket == null
        || backend == null
        || !RESTING.compareAndSet(this, null, new Resting(run, ticket, backend, cursor))) {
      run.end(null);
      return;
    }
    run.unpublish();
    backend.restingSlots.incrementAndGet();
    ticket.rest();
    run.awaitCancel();
    session.track(this);
    if (isAbandoned()) {
      endResting();
    }
  }

  /** Frees the slot of its cursor, or of an early admission. */
  public final void endResting() {
    Resting held = resting;
    if (held != null) {
      end(held, null);
    }
  }

  private void end(Resting held, @Nullable SQLException failure) {
    if (wake(held)) {
      held.run().end(failure);
    }
  }

  /** Makes the caller the owner of a resting run, unless another thread was quicker. */
  private boolean wake(Resting held) {
    if (!RESTING.compareAndSet(this, held, null)) {
      return false;
    }
    held.backend().restingSlots.decrementAndGet();
    session.untrack(this);
    return true;
  }
}
