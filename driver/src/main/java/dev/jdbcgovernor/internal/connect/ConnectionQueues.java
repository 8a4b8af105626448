package dev.jdbcgovernor.internal.connect;

import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.execution.QueueScope;
import dev.jdbcgovernor.internal.jdbc.GovernedConnection;
import dev.jdbcgovernor.internal.plan.ThreadTags;
import dev.jdbcgovernor.internal.rules.Classifiers;
import dev.jdbcgovernor.internal.rules.Match;
import dev.jdbcgovernor.internal.runtime.DataSourceContext;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.rules.SlotUnit;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives each connection of a wrapped pool its queue, and its slot under {@code slot_per:
 * connection}. It waits for the slot before it borrows, unless a classifier asks for a user,
 * database or application that only the connection can tell.
 */
final class ConnectionQueues {
  private final Warehouse warehouse;

  /** What the pool's connections have said of themselves, if they are all alike. */
  private volatile @Nullable SessionContext usualContext;

  ConnectionQueues(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  /**
   * @param likeOthers whether the connection has the same user and database as the pool's others
   */
  GovernedConnection open(SqlSupplier<GovernedConnection> borrower, boolean likeOthers)
      throws SQLException {
    Warehouse.Ruleset rules = warehouse.ruleset();
    SessionContext expected = likeOthers ? usualContext : null;
    boolean early = expected != null || !rules.classifiers().connectionsNeedSession();
    GovernedConnection connection = early ? null : borrower.get();
    QueueScope slot = null;
    try {
      SessionContext context = connection == null ? expected : contextOf(connection);
      Match match = classify(rules.classifiers(), context);
      if (rules.rulesOf(match).slotPer() == SlotUnit.CONNECTION) {
        slot = QueueScope.enterForConnection(warehouse, rules.queueOf(match), match, context);
      }
      connection = connection == null ? borrower.get() : connection;
      connection.session().borrowState().setQueue(match, slot);
      return connection;
    } catch (SQLException | RuntimeException | Error e) {
      if (slot != null) {
        slot.close();
      }
      if (connection != null) {
        connection.close();
      }
      throw e;
    } finally {
      if (likeOthers && expected == null && connection != null) {
        usualContext = contextOf(connection);
      }
    }
  }

  private static Match classify(Classifiers classifiers, @Nullable SessionContext context) {
    Map<String, String> tags = ThreadTags.over(Map.of(), classifiers.tags().keys());
    return context == null
        ? classifiers.classifyConnection("", "", "", tags)
        : classifiers.classifyConnection(
            context.user(), context.catalog(), context.applicationName(), tags);
  }

  /** It leaves out what an earlier borrower has changed, which the next connection may not have. */
  private static SessionContext contextOf(GovernedConnection connection) {
    DataSourceContext source = connection.session().dataSource();
    return source.planner(source.report().context()).context();
  }
}
