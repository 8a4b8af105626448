package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.internal.admission.Borrow;
import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.admission.PoolGate;
import dev.jdbcgovernor.internal.execution.ActiveExecutions;
import dev.jdbcgovernor.internal.execution.Execution;
import dev.jdbcgovernor.internal.execution.QueueScope;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.runtime.History;
import dev.jdbcgovernor.internal.util.Log;
import java.util.ArrayList;
import java.util.List;

/**
 * Statements and borrows that an operator wants ended, as each JVM is told of them.
 *
 * @param clears queues whose waiters are refused
 * @param digests shapes whose running statements are cancelled
 */
public record CancelRequest(
    Extent extent, List<Long> queryIds, List<Command.Clear> clears, List<String> digests) {

  private static final String ENDED_BY_OPERATOR =
      "An operator ended the connection with GOVERNOR CANCEL, which rolled back its transaction";

  /** Which of the statements with those ids are ended. */
  public enum Extent {
    NONE,
    WAITING,
    ALL
  }

  /**
   * What one JVM has found of each.
   *
   * @param failures a warning for each statement that its driver did not cancel
   */
  public record Result(
      List<Long> queryIds,
      List<Command.Clear> clears,
      List<String> digests,
      List<String> failures) {}

  boolean isEmpty() {
    return queryIds.isEmpty() && clears.isEmpty() && digests.isEmpty();
  }

  Result apply(GovernorRuntime runtime) {
    List<Execution> executions = ActiveExecutions.of(runtime);
    List<Execution> named =
        executions.stream()
            .filter(execution -> !queryIds.isEmpty() && queryIds.contains(execution.id()))
            .toList();
    List<QueueScope> scopes = QueueScope.in(runtime.warehouses());
    List<Long> found = new ArrayList<>(named.stream().map(Execution::id).toList());
    List<String> failures = new ArrayList<>();
    List<Command.Clear> cleared = new ArrayList<>();
    for (Command.Clear clear : clears) {
      if (clear(clear, executions, scopes)) {
        cleared.add(clear);
      }
    }
    found.addAll(endBorrows(runtime, failures));
    for (QueueScope scope : scopes) {
      if (queryIds.contains(scope.id()) && !found.contains(scope.id())) {
        found.add(scope.id());
        if (extent != Extent.NONE && !scope.permit().cancel()) {
          failures.add(
              "Scope %s has its slot, and only its code can end it; cancel its statement instead"
                  .formatted(scope.id()));
        }
      }
    }
    List<Execution> toCancel = new ArrayList<>(named);
    toCancel.removeIf(
        execution ->
            extent == Extent.NONE || (extent == Extent.WAITING && execution.waitingWith() == null));
    List<String> running = new ArrayList<>();
    for (String digest : digests) {
      if (toCancel.addAll(
          executions.stream().filter(execution -> isRunning(execution, digest)).toList())) {
        running.add(digest);
      }
    }
    ActiveExecutions.cancel(toCancel)
        .forEach(
            (execution, failure) ->
                failures.add(
                    "The driver did not cancel statement %s (%s)"
                        .formatted(execution.id(), Log.codeOf(failure))));
    return new Result(found, cleared, running, failures);
  }

  /** Returns the ids that name a borrow, or the slot that a borrow holds. */
  private List<Long> endBorrows(GovernorRuntime runtime, List<String> failures) {
    List<Long> found = new ArrayList<>();
    for (PoolGate gate : queryIds.isEmpty() ? List.<PoolGate>of() : runtime.poolGates()) {
      for (Borrow borrow : gate.borrows()) {
        Session session = (Session) borrow.client();
        QueueScope slot = session == null ? null : session.borrowState().slot();
        long id =
            slot != null && queryIds.contains(slot.id())
                ? slot.id()
                : borrow.id(History::nextQueryId);
        if (!queryIds.contains(id)) {
          continue;
        }
        found.add(id);
        if (extent != Extent.NONE
            && !borrow.cancelWait()
            && extent == Extent.ALL
            && (session == null || !session.borrowState().revoke(ENDED_BY_OPERATOR))) {
          failures.add(
              "Borrow "
                  + id
                  + " was not ended: it waits inside the pool, or has just ended by itself");
        }
      }
    }
    return found;
  }

  /** Those that wait for the second endpoint are the queue's too. */
  private static boolean clear(
      Command.Clear clear, List<Execution> executions, List<QueueScope> scopes) {
    boolean any = false;
    for (Execution execution : executions) {
      Permit waiting = execution.waitingWith();
      if (waiting != null
          && execution.warehouse().equalsIgnoreCase(clear.warehouse())
          && execution.plan().queueRules().name().equalsIgnoreCase(clear.queue())) {
        any |= waiting.clear();
      }
    }
    for (QueueScope scope : scopes) {
      if (scope.warehouse().equalsIgnoreCase(clear.warehouse())
          && scope.permit().queue().name().equalsIgnoreCase(clear.queue())) {
        any |= scope.permit().clear();
      }
    }
    return any;
  }

  private static boolean isRunning(Execution execution, String digest) {
    return execution.waitingWith() == null
        && execution.plans().stream()
            .flatMap(plan -> Plan.digestsOf(plan.facts()))
            .anyMatch(digest.strip()::equalsIgnoreCase);
  }
}
