package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Limits;
import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.admission.PermitRequest;
import dev.jdbcgovernor.internal.admission.QueueClient;
import dev.jdbcgovernor.internal.admission.Refusal;
import dev.jdbcgovernor.internal.admission.SlotWaiter;
import dev.jdbcgovernor.internal.admission.WaiterLocks;
import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.plan.ThreadTags;
import dev.jdbcgovernor.internal.rules.FairBy;
import dev.jdbcgovernor.internal.rules.Vocabulary;
import dev.jdbcgovernor.internal.runtime.ExecutionRecord;
import dev.jdbcgovernor.internal.runtime.History;
import dev.jdbcgovernor.internal.util.ScopeStack;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A slot that a thread holds for a stretch of code. The thread's statements ride on it, unless they
 * belong to another queue that counts them. It is at work while one of them is, so that it lends
 * its slot exactly when a statement or a cursor would.
 */
public final class QueueScope extends QueueClient implements PermitRequest, Governor.Scope {
  private static final ScopeStack<QueueScope> OPEN = new ScopeStack<>();

  private final Warehouse warehouse;
  private final Map<String, String> tags;
  private final @Nullable PhysicalConnection borrowed;
  private final Permit ticket;
  private final long id = History.nextQueryId();
  private final long startEpochMs = System.currentTimeMillis();
  private final long start = System.nanoTime();
  private volatile long waited = -1;
  private ScopeStack<QueueScope>.@Nullable Frame frame;

  /** Whether its thread waits in some other queue. */
  volatile boolean waitingElsewhere;

  private QueueScope(
      Warehouse warehouse, AdmissionQueue queue, @Nullable PhysicalConnection borrowed) {
    super(borrowed == null ? null : borrowed.lentBy);
    this.warehouse = warehouse;
    this.borrowed = borrowed;
    this.tags = ThreadTags.over(Map.of(), warehouse.ruleset().classifiers().tags().keys());
    this.ticket = new Permit(queue, this, this);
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
    if (holds(queue)) {
      return () -> {};
    }
    QueueScope scope =
        new QueueScope(warehouse, queue, PhysicalConnection.heldBy(Thread.currentThread()));
    return scope.admit() ? scope : () -> {};
  }

  /** The slot of the thread's innermost scope, if it has one. */
  static @Nullable Permit innermost() {
    ScopeStack<QueueScope>.Frame frame = OPEN.innermost();
    return frame == null ? null : frame.value().ticket;
  }

  static List<QueueScope> ofThisThread() {
    List<QueueScope> scopes = new ArrayList<>(0);
    for (var frame = OPEN.innermost(); frame != null; frame = frame.outer()) {
      scopes.add(frame.value());
    }
    return scopes;
  }

  static boolean holds(AdmissionQueue queue) {
    return ofThisThread().stream().anyMatch(scope -> scope.ticket.queue() == queue);
  }

  /** Those that wait for a slot or hold one. */
  public static List<QueueScope> in(Collection<Warehouse> warehouses) {
    return warehouses.stream()
        .flatMap(warehouse -> warehouse.ruleset().queues().values().stream())
        .flatMap(queue -> queue.tickets().stream())
        .map(Permit::request)
        .filter(QueueScope.class::isInstance)
        .map(QueueScope.class::cast)
        .toList();
  }

  public long id() {
    return id;
  }

  public Permit ticket() {
    return ticket;
  }

  public String warehouse() {
    return warehouse.name();
  }

  public StatementSnapshot snapshot() {
    long duration = System.nanoTime() - start;
    long inLine = waited;
    return new StatementSnapshot(
        id,
        (inLine < 0 ? ExecutionRecord.Status.QUEUE : ExecutionRecord.Status.EXECUTE).name(),
        "",
        "",
        "",
        warehouse.name(),
        ticket.queue().name(),
        null,
        "SCOPE",
        "",
        "",
        List.of(),
        List.of(),
        List.of(),
        startEpochMs,
        TimeUnit.NANOSECONDS.toMillis(inLine < 0 ? duration : inLine),
        TimeUnit.NANOSECONDS.toMillis(duration),
        "local",
        null,
        null,
        Map.copyOf(tags));
  }

  @Override
  public void close() {
    ticket.release();
    if (frame != null) {
      frame.close();
    }
  }

  @Override
  public @Nullable String classifier() {
    return null;
  }

  @Override
  public String fairKey(FairBy fairBy) {
    return tags.getOrDefault(fairBy.tag(), "");
  }

  @Override
  public boolean inTransaction() {
    return borrowed != null && borrowed.transaction.isOpen();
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
  protected void listHolders() {
    ActiveExecutions.listHolders();
  }

  @Override
  public WaiterLocks beginWait(AdmissionQueue queue) {
    return new LocalWaiterLocks(null, queue);
  }

  /** Returns false if the queue was dropped meanwhile. */
  private boolean admit() throws SQLException {
    AdmissionQueue queue = ticket.queue();
    boolean admitted = false;
    try {
      // At rest from the start: it must not be taken for a statement that is stuck at the pool.
      ticket.rest();
      AdmissionQueue.Entry entry = queue.enter(ticket);
      if (entry == AdmissionQueue.Entry.OBSERVED) {
        Refusals.logObserved(queue, "a scope");
      } else if (entry == AdmissionQueue.Entry.WAITING) {
        try {
          SlotWaiter.forSlot(ticket, OptionalLong.empty(), Limits.NONE);
        } finally {
          queue.timings().addWait(System.nanoTime() - start);
        }
      }
      waited = entry == AdmissionQueue.Entry.WAITING ? System.nanoTime() - start : 0;
      queue.needsNoConnection(ticket.within(innermost()));
      frame = OPEN.open(this);
      admitted = true;
    } catch (Refusal refused) {
      if (refused.reason() != Refusal.Reason.RECLASSIFIED) {
        throw Refusals.toSqlException(refused);
      }
    } finally {
      if (!admitted) {
        ticket.release();
      }
    }
    return admitted;
  }
}
