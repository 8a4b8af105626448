package dev.jdbcgovernor.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Limits;
import dev.jdbcgovernor.internal.admission.Pass;
import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.admission.PermitRequest;
import dev.jdbcgovernor.internal.admission.Refusal;
import dev.jdbcgovernor.internal.admission.SlotWaiter;
import dev.jdbcgovernor.internal.analyze.TableUsage;
import dev.jdbcgovernor.internal.plan.CoarseClock;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.plan.Planner;
import dev.jdbcgovernor.internal.rules.FairBy;
import dev.jdbcgovernor.internal.runtime.ExecutionRecord;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.util.Reflection;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One execution, from its arrival to its end: it gets its slot, and can be seen and cancelled from
 * outside. Ending it frees whatever it holds, and may be repeated.
 *
 * <p>Others find it through its ticket or on its {@link Perch}. With a mere {@link Pass} it always
 * has a perch, so that a waiter can exchange the pass for a ticket.
 */
public final class Execution extends Progress implements PermitRequest {
  private static final VarHandle CLAIM =
      Reflection.field(MethodHandles.lookup(), "claim", Object.class);
  private static final Object ENDED = new Object();

  private StatementExecutor execution;
  private Thread thread = Thread.currentThread();
  private @Nullable Perch perch;
  private boolean reachedDriver;
  private boolean resumed;

  /**
   * A {@link Pass}, a {@link Permit}, null or {@link #ENDED}, so that one step ends it and takes
   * its slot.
   */
  private volatile @Nullable Object claim;

  Execution(StatementExecutor execution, Plan plan, long now, boolean exact) {
    super(plan, now, exact);
    this.execution = execution;
  }

  /** The execution that works, or last worked, on a ticket; null for a scope that has had none. */
  static @Nullable Execution behind(Permit ticket) {
    return ticket.atWork().request() instanceof Execution run ? run : null;
  }

  @Override
  public @Nullable String classifier() {
    return plan.classifier();
  }

  @Override
  public String fairKey(FairBy fairBy) {
    return switch (fairBy.kind()) {
      case USER_NAME -> plan.context().user();
      case APPLICATION_NAME -> plan.context().applicationName();
      case DIGEST -> plan.facts().digest();
      case TAG -> known().tags.getOrDefault(fairBy.tag(), "");
    };
  }

  public String warehouse() {
    return session().dataSource().warehouse().name();
  }

  public boolean belongsTo(GovernorRuntime runtime) {
    return session().dataSource().runtime() == runtime;
  }

  /** Null once it has ended. */
  public @Nullable ExecutionRecord trace() {
    return hasEnded() ? null : traceWhileUnderWay();
  }

  /**
   * Waits for a slot.
   *
   * @param timeoutMs in place of the queue's own
   * @return false if the rules have changed, and it must be classified again
   */
  public boolean await(Permit place, OptionalLong timeoutMs) throws SQLException {
    int seconds = execution.queryTimeoutSeconds();
    long began = restartExactly();
    Details details = details();
    details.waiting = place;
    session().track(execution);
    AdmissionQueue.Entry entry = null;
    try {
      entry = place.queue().enter(place);
      if (entry == AdmissionQueue.Entry.OBSERVED) {
        Refusals.logObserved(place.queue(), plan.facts().normalized());
      } else if (entry == AdmissionQueue.Entry.WAITING) {
        if (isCancelled() || execution.isAbandoned()) {
          place.cancel();
        }
        SlotWaiter.forSlot(place, timeoutMs, seconds > 0 ? seconds * 1000L : Limits.NONE);
      }
      return true;
    } catch (Refusal refused) {
      if (refused.reason() == Refusal.Reason.RECLASSIFIED) {
        return false;
      }
      session().refusedForPool |= refused.reason() == Refusal.Reason.POOL_TIED_UP;
      throw refuse(Refusals.toSqlException(refused));
    } finally {
      // Also without a wait: a fleet's answer takes time, which is not the database's.
      long waited = restartExactly() - began;
      if (entry == AdmissionQueue.Entry.WAITING) {
        details.waited += waited;
        requireNonNull(plan.queue()).timings().addWait(waited);
      }
      details.waiting = null;
      session().untrack(execution);
    }
  }

  /** The last step before the driver's call. From here on it is the driver that cancels. */
  public void handOver() throws SQLException {
    // The rules may have changed while it waited for a slot, the pool or an ANALYZE.
    requireUnblocked();
    if (!enterDriver()) {
      throw refuse(Refusals.cancelledEarly());
    }
    reachedDriver = true;
    Object held = claim;
    if (held instanceof Permit ticket) {
      ticket.work();
    } else if (held == null && plan.gate() != null && !isPoolsOwn()) {
      adopt();
    }
  }

  /** Always false, for callers that then begin again. */
  public boolean replan() {
    releaseClaim();
    unpublish();
    planAgain();
    return false;
  }

  Session session() {
    return execution.session;
  }

  List<AnalyzeRun> analyzeFirst() {
    TableUsage usage = plan.usage();
    if (usage == null) {
      return List.of();
    }
    usage.executing();
    if (!usage.mayWait()) {
      return List.of();
    }
    long began = CoarseClock.now();
    List<AnalyzeRun> analyzed = session().statistics().analyzeFor(usage, plan.analyzeWaitMs());
    long took = CoarseClock.now() - began;
    if (!analyzed.isEmpty() || took >= CoarseClock.RESOLUTION) {
      details().analyzing += took;
    }
    return analyzed;
  }

  /** Cancels it wherever it is. An open cursor fails at its next row. */
  void stop(CancelReason reason) throws SQLException {
    boolean again = details().stopped != null;
    details().stopped = reason;
    if (!cancelIfNotInDriver()) {
      cancelIfInDriver(
          () -> {
            // Between a cursor's fetches, the connection may be running something else.
            boolean resting = claim instanceof Permit held && held.isResting();
            if (!resting || execution.keepsConnection()) {
              execution.cancelInDriver(again);
            }
          });
    }
    execution.stopIfResting(this, reason);
  }

  /** Makes it known to its queue, which may have had no limit when it began. */
  void adopt() {
    list();
    AdmissionQueue queue = plan.gate();
    if (queue != null && claim == null && !known().serverless && isInDriver()) {
      Permit late = new Permit(queue, session(), this);
      queue.adopt(late, thread);
      if (!CLAIM.compareAndSet(this, (Object) null, (Object) late)) {
        late.release();
      }
    }
  }

  /** Exchanges its pass, if it has one, for a ticket. Any thread may. */
  void list() {
    if (claim instanceof Pass pass) {
      Permit ticket = new Permit(pass.queue(), session(), this);
      pass.queue()
          .list(ticket, thread, () -> CLAIM.compareAndSet(this, (Object) pass, (Object) ticket));
    }
  }

  boolean hasSlot() {
    Object held = claim;
    return held != null && held != ENDED;
  }

  @Override
  boolean hasEnded() {
    return claim == ENDED;
  }

  @Nullable Permit ticket() {
    list();
    return claim instanceof Permit ticket ? ticket : null;
  }

  void requireUnblocked() throws SQLException {
    if (plan.mayBeBlocked()) {
      for (Plan entry : plans()) {
        Plan.Block block = entry.activeBlock();
        if (block != null && !isPoolsOwn()) {
          throw refuse(Refusals.blocked(block));
        }
      }
    }
  }

  /**
   * Does all that comes before the driver's call for a new execution that has nothing to wait for,
   * as most have not. Nobody need be able to cancel it meanwhile.
   *
   * @return false, having taken nothing, if it must be {@linkplain #admit admitted}
   */
  boolean hurry() throws SQLException {
    PhysicalConnection backend = session().backend();
    if (resumed || backend == null || plan.mayBeDelayed() || QueueScope.innermost() != null) {
      return false;
    }
    TableUsage usage = plan.usage();
    if (usage != null) {
      usage.executing();
    }
    AdmissionQueue queue = plan.gate();
    Pass pass = queue == null ? null : queue.tryPass();
    if (queue != null && pass == null) {
      return false;
    }
    enterDriverUnseen();
    perchWith(pass, backend);
    // New rules are applied to the executions that can be seen, and this one could not until now.
    if (plan.hasLatestRules()) {
      reachedDriver = true;
    } else {
      handOver();
    }
    return true;
  }

  /** Goes on with a slot that was taken early, if it is still the right one. */
  void resume(Plan current) {
    plan = current;
    resumed = true;
    restartClock();
    if (claim instanceof Permit early && fits(early)) {
      early.work();
    } else {
      releaseClaim();
    }
  }

  /**
   * Gets its slot, and then its connection and real statement.
   *
   * @return false if it must begin again, with a new plan
   */
  boolean admit() throws SQLException {
    PhysicalConnection backend = session().backend();
    if (claim == null && !enter(backend)) {
      return replan();
    }
    execution.connect();
    return backend != null || checkAfterBorrowing();
  }

  /** Lets it be seen, unless another thread's statement is running on its connection. */
  void publish() {
    PhysicalConnection backend = perch == null ? session().backend() : null;
    if (backend != null && backend.take(this)) {
      perch = backend;
    }
  }

  /** A cursor is seen through its ticket, and its connection may go on to other statements. */
  void unpublish() {
    Perch taken = perch;
    if (taken != null) {
      perch = null;
      taken.vacate();
    }
  }

  void end(@Nullable Throwable failure) {
    Object held = CLAIM.getAndSet(this, ENDED);
    if (held == ENDED) {
      return;
    }
    // A cancel from outside makes it remarkable, and so is awaited.
    if (reachedDriver && failure == null && countIfUnremarkable()) {
      release(held);
      unpublish();
    } else {
      awaitCancel();
      endOnRecord(held, failure);
    }
  }

  private void endOnRecord(@Nullable Object held, @Nullable Throwable failure) {
    long now = System.nanoTime();
    long took = reachedDriver ? executedFor(now) : -1;
    try {
      // A batch's time says how many entries it had, and a moved statement's how the replica is.
      if (reachedDriver
          && !execution.batching
          && !execution.keepsConnection()
          && (!known().serverless || plan.isDemoted())) {
        LatencyFeedback.draw(plan, took, failure != null, now);
      }
    } finally {
      release(held);
      unpublish();
    }
    if (reachedDriver || failure != null) {
      record(session().dataSource().runtime().history(), took, now, failure);
    }
  }

  private boolean checkAfterBorrowing() throws SQLException {
    restartClock();
    // A pooled connection may bring a search path that an earlier borrower left on it.
    planAgain();
    Object held = claim;
    if (!fits(held)) {
      return replan();
    }
    Permit again = held instanceof Permit ticket ? ticket.queue().connected(ticket) : null;
    if (again == null) {
      return true;
    }
    claim = again;
    return await(again, OptionalLong.empty()) || replan();
  }

  private void planAgain() {
    Planner planner = session().planner();
    Map<String, String> tags = execution.tags(planner);
    plan = planner.tagged(tags).plan(plan.facts());
    setEntriesAndTags(known().otherEntries, tags);
  }

  /** A COPY outlasts the call that starts it, and only through a ticket can it be seen. */
  private @Nullable AdmissionQueue gate() {
    return execution.keepsConnection() ? plan.queue() : plan.gate();
  }

  private boolean fits(@Nullable Object held) {
    if (held instanceof Permit ticket) {
      return ticket.isRiding() ? ridesOnScope(gate()) : ticket.queue() == gate();
    }
    return gate() == (held instanceof Pass pass ? pass.queue() : null);
  }

  private static boolean ridesOnScope(@Nullable AdmissionQueue queue) {
    // For a rate it must queue, and then borrows the slot if none is free.
    return queue == null
        || (QueueScope.holds(queue) && queue.limits().ratePerSecond() == Limits.NONE);
  }

  private boolean enter(@Nullable PhysicalConnection backend) throws SQLException {
    AdmissionQueue queue = gate();
    Permit scope = QueueScope.innermost();
    if (scope == null && (queue == null || pass(queue, backend))) {
      return true;
    }
    if (scope != null && ridesOnScope(queue)) {
      claim = scope.rider(session(), this);
      return true;
    }
    return enterWithTicket(new Permit(requireNonNull(queue), session(), this).within(scope));
  }

  private boolean pass(AdmissionQueue queue, @Nullable PhysicalConnection backend) {
    Pass pass = queue.tryPass();
    if (pass != null) {
      perchWith(pass, backend != null ? backend : Perch.withoutConnection());
    }
    return pass != null;
  }

  private void perchWith(@Nullable Pass pass, Perch wanted) {
    // Taking the perch publishes it.
    CLAIM.set(this, (Object) pass);
    if (wanted.take(this)) {
      perch = wanted;
    } else {
      list();
    }
  }

  private boolean enterWithTicket(Permit ticket) throws SQLException {
    // A pool kills a connection whose test query is refused.
    boolean admitted =
        (execution.isPlainStatement() || !ticket.queue().seemsBusy())
            && ticket.queue().tryEnter(ticket);
    if (!admitted && isPoolsOwn()) {
      return true;
    }
    claim = ticket;
    if (!admitted && ticket.queue().hasUnlistedHolders()) {
      // One of them may be this thread's own, further up the stack.
      ActiveExecutions.listHolders();
    }
    return admitted || await(ticket, OptionalLong.empty());
  }

  private void releaseClaim() {
    release(CLAIM.getAndSet(this, (Object) null));
  }

  private static void release(@Nullable Object held) {
    if (held instanceof Pass pass) {
      pass.release();
    } else if (held instanceof Permit ticket) {
      ticket.release();
    }
  }

  /** Finding out walks the stack, which a prepared statement is spared. */
  private boolean isPoolsOwn() {
    return execution.isPlainStatement() && session().isPoolsOwnStatement();
  }

  private SQLException refuse(SQLException ours) {
    details().refusal = "SQLState " + ours.getSQLState() + ": " + ours.getMessage();
    return ours;
  }
}
