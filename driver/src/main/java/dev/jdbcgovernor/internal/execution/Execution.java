package dev.jdbcgovernor.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Limits;
import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.admission.PermitRequest;
import dev.jdbcgovernor.internal.admission.Refusal;
import dev.jdbcgovernor.internal.analyze.TableUsage;
import dev.jdbcgovernor.internal.execution.ExecutionTarget.Kind;
import dev.jdbcgovernor.internal.execution.OffloadRoute.Offloaded;
import dev.jdbcgovernor.internal.plan.Callers;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.plan.Planner;
import dev.jdbcgovernor.internal.plan.TimingSampler;
import dev.jdbcgovernor.internal.rules.FairBy;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.tracing.Spans.Wait;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a statement, from its arrival to its end. {@link #run} is its whole way.
 *
 * <p>It runs on the application's thread. Other threads find it in {@link ActiveExecutions}, and
 * may cancel it. Its stage says who must act on a cancel: we do until the statement reaches the
 * driver, and the driver does afterwards. {@link #end} frees everything that it holds, exactly
 * once.
 */
public final class Execution implements PermitRequest {
  // The stages are numbers, because an atomic change of a reference costs the collector more.
  private static final int ARRIVED = 0;
  private static final int CANCELLED = 1;

  /** The driver runs it, or its cursor is open. */
  private static final int IN_DRIVER = 2;

  private static final int ENDED = 3;

  /** A pool that has a connection to spare hands it out sooner. */
  private static final long POOL_WAIT = TimeUnit.MILLISECONDS.toNanos(1);

  private static final AtomicIntegerFieldUpdater<Execution> STAGE =
      AtomicIntegerFieldUpdater.newUpdater(Execution.class, "stage");

  private final Session session;
  private final ExecutionTarget target;
  private final @Nullable String sql;
  private final SqlFacts facts;
  private final @Nullable List<SqlFacts> batch;

  private final @Nullable QueueScope scope;
  private final ExecutionTimer timer = new ExecutionTimer();
  private final Thread thread = Thread.currentThread();
  private final @Nullable String taggedCaller = Callers.tagged();

  // Only its own thread writes these. Other threads may read a value that is a moment old.
  private Plan plan;
  private List<Plan> otherPlans = List.of();
  private Map<String, String> tags = Map.of();
  private List<AnalyzeRun> analyzed = List.of();
  private @Nullable ExecutionNotes notes;
  private int registration;

  private volatile int stage;
  private volatile @Nullable Permit permit;

  /** Set while it waits, in its own queue or for the second endpoint. */
  private volatile @Nullable Permit waitingWith;

  private volatile boolean waitsForPool;
  private volatile @Nullable OpenCursor cursor;
  private volatile @Nullable Cancellation cancellation;
  private volatile boolean abandoned;

  /**
   * Classifies a statement. It holds nothing until it is {@linkplain #run run}.
   *
   * @param sql the text whose comments may have tags
   * @param batch the entries of a batch, or only {@code facts} if they differ in parameters alone
   */
  public Execution(
      Session session,
      ExecutionTarget target,
      @Nullable String sql,
      SqlFacts facts,
      @Nullable List<SqlFacts> batch) {
    this.session = session;
    this.scope = QueueScope.around(session);
    this.target = target;
    this.sql = sql;
    this.facts = facts;
    this.batch = batch;
    classify(timer.arrivedAt());
  }

  /** Takes the call through its queue, and returns what the driver returns. */
  public <T extends @Nullable Object> T run(SqlSupplier<T> call) throws SQLException {
    registration = ActiveExecutions.add(this);
    try {
      requireNotAborted();
      requireNotBlocked();
      if (!session.borrowState().passPoolGate(plan) && borrowAgain()) {
        reclassify();
      }
      do {
        Offloaded<T> offloaded = target.offloadRoute().offer(this, call);
        if (offloaded != null) {
          end(null);
          borrowAgain();
          return offloaded.value();
        }
      } while (!admit());
      session.pinConnection();
      analyzeIfDue();
      enterDriver();
      T result = session.execute(this, call);
      endOrKeepCursor(result);
      session.ran(this, result);
      return result;
    } catch (SQLException e) {
      end(e);
      borrowAgainAfter(e);
      throw explain(e);
    } catch (RuntimeException | Error e) {
      end(e);
      borrowAgainAfter(e);
      throw e;
    }
  }

  /** A batch takes one slot: that of the first classifier that any of its entries matches. */
  private void classify(long now) {
    Planner untagged = session.planner();
    tags = untagged.tagsOf(sql);
    Planner planner = untagged.tagged(tags);
    if (batch == null || batch.size() < 2) {
      Plan cached = planner.plan(facts, now);
      Plan known = cached.isGuess() ? session.resolveInPlace(cached) : cached;
      plan = known.isDemoted() ? known.withValues(valuesHash()) : known;
    } else {
      List<Plan> plans = planner.planBatch(batch, session::resolveInPlace);
      otherPlans = plans.subList(1, plans.size());
      plan = plans.get(0);
    }
  }

  /** For an execution whose rules or connection have changed while it waited. */
  public void reclassify() throws SQLException {
    classify(System.nanoTime());
    requireNotBlocked();
  }

  /**
   * Gets a slot, if it needs one. A queue without a limit always has one free. A refusal is thrown.
   *
   * @return false if it has been classified again, and must start over
   */
  private boolean admit() throws SQLException {
    AdmissionQueue queue = queueToEnter();
    if (queue == null) {
      return true;
    }
    Permit wanted = new Permit(queue, session, this);
    if (queue.tryAcquire(wanted)) {
      permit = wanted;
      return true;
    }
    // A pool kills a connection whose test is refused, and the driver rejects a closed statement.
    return isPoolsOwn() || target.isClosed() || waitForSlot(wanted);
  }

  /** Null if the statement never queues, or runs on the slot of its scope. */
  private @Nullable AdmissionQueue queueToEnter() {
    AdmissionQueue queue = plan.queue();
    return queue == null || (scope != null && scope.covers(queue)) ? null : queue;
  }

  /**
   * The session may give its connection back during the wait, and has one again afterwards. If the
   * slot has gone to another waiter meanwhile, the queue hands out a new permit to wait with.
   */
  private boolean waitForSlot(Permit first) throws SQLException {
    AdmissionQueue queue = first.queue();
    for (Permit next = first; next != null; next = queue.connected(next)) {
      permit = next;
      boolean admitted = acquire(next, OptionalLong.empty());
      // Another connection may have another search path, which an earlier borrower left on it.
      if (borrowAgain() || !admitted) {
        reclassify();
        if (!admitted || queueToEnter() != queue) {
          permit = null;
          next.release();
          return false;
        }
      }
    }
    return true;
  }

  /**
   * Waits until the permit has a slot.
   *
   * @param timeoutMs in place of the queue's own
   * @return false if the rules have changed, and the statement must be classified again
   */
  public boolean acquire(Permit wanted, OptionalLong timeoutMs) throws SQLException {
    try {
      await(wanted, timeoutMs);
      return true;
    } catch (Refusal refusal) {
      if (refusal.reason() == Refusal.Reason.RECLASSIFIED) {
        return false;
      }
      session.refused(refusal.reason());
      throw refuse(Refusals.toSqlException(refusal));
    }
  }

  private void await(Permit wanted, OptionalLong timeoutMs) throws Refusal {
    int seconds = target.queryTimeoutSeconds();
    waitingWith = wanted;
    session.track(this);
    try {
      if (stage == CANCELLED || abandoned || session.isClosed()) {
        wanted.cancel();
      }
      wanted.queue().acquire(wanted, timeoutMs, seconds > 0 ? seconds * 1000L : Limits.NONE);
      if (wanted.isPastLimit()) {
        Refusals.logObserved(wanted.queue(), plan.facts().normalized());
      }
    } finally {
      waitingWith = null;
      if (cursor == null) {
        session.untrack(this);
      }
      if (wanted.waitedNanos() > 0) {
        timer.addWait(wanted.waitedNanos());
        requireNonNull(plan.queue()).timings().addWait(wanted.waitedNanos());
        ExecutionSpans.waited(this, Wait.QUEUE, wanted.waitedNanos());
      }
    }
  }

  /**
   * Replaces a connection that the session has given back, and says whether there was one to
   * replace. The time that this takes counts as waiting.
   */
  public boolean borrowAgain() throws SQLException {
    if (session.holdsConnection() || session.isClosed()) {
      return session.borrowAgain();
    }
    try {
      return awaitPool();
    } catch (SQLException e) {
      throw Refusals.isRetryable(e) ? refuse(e) : e;
    }
  }

  private boolean awaitPool() throws SQLException {
    long began = System.nanoTime();
    waitsForPool = true;
    try {
      return session.borrowAgain();
    } finally {
      long waited = System.nanoTime() - began;
      if (waited >= POOL_WAIT) {
        timer.addWait(waited);
        ExecutionSpans.waited(this, Wait.POOL, waited);
      }
      waitsForPool = false;
    }
  }

  /** After a failure the connection must be usable too, but the failure is what the caller gets. */
  private void borrowAgainAfter(Throwable failure) {
    try {
      borrowAgain();
    } catch (SQLException | RuntimeException e) {
      failure.addSuppressed(e);
    }
  }

  private void analyzeIfDue() {
    TableUsage usage = plan.usage();
    if (usage != null) {
      usage.executing();
      if (usage.mayWait()) {
        long began = TimingSampler.now();
        analyzed = session.statistics().analyzeFor(usage, plan.analyzeWaitMs());
        if (!analyzed.isEmpty() || !TimingSampler.isRecent(began)) {
          long waited = TimingSampler.now() - began;
          timer.addAnalysis(waited);
          ExecutionSpans.waited(this, Wait.ANALYZE, waited);
        }
      }
    }
  }

  /** The last step before the driver's call. From here on, it is the driver that cancels. */
  public void enterDriver() throws SQLException {
    // The rules may have changed while it waited for a slot, the pool or an ANALYZE.
    requireNotBlocked();
    timer.start(plan);
    if (!STAGE.compareAndSet(this, ARRIVED, IN_DRIVER)) {
      timer.cancelStart();
      throw refuse(Refusals.cancelledEarly());
    }
    if (scope != null) {
      scope.markWorking(this);
    }
  }

  /** For an execution that leaves the second endpoint's driver, and goes on locally. */
  public void leaveDriver() {
    STAGE.compareAndSet(this, IN_DRIVER, cancellation == null ? ARRIVED : CANCELLED);
    timer.cancelStart();
    awaitCancelRequest();
  }

  /** While the database works on a result, the execution goes on and keeps its slot. */
  private void endOrKeepCursor(@Nullable Object result) {
    int laterQueries = batch == null ? plan.effects().lastQuery() : 0;
    Permit held = permit;
    boolean followed =
        (held != null && held.queue().limits().followCursors())
            || scope != null
            || target.kind() == Kind.COPY;
    PhysicalConnection physical = session.physical();
    // A query that comes later in the string may stream, whatever the first result is.
    Object rows = laterQueries > 0 ? true : result;
    if (!followed || physical == null || !target.streams(rows)) {
      end(null);
      return;
    }
    session.track(this);
    cursor = new OpenCursor(this, physical, laterQueries);
    markIdle();
    if (abandoned || session.isClosed()) {
      end(null);
    }
  }

  /** Frees the slot, and records the execution. Any thread may call it, also twice. */
  void end(@Nullable Throwable failure) {
    if (STAGE.getAndSet(this, ENDED) == ENDED) {
      return;
    }
    try {
      awaitCancelRequest();
      timer.stop(failure != null || notes != null);
      LatencyFeedback.record(this, failure != null);
    } finally {
      Permit held = permit;
      if (held != null) {
        held.release();
      }
      if (scope != null) {
        scope.markIdle();
      }
      OpenCursor open = cursor;
      if (open != null) {
        open.ended();
        session.untrack(this);
      }
      ActiveExecutions.remove(this, registration);
      Cancellation request = cancellation;
      if (request != null) {
        request.executionEnded();
      }
    }
    ExecutionReports.record(this, failure);
  }

  // What other threads may do to it follows.

  /** Cancels it unless the driver has it, and says whether it did. */
  public boolean cancelIfNotInDriver() {
    if (!STAGE.compareAndSet(this, ARRIVED, CANCELLED) && stage != CANCELLED) {
      return false;
    }
    cancelWait();
    return true;
  }

  /** Cancels it wherever it is. An open cursor fails at its next row. */
  void cancel(CancelReason reason) throws SQLException {
    cancellationFor(reason).carryOut();
  }

  /** Ends its wait, if it is waiting, because its statement is about to be closed. */
  public void cancelWait() {
    Permit waiting = waitingWith;
    if (waiting != null) {
      waiting.cancel();
    }
  }

  /**
   * Its statement or connection is closed. That ends a cursor, and any other call ends by itself.
   */
  public void abandon() {
    if (stage != ENDED) {
      abandoned = true;
      cancelWait();
      if (cursor != null) {
        end(null);
      }
    }
  }

  /** Frees its slot, although its thread may stay in the driver for good. */
  void sessionLost() {
    Permit held = permit;
    if (held != null) {
      held.release();
    }
    if (scope != null) {
      scope.markIdle();
    }
  }

  private synchronized Cancellation cancellationFor(CancelReason reason) {
    Cancellation request = cancellation == null ? new Cancellation(this, reason) : cancellation;
    cancellation = request;
    return request;
  }

  // What an open cursor needs follows.

  /** A cursor that another thread takes over may have to wait for a slot of its own. */
  void beforeFetch() throws SQLException {
    Permit held = permit;
    Permit own = held == null ? null : held.queue().changeThread(held);
    if (own != null) {
      permit = own;
      if (stage == ENDED) {
        own.release();
      } else {
        // This returns false only if the queue has been removed, and then nothing limits it.
        acquire(own, OptionalLong.of(Limits.NONE));
      }
    }
  }

  void markWorking() {
    Permit held = permit;
    if (held != null) {
      held.markWorking();
    }
    if (scope != null) {
      scope.markWorking(this);
    }
  }

  void markIdle() {
    Permit held = permit;
    if (held != null) {
      held.markIdle();
    }
    if (scope != null) {
      scope.markIdle();
    }
    awaitCancelRequest();
  }

  /** Returns what the application is to see of a driver's error. */
  SQLException explain(SQLException failure) {
    CancelReason reason = cancelReason();
    return session.borrowState().explain(reason == null ? failure : reason.explain(failure));
  }

  private void awaitCancelRequest() {
    Cancellation request = cancellation;
    if (request != null) {
      request.awaitSent();
    }
  }

  boolean hasIdleCursor() {
    OpenCursor open = cursor;
    return open != null && open.isIdle();
  }

  /** Some drivers ignore an abort, and would go on to run the statement. */
  private void requireNotAborted() throws SQLException {
    String revoked = session.borrowState().whyRevoked();
    if (revoked != null) {
      throw refuse(Refusals.revoked(revoked, null));
    }
    if (session.isAborted() && !target.isClosed()) {
      throw refuse(Refusals.aborted());
    }
  }

  private void requireNotBlocked() throws SQLException {
    if (plan.mayBeBlocked()) {
      for (Plan entry : plans()) {
        Plan.Block block = entry.activeBlock();
        if (block != null && !isPoolsOwn()) {
          session.dataSource().runtime().history().countBlocked();
          throw refuse(Refusals.blocked(block));
        }
      }
    }
  }

  /** Finding out walks the stack, which a prepared statement is spared. */
  private boolean isPoolsOwn() {
    return target.kind() == Kind.PLAIN && session.isPoolsOwnStatement();
  }

  SQLException refuse(SQLException ours) {
    notes().refused(ours);
    return ExecutionSpans.refused(this, ours);
  }

  // What it says of itself follows.

  /**
   * The execution that works on the permit, or last did. It is null for a scope that has had none.
   */
  static @Nullable Execution behind(Permit permit) {
    return permit.request() instanceof QueueScope owner
        ? owner.latestExecution()
        : (Execution) permit.request();
  }

  @Override
  public @Nullable String classifier() {
    return plan.classifier();
  }

  @Override
  public String digest() {
    return plan.facts().digest();
  }

  @Override
  public @Nullable String taggedCaller() {
    return taggedCaller;
  }

  Thread thread() {
    return thread;
  }

  @Override
  public String fairKey(FairBy fairBy) {
    return switch (fairBy.kind()) {
      case USER_NAME -> plan.context().user();
      case APPLICATION_NAME -> plan.context().applicationName();
      case DIGEST -> plan.facts().digest();
      case TAG -> tags.getOrDefault(fairBy.tag(), "");
    };
  }

  /** For a batch, the plan of the entry that decides its queue. */
  public Plan plan() {
    return plan;
  }

  /** The plans of everything that it runs. */
  public List<Plan> plans() {
    return otherPlans.isEmpty()
        ? List.of(plan)
        : Stream.concat(Stream.of(plan), otherPlans.stream()).toList();
  }

  public long id() {
    return notes().id();
  }

  public String warehouse() {
    return session.dataSource().warehouse().name();
  }

  /** Null unless it is waiting. */
  public @Nullable Permit waitingWith() {
    return waitingWith;
  }

  /** Whether it waits for a slot, or for a connection in place of the one that it gave back. */
  boolean isWaiting() {
    return waitingWith != null || waitsForPool;
  }

  /** Null unless the database is still working on its result. */
  public @Nullable OpenCursor cursor() {
    return stage == ENDED ? null : cursor;
  }

  /** The ANALYZE runs that it waited for. */
  public List<AnalyzeRun> analyzed() {
    return analyzed;
  }

  public boolean isOffloaded() {
    ExecutionNotes known = notes;
    return known != null && known.isOffloaded();
  }

  public void noteOffloaded() {
    notes().placed(null);
  }

  /** Says why a statement of a serverless queue runs locally. */
  public void noteLocal(String reason) {
    notes().placed(reason);
  }

  synchronized ExecutionNotes notes() {
    if (notes == null) {
      notes = new ExecutionNotes();
    }
    return notes;
  }

  boolean hasNotes() {
    return notes != null;
  }

  /** Whether it keeps other statements waiting. */
  boolean holdsLimitedSlot() {
    Permit held = permit;
    return scope != null || (held != null && held.queue().limits().holdsBack());
  }

  boolean isInDriver() {
    return stage == IN_DRIVER;
  }

  boolean hasEnded() {
    return stage == ENDED;
  }

  @Nullable CancelReason cancelReason() {
    Cancellation request = cancellation;
    return request == null ? null : request.reason();
  }

  Session session() {
    return session;
  }

  ExecutionTarget target() {
    return target;
  }

  ExecutionTimer timer() {
    return timer;
  }

  @Nullable List<SqlFacts> batch() {
    return batch;
  }

  /** Tells apart the executions of one digest that differ in a literal or a parameter. */
  int valuesHash() {
    return 31 * Objects.hashCode(sql) + target.parametersHash();
  }

  Map<String, String> tags() {
    return tags;
  }
}
