package dev.jdbcgovernor.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Borrow;
import dev.jdbcgovernor.internal.admission.Limits;
import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.admission.PermitRequest;
import dev.jdbcgovernor.internal.admission.PoolUsage;
import dev.jdbcgovernor.internal.admission.QueueClient;
import dev.jdbcgovernor.internal.admission.Refusal;
import dev.jdbcgovernor.internal.admission.WaiterLocks;
import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.plan.Callers;
import dev.jdbcgovernor.internal.plan.ThreadTags;
import dev.jdbcgovernor.internal.rules.FairBy;
import dev.jdbcgovernor.internal.rules.Match;
import dev.jdbcgovernor.internal.rules.Vocabulary;
import dev.jdbcgovernor.internal.runtime.ExecutionRecord;
import dev.jdbcgovernor.internal.runtime.History;
import dev.jdbcgovernor.internal.tracing.Spans;
import dev.jdbcgovernor.internal.tracing.Spans.Attribute;
import dev.jdbcgovernor.internal.util.ScopeStack;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A slot that a thread holds for a stretch of code. The thread's statements run on that slot,
 * unless they belong to another queue that counts them. The scope is at work while one of them is,
 * so that it lends its slot exactly when a statement or a cursor would.
 */
public final class QueueScope implements QueueClient, PermitRequest, Governor.Scope {
  private static final ScopeStack<QueueScope> OPEN = new ScopeStack<>();

  private final Warehouse warehouse;
  private final Map<String, String> tags;

  // Only a scope that a connection holds can have these.
  private final @Nullable String classifier;
  private final @Nullable SessionContext context;

  private final @Nullable QueueScope outer = innermost();
  private final @Nullable PhysicalConnection borrowed =
      PhysicalConnection.heldBy(Thread.currentThread());
  private final @Nullable PoolUsage pool = borrowed == null ? null : borrowed.lentBy();
  private final Permit permit;
  private final Thread thread = Thread.currentThread();
  private final @Nullable String taggedCaller = Callers.tagged();
  private final long id = History.nextQueryId();
  private final long startEpochMs = System.currentTimeMillis();
  private final long start = System.nanoTime();

  /** Null until it has its slot. */
  private volatile ScopeStack<QueueScope>.@Nullable Frame frame;

  // Under slot_per: connection, it goes on waiting until the pool has served its borrow.
  private volatile boolean waitsForPool;
  private volatile @Nullable Borrow served;

  private volatile @Nullable Execution latestExecution;
  private volatile boolean waitingElsewhere;
  private volatile boolean closed;

  private QueueScope(
      Warehouse warehouse,
      AdmissionQueue queue,
      @Nullable String classifier,
      @Nullable SessionContext context) {
    this.classifier = classifier;
    this.context = context;
    this.warehouse = warehouse;
    this.tags = ThreadTags.over(Map.of(), warehouse.ruleset().classifiers().tags().keys());
    this.permit = new Permit(queue, this, this);
  }

  /** Waits for a slot of the queue, unless the thread has one through an outer scope. */
  public static Governor.Scope enter(Warehouse warehouse, String name) throws SQLException {
    Map<String, AdmissionQueue> queues = warehouse.ruleset().queues();
    AdmissionQueue queue = queues.get(name);
    if (queue == null) {
      throw new SQLNonTransientException(
          Vocabulary.of("queue", queues.keySet())
              .unknown(name, "warehouse \"" + warehouse.name() + '"')
              .getMessage(),
          "42704");
    }
    QueueScope scope = new QueueScope(warehouse, queue, null, null);
    return scope.admit() ? scope : () -> {};
  }

  /** As {@link #enter}, for {@code slot_per: connection}. It returns null if it took no slot. */
  public static @Nullable QueueScope enterForConnection(
      Warehouse warehouse, AdmissionQueue queue, Match match, @Nullable SessionContext context)
      throws SQLException {
    QueueScope scope = new QueueScope(warehouse, queue, match.classifier(), context);
    scope.waitsForPool = true;
    return !Migrations.runOnThisThread() && scope.admit() ? scope : null;
  }

  /** The calling thread's scope, or else that of a connection which another thread has borrowed. */
  static @Nullable QueueScope around(Session session) {
    QueueScope ofThread = innermost();
    return ofThread != null ? ofThread : session.borrowState().slot();
  }

  /** Those that wait for a slot or hold one. */
  public static List<QueueScope> in(Collection<Warehouse> warehouses) {
    return warehouses.stream()
        .flatMap(warehouse -> warehouse.ruleset().queues().values().stream())
        .flatMap(queue -> queue.permits().stream())
        .map(Permit::request)
        .filter(QueueScope.class::isInstance)
        .map(QueueScope.class::cast)
        .toList();
  }

  static @Nullable QueueScope innermost() {
    ScopeStack<QueueScope>.Frame frame = OPEN.innermost();
    return frame == null ? null : frame.value();
  }

  /** Returns false if an outer scope has a slot of the queue, or if the queue has been dropped. */
  private boolean admit() throws SQLException {
    AdmissionQueue queue = permit.queue();
    if (outer != null && outer.holds(queue)) {
      return false;
    }
    // It is idle from the start, so that nobody takes it for a statement that waits for the pool.
    permit.markIdle();
    try {
      await(queue);
      queue.connected(permit);
      if (permit.isPastLimit()) {
        Refusals.logObserved(queue, "a scope");
      }
      frame = OPEN.open(this);
    } catch (Refusal refusal) {
      if (refusal.reason() != Refusal.Reason.RECLASSIFIED) {
        throw Spans.refused(Refusals.toSqlException(refusal), this::describe);
      }
    } finally {
      if (frame == null) {
        permit.release();
      }
    }
    return frame != null;
  }

  private void await(AdmissionQueue queue) throws Refusal {
    try {
      queue.acquire(permit, OptionalLong.empty(), Limits.NONE);
    } finally {
      if (permit.waitedNanos() > 0) {
        queue.timings().addWait(permit.waitedNanos());
        Spans.waited(Spans.Wait.QUEUE, permit.waitedNanos(), this::describe);
      }
    }
  }

  private void describe(BiConsumer<Attribute, @Nullable String> span) {
    span.accept(Attribute.CALLER, Callers.orOnStackOf(taggedCaller, thread));
    span.accept(Attribute.QUEUE, permit.queue().name());
    span.accept(Attribute.CLASSIFIER, classifier);
  }

  /** Notes that the connection for which it holds the slot has come from the pool. */
  void connected(@Nullable Borrow borrow) {
    served = borrow;
    waitsForPool = false;
  }

  @Override
  public void close() {
    closed = true;
    permit.release();
    requireNonNull(frame).close();
  }

  /** Whether a statement of that queue can run on the slot of this scope, or of one around it. */
  boolean covers(AdmissionQueue queue) {
    // Under a rate each statement must queue. It then borrows this slot if no other is free.
    return holds(queue) && queue.limits().ratePerSecond() == Limits.NONE;
  }

  private boolean holds(AdmissionQueue queue) {
    return (!closed && permit.queue() == queue) || (outer != null && outer.holds(queue));
  }

  void markWorking(Execution execution) {
    latestExecution = execution;
    permit.markWorking();
    if (outer != null) {
      outer.markWorking(execution);
    }
  }

  void markIdle() {
    permit.markIdle();
    if (outer != null) {
      outer.markIdle();
    }
  }

  /** Notes whether its thread waits in some other queue. */
  void setWaitingElsewhere(boolean waiting) {
    waitingElsewhere = waiting;
    if (outer != null) {
      outer.setWaitingElsewhere(waiting);
    }
  }

  @Nullable Execution latestExecution() {
    return latestExecution;
  }

  public long id() {
    return id;
  }

  public Permit permit() {
    return permit;
  }

  public String warehouse() {
    return warehouse.name();
  }

  public StatementSnapshot snapshot() {
    boolean waiting = frame == null || waitsForPool;
    Borrow borrow = served;
    long held = borrow == null ? Long.MAX_VALUE : borrow.age();
    long duration = System.nanoTime() - start;
    return new StatementSnapshot(
        id,
        (waiting ? ExecutionRecord.Status.QUEUE : ExecutionRecord.Status.EXECUTE).name(),
        context == null ? "" : context.user(),
        context == null ? "" : context.catalog(),
        context == null ? "" : context.applicationName(),
        warehouse.name(),
        permit.queue().name(),
        classifier,
        "SCOPE",
        "",
        "",
        List.of(),
        List.of(),
        List.of(),
        startEpochMs,
        TimeUnit.NANOSECONDS.toMillis(
            waiting ? duration : Math.max(permit.waitedNanos(), duration - held)),
        TimeUnit.NANOSECONDS.toMillis(duration),
        "local",
        null,
        null,
        Map.copyOf(tags),
        Callers.orOnStackOf(taggedCaller, thread),
        thread.getName(),
        null,
        null);
  }

  @Override
  public @Nullable String classifier() {
    return classifier;
  }

  @Override
  public @Nullable String digest() {
    return null;
  }

  @Override
  public @Nullable String taggedCaller() {
    return taggedCaller;
  }

  @Override
  public String fairKey(FairBy fairBy) {
    return switch (fairBy.kind()) {
      case USER_NAME -> context == null ? "" : context.user();
      case APPLICATION_NAME -> context == null ? "" : context.applicationName();
      case DIGEST -> "";
      case TAG -> tags.getOrDefault(fairBy.tag(), "");
    };
  }

  @Override
  public @Nullable PoolUsage pool() {
    return pool;
  }

  @Override
  public boolean inTransaction() {
    return borrowed != null && borrowed.transaction().isOpen();
  }

  @Override
  public boolean holdsConnection() {
    return borrowed != null;
  }

  @Override
  public boolean threadIsWaiting() {
    return waitingElsewhere;
  }

  @Override
  public WaiterLocks beginWait(AdmissionQueue queue) {
    return new LocalWaiterLocks(null, queue);
  }
}
