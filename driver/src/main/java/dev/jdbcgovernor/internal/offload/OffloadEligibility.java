package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.execution.RoutineCalls;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.plan.SessionDependency;
import dev.jdbcgovernor.internal.runtime.FunctionCatalog;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds why a statement cannot leave its connection, in the words of the query log.
 *
 * @param local the application's connection
 */
record OffloadEligibility(Session session, Connection local, OffloadPool pool) {
  static final String BEGAN_LOCALLY = "its transaction began locally";
  static final String LOCK = "it takes a lock";
  static final String SESSION = "it may depend on its session";
  static final String NOT_REPEATABLE = "it cannot be replayed";
  static final String SIDE_EFFECTS = "it calls a function that may have side effects";
  static final String CHANGED_UNSEEN =
      "an earlier call, block or function may have changed its session";
  static final String NO_CATALOG = "the catalog of functions could not be read";
  static final String DOWN = "the endpoint is down";

  /** Null if it may move. */
  @Nullable String findObstacle(OffloadableStatement<?> statement, StatementTraits traits)
      throws SQLException {
    boolean autoCommit = local.getAutoCommit();
    if (session.inTransaction()) {
      return BEGAN_LOCALLY;
    } else if (!autoCommit && !local.isReadOnly()) {
      return "its transaction is not read-only";
    } else if (traits.writes() && !pool.isWritable()) {
      return "it writes, and the endpoint is not declared writable";
    } else if (traits.writes() && local.isReadOnly()) {
      return "it writes on a read-only connection";
    } else if (traits.sessionDependency() != SessionDependency.NONE) {
      return traits.usesLock() ? LOCK : SESSION;
    } else if (session.hasOwnState()) {
      return "its session has settings, temporary tables or locks of its own";
    } else if (!statement.isRepeatable()) {
      return NOT_REPEATABLE;
    }
    String obstacle = pool.mayBeUp() ? differenceFrom(pool.recentReport()) : DOWN;
    // The catalog comes last, because the statement may have to wait for it.
    obstacle = obstacle != null ? obstacle : findEarlierSideEffects();
    return obstacle != null ? obstacle : findSideEffects(traits);
  }

  /** Null if the catalog shows that every function of the statement is free of side effects. */
  @Nullable String findSideEffects(StatementTraits traits) {
    return switch (session.judgeFunctions(traits.calledRoutines())) {
      case HARMLESS -> null;
      case SIDE_EFFECTS -> SIDE_EFFECTS;
      case UNKNOWN -> NO_CATALOG;
    };
  }

  /** Null if nothing that has run on the physical connection can have changed it unseen. */
  private @Nullable String findEarlierSideEffects() {
    RoutineCalls calls = session.routineCalls();
    if (calls == null) {
      return null;
    }
    Set<String> names = calls.unchecked();
    FunctionCatalog.Verdict verdict = session.judgeFunctions(names);
    if (verdict == FunctionCatalog.Verdict.UNKNOWN) {
      return NO_CATALOG;
    } else if (verdict == FunctionCatalog.Verdict.HARMLESS) {
      calls.foundHarmless(names);
    } else {
      calls.foundSideEffects();
    }
    return calls.mayHaveChangedSession() ? CHANGED_UNSEEN : null;
  }

  /** Null if the endpoint's sessions are like this one, or none has been seen. */
  @Nullable String differenceFrom(@Nullable SessionReport remote) {
    boolean alike =
        remote == null
            || (remote.settings().equals(session.dataSource().report().settings())
                && remote
                    .context()
                    .withApplicationName("")
                    .equals(session.planner().context().withApplicationName("")));
    return alike ? null : "the endpoint has another user, schema or settings";
  }
}
