package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.admission.WaiterLocks;
import dev.jdbcgovernor.internal.execution.BlockerLookup.Answer;
import dev.jdbcgovernor.internal.fleet.LoanRequest;
import dev.jdbcgovernor.internal.fleet.LoanRequest.Locker;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a waiter in another JVM says that it holds, and what that means for this JVM's holders. */
public final class RemoteWaiterLocks implements WaiterLocks {
  private final LoanRequest request;
  private final Map<Permit, Answer> answers;

  private RemoteWaiterLocks(LoanRequest request, Map<Permit, Answer> answers) {
    this.request = request;
    this.answers = answers;
  }

  /** The database is asked once about each holder, for all the requests. */
  public static List<WaiterLocks> of(List<LoanRequest> requests) {
    Map<Permit, Answer> answers = new HashMap<>();
    return requests.stream()
        .<WaiterLocks>map(request -> new RemoteWaiterLocks(request, answers))
        .toList();
  }

  @Override
  public boolean holdsSlot() {
    return request.holdsSlot();
  }

  @Override
  public boolean mayHoldLock() {
    return request.mayHoldLock();
  }

  @Override
  public List<Locker> lockers() {
    return request.lockers();
  }

  @Override
  public List<Blockage> ask(List<Permit> holders) {
    List<Permit> unasked = holders.stream().filter(holder -> !answers.containsKey(holder)).toList();
    answers.putAll(BlockerLookup.about(unasked, BlockerLookup.Shortcut.NONE));
    return holders.stream()
        .map(answers::get)
        .map(answer -> answer == null ? Blockage.NOT_BLOCKED : answer.blockageFor(lockers()))
        .toList();
  }

  @Override
  public boolean conflictsWith(Permit holder) {
    Execution execution = BlockerLookup.executionOf(holder);
    PhysicalConnection physical = execution.session().physical();
    return physical != null
        && lockersBeside(physical)
            .anyMatch(
                locker ->
                    execution.plans().stream()
                        .anyMatch(
                            plan ->
                                !Collections.disjoint(locker.tables(), plan.effects().locked())));
  }

  private Stream<Locker> lockersBeside(PhysicalConnection holder) {
    return request.lockers().stream()
        .filter(locker -> locker.server().equals(holder.report().server()));
  }
}
