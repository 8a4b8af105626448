package dev.jdbcgovernor.internal.session;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.fleet.Plea.Locker;
import dev.jdbcgovernor.internal.queue.Holdings.Blockage;
import dev.jdbcgovernor.internal.queue.QueryQueue;
import dev.jdbcgovernor.internal.queue.Ticket;
import dev.jdbcgovernor.internal.runtime.Account;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.vendor.LockInspector;
import dev.jdbcgovernor.internal.vendor.LockInspector.BlockedBy;
import dev.jdbcgovernor.internal.vendor.LockInspector.Finding;
import dev.jdbcgovernor.internal.vendor.LockInspector.Partly;
import dev.jdbcgovernor.internal.vendor.LockInspector.Suspect;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks each holder's database who blocks it. */
final class Inquiry {
  private static final Duration MAX_ASKING_TIME = Duration.ofSeconds(1);

  /** A way to ask that is quicker than a connection of ours. */
  interface Shortcut {
    Shortcut NONE = (inspector, backends, suspects) -> null;

    /** Null where this way is closed. */
    @Nullable List<Finding> inspect(
        LockInspector inspector, List<Backend> backends, List<Suspect> suspects);
  }

  /** What the database says of a holder, which runs on that connection. */
  record Answer(Ticket holder, Backend backend, Finding finding) {
    /**
     * @param waiter the sessions of the waiting thread that hold something
     */
    Blockage blockageFor(List<Locker> waiter) {
      if (!(finding instanceof BlockedBy blockers)) {
        return switch ((Partly) finding) {
          case BLOCKED_BY_ASKER -> Blockage.BY_THIS_WAITER;
          case BLOCKED_BY_SOMEONE -> Blockage.BY_UNKNOWN;
          case UNKNOWN -> Blockage.UNKNOWN;
        };
      }
      if (blockers.sessionIds().isEmpty()) {
        return Blockage.NOT_BLOCKED;
      }
      List<Long> ids =
          waiter.stream()
              .filter(locker -> locker.server().equals(backend.report.server()))
              .map(Locker::sessionId)
              .toList();
      if (!Collections.disjoint(ids, blockers.sessionIds())) {
        return Blockage.BY_THIS_WAITER;
      }
      // A connection behind a pooler has no id to look for.
      if (ids.contains(SessionReport.NO_ID)) {
        return Blockage.BY_UNKNOWN;
      }
      return anyWaitsOutside(blockers) ? Blockage.BY_WAITER_ELSEWHERE : Blockage.BY_OTHERS;
    }

    /** Whether the thread of one of the blockers waits in another queue than the holder's. */
    private boolean anyWaitsOutside(BlockedBy blockers) {
      for (Backend other : Backend.all()) {
        QueryQueue waitingIn = other.waitingIn;
        if (waitingIn != null
            && waitingIn != holder.queue()
            && other.isComparableWith(backend)
            && blockers.sessionIds().contains(other.report.id())) {
          return true;
        }
      }
      return DistantWaiters.anyOutside(holder, backend, blockers);
    }
  }

  private Inquiry() {}

  /** Only for holders at work: a scope is that through a statement. */
  static Run runOf(Ticket holder) {
    return requireNonNull(Run.behind(holder));
  }

  /** Never fails, and takes a bounded time. A holder without a connection has no answer. */
  static Map<Ticket, Answer> about(List<Ticket> holders, Shortcut shortcut) {
    Map<Account, List<Ticket>> byAccount = new HashMap<>();
    for (Ticket holder : holders) {
      Account account = runOf(holder).session().endpoint().account();
      byAccount.computeIfAbsent(account, key -> new ArrayList<>()).add(holder);
    }
    Map<Ticket, Answer> answers = new HashMap<>();
    byAccount.forEach((account, tickets) -> ask(account, tickets, shortcut, answers));
    return answers;
  }

  private static void ask(
      Account account, List<Ticket> tickets, Shortcut shortcut, Map<Ticket, Answer> answers) {
    List<Ticket> running = new ArrayList<>();
    List<Backend> backends = new ArrayList<>();
    List<Suspect> suspects = new ArrayList<>();
    for (Ticket ticket : tickets) {
      Run run = runOf(ticket);
      Backend backend = run.session().backend();
      if (backend != null) {
        running.add(ticket);
        backends.add(backend);
        suspects.add(
            new Suspect(
                backend.report.id(),
                run.plans().stream()
                    .flatMap(plan -> plan.facts().statements().stream())
                    .distinct()
                    .toList(),
                backend.report.context().dialect()));
      }
    }
    List<Finding> findings =
        running.isEmpty() ? List.of() : inspect(account, shortcut, backends, suspects);
    for (int i = 0; i < running.size(); i++) {
      answers.put(running.get(i), new Answer(running.get(i), backends.get(i), findings.get(i)));
    }
  }

  private static List<Finding> inspect(
      Account account, Shortcut shortcut, List<Backend> backends, List<Suspect> suspects) {
    LockInspector inspector = account.vendor().lockInspector();
    try {
      if (inspector != null) {
        List<Finding> findings = shortcut.inspect(inspector, backends, suspects);
        return findings != null
            ? findings
            : account.side().ask(side -> inspector.inspect(side, suspects), MAX_ASKING_TIME);
      }
    } catch (SQLException e) {
      Log.sometimes(
          Level.WARNING,
          account,
          () -> "Could not ask the database who blocks whom (" + Log.codeOf(e) + "); inferring it");
    }
    return Collections.nCopies(suspects.size(), Partly.UNKNOWN);
  }
}
