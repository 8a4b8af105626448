package dev.jdbcgovernor.internal.session;

import dev.jdbcgovernor.internal.fleet.Plea;
import dev.jdbcgovernor.internal.fleet.Plea.Locker;
import dev.jdbcgovernor.internal.queue.Holdings;
import dev.jdbcgovernor.internal.queue.Ticket;
import dev.jdbcgovernor.internal.session.Inquiry.Answer;
import dev.jdbcgovernor.internal.vendor.LockInspector.BlockedBy;
import dev.jdbcgovernor.internal.vendor.LockInspector.Partly;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
    return holders.stream().map(holder -> blockage(holder, answers.get(holder))).toList();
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

  @Override
  public @Nullable Ticket knownVictim() {
    return null;
  }

  @Override
  public void rememberVictim(Ticket holder) {}

  @Override
  public void close() {}

  private Blockage blockage(Ticket holder, @Nullable Answer answer) {
    if (answer == null || answer.finding().equals(BlockedBy.NOBODY)) {
      return Blockage.NOT_BLOCKED;
    }
    if (!(answer.finding() instanceof BlockedBy blockers)) {
      return answer.finding() == Partly.UNKNOWN ? Blockage.UNKNOWN : Blockage.BY_UNKNOWN;
    }
    List<Long> ids = lockersBeside(answer.backend()).map(Locker::sessionId).toList();
    if (!Collections.disjoint(ids, blockers.sessionIds())) {
      return Blockage.BY_THIS_WAITER;
    }
    // A connection behind a pooler has no id to look for.
    if (ids.contains(SessionReport.NO_ID)) {
      return Blockage.BY_UNKNOWN;
    }
    return ThreadHoldings.anyWaitsOutside(holder, answer.backend(), blockers)
        ? Blockage.BY_WAITER_ELSEWHERE
        : Blockage.BY_OTHERS;
  }

  private Stream<Locker> lockersBeside(Backend holder) {
    return plea.lockers().stream().filter(locker -> locker.server().equals(holder.report.server()));
  }
}
