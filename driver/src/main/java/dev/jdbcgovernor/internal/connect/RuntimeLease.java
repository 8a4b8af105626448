package dev.jdbcgovernor.internal.connect;

import dev.jdbcgovernor.Mode;
import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.runtime.FleetMembership;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.runtime.RulesSource;
import dev.jdbcgovernor.internal.util.RecordCaches;
import dev.jdbcgovernor.internal.util.Registry;
import java.sql.SQLException;

/** One connection's, or one wrapped pool's, use of a warehouse. Release it once. */
public final class RuntimeLease {
  private static final Registry<Object, RuntimeLifecycle> SERVICES = new Registry<>();

  private final RuntimeLifecycle service;
  private final Warehouse warehouse;
  private final boolean hasServerless;

  private RuntimeLease(RuntimeLifecycle service, Warehouse warehouse, boolean hasServerless) {
    this.service = service;
    this.warehouse = warehouse;
    this.hasServerless = hasServerless;
  }

  /**
   * Joins a warehouse. The rules are read if nobody uses them at present.
   *
   * @param hasServerless whether the caller has a second endpoint
   * @throws SQLException if there have never been good rules, or they lack the warehouse
   */
  public static RuntimeLease take(
      RulesSource source, String warehouse, Mode mode, boolean hasServerless) throws SQLException {
    long askedAt = System.nanoTime();
    RuntimeLifecycle service = SERVICES.get(source.identity(), key -> new RuntimeLifecycle(source));
    FleetMembership membership = service.runtime().membership();
    membership.enter();
    try {
      return new RuntimeLease(
          service, service.enter(source, warehouse, mode, hasServerless, askedAt), hasServerless);
    } catch (SQLException | RuntimeException e) {
      membership.leave(true);
      throw e;
    }
  }

  public GovernorRuntime runtime() {
    return service.runtime();
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  public void release() {
    service.leave(hasServerless);
    runtime().membership().leave(false);
  }

  /** As {@link #release}, for a pool: no next connection is expected. */
  public void releaseForGood() {
    service.leave(hasServerless);
    runtime().membership().leave(true);
    RecordCaches.clear();
  }
}
