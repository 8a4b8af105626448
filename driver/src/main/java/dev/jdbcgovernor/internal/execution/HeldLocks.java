package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.plan.Effects;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/**
 * What a session may have locked, by the bare names of {@link Effects}. Its transaction guards it.
 */
final class HeldLocks {
  private static final int MAX_NAMES = 1000;

  private final Set<String> ofTransaction = new HashSet<>();
  private final Set<String> ofSession = new HashSet<>();

  /** An upper bound: an attempt to lock counts whether or not it got the lock. */
  private int sessionLocks;

  boolean any() {
    return sessionLocks > 0 || !ofTransaction.isEmpty();
  }

  boolean outliveTransaction() {
    return sessionLocks > 0;
  }

  Set<String> names() {
    Set<String> names = new HashSet<>(ofTransaction);
    names.addAll(ofSession);
    return names;
  }

  boolean includeAny(Set<String> names) {
    return !Collections.disjoint(ofTransaction, names) || !Collections.disjoint(ofSession, names);
  }

  void takenInTransaction(Effects effects) {
    add(ofTransaction, effects);
  }

  void takenForSession(Effects effects) {
    sessionLocks = Math.max(sessionLocks, sessionLocks + 1);
    add(ofSession, effects);
  }

  void releasedOne() {
    if (sessionLocks > 0 && --sessionLocks == 0) {
      ofSession.clear();
    }
  }

  void transactionEnded() {
    ofTransaction.clear();
  }

  private static void add(Set<String> names, Effects effects) {
    if (names.size() < MAX_NAMES) {
      names.addAll(effects.locked());
    }
  }
}
