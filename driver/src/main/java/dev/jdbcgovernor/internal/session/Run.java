package dev.jdbcgovernor.internal.session;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.analyze.Usage;
import dev.jdbcgovernor.internal.history.History;
import dev.jdbcgovernor.internal.history.Trace;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.queue.Limits;
import dev.jdbcgovernor.internal.queue.QueryQueue;
import dev.jdbcgovernor.internal.queue.Refusal;
import dev.jdbcgovernor.internal.queue.Request;
import dev.jdbcgovernor.internal.queue.Ticket;
import dev.jdbcgovernor.internal.queue.Wait;
import dev.jdbcgovernor.internal.rules.FairBy;
import dev.jdbcgovernor.internal.runtime.Governance;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.util.Log;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One execution, from its arrival to its end: it waits for its slot, keeps the time, and can be
 * seen and cancelled from outside. Ending it frees whatever it holds, and may be repeated.
 */
public final class Run extends Progress implements Request {
  private static final AtomicReferenceFieldUpdater<Run, @Nullable Ticket> TICKET =
      AtomicReferenceFieldUpdater.newUpdater(Run.class, Ticket.class, "ticket");

  final Session session;
  private final Execution execution;
  private final Thread thread = Thread.currentThread();
  private final long start = System.nanoTime();

  // Other threads read these only to show them, or to choose whom to ask about.
  private Plan plan;
  private List<Plan> otherEntries;
  private Map<String, String> tags;
  private long waited;
  private long analyzing;
  private long admittedAt = start;
  private boolean reachedDriver;
  private boolean serverless;
  private @Nullable String whyLocal;
  private @Nullable String refusal;
  private @Nullable Backend backend;
  private long id;

  /** Has been counted as running past the execution timeout. */
  boolean overran;

  private volatile @Nullable Ticket ticket;

  Run(Execution execution, Plan plan, List<Plan> otherEntries) {
    this.execution = execution;
    this.session = execution.session;
    this.plan = plan;
    this.otherEntries = otherEntries;
    this.tags = execution.tags;
  }

  /** The execution that works, or last worked, on a ticket; null for a scope that has had none. */
  static @Nullable Run behind(Ticket ticket) {
    return ticket.atWork().request() instanceof Run run ? run : null;
  }

  /** For a batch, the entry that decides its queue. */
  public Plan plan() {
    return plan;
  }

  /** The plans of all that it runs. */
  public List<Plan> plans() {
    return otherEntries.isEmpty()
        ? List.of(plan)
        : Stream.concat(Stream.of(plan), otherEntries.stream()).toList();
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
      case TAG -> tags.getOrDefault(fairBy.tag(), "");
    };
  }

  public String warehouse() {
    return session.endpoint().warehouse().name();
  }

  public boolean belongsTo(Governance governance) {
    return session.endpoint().governance() == governance;
  }

  public synchronized long id() {
    id = id != 0 ? id : History.nextQueryId();
    return id;
  }

  /** Null once it has ended. */
  public @Nullable Trace trace() {
    long now = System.nanoTime();
    boolean inLine = isWaiting();
    return hasEnded()
        ? null
        : traceOf(
            inLine ? Trace.Status.QUEUE : Trace.Status.EXECUTE,
            inLine ? now - start : waited,
            now - start,
            null);
  }

  /** Its time in the database. Waits for a slot, the pool or an ANALYZE do not count. */
  long executedFor(long now) {
    return now - admittedAt - analyzing;
  }

  List<AnalyzeRun> analyzeFirst(Usage usage) {
    long began = System.nanoTime();
    List<AnalyzeRun> analyzed = session.analyzeFor(usage, plan.analyzeWaitMs());
    analyzing += System.nanoTime() - began;
    return analyzed;
  }

  /** Cancels it wherever it is. An open cursor fails at its next row. */
  void stop(Stop reason) throws SQLException {
    stopped = reason;
    if (!cancelIfNotInDriver()) {
      cancelIfInDriver(
          () -> {
            // Between a cursor's fetches, the connection may be running something else.
            Ticket held = ticket;
            if (held == null || !held.isResting() || execution.keepsConnection()) {
              execution.cancelInDriver();
            }
          });
    }
    execution.stopIfResting(this, reason);
  }

  /** Counts it against a queue that had no limit when it began. */
  void adopt() {
    QueryQueue queue = plan.gate();
    if (queue != null && ticket == null && !serverless && isInDriver()) {
      Ticket late = new Ticket(queue, session, this);
      queue.adopt(late, thread);
      if (!TICKET.compareAndSet(this, null, late) || hasEnded()) {
        late.release();
      }
    }
  }

  public void placed(@Nullable String reasonToRunLocally) {
    serverless = reasonToRunLocally == null;
    whyLocal = reasonToRunLocally;
  }

  /**
   * Waits for a slot.
   *
   * @param timeoutMs in place of the queue's own
   * @return false if the rules have changed, and it must be classified again
   */
  public boolean await(Ticket claim, OptionalLong timeoutMs) throws SQLException {
    int seconds = execution.queryTimeoutSeconds();
    long began = System.nanoTime();
    waiting = claim;
    session.track(execution);
    try {
      QueryQueue.Entry entry = claim.queue().enter(claim);
      // A fleet's answer takes time, which is not the database's.
      admittedAt = System.nanoTime();
      if (entry == QueryQueue.Entry.OBSERVED) {
        Refusals.logObserved(claim.queue(), plan.facts().normalized());
      } else if (entry == QueryQueue.Entry.WAITING) {
        if (isCancelled() || execution.isAbandoned()) {
          claim.cancel();
        }
        try {
          Wait.forSlot(claim, timeoutMs, seconds > 0 ? seconds * 1000L : Limits.NONE);
        } finally {
          admittedAt = System.nanoTime();
          waited += admittedAt - began;
          requireNonNull(plan.queue()).timings().addWait(admittedAt - began);
        }
      }
      return true;
    } catch (Refusal refused) {
      if (refused.reason() == Refusal.Reason.RECLASSIFIED) {
        return false;
      }
      session.refusedForPool |= refused.reason() == Refusal.Reason.POOL_TIED_UP;
      throw refuse(Refusals.toSqlException(refused));
    } finally {
      waiting = null;
      session.untrack(execution);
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
    Ticket held = ticket;
    if (held != null) {
      held.work();
    } else if (plan.gate() != null && !isPoolsOwn()) {
      adopt();
    }
  }

  @Nullable Ticket ticket() {
    return ticket;
  }

  void requireUnblocked() throws SQLException {
    requireUnblocked(plan);
    for (int i = 0; i < otherEntries.size(); i++) {
      requireUnblocked(otherEntries.get(i));
    }
  }

  /** Goes on with a slot that was taken early, if it is still the right one. */
  void resume(Plan current, List<Plan> entries) {
    plan = current;
    otherEntries = entries;
    tags = execution.tags;
    admittedAt = System.nanoTime();
    Ticket early = ticket;
    if (early != null && fits(early)) {
      early.work();
    } else {
      releaseTicket();
    }
  }

  /**
   * Gets its slot, and then its connection and real statement.
   *
   * @return false if it must begin again, with a new plan
   */
  boolean admit() throws SQLException {
    boolean hadConnection = session.holdsConnection();
    if (ticket == null && !enter()) {
      return replan();
    }
    execution.connect();
    if (!hadConnection) {
      admittedAt = System.nanoTime();
      // A pooled connection may bring a search path that an earlier borrower left on it.
      planAgain();
      Ticket held = ticket;
      if (held == null ? gate() != null : !fits(held)) {
        return replan();
      }
      Ticket again = held == null ? null : held.queue().connected(held);
      if (again != null) {
        ticket = again;
        return await(again, OptionalLong.empty()) || replan();
      }
    }
    return true;
  }

  /** Always false, for callers that then begin again. */
  public boolean replan() {
    releaseTicket();
    planAgain();
    return false;
  }

  private void planAgain() {
    plan = execution.planner().plan(plan.facts());
    tags = execution.tags;
  }

  /** Shows it as the statement that its connection is running. */
  void publish() {
    backend = session.backend();
    if (backend != null) {
      backend.run = this;
    }
  }

  void end(@Nullable Throwable failure) {
    if (!markEnded()) {
      return;
    }
    long took = -1;
    try {
      if (reachedDriver) {
        took = measure(failure != null);
      }
    } finally {
      releaseTicket();
      unpublish();
    }
    if (!reachedDriver && failure == null) {
      return;
    }
    long duration = waited + analyzing + Math.max(took, 0);
    History history = session.endpoint().governance().history();
    history.count(plan, waited, took, failure != null);
    if (failure != null) {
      String cause = refusal != null ? refusal : Log.codeOf(failure);
      Stop reason = stopped;
      history.log(
          traceOf(
              Trace.Status.FAILED,
              waited,
              duration,
              reason != null ? cause + " (" + reason.note() + ")" : cause));
    } else if (waited > 0 || duration >= plan.logAfter() || whyLocal != null) {
      history.log(traceOf(Trace.Status.SUCCESS, waited, duration, null));
    }
  }

  private long measure(boolean failed) {
    long now = System.nanoTime();
    long took = executedFor(now);
    QueryQueue queue = plan.queue();
    if (queue != null) {
      queue.timings().addExecution(took);
      // A batch's time says how many entries it had, and a moved statement's how the replica is.
      if (!execution.batching
          && !execution.keepsConnection()
          && (!serverless || plan.isDemoted())) {
        Lessons.draw(plan, took, failed, now);
      }
    }
    return took;
  }

  /** A cursor is seen through its ticket, and its connection may go on to other statements. */
  void unpublish() {
    if (backend != null && backend.run == this) {
      backend.run = null;
    }
  }

  /** A COPY outlasts the call that starts it, and only through a ticket can it be seen. */
  private @Nullable QueryQueue gate() {
    return execution.keepsConnection() ? plan.queue() : plan.gate();
  }

  private boolean fits(Ticket held) {
    return held.isRiding() ? ridesOnScope(gate()) : held.queue() == gate();
  }

  private static boolean ridesOnScope(@Nullable QueryQueue queue) {
    return queue == null || QueueScope.holds(queue);
  }

  private boolean enter() throws SQLException {
    QueryQueue queue = gate();
    Ticket scope = QueueScope.innermost();
    if (scope != null && ridesOnScope(queue)) {
      ticket = scope.rider(session, this);
      return true;
    }
    if (queue == null) {
      return true;
    }
    Ticket claim = new Ticket(queue, session, this).within(scope);
    // A pool kills a connection whose test query is refused.
    boolean admitted = queue.tryEnter(claim);
    if (!admitted && isPoolsOwn()) {
      return true;
    }
    ticket = claim;
    return admitted || await(claim, OptionalLong.empty());
  }

  private void releaseTicket() {
    Ticket held = ticket;
    if (held != null) {
      ticket = null;
      held.release();
    }
  }

  /** Finding out walks the stack, which a prepared statement is spared. */
  private boolean isPoolsOwn() {
    return execution.isPlainStatement() && session.isPoolsOwnStatement();
  }

  private void requireUnblocked(Plan entry) throws SQLException {
    Plan.Block block = entry.activeBlock();
    if (block != null && !isPoolsOwn()) {
      throw refuse(Refusals.blocked(block));
    }
  }

  private SQLException refuse(SQLException ours) {
    refusal = "SQLState " + ours.getSQLState() + ": " + ours.getMessage();
    return ours;
  }

  private Trace traceOf(Trace.Status status, long inLine, long duration, @Nullable String message) {
    long startEpochMs =
        System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    return new Trace(
        id(), status, plan, startEpochMs, inLine, duration, serverless, whyLocal, message, tags);
  }
}
