package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.admission.WaiterLocks;
import dev.jdbcgovernor.internal.execution.BlockerLookup.Answer;
import dev.jdbcgovernor.internal.fleet.LoanRequest.Locker;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.vendor.LockInspector;
import dev.jdbcgovernor.internal.vendor.LockInspector.Finding;
import dev.jdbcgovernor.internal.vendor.LockInspector.RunningStatement;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The locks and slots of a waiting thread, and its questions to the database about them. Others
 * wait for its locks meanwhile, so its usual way uses loops, which are quicker than streams here.
 */
final class LocalWaiterLocks implements WaiterLocks {
  /** Null where a scope waits. */
  private final @Nullable Session session;

  private final @Nullable QueueScope scope = QueueScope.innermost();
  private final @Nullable PhysicalConnection own;
  private final List<PhysicalConnection> held = new ArrayList<>(1);
  private boolean askInPlace = true;

  // Searching here, where the thread is about to park, spares every statement a registration.
  LocalWaiterLocks(@Nullable Session session, AdmissionQueue queue) {
    this.session = session;
    this.own = session == null ? null : session.physical();
    if (scope != null) {
      scope.setWaitingElsewhere(true);
    }
    Thread thread = Thread.currentThread();
    for (PhysicalConnection physical : PhysicalConnection.all()) {
      if ((physical == own || physical.isUsedBy(thread)) && physical.holdsAnything()) {
        physical.setWaitingIn(queue);
        held.add(physical);
      }
    }
  }

  private static List<Plan> plansOf(Permit holder) {
    return BlockerLookup.executionOf(holder).plans();
  }

  private static Session sessionOf(Permit holder) {
    return BlockerLookup.executionOf(holder).session();
  }

  @Override
  public boolean holdsSlot() {
    return scope != null || anyHeld(PhysicalConnection::hasOpenCursor);
  }

  @Override
  public boolean mayHoldLock() {
    return anyHeld(physical -> physical.transaction().mayHoldLock());
  }

  @Override
  public List<Locker> lockers() {
    List<Locker> lockers = new ArrayList<>();
    for (PhysicalConnection physical : held) {
      SessionReport report = physical.report();
      lockers.add(new Locker(report.server(), report.id(), physical.transaction().lockedNames()));
    }
    return lockers;
  }

  @Override
  public boolean conflictsWith(Permit holder) {
    return anyHeld(physical -> mayBlock(physical, holder));
  }

  private static boolean mayBlock(PhysicalConnection physical, Permit holder) {
    PhysicalConnection its = sessionOf(holder).physical();
    return its != null
        && its != physical
        && physical.report().server().equals(its.report().server())
        && plansOf(holder).stream()
            .anyMatch(plan -> physical.transaction().hasLockedAny(plan.effects().locked()));
  }

  @Override
  public @Nullable Permit knownBlockedHolder() {
    return own == null ? null : own.transaction().blockedHolder();
  }

  @Override
  public void rememberBlockedHolder(Permit holder) {
    // With several connections, the lock may be one that this transaction's end does not free.
    if (own != null
        && own.transaction().isOpen()
        && holder.request() instanceof Execution
        && held.equals(List.of(own))) {
      own.transaction().setBlockedHolder(holder);
    }
  }

  @Override
  public List<Blockage> ask(List<Permit> holders) {
    Map<Permit, Answer> answers = BlockerLookup.about(holders, this::inspectInPlace);
    List<Blockage> blockages = new ArrayList<>();
    for (Permit holder : holders) {
      blockages.add(blockage(holder, answers.get(holder)));
    }
    return blockages;
  }

  @Override
  public void close() {
    held.forEach(physical -> physical.setWaitingIn(null));
    if (scope != null) {
      scope.setWaitingElsewhere(false);
    }
  }

  private @Nullable List<Finding> inspectInPlace(
      LockInspector inspector,
      List<PhysicalConnection> connections,
      List<RunningStatement> statements) {
    Connection connection = askInPlace && session != null ? session.connectionIfUnnoticed() : null;
    if (connection == null || own == null) {
      return null;
    }
    for (PhysicalConnection other : connections) {
      if (!other.report().server().equals(own.report().server())) {
        return null;
      }
    }
    try {
      return inspector.inspectInPlace(
          connection, own.transaction().isOpen(), statements, own.report().id());
    } catch (SQLException e) {
      askInPlace = false;
      return null;
    }
  }

  private Blockage blockage(Permit permit, @Nullable Answer answer) {
    if (answer == null) {
      return Blockage.NOT_BLOCKED;
    }
    Blockage told = answer.blockageFor(lockers());
    // Where the database cannot say, another thread's transaction may account for the wait.
    return told == Blockage.UNKNOWN
            && !conflictsWith(permit)
            && PhysicalConnection.all().stream().anyMatch(other -> mayBlock(other, permit))
        ? Blockage.PERHAPS_BY_OTHERS
        : told;
  }

  private boolean anyHeld(Predicate<PhysicalConnection> test) {
    for (PhysicalConnection physical : held) {
      if (test.test(physical)) {
        return true;
      }
    }
    return false;
  }
}
