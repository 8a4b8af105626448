package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.runtime.DatabaseUser;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.Queries;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Frees the slots of statements whose sessions the server no longer has. If the network has gone
 * silent, as after a failover, the driver never learns of that, and would keep the slot for good.
 */
final class LostSessions {
  /**
   * How often it looks, and how long a statement must have run before the server is asked about it.
   */
  static final Duration INTERVAL = Duration.ofSeconds(3);

  private static final Duration MAX_ASKING_TIME = Duration.ofSeconds(2);

  /** What the server that answers a new connection says. */
  private record Sessions(String server, Set<Long> ids) {}

  private final GovernorRuntime runtime;

  /** The executions whose slots it has freed. Only the checking thread uses it. */
  private final Set<Execution> freed = new HashSet<>();

  LostSessions(GovernorRuntime runtime) {
    this.runtime = runtime;
  }

  void check() {
    freed.removeIf(Execution::hasEnded);
    long now = System.nanoTime();
    Map<Execution, PhysicalConnection> slow = new HashMap<>();
    for (Execution execution : ActiveExecutions.of(runtime)) {
      PhysicalConnection physical = execution.session().physical();
      if (physical != null
          && execution.isInDriver()
          && execution.timer().runningFor(now) >= INTERVAL.toNanos()) {
        slow.put(execution, physical);
      }
    }
    Map<DatabaseUser, Optional<Sessions>> answers = new HashMap<>();
    slow.forEach(
        (execution, physical) -> {
          if (execution.holdsLimitedSlot()
              && !freed.contains(execution)
              && physical.report().id() != SessionReport.NO_ID
              && answers
                  .computeIfAbsent(
                      execution.session().dataSource().databaseUser(), LostSessions::ask)
                  .filter(sessions -> isLost(physical.report(), sessions, slow.values()))
                  .isPresent()) {
            free(execution);
          }
        });
  }

  /**
   * Another server may answer because the old one has failed, or because the URL balances its load
   * over several. The old one counts as gone once every open connection to it is stuck.
   */
  private static boolean isLost(
      SessionReport session, Sessions live, Collection<PhysicalConnection> stuck) {
    if (session.server().equals(live.server())) {
      return !live.ids().contains(session.id());
    }
    return PhysicalConnection.all().stream()
        .filter(other -> other.report().server().equals(session.server()) && other.isOpen())
        .allMatch(stuck::contains);
  }

  private void free(Execution execution) {
    freed.add(execution);
    execution.sessionLost();
    Log.write(
        Level.WARNING,
        "The database no longer has the session of statement "
            + execution.id()
            + ", so its slot is freed. Its thread may stay in the driver; GOVERNOR CANCEL ends it");
  }

  private static Optional<Sessions> ask(DatabaseUser user) {
    Vendor vendor = user.vendor();
    String query = vendor.liveSessionsQuery();
    try {
      return query == null
          ? Optional.empty()
          : Optional.of(
              user.ownConnections()
                  .ask(
                      own ->
                          new Sessions(
                              vendor.readSession(own).server(),
                              Set.copyOf(Queries.list(own, query, row -> row.getLong(1)))),
                      MAX_ASKING_TIME));
    } catch (SQLException e) {
      Log.write(Level.DEBUG, "Could not ask the database for its sessions: " + Log.codeOf(e));
      return Optional.empty();
    }
  }
}
