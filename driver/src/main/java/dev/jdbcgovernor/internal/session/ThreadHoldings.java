package dev.jdbcgovernor.internal.session;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.queue.Holdings;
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
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The locks and slots of a waiting thread, and its questions to the database about them. */
final class ThreadHoldings implements Holdings {
  private static final Duration MAX_ASKING_TIME = Duration.ofSeconds(1);

  /** Null where a scope waits. */
  private final @Nullable Session session;

  private final List<QueueScope> scopes = QueueScope.ofThisThread();
  private final QueryQueue queue;
  private final @Nullable Backend own;
  private final List<Backend> held = new ArrayList<>(1);
  private boolean askInPlace = true;

  // Searching here, where the thread is about to park, spares every statement a registration.
  ThreadHoldings(@Nullable Session session, QueryQueue queue) {
    this.session = session;
    this.queue = queue;
    this.own = session == null ? null : session.backend();
    scopes.forEach(scope -> scope.waitingElsewhere = true);
    Thread thread = Thread.currentThread();
    for (Backend backend : Backend.all()) {
      if ((backend == own || backend.thread == thread) && backend.holdsAnything()) {
        backend.waitingIn = queue;
        held.add(backend);
      }
    }
  }

  /** Only for holders at work: a scope is that through a statement. */
  private static Run runOf(Ticket holder) {
    return requireNonNull(Run.behind(holder));
  }

  private static List<Plan> plansOf(Ticket holder) {
    return runOf(holder).plans();
  }

  private static Session sessionOf(Ticket holder) {
    return runOf(holder).session;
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
  public boolean conflictsWith(Ticket holder) {
    return anyHeld(backend -> mayBlock(backend, holder));
  }

  private static boolean mayBlock(Backend backend, Ticket holder) {
    Backend its = sessionOf(holder).backend();
    return its != null
        && its != backend
        && backend.report.server().equals(its.report.server())
        && plansOf(holder).stream()
            .anyMatch(plan -> backend.transaction.hasLockedAny(plan.effects().locked()));
  }

  @Override
  public @Nullable Ticket knownVictim() {
    return own == null ? null : own.transaction.victim;
  }

  @Override
  public void rememberVictim(Ticket holder) {
    // With several connections, the lock may be one that this transaction's end does not free.
    if (own != null
        && own.transaction.isOpen()
        && holder.request() instanceof Run
        && held.equals(List.of(own))) {
      own.transaction.victim = holder;
    }
  }

  @Override
  public List<Blockage> ask(List<Ticket> holders) {
    Map<Account, List<Ticket>> byAccount = new HashMap<>();
    for (Ticket holder : holders) {
      Account account = sessionOf(holder).endpoint().account();
      byAccount.computeIfAbsent(account, key -> new ArrayList<>()).add(holder);
    }
    Map<Ticket, Blockage> answers = new HashMap<>();
    byAccount.forEach((account, tickets) -> ask(account, tickets, answers));
    return holders.stream()
        .map(holder -> answers.getOrDefault(holder, Blockage.NOT_BLOCKED))
        .toList();
  }

  @Override
  public void close() {
    held.forEach(backend -> backend.waitingIn = null);
    scopes.forEach(scope -> scope.waitingElsewhere = false);
  }

  private void ask(Account account, List<Ticket> tickets, Map<Ticket, Blockage> answers) {
    List<Ticket> running = new ArrayList<>();
    List<Backend> backends = new ArrayList<>();
    List<Suspect> suspects = new ArrayList<>();
    for (Ticket ticket : tickets) {
      Backend backend = sessionOf(ticket).backend();
      if (backend != null) {
        running.add(ticket);
        backends.add(backend);
        suspects.add(
            new Suspect(
                backend.report.id(),
                plansOf(ticket).stream()
                    .flatMap(plan -> plan.facts().statements().stream())
                    .distinct()
                    .toList(),
                backend.report.context().dialect()));
      }
    }
    List<Finding> findings = running.isEmpty() ? List.of() : inspect(account, backends, suspects);
    for (int i = 0; i < running.size(); i++) {
      answers.put(running.get(i), blockage(findings.get(i), running.get(i), backends.get(i)));
    }
  }

  private List<Finding> inspect(Account account, List<Backend> backends, List<Suspect> suspects) {
    LockInspector inspector = account.vendor().lockInspector();
    try {
      if (inspector != null) {
        List<Finding> findings = inspectInPlace(inspector, backends, suspects);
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

  private @Nullable List<Finding> inspectInPlace(
      LockInspector inspector, List<Backend> backends, List<Suspect> suspects) {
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

  private Blockage blockage(Finding finding, Ticket ticket, Backend holder) {
    if (!(finding instanceof BlockedBy blockers)) {
      return switch ((Partly) finding) {
        case BLOCKED_BY_ASKER -> Blockage.BY_THIS_WAITER;
        case BLOCKED_BY_SOMEONE -> Blockage.BY_UNKNOWN;
        case UNKNOWN ->
            !conflictsWith(ticket)
                    && Backend.all().stream().anyMatch(other -> mayBlock(other, ticket))
                ? Blockage.BY_OTHERS
                : Blockage.UNKNOWN;
      };
    }
    if (blockers.sessionIds().isEmpty()) {
      return Blockage.NOT_BLOCKED;
    }
    Predicate<Backend> blocks =
        backend ->
            backend.isComparableWith(holder) && blockers.sessionIds().contains(backend.report.id());
    if (anyHeld(blocks)) {
      return Blockage.BY_THIS_WAITER;
    }
    // A connection behind a pooler has no id to look for.
    if (anyHeld(backend -> backend.report.id() == SessionReport.NO_ID)) {
      return Blockage.BY_UNKNOWN;
    }
    for (Backend backend : Backend.all()) {
      QueryQueue waitingIn = backend.waitingIn;
      if (waitingIn != null && waitingIn != queue && blocks.test(backend)) {
        return Blockage.BY_WAITER_ELSEWHERE;
      }
    }
    return Blockage.BY_OTHERS;
  }

  private boolean anyHeld(Predicate<Backend> test) {
    for (Backend backend : held) {
      if (test.test(backend)) {
        return true;
      }
    }
    return false;
  }
}
