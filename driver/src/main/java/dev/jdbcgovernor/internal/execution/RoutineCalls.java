package dev.jdbcgovernor.internal.execution;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import java.util.HashSet;
import java.util.Set;

/**
 * The procedures, blocks and functions that have run on one physical connection, and may have
 * changed its session unseen. It only collects the names of functions. The catalog is asked about
 * them later, and only if a statement could be offloaded.
 */
public final class RoutineCalls {
  private static final int MAX_NAMES = 5000;

  @GuardedBy("this")
  private final Set<String> unchecked = new HashSet<>();

  private volatile boolean mayHaveChangedSession;

  RoutineCalls() {}

  /** Whether the statement runs code that no catalog describes, such as a procedure or a block. */
  private static boolean runsUnknownCode(StatementFacts statement, Dialect dialect) {
    return switch (statement.commandTag()) {
      // H2's CALL and MariaDB's plain DO only evaluate expressions. A block may change the catalog.
      case "CALL" -> dialect.family() != Dialect.Family.H2;
      case "DO" -> statement.changesCatalog();
      case "EXECUTE", "LOAD", "RUNSCRIPT", "UNKNOWN" -> true;
      default -> false;
    };
  }

  /** Notes a plan that was sent. One that failed counts too, because a part of it may have run. */
  synchronized void sent(Plan plan, boolean succeeded) {
    for (StatementFacts statement : plan.facts().statements()) {
      if (succeeded && statement.commandTag().equals("DISCARD ALL")) {
        mayHaveChangedSession = false;
        unchecked.clear();
      } else if (!mayHaveChangedSession) {
        unchecked.addAll(statement.calledRoutines());
        if (unchecked.size() > MAX_NAMES || runsUnknownCode(statement, plan.context().dialect())) {
          foundSideEffects();
        }
      }
    }
  }

  /** False does not mean unchanged while there are {@linkplain #unchecked unchecked} names. */
  public boolean mayHaveChangedSession() {
    return mayHaveChangedSession;
  }

  public synchronized Set<String> unchecked() {
    return Set.copyOf(unchecked);
  }

  public synchronized void foundHarmless(Set<String> names) {
    unchecked.removeAll(names);
  }

  public synchronized void foundSideEffects() {
    mayHaveChangedSession = true;
    unchecked.clear();
  }
}
