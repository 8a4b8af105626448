package dev.jdbcgovernor.internal.runtime;

import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.database.ConnectionSource;
import dev.jdbcgovernor.internal.plan.Planner;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.internal.vendor.Vendor;
import dev.jdbcgovernor.rules.Rules;
import org.jspecify.annotations.Nullable;

/**
 * What the sessions of one way into a database share: a connection made by URL, or a wrapped pool.
 */
public final class DataSourceContext {
  private static final Warehouse WITHOUT_RULES =
      new Warehouse(Rules.DEFAULT_WAREHOUSE, Rules.empty(), /* observeOnly= */ true);

  private final Settings settings;
  private final GovernorRuntime runtime;
  private final Warehouse warehouse;
  private final SessionReport report;

  private final Vendor vendor;

  private final DatabaseUser databaseUser;
  private final ConnectionSource source;

  /** A pool's sessions nearly all have one context, which need not be hashed at each borrow. */
  private record Recent(SessionContext context, Planner planner) {}

  private @Nullable Recent recent;

  /**
   * @param source must be an object that no other context has
   */
  public DataSourceContext(
      Settings settings,
      GovernorRuntime runtime,
      Warehouse warehouse,
      Vendor vendor,
      SessionReport report,
      ConnectionSource source) {
    this.settings = settings;
    this.runtime = runtime;
    this.warehouse = warehouse;
    this.report = report;

    this.vendor = vendor;
    this.source = source;
    this.databaseUser = Database.databaseUserOf(vendor, report);
    databaseUser.join(source, warehouse);
    runtime.tableStatsRegistries().add(databaseUser.tableStats());
    runtime.dataSources().add(this);
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  public GovernorRuntime runtime() {
    return runtime;
  }

  public boolean isAdmin() {
    return settings.admin();
  }

  /** What its first connection said of itself. */
  public SessionReport report() {
    return report;
  }

  public Vendor vendor() {
    return vendor;
  }

  public DatabaseUser databaseUser() {
    return databaseUser;
  }

  public Planner planner(SessionContext context) {
    Recent last = recent;
    if (last == null || !last.context().equals(context)) {
      SessionContext named =
          context.applicationName().isEmpty()
              ? context.withApplicationName(settings.applicationName())
              : context;
      last = new Recent(context, databaseUser.plans().planner(warehouse, named));
      recent = last;
    }
    return last.planner();
  }

  /** Its statements are followed and logged, but not held back, moved or preceded by ANALYZE. */
  public Planner plannerWithoutRules(SessionContext context) {
    return databaseUser.plans().planner(WITHOUT_RULES, context);
  }

  /** Call it once. */
  public void close() {
    runtime.dataSources().remove(this);
    databaseUser.leave(source);
  }
}
