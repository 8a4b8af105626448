package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.plan.SessionDependency;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import java.sql.Connection;
import java.sql.SQLException;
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
    return pool.mayBeUp() ? differenceFrom(pool.recentReport()) : DOWN;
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
