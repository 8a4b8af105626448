package dev.jdbcgovernor.internal.lifecycle;

import dev.jdbcgovernor.Mode;
import dev.jdbcgovernor.internal.runtime.Enrolment;
import dev.jdbcgovernor.internal.runtime.Governance;
import dev.jdbcgovernor.internal.runtime.RulesSource;
import dev.jdbcgovernor.internal.util.Registry;
import dev.jdbcgovernor.internal.warehouse.Warehouse;
import java.sql.SQLException;

/** One connection's, or one wrapped pool's, use of a warehouse. Release it once. */
public final class Lease {
  private static final Registry<Object, Service> SERVICES = new Registry<>();

  private final Service service;
  private final Warehouse warehouse;
  private final boolean hasServerless;

  private Lease(Service service, Warehouse warehouse, boolean hasServerless) {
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
  public static Lease take(RulesSource source, String warehouse, Mode mode, boolean hasServerless)
      throws SQLException {
    Service service = SERVICES.get(source.identity(), key -> new Service(source));
    Enrolment enrolment = service.governance().enrolment();
    enrolment.enter();
    try {
      return new Lease(
          service, service.enter(source, warehouse, mode, hasServerless), hasServerless);
    } catch (SQLException | RuntimeException e) {
      enrolment.leave(true);
      throw e;
    }
  }

  public Governance governance() {
    return service.governance();
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  public void release() {
    service.leave(hasServerless);
    governance().enrolment().leave(false);
  }

  /** As {@link #release}, for a pool: no next connection is expected. */
  public void releaseForGood() {
    service.leave(hasServerless);
    governance().enrolment().leave(true);
  }
}
