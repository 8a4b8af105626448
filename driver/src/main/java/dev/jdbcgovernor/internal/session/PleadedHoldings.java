package dev.jdbcgovernor.internal.session;

import dev.jdbcgovernor.internal.fleet.Plea;
import dev.jdbcgovernor.internal.fleet.Plea.Locker;
import dev.jdbcgovernor.internal.queue.Holdings;
import dev.jdbcgovernor.internal.queue.Ticket;
import dev.jdbcgovernor.internal.session.Inquiry.Answer;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a waiter in another JVM says that it holds, and what that means for this JVM's holders. */
public final class PleadedHoldings implements Holdings {
  private final Plea plea;
  private final Map<Ticket, Answer> answers;

  private PleadedHoldings(Plea plea, Map<Ticket, Answer> answers) {
    this.plea = plea;
    this.answers = answers;
  }

  /** The database is asked once about each holder, for all the pleas. */
  public static List<Holdings> of(List<Plea> pleas) {
    Map<Ticket, Answer> answers = new HashMap<>();
    return pleas.stream().<Holdings>map(plea -> new PleadedHoldings(plea, answers)).toList();
  }

  @Override
  public boolean holdsSlot() {
    return plea.holdsSlot();
  }

  @Override
  public boolean mayHoldLock() {
    return plea.mayHoldLock();
  }

  @Override
  public List<Locker> lockers() {
    return plea.lockers();
  }

  @Override
  public List<Blockage> ask(List<Ticket> holders) {
    List<Ticket> unasked = holders.stream().filter(holder -> !answers.containsKey(holder)).toList();
    answers.putAll(Inquiry.about(unasked, Inquiry.Shortcut.NONE));
    return holders.stream()
        .map(answers::get)
        .map(answer -> answer == null ? Blockage.NOT_BLOCKED : answer.blockageFor(lockers()))
        .toList();
  }

  @Override
  public boolean conflictsWith(Ticket holder) {
    Run run = Inquiry.runOf(holder);
    Backend backend = run.session().backend();
    return backend != null
        && lockersBeside(backend)
            .anyMatch(
                locker ->
                    run.plans().stream()
                        .anyMatch(
                            plan ->
                                !Collections.disjoint(locker.tables(), plan.effects().locked())));
  }

  private Stream<Locker> lockersBeside(Backend holder) {
    return plea.lockers().stream().filter(locker -> locker.server().equals(holder.report.server()));
  }
}
