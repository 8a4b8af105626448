package dev.jdbcgovernor.internal.session;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.queue.Ticket;
import dev.jdbcgovernor.internal.runtime.Account;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.vendor.LockInspector;
import dev.jdbcgovernor.internal.vendor.LockInspector.Finding;
import dev.jdbcgovernor.internal.vendor.LockInspector.Partly;
import dev.jdbcgovernor.internal.vendor.LockInspector.Suspect;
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

  record Answer(Backend backend, Finding finding) {}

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
      answers.put(running.get(i), new Answer(backends.get(i), findings.get(i)));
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
