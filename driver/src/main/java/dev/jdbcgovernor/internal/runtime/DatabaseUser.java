package dev.jdbcgovernor.internal.runtime;

import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.analyze.StatisticsService;
import dev.jdbcgovernor.internal.analyze.TableStatsRegistry;
import dev.jdbcgovernor.internal.database.Catalog;
import dev.jdbcgovernor.internal.database.ConnectionSource;
import dev.jdbcgovernor.internal.database.OwnConnections;
import dev.jdbcgovernor.internal.database.Resolver;
import dev.jdbcgovernor.internal.plan.Plans;
import dev.jdbcgovernor.internal.vendor.Analyzer;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One user of one database. Its caches outlast its connections; its threads and connections of ours
 * exist only while it has some.
 */
public final class DatabaseUser {
  private static final ConnectionSource NO_SOURCE =
      () -> {
        throw new SQLException("The application has no connection open", "08003");
      };

  private final Database database;
  private final Vendor vendor;
  private final Catalog catalog;
  private final @Nullable StatisticsService statistics;
  private final Plans plans;
  private final FunctionCatalog functions = new FunctionCatalog(this);

  private final ReentrantLock lock = new ReentrantLock();
  private final Set<ConnectionSource> sources = new LinkedHashSet<>();
  private AtomicReference<ConnectionSource> latest = new AtomicReference<>(NO_SOURCE);
  private @Nullable Warehouse lastWarehouse;
  private volatile OwnConnections ownConnections =
      new OwnConnections(() -> NO_SOURCE, own -> false);

  DatabaseUser(Database database, Vendor vendor, SessionReport report) {
    this.database = database;
    this.vendor = vendor;
    this.catalog = new Catalog(vendor, this::ownConnections, database.epoch);
    // The only connection to a private database is the application's, and ANALYZE would commit.
    Analyzer analyzer = report.isPrivate() ? null : vendor.analyzer(report);
    this.statistics =
        analyzer == null
            ? null
            : new StatisticsService(
                vendor, analyzer, catalog, this::ownConnections, database.tableStats);
    this.plans = new Plans(catalog, statistics);
  }

  public Vendor vendor() {
    return vendor;
  }

  public OwnConnections ownConnections() {
    return ownConnections;
  }

  /** Null for a database on which the governor keeps none. */
  public @Nullable StatisticsService statistics() {
    return statistics;
  }

  public FunctionCatalog functions() {
    return functions;
  }

  public TableStatsRegistry tableStats() {
    return database.tableStats;
  }

  public Resolver resolver(SessionContext context) {
    return catalog.resolver(context);
  }

  /** It changes whenever DDL has outdated what was read from the catalog. */
  public long catalogEpoch() {
    return database.epoch.get();
  }

  public void catalogChanged() {
    database.epoch.incrementAndGet();
  }

  public Plans plans() {
    return plans;
  }

  void join(ConnectionSource source, Warehouse warehouse) {
    lock.lock();
    try {
      if (sources.isEmpty()) {
        // A channel that is still closing keeps the source that it had.
        AtomicReference<ConnectionSource> own = new AtomicReference<>(source);
        latest = own;
        ownConnections =
            new OwnConnections(
                () -> connected(Objects.requireNonNull(own.get())), vendor::limitsConnections);
        // An application without a pool comes back at every request, and would read it each time.
        if (warehouse != lastWarehouse || !warehouse.ruleset().classifiers().needsTables()) {
          catalog.distrust();
        }
        lastWarehouse = warehouse;
      }
      sources.add(source);
      latest.set(source);
    } finally {
      lock.unlock();
    }
  }

  /** The latest source, unless its pool has been emptied while another's has not. */
  private ConnectionSource connected(ConnectionSource last) {
    if (last.applicationIsConnected()) {
      return last;
    }
    List<ConnectionSource> all;
    lock.lock();
    try {
      all = List.copyOf(sources);
    } finally {
      lock.unlock();
    }
    return all.stream().filter(ConnectionSource::applicationIsConnected).findAny().orElse(last);
  }

  void leave(ConnectionSource source) {
    OwnConnections closing;
    AtomicReference<ConnectionSource> credentials;
    lock.lock();
    try {
      sources.remove(source);
      if (source == latest.get()) {
        sources.forEach(latest::set);
      }
      if (!sources.isEmpty()) {
        return;
      }
      closing = ownConnections;
      credentials = latest;
    } finally {
      lock.unlock();
    }
    if (statistics == null) {
      closing.close(() -> {});
    } else {
      statistics.close(closing);
    }
    credentials.set(NO_SOURCE);
  }
}
