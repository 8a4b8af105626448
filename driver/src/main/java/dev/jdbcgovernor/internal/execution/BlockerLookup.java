package dev.jdbcgovernor.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Permit;
import dev.jdbcgovernor.internal.admission.WaiterLocks.Blockage;
import dev.jdbcgovernor.internal.fleet.LoanRequest.Locker;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.runtime.DatabaseUser;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.vendor.LockInspector;
import dev.jdbcgovernor.internal.vendor.LockInspector.BlockedBy;
import dev.jdbcgovernor.internal.vendor.LockInspector.Finding;
import dev.jdbcgovernor.internal.vendor.LockInspector.PartialFinding;
import dev.jdbcgovernor.internal.vendor.LockInspector.RunningStatement;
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
final class BlockerLookup {
  private static final Duration MAX_ASKING_TIME = Duration.ofSeconds(1);

  /** A way to ask that is quicker than a connection of ours. */
  interface Shortcut {
    Shortcut NONE = (inspector, connections, statements) -> null;

    /** Null where this way is closed. */
    @Nullable List<Finding> inspect(
        LockInspector inspector,
        List<PhysicalConnection> connections,
        List<RunningStatement> statements);
  }

  /** What the database says of a holder, which runs on that connection. */
  record Answer(Permit holder, PhysicalConnection physical, Finding finding) {
    /**
     * @param waiter the sessions of the waiting thread that hold something
     */
    Blockage blockageFor(List<Locker> waiter) {
      if (!(finding instanceof BlockedBy blockers)) {
        return switch ((PartialFinding) finding) {
          case BLOCKED_BY_ASKER -> Blockage.BY_THIS_WAITER;
          case BLOCKED_BY_SOMEONE -> Blockage.BY_UNKNOWN;
          case UNKNOWN -> Blockage.UNKNOWN;
        };
      }
      if (blockers.sessionIds().isEmpty()) {
        return Blockage.NOT_BLOCKED;
      }
      boolean hasUnknownId = false;
      for (Locker locker : waiter) {
        if (locker.server().equals(physical.report().server())) {
          if (blockers.sessionIds().contains(locker.sessionId())) {
            return Blockage.BY_THIS_WAITER;
          }
          hasUnknownId |= locker.sessionId() == SessionReport.NO_ID;
        }
      }
      // A connection behind a pooler has no id to look for.
      if (hasUnknownId) {
        return Blockage.BY_UNKNOWN;
      }
      return anyWaitsOutside(blockers) ? Blockage.BY_WAITER_ELSEWHERE : Blockage.BY_OTHERS;
    }

    /** Whether the thread of one of the blockers waits in another queue than the holder's. */
    private boolean anyWaitsOutside(BlockedBy blockers) {
      for (PhysicalConnection other : PhysicalConnection.all()) {
        AdmissionQueue waitingIn = other.waitingIn();
        if (waitingIn != null
            && waitingIn != holder.queue()
            && other.isComparableWith(physical)
            && blockers.sessionIds().contains(other.report().id())) {
          return true;
        }
      }
      return RemoteBlockers.anyOutside(holder, physical, blockers);
    }
  }

  private BlockerLookup() {}

  /** Only for holders at work: a scope is that through a statement. */
  static Execution executionOf(Permit holder) {
    return requireNonNull(Execution.behind(holder));
  }

  /** Never fails, and takes a bounded time. A holder without a connection has no answer. */
  static Map<Permit, Answer> about(List<Permit> holders, Shortcut shortcut) {
    Map<DatabaseUser, List<Permit>> byUser = new HashMap<>();
    for (Permit holder : holders) {
      DatabaseUser databaseUser = executionOf(holder).session().dataSource().databaseUser();
      byUser.computeIfAbsent(databaseUser, key -> new ArrayList<>()).add(holder);
    }
    Map<Permit, Answer> answers = new HashMap<>();
    byUser.forEach((databaseUser, permits) -> ask(databaseUser, permits, shortcut, answers));
    return answers;
  }

  private static void ask(
      DatabaseUser databaseUser,
      List<Permit> permits,
      Shortcut shortcut,
      Map<Permit, Answer> answers) {
    List<Permit> running = new ArrayList<>();
    List<PhysicalConnection> connections = new ArrayList<>();
    List<RunningStatement> statements = new ArrayList<>();
    for (Permit permit : permits) {
      Execution execution = executionOf(permit);
      PhysicalConnection physical = execution.session().physical();
      if (physical != null) {
        running.add(permit);
        connections.add(physical);
        statements.add(
            new RunningStatement(
                physical.report().id(),
                partsOf(execution.plans()),
                physical.report().context().dialect()));
      }
    }
    List<Finding> findings =
        running.isEmpty() ? List.of() : inspect(databaseUser, shortcut, connections, statements);
    for (int i = 0; i < running.size(); i++) {
      answers.put(running.get(i), new Answer(running.get(i), connections.get(i), findings.get(i)));
    }
  }

  private static List<StatementFacts> partsOf(List<Plan> plans) {
    return plans.size() == 1
        ? plans.get(0).facts().statements()
        : plans.stream().flatMap(plan -> plan.facts().statements().stream()).distinct().toList();
  }

  private static List<Finding> inspect(
      DatabaseUser databaseUser,
      Shortcut shortcut,
      List<PhysicalConnection> connections,
      List<RunningStatement> statements) {
    LockInspector inspector = databaseUser.vendor().lockInspector();
    try {
      if (inspector != null) {
        List<Finding> findings = shortcut.inspect(inspector, connections, statements);
        return findings != null
            ? findings
            : databaseUser
                .ownConnections()
                .ask(
                    ownConnections -> inspector.inspect(ownConnections, statements),
                    MAX_ASKING_TIME);
      }
    } catch (SQLException e) {
      Log.sometimes(
          Level.WARNING,
          databaseUser,
          () -> "Could not ask the database who blocks whom (" + Log.codeOf(e) + "); inferring it");
    }
    return Collections.nCopies(statements.size(), PartialFinding.UNKNOWN);
  }
}
