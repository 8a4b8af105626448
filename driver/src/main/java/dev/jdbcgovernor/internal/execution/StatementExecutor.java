package dev.jdbcgovernor.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.analyze.TableUsage;
import dev.jdbcgovernor.internal.plan.CoarseClock;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.plan.Planner;
import dev.jdbcgovernor.internal.sql.SqlFacts;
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
import org.jspecify.annotations.Nullable;

/**
 * Takes the SQL of one JDBC statement through its queue: admit, borrow, analyze, run, free the
 * slot, record.
 *
 * <p>A {@link Execution} belongs to the frame that made it, which ends it whatever happens, unless
 * it is {@linkplain SlotKeeper put to rest}.
 */
public abstract class StatementExecutor extends SlotKeeper {
  private static final VarHandle CURRENT =
      Reflection.field(MethodHandles.lookup(), "current", Execution.class);
  private static final VarHandle ABANDONED =
      Reflection.field(MethodHandles.lookup(), "abandoned", boolean.class);

  /** An execution whose results need more attention than usual. */
  public record FollowUp(Plan plan, List<AnalyzeRun> analyzed, boolean countsFollow) {}

  private @Nullable FollowUp followUp;

  /** The SQL as written, for its comments; of a batch, the last entry that has tags. */
  private @Nullable String text;

  boolean batching;

  private volatile @Nullable Execution current;

  private volatile boolean abandoned;

  protected StatementExecutor(Session session) {
    super(session);
  }

  /** Borrows the real connection and makes the real statement, where that was put off. */
  protected abstract void connect() throws SQLException;

  /** Whether the real statement is made, and runs nowhere but on its own connection. */
  protected boolean isReady() {
    return false;
  }

  /** Zero for none. */
  protected abstract int queryTimeoutSeconds();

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
  protected abstract @Nullable OffloadRoute detour();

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
    Execution run = begin(sql, null);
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

  public final @Nullable FollowUp takeFollowUp() {
    FollowUp last = followUp;
    followUp = null;
    return last;
  }

  @Override
  public final boolean cancel() {
    Execution run = current;
    return run != null && !isResting() && run.cancelIfNotInDriver();
  }

  /** The statement is about to be closed. */
  public final void stopWaiting() {
    Execution run = current;
    if (run == null || run.hasEnded()) {
      // Nothing waits, so the usual close needs no fence.
      ABANDONED.setOpaque(this, true);
    } else {
      abandoned = true;
      cancel();
    }
  }

  @Override
  public final void abandon() {
    stopWaiting();
    freeRestingSlot();
  }

  @Override
  final boolean isAbandoned() {
    return abandoned || session.isClosed();
  }

  private <T extends @Nullable Object> T run(
      Execution run, @Nullable List<SqlFacts> batch, SqlSupplier<T> call) throws SQLException {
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
      Execution run, @Nullable List<SqlFacts> batch, SqlSupplier<T> call) throws SQLException {
    current = run;
    if (isAbandoned()) {
      run.end(null);
      // The driver words the error, unless it has ignored an abort and would run the statement.
      if (!isClosedInDriver()) {
        throw new SQLNonTransientConnectionException("The connection was aborted", "08003");
      }
      return call.get();
    }
    OffloadRoute.Result<T> detoured;
    do {
      run.requireUnblocked();
      detoured = offer(run, call);
      if (detoured instanceof OffloadRoute.Moved<T> moved) {
        run.end(null);
        noteFollowUp(run.plan(), List.of(), false);
        return moved.value();
      }
    } while (detoured instanceof OffloadRoute.Reclassified ? !run.replan() : !run.admit());
    run.publish();
    List<AnalyzeRun> analyzed = run.analyzeFirst();
    run.handOver();
    return runInDriver(run, batch, call, analyzed);
  }

  /** It takes no new slot, so a failure before the caller's {@code try} leaks none. */
  private Execution begin(SqlFacts sql, @Nullable List<SqlFacts> batch) {
    long tick = CoarseClock.lastTick();
    boolean exact = tick == CoarseClock.STOPPED;
    long now = exact ? System.nanoTime() : tick;
    Planner untagged = session.planner();
    Map<String, String> tags = tags(untagged);
    Planner planner = tags.isEmpty() ? untagged : untagged.tagged(tags);
    List<Plan> entries = batch == null || batch.size() < 2 ? null : planner.planBatch(batch);
    Plan plan = entries == null ? planner.plan(sql, now) : entries.get(0);
    List<Plan> others = entries == null ? List.of() : entries.subList(1, entries.size());
    Execution run = isResting() ? takeUpRestingSlot() : null;
    if (run == null) {
      run = new Execution(this, plan, now, exact);
    } else {
      run.resume(plan);
    }
    run.setEntriesAndTags(others, tags);
    return run;
  }

  private <T extends @Nullable Object> OffloadRoute.@Nullable Result<T> offer(
      Execution run, SqlSupplier<T> call) throws SQLException {
    OffloadRoute detour = detour();
    if (detour == null && run.plan().isServerless()) {
      run.placed(
          session.dataSource().serverless() == null
              ? "no endpoint is configured"
              : "it cannot be replayed");
    }
    return detour == null ? null : detour.offer(run, call);
  }

  private <T extends @Nullable Object> T runInDriver(
      Execution run, @Nullable List<SqlFacts> batch, SqlSupplier<T> call, List<AnalyzeRun> analyzed)
      throws SQLException {
    Plan plan = run.plan();
    TableUsage writing = plan.effects().changesRows() ? plan.usage() : null;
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
      Execution run, @Nullable TableUsage writing, SqlSupplier<T> call) throws SQLException {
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
}
