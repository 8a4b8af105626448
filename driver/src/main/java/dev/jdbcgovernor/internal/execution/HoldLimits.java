package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import dev.jdbcgovernor.internal.admission.Borrow;
import dev.jdbcgovernor.internal.admission.PoolGate;
import dev.jdbcgovernor.internal.admission.Refusal;
import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.plan.Callers;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.rules.Classifiers;
import dev.jdbcgovernor.internal.rules.Match;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.rules.QueueRules;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Ends the borrows that have held their connection for {@code max_hold_ms}. */
final class HoldLimits {
  /** Any statement can move an old borrow to a queue with a limit, so no longer pause is safe. */
  static final Duration INTERVAL = Duration.ofMillis(100);

  private final GovernorRuntime runtime;
  private final Executor cancellers;

  /** The borrows that were past their limit at the last look, and are counted already. */
  private Set<Borrow> overruns = Set.of();

  /** A canceller that hangs in a driver must not be given the same borrow again and again. */
  private final Set<Borrow> ending = ConcurrentHashMap.newKeySet();

  HoldLimits(GovernorRuntime runtime, Executor cancellers) {
    this.runtime = runtime;
    this.cancellers = cancellers;
  }

  /** Whether any queue has such a limit. */
  boolean exist() {
    return runtime.warehouses().stream()
        .flatMap(warehouse -> warehouse.ruleset().queueRules().stream())
        .anyMatch(queue -> queue.maxHoldMs() != QueueRules.NO_LIMIT);
  }

  void check() {
    Set<Borrow> pastLimit = new HashSet<>();
    for (PoolGate gate : runtime.poolGates()) {
      for (Borrow borrow : gate.borrows()) {
        if (borrow.client() instanceof Session session && check(borrow, session)) {
          pastLimit.add(borrow);
        }
      }
    }
    overruns = pastLimit;
  }

  /** Returns whether the borrow has been counted as an overrun. */
  private boolean check(Borrow borrow, Session session) {
    Match noted = session.borrowState().match();
    if (noted == null) {
      return false;
    }
    Warehouse.Ruleset rules = session.dataSource().warehouse().ruleset();
    Match match = rules.queues().containsKey(noted.queue()) ? noted : Classifiers.FALLBACK;
    long limitMs = rules.rulesOf(match).maxHoldMs();
    if (limitMs == QueueRules.NO_LIMIT || borrow.age() < TimeUnit.MILLISECONDS.toNanos(limitMs)) {
      return false;
    }
    AdmissionQueue queue = rules.queueOf(match);
    if (!overruns.contains(borrow)) {
      Refusals.countOverrun(queue, "a connection of " + callerOf(borrow));
    }
    if (!queue.limits().observeOnly() && ending.add(borrow)) {
      String why =
          Refusal.describeQueue(queue.name(), match.classifier())
              + " ended the connection after its max_hold_ms of "
              + limitMs
              + " ms, and rolled back its transaction";
      cancellers.execute(
          () -> {
            try {
              end(borrow, session, why);
            } finally {
              ending.remove(borrow);
            }
          });
    }
    return true;
  }

  private static void end(Borrow borrow, Session session, String why) {
    String caller = callerOf(borrow);
    Plan latest = session.borrowState().latestPlan();
    if (session.borrow() == borrow && session.borrowState().revoke(why)) {
      Log.sometimes(
          Level.WARNING,
          List.of(why, caller),
          () ->
              "%s. The caller was %s, on thread %s. Its last statement: %s"
                  .formatted(
                      why,
                      caller,
                      borrow.thread().getName(),
                      latest == null ? "none" : latest.facts().normalized()));
    }
  }

  private static String callerOf(Borrow borrow) {
    return Callers.orOnStackOf(borrow.caller(), borrow.thread());
  }
}
