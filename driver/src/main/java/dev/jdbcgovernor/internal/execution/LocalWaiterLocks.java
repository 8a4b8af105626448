package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.admission.WaiterLocks;
import dev.jdbcgovernor.internal.execution.BlockerLookup.Answer;
import dev.jdbcgovernor.internal.fleet.LoanRequest.Locker;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.vendor.LockInspector;
import dev.jdbcgovernor.internal.vendor.LockInspector.Finding;
import dev.jdbcgovernor.internal.vendor.LockInspector.Suspect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The locks and slots of a waiting thread, and its questions to the database about them. */
final class LocalWaiterLocks implements WaiterLocks {
  /** Null where a scope waits. */
  private final @Nullable Session session;

  private final List<QueueScope> scopes = QueueScope.ofThisThread();
  private final @Nullable PhysicalConnection own;
  private final List<PhysicalConnection> held = new ArrayList<>(1);
  private boolean askInPlace = true;

  // Searching here, where the thread is about to park, spares every statement a registration.
  LocalWaiterLocks(@Nullable Session session, AdmissionQueue queue) {
    this.session = session;
    this.own = session == null ? null : session.backend();
    scopes.forEach(scope -> scope.waitingElsewhere = true);
    Thread thread = Thread.currentThread();
    for (PhysicalConnection backend : PhysicalConnection.all()) {
      if ((backend == own || backend.thread == thread) && backend.holdsAnything()) {
        backend.waitingIn = queue;
        held.add(backend);
      }
    }
  }

  private static List<Plan> plansOf(Permit holder) {
    return BlockerLookup.runOf(holder).plans();
  }

  private static Session sessionOf(Permit holder) {
    return BlockerLookup.runOf(holder).session();
  }

  @Override
  public boolean holdsSlot() {
    return !scopes.isEmpty() || anyHeld(backend -> backend.restingSlots.get() > 0);
  }

  @Override
  public boolean mayHoldLock() {
    return anyHeld(backend -> backend.transaction.mayHoldLock());
  }

  @Override
  public List<Locker> lockers() {
    return held.stream()
        .map(
            backend ->
                new Locker(
                    backend.report.server(),
                    backend.report.id(),
                    backend.transaction.lockedNames()))
        .toList();
  }

  @Override
  public boolean conflictsWith(Permit holder) {
    return anyHeld(backend -> mayBlock(backend, holder));
  }

  private static boolean mayBlock(PhysicalConnection backend, Permit holder) {
    PhysicalConnection its = sessionOf(holder).backend();
    return its != null
        && its != backend
        && backend.report.server().equals(its.report.server())
        && plansOf(holder).stream()
            .anyMatch(plan -> backend.transaction.hasLockedAny(plan.effects().locked()));
  }

  @Override
  public @Nullable Permit knownVictim() {
    return own == null ? null : own.transaction.victim;
  }

  @Override
  public void rememberVictim(Permit holder) {
    // With several connections, the lock may be one that this transaction's end does not free.
    if (own != null
        && own.transaction.isOpen()
        && holder.request() instanceof Execution
        && held.equals(List.of(own))) {
      own.transaction.victim = holder;
    }
  }

  @Override
  public List<Blockage> ask(List<Permit> holders) {
    Map<Permit, Answer> answers = BlockerLookup.about(holders, this::inspectInPlace);
    return holders.stream().map(holder -> blockage(holder, answers.get(holder))).toList();
  }

  @Override
  public void close() {
    held.forEach(backend -> backend.waitingIn = null);
    scopes.forEach(scope -> scope.waitingElsewhere = false);
  }

  private @Nullable List<Finding> inspectInPlace(
      LockInspector inspector, List<PhysicalConnection> backends, List<Suspect> suspects) {
    Connection connection = askInPlace && session != null ? session.connectionIfUnnoticed() : null;
    if (connection == null
        || own == null
        || !backends.stream()
            .allMatch(other -> other.report.server().equals(own.report.server()))) {
      return null;
    }
    try {
      return inspector.inspectInPlace(
          connection, own.transaction.isOpen(), suspects, own.report.id());
    } catch (SQLException e) {
      askInPlace = false;
      return null;
    }
  }

  private Blockage blockage(Permit ticket, @Nullable Answer answer) {
    if (answer == null) {
      return Blockage.NOT_BLOCKED;
    }
    Blockage told = answer.blockageFor(lockers());
    // Where the database cannot say, another thread's transaction may account for the wait.
    return told == Blockage.UNKNOWN
            && !conflictsWith(ticket)
            && PhysicalConnection.all().stream().anyMatch(other -> mayBlock(other, ticket))
        ? Blockage.BY_OTHERS
        : told;
  }

  private boolean anyHeld(Predicate<PhysicalConnection> test) {
    for (PhysicalConnection backend : held) {
      if (test.test(backend)) {
        return true;
      }
    }
    return false;
  }
}
