package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.plan.SessionDependency;
import dev.jdbcgovernor.internal.sql.Control;
import dev.jdbcgovernor.internal.sql.SessionUse;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What one execution does, over all its statements and batch entries. */
record StatementTraits(List<Plan> plans) {
  private static final Set<String> READING_VERBS =
      Set.of("SELECT", "EXPLAIN", "DECLARE", "FETCH", "MOVE", "CLOSE", "SET");
  private static final Set<String> NEVER_INSERTING = Set.of("UPDATE", "DELETE");

  SessionDependency sessionDependency() {
    return Collections.max(plans.stream().map(plan -> plan.effects().sessionDependency()).toList());
  }

  boolean writes() {
    return any(StatementFacts::changesRows);
  }

  /** Also true of what may write unseen, such as a call. */
  boolean mayWrite() {
    return any(part -> part.changesRows() || part.changesCatalog() || !isQueryOrControl(part))
        || any(StatementFacts::setsForServer);
  }

  /** The names that it calls, which need not all be functions. */
  Set<String> calledRoutines() {
    return plans.stream()
        .flatMap(plan -> plan.facts().statements().stream())
        .flatMap(part -> part.calledRoutines().stream())
        .collect(Collectors.toSet());
  }

  boolean inserts() {
    return any(part -> part.changesRows() && !NEVER_INSERTING.contains(part.commandTag()));
  }

  boolean usesLock() {
    return any(
        part ->
            part.locksRows()
                || part.takesNamedLock()
                || (part.releasesLock() && part.control() == null));
  }

  boolean uses(SessionUse use) {
    return any(part -> part.sessionUses().contains(use));
  }

  boolean commits() {
    return any(part -> part.control() instanceof Control.Commit);
  }

  boolean endsTransaction() {
    return commits() || any(part -> part.control() instanceof Control.Rollback);
  }

  private static boolean isQueryOrControl(StatementFacts part) {
    return part.neverQueues()
        || part.control() != null
        || READING_VERBS.contains(part.commandTag().split(" ", 2)[0]);
  }

  private boolean any(Predicate<StatementFacts> test) {
    return plans.stream().flatMap(plan -> plan.facts().statements().stream()).anyMatch(test);
  }
}
