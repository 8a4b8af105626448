package dev.jdbcgovernor.internal.runtime;

import dev.jdbcgovernor.internal.catalog.Catalog;
import dev.jdbcgovernor.internal.plan.Plans;
import dev.jdbcgovernor.internal.side.ConnectionSource;
import dev.jdbcgovernor.internal.side.SideChannel;
import dev.jdbcgovernor.internal.statistics.Statistics;
import dev.jdbcgovernor.internal.vendor.Analyzer;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.util.LinkedHashSet;
import java.util.Set;

/** One user of one database, from its first connection until its last one closes. */
public final class Account {
  private final Database database;
  private final Vendor vendor;
  private final SideChannel side;
  private final Plans plans;

  // The database's lock guards the set.
  private final Set<ConnectionSource> sources = new LinkedHashSet<>();
  private volatile ConnectionSource latest;

  Account(Database database, Vendor vendor, SessionReport report, ConnectionSource first) {
    this.database = database;
    this.vendor = vendor;
    this.latest = first;
    this.side = new SideChannel(() -> latest);
    Catalog catalog = new Catalog(vendor, side, database.epoch);
    // The only connection to a private database is the application's, and ANALYZE would commit.
    Analyzer analyzer = report.isPrivate() ? null : vendor.analyzer();
    Statistics statistics = new Statistics(analyzer, catalog, side, database::activityOf);
    this.plans = new Plans(catalog, statistics, database.epoch);
  }

  public Vendor vendor() {
    return vendor;
  }

  public SideChannel side() {
    return side;
  }

  public void catalogChanged() {
    database.epoch.incrementAndGet();
  }

  Plans plans() {
    return plans;
  }

  void add(ConnectionSource source) {
    sources.add(source);
    latest = source;
  }

  /** Returns whether it was the last. */
  boolean remove(ConnectionSource source) {
    sources.remove(source);
    if (source == latest) {
      sources.forEach(remaining -> latest = remaining);
    }
    return sources.isEmpty();
  }
}
